"""What every check is given: the graph, and what several checks need to know of it."""

import re
from collections import Counter
from functools import cached_property
from itertools import chain

from sitegraph.audit.finding import Finding
from sitegraph.audit.link_status import LinkStatus
from sitegraph.audit.referrers import linking_to
from sitegraph.audit.soft_404 import sent_home, soft_404s
from sitegraph.graph.coverage import coverage
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.machinery import machinery_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.imported import Told
from sitegraph.model.links import Role
from sitegraph.model.skips import SAMPLED, Skip

# Links that are no part of an audit unless it is told otherwise.
BESIDE_THE_POINT = (Skip.EXTERNAL, Skip.ACTION, Skip.CDN, *SAMPLED)
_ERROR_PAGE = re.compile(r"/(?:404|_?not-found)(?:\.html?|/|/index\.html)?$")
# Error and fallback pages, the page that a search box leads to, Sphinx's indexes, and proofs of who owns a site.
_MEANT_TO_BE_UNLINKED = re.compile(
    r"/(?:(?:40[0134]|410|50[023x]|_?not-found|offline|search|genindex|py-modindex)(?:\.html?|/)"
    r"|(?:200|_*(?:spa-)?fallback|_shell|app-shell|index\.csr)\.html"
    r"|(?:google[0-9a-f]{16}|yandex_[0-9a-f]+|baidu_verify_[\w-]+|pinterest-\w{5}|naver[0-9a-f]{32})\.html)$"
)


class Context:
    def __init__(self, graph: SiteGraph) -> None:
        self.graph, self.crawl, self.urls = graph, graph.crawl, graph.crawl.urls
        self.coverage = coverage(graph)
        #: What each check has found so far. A quick audit and a full one share it.
        self.found_by: dict[str, list[Finding]] = {}
        self.kinds, self.machinery = kinds_of(graph), machinery_of(graph)
        self.links = LinkStatus(graph)
        #: Suspected soft 404s.
        self.missing = soft_404s(graph, self.links)
        #: Listed URLs that were redirected to the start page wholesale.
        self.sent_home = sent_home(graph, self.links)

    @cached_property
    def public(self) -> dict[int, None]:
        """The content that a visitor or a search engine meets as pages, in URL order. Only this is held to account."""
        graph, crawl = self.graph, self.crawl
        framed = {frame for page in graph.framing for frame in graph.linked(page, Role.FREE)}
        only_framed = set(graph.landings(framed - linking_to(graph, framed, Role.CLICK).keys())) - {graph.start}
        return dict.fromkeys(
            page
            for page in self.kinds.content
            if (page in graph.depths or crawl.is_in_xml_sitemap(page))
            and graph.is_indexable(page)
            and not (page in only_framed or page in self.missing or crawl.records[page].is_partial)
            and not is_meant_to_be_unlinked(crawl.urls[page])
        )

    @cached_property
    def is_site_noindex(self) -> bool:
        """Whether the start page is noindex, and most other content."""
        graph, records = self.graph, self.crawl.records
        if not graph.is_page(graph.start) or not records[graph.start].noindex:
            return False
        others = [records[page].noindex for page in self.kinds.content if page != graph.start]
        return not others or 2 * sum(others) > len(others)

    @cached_property
    def has_read_pages(self) -> bool:
        """False if only links were given, which do not say what is indexable."""
        if self.crawl.told is not None:
            return Told.NOINDEX in self.crawl.told
        return any(self.crawl.records[page].digest for page in self.graph.pages)

    @property
    def has_indexable_pages(self) -> bool:
        return bool(self.public) and not self.is_site_noindex

    @cached_property
    def has_all_answers(self) -> bool:
        """Whether every URL that matters was asked for, and its server said what became of it."""
        return not self.links.unverified and all(why in BESIDE_THE_POINT for why in self.crawl.skipped.values())

    @cached_property
    def lesser_inlinks(self) -> Counter[int]:
        """For each landing, how many pages link to it that are not content."""
        return Counter(chain.from_iterable(map(self.graph.successor_set, self.kinds.others)))

    @cached_property
    def in_xml_sitemap(self) -> set[int]:
        """The landings of its entries."""
        return set(self.graph.landings(list(filter(self.crawl.is_in_xml_sitemap, self.crawl.known))))


@per_graph
def context_of(graph: SiteGraph) -> Context:
    return Context(graph)


def is_error_page(url: str) -> bool:
    return bool(_ERROR_PAGE.search(url, len(url) - 60))


def is_meant_to_be_unlinked(url: str) -> bool:
    return bool(_MEANT_TO_BE_UNLINKED.search(url, len(url) - 60))


def visits_by_url(graph: SiteGraph) -> dict[str, int]:
    """A page has the visits of all the listed URLs that land on it."""
    crawl, visits = graph.crawl, Counter[str]()
    for url, number in crawl.listed.items():
        visits.update({crawl.urls[each]: number for each in (url, graph.landing(url)) if number})
    return visits
