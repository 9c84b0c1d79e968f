"""What to call a site and its pages in a picture."""

from collections.abc import Callable, Iterable
from pathlib import PurePath
from urllib.parse import quote

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.titles import short_titles, whole_title
from sitegraph.model.crawl import Crawl
from sitegraph.words import printable


def site_label(crawl: Crawl) -> str:
    """Its host and folder, as a heading has them: "example.com/docs"."""
    if crawl.has_address:
        return (crawl.scope.origin.partition("//")[2] + crawl.scope.short(crawl.scope.prefix)).rstrip("/")
    return PurePath(crawl.source).name or "Site"


def counted(label: str, pages: int) -> str:
    """
    >>> counted("Shop", 1200)
    'Shop (1,200)'
    """
    return f"{label} ({pages:,})"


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
        return self.shown(whole_title(self._graph, page))

    def labels(self, pages: Iterable[int]) -> dict[int, str]:
        """The `short_titles` that can be shown."""
        titles = short_titles(self._graph, pages)
        return {page: label for page, title in titles.items() if (label := self.shown(title))}

    def shown(self, title: str) -> str:
        missing = () if title.isascii() else {char for char in title if not self._can_show(char)}
        if any(map(str.isalnum, missing)):
            return ""
        return " ".join("".join(char for char in title if char not in missing).split()) if missing else title
