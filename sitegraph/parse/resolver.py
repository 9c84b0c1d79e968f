"""From the hrefs of a document to canonical URLs."""

import re
from functools import lru_cache
from urllib.parse import quote

import webencodings

from sitegraph.urls import QueryRule, canonical, folders_above

_PLAIN = re.compile(r"(/|(?:\.\./)*+)((?:[\w~-][\w.~-]*+/?)*+)", re.ASCII)
_canonical = lru_cache(maxsize=1 << 14)(canonical)


class Resolver:
    """`base` is a canonical URL."""

    def __init__(self, base: str, encoding: str, rule: QueryRule) -> None:
        self._base, self._rule = base, rule
        self._codec = None if encoding.lower().startswith("utf-") else webencodings.lookup(encoding)
        self._folders = folders_above(base)
        self._root = self._folders[-1]
        self._origin_length = len(self._root) - 1

    def __call__(self, href: str) -> str | None:
        if self._codec and "?" in href and not href.isascii():
            # WHATWG URL, query state: a query is in the page's encoding, a path always in UTF-8.
            path, _, query = href.partition("?")
            encoded = quote(self._codec.codec_info.encode(query, "xmlcharrefreplace")[0], bytes(range(128)))
            href = path + "?" + re.sub(r"&#(\d+);", r"%26%23\1%3B", encoded)
        # A plain path has nothing to escape or resolve, and the URL parser costs ten times as much as this.
        if 0 < len(href) < 2048 and (
            plain := _PLAIN.fullmatch(href, self._origin_length if href.startswith(self._root) else 0)
        ):
            start, rest = plain.groups()
            ups = len(start) // 3
            return (self._root if start == "/" or ups >= len(self._folders) else self._folders[ups]) + rest
        if not href and "?" not in self._base:
            return self._base
        is_rooted = href.startswith(("/", "https://", "http://"))  # then the site's pages share the answer
        return _canonical(href, self._root if is_rooted else self._base, self._rule)
