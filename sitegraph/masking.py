"""Tokens, keys and signatures in URLs, and what stands in their place."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

MASK = "MASKED"
WITHHELD = "WITHHELD"  # stands for a secret of the user's, even in a saved crawl

# A URL may hold another in its query, with its own separators escaped.
_NAME = re.compile(r"(?:[?&;#]|%(?:25)?(?:3F|26))([\w.\[\]-]{1,60})(=|%(?:25)?3D)", re.I)
_VALUE = re.compile(r"""[^&#\s"'<>\\]*""")
_NESTED_VALUE = re.compile(r"""(?:(?!%(?:25)?26)[^&#\s"'<>\\])*""")
_SECRET_NAME = re.compile(
    r"(?<!page)(?<!page[_-])(?<!next)(?<!next[_-])(?<!continuation)(?<!continuation[_-])token$"
    r"|secret|passw(?:or)?d|signature|credential|bypass|(?:api|access|auth|app|private|license|subscription)[_-]?key"
    r"|(?:^|[_.-])(?:sig|pwd|pass|jwt|hmac|auth|authorization|otp|bearer|sas)$|^(?:key-pair-id|rlkey)$",
    re.I,
)
# These also name ordinary things, as in ?key=about-us or ?code=DE, so their values must look made up.
_MAYBE_SECRET_NAME = re.compile(r"(?:^|[_.-])(?:(key)|code|hash|ticket|session|nonce)$", re.I)
_ORDINARY = re.compile(r"\d{1,12}|[^\W\d]{1,20}(?:[-. +][^\W\d]{1,20})*|.{1,5}")
_LONGEST_CODE = 15  # characters of a product's or a coupon's
_WEB_TOKEN = re.compile(r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*")  # RFC 7519; it may be anywhere


def is_secret(name: str, value: str) -> bool:
    """
    >>> is_secret("access_token", "x"), is_secret("key", "about-us"), is_secret("key", "AIzaSyD9x2")
    (True, False, True)
    """
    if value.startswith((MASK, WITHHELD)) or value.lower() in ("0", "1", "true", "false", "yes", "no"):
        return False
    if _SECRET_NAME.search(name):
        return True
    maybe = _MAYBE_SECRET_NAME.search(name)
    return bool(maybe and not _ORDINARY.fullmatch(unquote(value)) and (maybe[1] or len(value) > _LONGEST_CODE))


def secrets_in(text: str) -> Iterator[tuple[int, int]]:
    """Where each is, in a URL or in text that quotes some."""
    position = 0
    while name := _NAME.search(text, position):
        position = name.end()
        if _SECRET_NAME.search(name[1]) or _MAYBE_SECRET_NAME.search(name[1]):
            value = (_VALUE if name[2] == "=" else _NESTED_VALUE).match(text, position)
            if value and value[0] and is_secret(name[1], value[0]):
                yield value.span()
                position = value.end()


def masked(text: str, mask: str = MASK) -> str:
    """
    >>> masked("/feed?token=abc&page=2"), masked("/login?next=%2Ffeed%3Ftoken%3Dabc%26page%3D2")
    ('/feed?token=MASKED&page=2', '/login?next=%2Ffeed%3Ftoken%3DMASKED%26page%3D2')
    """
    if "=" in text:
        for start, end in reversed(list(secrets_in(text))):
            text = text[:start] + mask + text[end:]
    return _WEB_TOKEN.sub(mask, text) if "eyJ" in text else text


def may_hold_secret(text: str) -> bool:
    return "=" in text or "eyJ" in text


def is_masked(url: str) -> bool:
    return bool(re.search(rf"(?:[=/]|%3D)(?:{MASK}|{WITHHELD})", url))
