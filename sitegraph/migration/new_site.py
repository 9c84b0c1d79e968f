"""What the new site's crawl says of a path, and which of its pages a redirect may lead to."""

from collections import defaultdict
from functools import cached_property

from sitegraph.audit.context import context_of, is_meant_to_be_unlinked
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.matching.terms import is_named_by_query
from sitegraph.model.kinds import Kind
from sitegraph.model.record import Failure, State
from sitegraph.urls import Place, origin_of, path_of, spellings_of, stem_of


class NewSite:
    """Its URLs are given as paths, with their queries, since the crawl may be of a copy on another host."""

    def __init__(self, graph: SiteGraph, to: str | None) -> None:
        self.graph, self.crawl, self.context = graph, graph.crawl, context_of(graph)
        #: The origin that the site moves to, if it does.
        self.to = to
        self.home = path_of(self.crawl.urls[graph.start])
        self._numbers = {
            path_of(url): number for number, url in enumerate(self.crawl.urls) if url.startswith(self._prefixes)
        }
        self._numbers |= {path_of(self.crawl.urls[url]): url for url in graph.requested if self._is_ours(url)}
        #: Each path that works, with the URL number that it lands on.
        self.working = {path: graph.landing(url) for path, url in self._numbers.items() if self._works(url)}
        for path, landing in list(self.working.items()):
            # A server gives a folder's index file for the folder, and a built site has the file.
            if "?" not in path:
                self.working.setdefault(stem_of(path), landing)
            if self.crawl.is_folder and path.endswith("/"):
                self.working.setdefault(f"{path}index.html", landing)

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        return tuple(f"{origin}/" for origin in self.crawl.scope.spellings)

    def _is_ours(self, url: int) -> bool:
        return self.crawl.urls[url].startswith(f"{self.crawl.scope.origin}/")

    def _works(self, url: int) -> bool:
        graph, records, landing = self.graph, self.crawl.records, self.graph.landing(url)
        if url not in records or {url, landing} & self.context.missing.keys() or url in self.context.sent_home:
            return False
        return records[landing].state is State.OK if landing in records else not graph.is_internal(landing)

    def origin_for(self, old_origin: str) -> str:
        """Under which its pages are shown."""
        return self.to or (self.crawl.scope.origin if self.crawl.has_address else old_origin)

    def leaves(self, old_origin: str) -> bool:
        """Whether the site moves from there to another host."""
        return self.to is not None and self.to not in spellings_of(old_origin)

    def path(self, url: int) -> str | None:
        """None for a URL on another host."""
        return path_of(self.crawl.urls[url]) if self.crawl.urls[url].startswith(self._prefixes) else None

    def landing(self, path: str) -> int | None:
        """Where a path leads, if it works. A query that does not name a page only varies one."""
        if path in self._numbers or is_named_by_query(path):
            return self.working.get(path)
        return self.working.get(path.partition("?")[0])

    def sends_on(self, path: str) -> bool:
        """Whether it works only by a redirect to another page, as it does once its rule is in place."""
        record = self.crawl.records.get(self._numbers.get(path, -1))
        if path not in self.working or record is None or record.redirect is None:
            return False
        was, now = self.crawl.urls[self._numbers[path]], self.crawl.urls[self.working[path]]
        return self.path(self.working[path]) is None or stem_of(was).rstrip("/") != stem_of(now).rstrip("/")

    def why_maybe_live(self, old_url: str) -> str:
        """Why a URL that was not seen to work may work all the same. Empty if it has gone."""
        url, scope = self._numbers.get(path_of(old_url)), self.crawl.scope
        if url in self.crawl.records:
            record = self.crawl.records.get(self.graph.landing(url))
            has_gone = record and (record.status in (404, 410) or record.failure is Failure.MISSING_PAGE)
            is_disguised = record and record.state in (State.OK, State.REDIRECT)  # a soft 404, or a loop
            return "" if has_gone or is_disguised else "the new site gave no clear answer for the old URL"
        is_outside = origin_of(old_url) in scope.spellings and scope.place(scope.respell(old_url)) is Place.NEARBY
        if url is not None or is_outside or not self.context.coverage.complete:
            return "the new crawl did not get as far as the old URL"
        return ""

    @cached_property
    def targets(self) -> list[int]:
        """Content and archives that can be indexed, less the home page. A staging copy's noindex on all is no bar."""
        graph, context = self.graph, self.context
        can_be_indexed = graph.is_own_canonical if context.is_site_noindex else graph.is_indexable
        return [
            page
            for page in graph.pages
            if context.kinds.of(page) in (Kind.CONTENT, Kind.ARCHIVE)
            if page != graph.start and can_be_indexed(page) and page not in context.missing
            if self.path(page) and not is_meant_to_be_unlinked(self.crawl.urls[page])
        ]

    @cached_property
    def live_queries(self) -> dict[str, set[str]]:
        """By path, the queries of the URLs that no rule may catch; "" stands for none."""
        queries = defaultdict(set)
        unasked = (path for path, url in self._numbers.items() if url not in self.crawl.records and "?" in path)
        for each in (*self.working, *unasked):
            path, _, query = each.partition("?")
            queries[path].add(query)
        return dict(queries)
