"""What to call a site and its pages in a picture."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import PurePath
from urllib.parse import quote

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.crawl import Crawl
from sitegraph.words import printable

_SEPARATOR = re.compile(r"( [-|–—·•»›:/]+ |: | ?[|｜] ?| (?=\([^()]*\)$))")
_EMPTY_OPENINGS = ("Introduction", "Overview", "Home", "Welcome", "Index")  # as in "Introduction - The Guide"
_BOILERPLATE_SHARE = 0.3
_SAMPLE = 200


def site_label(crawl: Crawl) -> str:
    """Its host and folder, as a heading has them: "example.com/docs"."""
    if crawl.has_address:
        return (crawl.scope.origin.partition("//")[2] + crawl.scope.short(crawl.scope.prefix)).rstrip("/")
    return PurePath(crawl.source).name or "Site"


def whole_title(graph: SiteGraph, page: int) -> str:
    return printable(" ".join((graph.title(page) or "").split()))


def counted(label: str, pages: int) -> str:
    """
    >>> counted("Shop", 1200)
    'Shop (1,200)'
    """
    return f"{label} ({pages:,})"


def short_titles(graph: SiteGraph, pages: Iterable[int]) -> dict[int, str]:
    """Titles less the parts that much of the site repeats, for the pages that their title tells apart."""
    titles = {page: title for page in pages if (title := graph.title(page))}
    urls = graph.crawl.urls
    bearers: dict[str, list[str]] = {title: [] for title in titles.values()}
    for url, record in graph.crawl.records.items():
        if record.title in bearers and record.is_page:
            bearers[record.title].append(urls[graph.landing(url)])
    # A listing and its further pages often share a title. It stays with the first.
    owners = {
        title: min(shared, key=lambda url: (len(url), url)) for title, shared in bearers.items() if len(set(shared)) > 2
    }
    boilerplate = _boilerplate(graph)
    return {
        page: _trimmed(whole_title(graph, page), boilerplate)
        for page, title in titles.items()
        if owners.get(title, urls[page]) == urls[page]
    }


def _boilerplate(graph: SiteGraph) -> set[str]:
    sample = graph.pages[:: len(graph.pages) // _SAMPLE + 1]
    uses = Counter(part for page in sample for part in set(_SEPARATOR.split(whole_title(graph, page))[::2]))
    return {part for part, pages in uses.items() if pages >= max(2, _BOILERPLATE_SHARE * len(sample))}


def _trimmed(title: str, boilerplate: set[str]) -> str:
    """
    >>> _trimmed("Introduction - The Guide - Acme", {"Acme"}), _trimmed("Introduction - Acme", {"Acme"})
    ('The Guide', 'Introduction')
    """
    pieces = _SEPARATOR.split(title)  # parts, with a separator between each two
    while len(pieces) > 1 and pieces[-1] in boilerplate:
        del pieces[-2:]
    while len(pieces) > 1 and (pieces[0] in boilerplate or pieces[0] in _EMPTY_OPENINGS):
        del pieces[:2]
    return "".join(pieces)


class Names:
    """Names in the characters that a picture can show. An SVG can show any, since the viewer brings the fonts."""

    def __init__(self, graph: SiteGraph, can_show: Callable[[str], bool] = lambda _: True) -> None:
        self._graph, self._crawl, self._can_show = graph, graph.crawl, can_show

    @property
    def site(self) -> str:
        return self.legible(site_label(self._crawl))

    def legible(self, text: str) -> str:
        """The text with whatever cannot be shown escaped, as it would be in a URL."""
        text = printable(text)
        return text if text.isascii() else "".join(char if self._can_show(char) else quote(char) for char in text)

    def path(self, url: str) -> str:
        return self.legible(self._crawl.scope.short(url))

    def link(self, url: str) -> str:
        """The URL, if a browser can follow it."""
        has_address = self._crawl.has_address or not url.startswith(self._crawl.scope.origin + "/")
        return url if has_address and url.startswith(("http://", "https://")) else ""

    def title(self, page: int) -> str:
        """Empty if it has letters that cannot be shown. It can do without a symbol."""
        return self._shown(whole_title(self._graph, page))

    def labels(self, pages: Iterable[int]) -> dict[int, str]:
        """The `short_titles` that can be shown."""
        titles = short_titles(self._graph, pages)
        return {page: label for page, title in titles.items() if (label := self._shown(title))}

    def _shown(self, title: str) -> str:
        missing = () if title.isascii() else {char for char in title if not self._can_show(char)}
        if any(map(str.isalnum, missing)):
            return ""
        return " ".join("".join(char for char in title if char not in missing).split()) if missing else title
