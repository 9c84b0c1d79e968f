"""Addresses and texts, cut down to what a generator leaves as it was."""

import re
from functools import lru_cache
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

_NO_LETTERS = re.compile(r"[\W_]+")
_PAGE_ENDING = re.compile(r"\.(?:md|markdown|mdown|mkd|mdx|mdoc|qmd|rmd|rst|rest|adoc|html?)$", re.I)
_ESCAPED = re.compile(r"\\([^\w\s]|_)")
_ORIGIN = re.compile(r"(?:[a-z][\w+.-]*:)?//([^/]*)", re.I)
# Tags but for an image's alt text, an inner image's address, emoji codes and attribute lists.
_MARKUP = re.compile(r"""<img\b[^<>]*?alt=["']([^"']*)[^<>]*>|<[^<>]*>|\]\([^()]*\)|:[a-z][\w+-]*:|\{[:. ][^{}]*\}""")
INDEXES = ("index", "readme")


def squashed(text: str) -> str:
    """Its letters and digits, which survive emphasis, smart quotes and slugs.

    >>> squashed("The *Quick* start!")
    'thequickstart'
    """
    return _NO_LETTERS.sub("", text).casefold()


def wording(text: str) -> str:
    """A link's text, the same as written and as shown."""
    return squashed(unescape(_MARKUP.sub(r"\1", text)))


class Address(NamedTuple):
    plain: str  # all of it, without escapes
    host: str
    path: str
    names: tuple[str, ...]  # of the path, squashed; without steps up, a page's ending or a last `index`
    query: str
    fragment: str  # squashed

    @property
    def key(self) -> str:
        """What an address as written has in common with any href that is made from it."""
        return self.fragment or (self.names[-1] if self.names else "")


@lru_cache(maxsize=1 << 14)
def address_of(written: str) -> Address:
    """
    >>> address_of("../My%20Guide/index.md#Set_up").names, address_of("/my-guide/#set-up").key
    (('myguide',), 'setup')
    """
    text = _ESCAPED.sub(r"\1", written.strip())
    if ";" in text:
        text = unescape(text)
    rest, _, fragment = text.partition("#")
    rest, _, query = rest.partition("?")
    origin = _ORIGIN.match(rest)
    host, path = (origin[1].lower(), unquote(rest[origin.end() :])) if origin else ("", unquote(rest))
    return Address(unquote(text), host, path, names_in(path), unquote(query), squashed(unquote(fragment)))


def names_in(path: str) -> tuple[str, ...]:
    names = tuple(filter(None, map(squashed, _PAGE_ENDING.sub("", path.rstrip("/")).split("/"))))
    return names[:-1] if names and names[-1] in INDEXES else names


def ends_with(names: tuple[str, ...], end: tuple[str, ...]) -> bool:
    return not end or names[-len(end) :] == end
