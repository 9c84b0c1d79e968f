"""What became of each requested URL, as users read it."""

from collections.abc import Callable, Iterator, Mapping

from sitegraph.audit import Audit
from sitegraph.errors import OptionError
from sitegraph.graph.details import no_pages
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.masking import masked
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Link
from sitegraph.report.columns import In, Row, Site, columns_in
from sitegraph.urls import canonical


class Page(Row):
    """What became of one requested URL: a page, a redirect, an image, a broken link's target.

    It has each column of the table of pages as an attribute.

    >>> from sitegraph import Sitemap
    >>> page = Sitemap.from_links({"/": ["/gone"]}, statuses={"/gone": 404}).pages["/gone"]
    >>> page.state, page.status, page.depth
    ('broken', 404, 1)
    """

    __slots__ = ()

    def __repr__(self) -> str:
        names = (*(name for name in columns_in(In.JSON | In.JSON_IF_SET) if name != "words"), "size")  # it is costly
        return f"Page({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Page) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(self.url)

    @property
    def problem(self) -> str:  # type: ignore[override]
        """What went wrong, where the status does not tell. Otherwise empty."""
        return super().problem or ""

    @property
    def links(self) -> list[Link]:
        """Every link on it, of every kind, in source order."""
        return self._graph.crawl.links_on(self._id)

    @property
    def text(self) -> list[str]:
        """Its readable blocks. The crawl must have kept its pages."""
        return self.blocks()

    def blocks(self, *, skip_repeated: bool = False, skip_asides: bool = False) -> list[str]:
        """Its text, less the blocks that repeat across the site, or less what is in brackets."""
        return self._site.text.blocks(self._with_text(), repeated=not skip_repeated, asides=not skip_asides)

    @property
    def words(self) -> int:  # type: ignore[override]
        """How many words it has outside repeated blocks."""
        return self._site.text.words(self._with_text())

    def _with_text(self) -> int:
        if not self._site.text.is_available:
            raise OptionError(no_pages("their text"))
        return self._graph.alias_of.get(self._id, self._id)


class Pages(Mapping[str, Page]):
    def __init__(self, graph: SiteGraph, audit: Callable[[], Audit]) -> None:
        self._site, self._graph = Site(graph, audit), graph

    def __getitem__(self, url: str) -> Page:
        number = number_of(self._graph.crawl, url)
        if number not in self._graph.crawl.records or not self._graph.is_internal(number):
            raise KeyError(url)
        return Page(self._site, number)

    def __iter__(self) -> Iterator[str]:
        return map(self._graph.crawl.urls.__getitem__, self._graph.requested)

    def __len__(self) -> int:
        return len(self._graph.requested)

    def __repr__(self) -> str:
        return f"<Pages: {len(self):,} requested URLs>"


def number_of(crawl: Crawl, url: object) -> int:
    """Any spelling of a canonical URL will do, and so will a path. -1 if the crawl never saw it."""
    if not isinstance(url, str) or not url:
        return -1
    ids = crawl.urls.ids
    return ids[url] if url in ids else ids.get(masked(canonical(url, crawl.scope.prefix) or ""), -1)
