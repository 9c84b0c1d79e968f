"""Links that do something when they are followed. A crawl only looks."""

import re

from sitegraph.model import Skip
from sitegraph.urls import path_of

_LEAVE = r"(?:log|sign)[-_]?(?:out|off)"
_ERASE = r"(?:delete|remove|destroy|trash|unsubscribe|deactivate|revoke)"
_SHOP = r"(?:add|remove)[-_]?(?:to|from)[-_]?(?:cart|basket|bag|wishlist|compare)|(?:empty|clear)[-_]?cart"
_VERB = rf"{_LEAVE}|{_ERASE}|{_SHOP}|del|purge|cancel|add|buy|vote|(?:un)?(?:approve|watch)|activate|rollback|revert"
_ACTS = re.compile(
    rf"[?&](?:{_SHOP}|(?:remove|undo)[-_]item|{_LEAVE}|{_ERASE}|\w*nonce|sesskey)(?:=|&|$)"
    rf"|[?&](?:action|act|do|op|cmd|task|_method|wc-ajax)=(?:\w+[._-])?(?:{_VERB})(?![a-z])"
    r"|(?:cart|basket)/(?:add|change|update|remove|clear)(?:\.js)?[?&]"
)
_HAS_TOKEN = re.compile(
    r"[?&](?:_?[cx]srf[\w-]*|(?:_|(?:authenticity|auth|login|reset\w*|confirm\w*|one.?time)[-_]?)?token|otp)="
)
_IS_LOG_OUT = re.compile(rf"/{_LEAVE}(?:\.\w+|/)?(?:\?|$)")
_MENTIONS_LOG_OUT = re.compile(rf"(?<![a-z]){_LEAVE}(?![a-z])")
# At the start of a segment, or at its end with something to act on: "sql-delete" is a manual's page.
_ERASES = re.compile(rf"/{_ERASE}(?![a-z])|[-_]{_ERASE}(?:\.(?:php|aspx?|jsp|do)|/?\?|/\d)")
_LOG_OUT_TEXT = re.compile(r"(?:log|sign)[ -]?(?:me )?(?:out|off)\b.{0,30}", re.I)
_ERASE_TEXT = re.compile(r"(?:[Dd]elete|[Rr]emove)(?: \w+){0,2}")  # in capitals, DELETE is a keyword


def reason_to_leave(url: str, signed_in: bool, text_acts: bool) -> Skip | None:
    """ACTION if the URL surely does something; POSSIBLE_ACTION if it may also be an ordinary page."""
    if "?" not in url and not signed_in:
        return None
    path = re.sub("(?<=[a-z])(?=[A-Z][a-z])", "-", path_of(url)).lower()  # deleteItem is two words
    if _ACTS.search(path) or (signed_in and _IS_LOG_OUT.search(path)):
        return Skip.ACTION
    may_erase = _ERASES.search(path) and not path.endswith((".html", ".htm"))
    if _HAS_TOKEN.search(path) or (signed_in and (text_acts or may_erase or _MENTIONS_LOG_OUT.search(path))):
        return Skip.POSSIBLE_ACTION
    return None


def text_acts(text: str, url: str) -> bool:
    """Whether a link's text says that it logs out or deletes. Manuals have pages about deleting, too."""
    return bool(_LOG_OUT_TEXT.fullmatch(text) or (_ERASE_TEXT.fullmatch(text) and not url.endswith((".html", ".htm"))))
