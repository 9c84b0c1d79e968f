"""What a visitor asked for may be theirs alone: a reset link, an order, an address. That is never kept."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from sitegraph.urls import origin_of, path_of

_MAIL_ADDRESS = re.compile(r"\w@[\w-]+\.[a-z]{2}", re.I)
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.I)
_RUN = re.compile(r"[A-Za-z\d]{16,}")
_BASE64 = re.compile(r"[\w+=-]{20,}", re.A)
_SWITCH = re.compile(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))")
_SECRET_NAME = re.compile(r"token|secret|passw|auth(?!or)|session|signature|nonce|e-?mail|^(?:key|code|otp|sig)$", re.I)
# After one of these, even a short code is private.
_PERSONAL_PATH = re.compile(
    r"/(?:(?:password[-_]?)?reset|(?:reset|forgot)[-_]?password|confirm(?:ation)?|verify|activate|unsubscribe|invite"
    r"|invitations?|magic(?:[-_]?link)?|token|orders?|order-received|checkouts?|invoices?)(?:[-_]?e?mail)?/.*\d",
    re.I,
)


@lru_cache(10_000)
def looks_private(text: str) -> bool:
    """Whether a path's segment or a parameter's value is a mail address or a random code. Slugs are neither.

    >>> looks_private("9f86d081884c7d659a2f"), looks_private("iphone-15-pro-max-256gb"), looks_private("Base64Encoder")
    (True, False, False)
    """
    text = unquote(text)
    if _MAIL_ADDRESS.search(text) or _UUID.search(text):
        return True
    mixed_case = (run for run in _BASE64.findall(text) if not run.islower() and len(run) > 8 * run.count("-"))
    return any(len(_SWITCH.findall(run)) >= 4 for run in (*_RUN.findall(text), *mixed_case))


class PublicParts:
    """Whatever the site's own links show to everyone."""

    def __init__(self, linked: Iterable[str]) -> None:
        self._paths: set[str] = set()
        self._parameters: set[str] = set()
        for url in linked:
            path, _, query = path_of(url).partition("?")
            self._paths.add(path)
            self._parameters.update(filter(None, query.split("&")))
        names = {parameter.partition("=")[0] for parameter in self._parameters}
        self._names = {name for name in names if not _SECRET_NAME.search(name)}
        self._coded_folders = {_before_code(path) for path in self._paths} - {"/"}

    def of(self, url: str) -> str | None:
        """A canonical URL with only such parameters as the site uses, or None if its very path may be private."""
        address, _, query = url.partition("?")
        if (path := path_of(address)) not in self._paths:
            path = path.partition(";")[0]
            address = origin_of(address) + path
            folder = _before_code(path)
            if _PERSONAL_PATH.search(path) or (folder and folder not in self._coded_folders):
                return None
        kept = "&".join(filter(self._is_public, query.split("&"))) if query else ""
        return f"{address}?{kept}" if kept else address

    def _is_public(self, parameter: str) -> bool:
        name, _, value = parameter.partition("=")
        if parameter in self._parameters:
            return True
        # A value such as next=/reset?token=1 carries parameters of its own.
        return name in self._names and not looks_private(value) and not re.search("[?=;]", unquote(value))


def _before_code(path: str) -> str:
    """The folder in which a path has its first private-looking segment, or nothing if it has none."""
    if not looks_private(path):
        return ""
    segments = path.split("/")
    at = next((at for at, segment in enumerate(segments) if looks_private(segment)), len(segments))
    return "/".join(segments[:at]) + "/"
