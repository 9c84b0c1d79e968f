"""From the hrefs of a document to canonical URLs."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import compress
from operator import not_
from urllib.parse import quote

import webencodings

from sitegraph.urls import QueryRule, canonical, folders_above

_PLAIN = re.compile(r"(/|(?:\.\./)*+)((?:[\w~-][\w.~-]*+/?)*+)", re.ASCII)
_ROOTED = ("/", "https://", "http://")  # such an href means the same on every page of a site
_canonical = lru_cache(maxsize=1 << 14)(canonical)


class _Memory:
    """The pages of a folder mostly link to the same places in the same words."""

    _MOST = 100_000  # hrefs, which take some 25 MB

    def __init__(self) -> None:
        self._by_folder: dict[object, dict[str, str]] = {}
        self.size = 0

    def of(self, key: object) -> dict[str, str]:
        if self.size > self._MOST:
            self._by_folder, self.size = {}, 0
        self.size += key not in self._by_folder
        return self._by_folder.setdefault(key, {})


_memory = _Memory()


class Resolver:
    """`base` is a canonical URL."""

    def __init__(self, base: str, encoding: str, rule: QueryRule) -> None:
        self._base, self._rule = base, rule
        self._codec = None if encoding.lower().startswith("utf-") else webencodings.lookup(encoding)
        self._page = base.partition("?")[0]
        self._folders = folders_above(base)
        self._root = self._folders[-1]
        self._origin_length = len(self._root) - 1

    def all(self, hrefs: Collection[str]) -> list[str | None]:
        in_folder = _memory.of((self._folders[0], self._codec, self._rule))
        on_site = _memory.of((self._root[:-1], self._codec, self._rule))

        def learn(href: str) -> str | None:
            target = self(href)
            # With no path of its own, as in "?page=2", an href leads back to the base, which differs by page.
            if target and target.partition("?")[0] != self._page:
                (on_site if href.startswith(_ROOTED) else in_folder)[href] = target
                _memory.size += 1
            return target

        targets: list[str | None] = list(map(in_folder.get, hrefs, map(on_site.get, hrefs), strict=True))
        for at, href in compress(enumerate(hrefs), map(not_, targets)):
            targets[at] = learn(href)
        return targets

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
        return _canonical(href, self._root if href.startswith(_ROOTED) else self._base, self._rule)
