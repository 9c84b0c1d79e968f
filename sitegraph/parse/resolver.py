"""From the hrefs of a document to canonical URLs, paying once for each distinct one."""

import re
from functools import lru_cache
from urllib.parse import quote

import webencodings

from sitegraph.urls import QueryRule, canonical, folder_of, origin_of

_canonical = lru_cache(maxsize=1 << 15)(canonical)


class Resolver:
    def __init__(self, base: str, encoding: str, rule: QueryRule) -> None:
        self._base, self._rule = base, rule
        self._codec = None if encoding.lower().startswith("utf-") else webencodings.lookup(encoding)
        self._folders = _folders_above(folder_of(base))

    def __call__(self, href: str) -> str | None:
        if self._codec and "?" in href and not href.isascii():
            # WHATWG URL, query state: a query is in the page's encoding, a path always in UTF-8.
            path, _, query = href.partition("?")
            encoded = quote(self._codec.codec_info.encode(query, "xmlcharrefreplace")[0], bytes(range(128)))
            href = path + "?" + re.sub(r"&#(\d+);", r"%26%23\1%3B", encoded)
        # The cache is asked with no more of the base than matters, so that a site's pages share answers.
        rest = href.lstrip("./")
        if rest[:1].isalnum() and ":" not in rest:
            ups = (len(href) - len(rest)) // 3
            if href == "../" * ups + rest and ups < len(self._folders):
                return _canonical(rest, self._folders[ups], self._rule)
        is_rooted = href.startswith(("/", "https://", "http://"))
        return _canonical(href, self._folders[-1] if is_rooted else self._base, self._rule)


@lru_cache(maxsize=1024)
def _folders_above(folder: str) -> list[str]:
    """A folder, its parent, and so on up to the root."""
    root = len(origin_of(folder))
    return [folder[: end + 1] for end in range(len(folder) - 1, root - 1, -1) if folder[end] == "/"]
