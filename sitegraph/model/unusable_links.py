"""Hrefs that lead to no web page, and were meant to. `mailto:` and an application's own scheme are not among them."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
lazy from difflib import SequenceMatcher

from sitegraph.model.packing import pack, unpack
from sitegraph.model.page_facts import PageFacts
from sitegraph.urls import without_secrets

if TYPE_CHECKING:
    from sitegraph.model.link_columns import Links

_USUAL = ("mailto:", "javascript:", "data:", "tel:")
_SCHEME = re.compile(r"([a-z][a-z\d+.-]{0,60}):(.*)", re.I | re.S)
_OFTEN_MISTYPED = ("https", "http", "mailto")
_LOOKALIKES = ("tftp", "shttp", "httpie", "mailto")  # these are schemes in their own right
# An offline manual names its own files as canonical, which no visitor opens.
_NEVER_OPENED = ("guess", "exempt", "button", "canonical", "hreflang")
_LONGEST = 500  # characters that are kept of one


class Flaw(StrEnum):
    FILE = "a file on its author's computer"
    SCHEME = "a mistyped scheme"
    NO_SCHEME = "no http:// before its host"
    NO_URL = "not a valid URL"


class UnusableLink(NamedTuple):
    href: str
    flaw: Flaw
    kind: str
    text: str
    line: int | None


def find_unusable(links: Links, addresses: list[str], unresolved: Iterable[str]) -> bytes:
    """Packed. `addresses` are the hrefs less their fragments, and `unresolved` those that are no web address."""
    flaws = {each: flaw for each in unresolved if not each.startswith(_USUAL) and (flaw := _flaw(each[:_LONGEST]))}
    if not flaws:
        return b""
    kinds = ["hyperlink"] * links.plain + [kind for kind, _ in links.others]
    rows = zip(addresses, links.hrefs, kinds, links.texts, links.lines, strict=True)
    return pack(
        [
            (without_secrets(href)[:_LONGEST], flaws[address], kind, " ".join(text.split()), line)
            for address, href, kind, text, line in rows
            if address in flaws and kind not in _NEVER_OPENED
        ]
    )


def unusable_links_of(facts: PageFacts) -> list[UnusableLink]:
    return unpack(facts.unusable_links, list[UnusableLink]) if facts.unusable_links else []


@lru_cache(maxsize=1024)
def _flaw(address: str) -> Flaw | None:
    # A script fills these in.
    if re.search(r"\{\{|\$\{|<%", address):
        return None
    if not (match := _SCHEME.match(re.sub("[\t\r\n]", "", address).strip())):
        return Flaw.NO_URL if address.strip() else None
    scheme, rest = match[1].lower(), match[2]
    if scheme == "file" or (len(scheme) == 1 and rest.startswith(("\\", "/"))):
        return Flaw.FILE
    if scheme in ("http", "https") or rest.startswith(":"):  # such as std::vector, which a generator left unresolved
        return Flaw.NO_URL if len(address) < _LONGEST else None
    if (scheme == "localhost" or "." in scheme) and re.match(r"\d+(?:[/?]|$)", rest):
        return Flaw.NO_SCHEME
    return Flaw.SCHEME if meant_scheme(scheme) else None


def meant_scheme(scheme: str) -> str:
    """The scheme that this is a slip for: three quarters of the letters of the two are the same, and in order.

    >>> [meant_scheme(each) for each in ("htps", "htttp", "malito", "ftps", "git+https")]
    ['https', 'http', 'mailto', '', '']
    """
    if not scheme.isalnum() or scheme in _LOOKALIKES:
        return ""
    likeness = {each: SequenceMatcher(None, scheme, each).ratio() for each in _OFTEN_MISTYPED}
    nearest = max(likeness, key=likeness.__getitem__)
    return nearest if likeness[nearest] >= 0.75 else ""
