"""What became of each requested URL, as users read it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sitegraph.errors import OptionError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import PageText
from sitegraph.masking import masked
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Link
from sitegraph.urls import canonical


@dataclass(frozen=True)
class Page:
    """What became of one requested URL: a page, a redirect, an image, a broken link's target.

    >>> from sitegraph import Sitemap
    >>> page = Sitemap.from_links({"/": ["/gone"]}, statuses={"/gone": 404}).pages["/gone"]
    >>> page.state, page.status, page.depth
    ('broken', 404, 1)
    """

    url: str
    state: str  # ok, redirect, broken or unverified
    status: int | None
    depth: int | None  # fewest clicks from the start page; None if there is no path
    title: str | None
    content_type: str | None
    size: int  # bytes
    problem: str  # what went wrong, where the status does not tell
    redirects_to: str | None
    alias_of: str | None
    _crawl: Crawl = field(repr=False, compare=False)
    _text: PageText = field(repr=False, compare=False)

    @property
    def links(self) -> list[Link]:
        """Every link on it, of every kind, in source order."""
        return self._crawl.links_on(self._crawl.urls.ids[self.url])

    @property
    def text(self) -> list[str]:
        """Its readable blocks. The crawl must have had `keep_text=True`."""
        return self.blocks()

    def blocks(self, *, skip_repeated: bool = False, skip_asides: bool = False) -> list[str]:
        """Its text, less the blocks that repeat across the site, or less what is in brackets."""
        return self._text.blocks(self._with_text(), repeated=not skip_repeated, asides=not skip_asides)

    @property
    def words(self) -> int:
        """How many words it has outside repeated blocks."""
        return self._text.words(self._with_text())

    def _with_text(self) -> int:
        if not self._crawl.options.keep_text:
            raise OptionError("This crawl did not keep its pages' text. Crawl again with keep_text=True.")
        return self._crawl.urls.ids[self.alias_of or self.url]


class Pages(Mapping[str, Page]):
    def __init__(self, graph: SiteGraph) -> None:
        self._graph, self._text = graph, PageText(graph)

    def __getitem__(self, url: str) -> Page:
        graph, crawl = self._graph, self._graph.crawl
        number = number_of(crawl, url)
        if number not in crawl.records or not graph.is_internal(number):
            raise KeyError(url)
        record, alias_of = crawl.records[number], graph.alias_of.get(number)
        return Page(
            crawl.urls[number],
            record.state.value,
            record.status,
            graph.depths.get(graph.landing(number)),
            graph.title(number),
            record.content_type or None,
            record.size,
            record.problem,
            None if record.redirect is None else crawl.urls[record.redirect],
            None if alias_of is None else crawl.urls[alias_of],
            crawl,
            self._text,
        )

    def __iter__(self) -> Iterator[str]:
        return map(self._graph.crawl.urls.__getitem__, self._graph.requested)

    def __len__(self) -> int:
        return len(self._graph.requested)

    def __repr__(self) -> str:
        return f"<Pages: {len(self):,} requested URLs>"


def number_of(crawl: Crawl, url: object) -> int:
    """Any spelling of a canonical URL will do, and so will a path. -1 if the crawl never saw it."""
    if not url or not isinstance(url, str):
        return -1
    ids = crawl.urls.ids
    return ids[url] if url in ids else ids.get(masked(canonical(url, crawl.scope.prefix) or ""), -1)
