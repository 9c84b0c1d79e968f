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
_LOGS_OUT = re.compile(rf"(?<![a-z]){_LEAVE}(?![a-z])")
# At the start of a segment, or at its end with something to act on: "sql-delete" is a manual's page.
_ERASES = re.compile(rf"/{_ERASE}(?![a-z])|[-_]{_ERASE}(?:\.(?:php|aspx?|jsp|do)|/?\?|/\d)")
_TEXT = re.compile(r"(?i:(?:log|sign)[ -]?(?:me )?(?:out|off)\b.{0,30})|(?:[Dd]elete|[Rr]emove)(?: \w+){0,2}")


def reason_to_leave(url: str, signed_in: bool, text_acts: bool) -> Skip | None:
    """ACTION if the URL surely does something; POSSIBLE_ACTION if it may also be an ordinary page."""
    if "?" not in url and not signed_in:
        return None
    path = re.sub("(?<=[a-z])(?=[A-Z][a-z])", "-", path_of(url)).lower()  # deleteItem is two words
    if _ACTS.search(path) or (signed_in and _LOGS_OUT.search(path)):
        return Skip.ACTION
    is_static = path.endswith((".html", ".htm"))
    if _HAS_TOKEN.search(path) or (signed_in and not is_static and (text_acts or _ERASES.search(path))):
        return Skip.POSSIBLE_ACTION
    return None


def text_acts(text: str) -> bool:
    """Whether a link's text says that it logs out or deletes. In capitals, DELETE is a manual's keyword."""
    return bool(_TEXT.fullmatch(text))
