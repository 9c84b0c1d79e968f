"""What a crawl left unread, and so what can be claimed about pages that it found no link to."""

from collections import Counter
from typing import NamedTuple

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import Failure, Record, State
from sitegraph.model.skips import OUTAGES, SAMPLED, Skip, leaves_page_unread, weightiest_limit
from sitegraph.urls import Place, could_be_page

# These lead to no page of the site, so leaving them out hides nothing.
_NOT_PAGES = (Skip.ACTION, Skip.CDN, Skip.EXTERNAL, Skip.ASSET, *SAMPLED)
# Search engines take no path through these either.
_SHUNNED = (Skip.ROBOTS, Skip.NOFOLLOW, Skip.POSSIBLE_ACTION)
_CAUSES = {
    Skip.INTERRUPTED: "the crawl was interrupted",
    Skip.REFUSED: "the site failed, or began to refuse us",
    Skip.SIGNED_OUT: "the sign-in lapsed",
    Skip.TRAP: "a trap guard cut some links",
    Skip.IMPORT: "the imported files lack some links",
}


class Coverage(NamedTuple):
    unread: Counter[Skip]  # in-scope pages that each limit kept from being read
    blind_spots: list[int]  # in-scope pages that were barred, did not answer, or came in part
    limit: Skip | None  # the weightiest reason why the crawl is incomplete
    nearest_gap: int | None  # the fewest clicks to a page whose links search engines may see, and the crawl did not

    @property
    def complete(self) -> bool:
        return self.limit is None

    @property
    def has_site_failed(self) -> bool:
        return self.limit in OUTAGES

    @property
    def is_whole(self) -> bool:
        """Whether every link of every linked page was seen. Only then can anything be said of all paths."""
        return self.complete and not self.blind_spots

    def may_hide_path_within(self, clicks: int) -> bool:
        """Whether a page that was not read could bring any other this near the start page."""
        return self.nearest_gap is not None and self.nearest_gap < clicks

    @property
    def cause(self) -> str:
        """The limit, as a clause."""
        return _CAUSES.get(self.limit, f"--{self.limit} was reached") if self.limit else ""


def coverage(graph: SiteGraph) -> Coverage:
    crawl = graph.crawl
    cut: dict[int, Skip] = {}
    blind_spots = []
    for url in graph.reached:
        record = crawl.records.get(url)
        if record and record.is_read and not record.is_partial:
            if crawl.skipped.get(url) is Skip.IMPORT:
                cut[url] = Skip.IMPORT
            continue
        if crawl.scope.place(crawl.scope.respell(crawl.urls[url])) is not Place.INSIDE or not crawl.is_in_section(url):
            continue
        if record is None:
            reason = crawl.why_skipped(url)
            if leaves_page_unread(reason, crawl.urls[url]):
                cut[url] = reason
            elif reason not in _NOT_PAGES and could_be_page(crawl.urls[url]):
                blind_spots.append(url)
        elif record.is_page and not graph.is_page(url):
            if crawl.scope.place(crawl.urls[url]) is Place.INSIDE and url in graph.depths:
                too_deep = crawl.options.depth is not None and graph.depths[url] > crawl.options.depth
                if limit := Skip.DEPTH if too_deep else crawl.skipped.get(url) or crawl.stopped:
                    cut[url] = limit
                else:  # a what-if has led to it
                    blind_spots.append(url)
        elif graph.loops_by_script(url) or (
            _may_hide_links(record) and not _is_missing_route(graph, record) and could_be_page(crawl.urls[url])
        ):
            blind_spots.append(url)
    unread = Counter(cut.values())
    reasons = {*unread, crawl.stopped, *(crawl.skipped.get(url) for url in crawl.known)}
    gaps = (url for url in (*cut, *blind_spots) if crawl.skipped.get(url) not in _SHUNNED)
    nearest_gap = min((graph.depths[url] for url in gaps if url in graph.depths), default=None)
    return Coverage(unread, blind_spots, weightiest_limit(reasons), nearest_gap)


def _is_missing_route(graph: SiteGraph, record: Record) -> bool:
    """Whether an application that does render left the page as blank as it leaves one that was made up."""
    crawl = graph.crawl
    is_blank = record.failure is Failure.SHELL and crawl.probe is not None and crawl.probe.digest == record.digest
    return is_blank and crawl.options.render and not crawl.records[graph.start].is_partial


def shells(graph: SiteGraph, blind_spots: list[int]) -> list[int]:
    """The blind spots that rendering would clear up."""
    records = {} if graph.crawl.options.render else graph.crawl.records
    return [url for url in blind_spots if url in records and records[url].failure is Failure.SHELL]


def _may_hide_links(record: Record) -> bool:
    server_failed = record.state is State.BROKEN and (record.status is None or record.status >= 500)
    return record.is_partial or record.state is State.UNVERIFIED or server_failed
