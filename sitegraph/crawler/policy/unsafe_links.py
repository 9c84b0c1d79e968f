"""Links that do something when they are followed. A crawl only looks."""

import re

from sitegraph.model.skips import Skip
from sitegraph.urls import path_of
lazy from sitegraph.crawler.policy import unsafe_when_signed_in  # its expressions take 10 ms to compile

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


def reason_to_leave(url: str, signed_in: bool, link_acts: bool = False) -> Skip | None:
    """ACTION if the URL surely does something; POSSIBLE_ACTION if it may also be an ordinary page."""
    if "?" not in url and not signed_in:
        return None
    path = re.sub("(?<=[a-z])(?=[A-Z][a-z])", "-", path_of(url)).lower()  # deleteItem is two words
    if _ACTS.search(path):
        return Skip.ACTION
    if signed_in:
        if unsafe_when_signed_in.logs_out(url):
            return Skip.ACTION
        if link_acts or unsafe_when_signed_in.may_act(url):
            return Skip.POSSIBLE_ACTION
    return Skip.POSSIBLE_ACTION if _HAS_TOKEN.search(path) else None
