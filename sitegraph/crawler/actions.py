"""Links that do something when they are followed. A crawl only looks."""

import re

from sitegraph.urls import path_of

_LEAVE = r"(?:log|sign)[-_]?(?:out|off)"
_VERBS = (
    rf"{_LEAVE}|del|delete|remove|destroy|trash|purge|clear|empty|reset|cancel|revoke|unsubscribe|add|buy|vote"
    r"|approve|unapprove|spam|activate|deactivate|confirm|watch|unwatch|rollback|revert"
)
_ACTING_QUERY = re.compile(
    r"[?&](?:"
    r"(?:add|remove)[-_]?(?:to|from)[-_]?(?:cart|basket|bag|wishlist|compare)|(?:remove|undo)[-_]item"
    rf"|(?:empty|clear)[-_]cart|{_LEAVE}|delete|remove|unsubscribe"
    r"|\w*nonce|_?[cx]srf\w*|(?:_|authenticity_|auth_?|login_|reset_\w*|confirm\w*|one_?time_)?token|otp|sesskey"
    r")(?:=|&|$)"
    rf"|[?&](?:action|act|do|op|cmd|task|mode|_method)=(?:\w+[._-])?(?:{_VERBS})(?![a-z])",
    re.I,
)
# A whole segment or its start, so that a manual's "sql-delete.html" is an ordinary page.
_ACTING_PATH = re.compile(
    rf"(?<![a-z]){_LEAVE}(?![a-z])|/(?:delete|remove|destroy|trash|unsubscribe|deactivate|revoke)(?![a-z])"
)
_ACTING_TEXT = re.compile(r"(?i:(?:log|sign)[ -]?(?:me )?(?:out|off)\b.{0,30})|(?:Delete|Remove)(?: \w+){0,2}")


def query_acts(url: str) -> bool:
    """
    >>> query_acts("https://shop.example/?add-to-cart=7"), query_acts("https://shop.example/?action=view")
    (True, False)
    """
    return "?" in url and bool(_ACTING_QUERY.search(url))


def path_acts(url: str) -> bool:
    """Whether the URL looks as if it logs out or deletes, for one who is signed in."""
    return bool(_ACTING_PATH.search(re.sub("(?<=[a-z])(?=[A-Z])", "-", path_of(url)).lower()))


def text_acts(text: str) -> bool:
    """Whether a link's text says so. In capitals, DELETE is a manual's keyword."""
    return bool(_ACTING_TEXT.fullmatch(text))
