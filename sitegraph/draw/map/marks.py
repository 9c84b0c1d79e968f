"""What a map marks on its boxes: broken links, orphans, and where a cut crawl left pages unread."""

from collections import Counter, defaultdict
from collections.abc import Container

from sitegraph.audit import Audit
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.skips import leaves_page_unread
from sitegraph.urls import folders_above, own_folder


class Marks:
    """Each is by the page that bears it. That of a page that is not drawn, such as a copy, goes to its parent."""

    def __init__(self, graph: SiteGraph, audit: Audit, drawn: set[int], top: int | None) -> None:
        self._graph, self._drawn = graph, drawn
        ids, content = graph.crawl.urls.ids, len(drawn - kinds_of(graph).others.keys())
        #: The broken URLs that each links to.
        self.broken: dict[int | None, set[str]] = defaultdict(set)
        for finding in (*audit.broken_links.values(), *audit.of("redirect-loop").values()):
            sources = {self._bearer(ids[url]) for url in finding.sources} - {None}
            # A fault in a menu would be on every box, and hide all others.
            is_everywhere = finding.template and 2 * len(sources) > content
            for page in [top] if is_everywhere else sources:
                self.broken[page].add(finding.url)
        self.orphans = {ids[url] for url in audit.orphans}
        #: How many unread pages lie behind each.
        self.unread: Counter[int] = self._unread(drawn) if audit.coverage.unread else Counter()

    def _bearer(self, page: int | None) -> int | None:
        while page is not None and page not in self._drawn:
            page = hierarchy_of(self._graph).parent(page)
        return page

    def _unread(self, drawn: Container[int]) -> Counter[int]:
        """A page goes to the head of its folder, or else to the nearest content that links to it."""
        graph, urls = self._graph, self._graph.crawl.urls
        waiting = set(filter(self._is_unread, graph.depths))
        heads = {own_folder(urls[page]): page for page in reversed(graph.pages) if page in drawn}
        heads.pop(own_folder(urls[graph.start]), None)
        heads.pop(graph.crawl.scope.prefix, None)
        counts: Counter[int] = Counter()
        others, depths = kinds_of(graph).others, graph.depths
        sources = filter(graph.is_page, depths)
        for source in sorted(sources, key=lambda page: (page in others, depths[page], urls[page])):
            found = waiting & graph.successor_set(source)
            for page in found:
                above = (heads[folder] for folder in folders_above(urls[page]) if folder in heads)
                if (bearer := self._bearer(next(above, source))) is not None:
                    counts[bearer] += 1
            waiting -= found
        return counts

    def _is_unread(self, url: int) -> bool:
        graph, crawl = self._graph, self._graph.crawl
        if graph.is_page(url) or not graph.is_inside(url):
            return False
        record = crawl.records.get(url)
        return record.is_page if record else leaves_page_unread(crawl.why_skipped(url), crawl.urls[url])
