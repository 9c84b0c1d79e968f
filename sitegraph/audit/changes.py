"""What differs between two crawls. What only one of them looked at is not a change."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.audit.findings import Finding
from sitegraph.graph.site import SiteGraph
from sitegraph.model import Record, Role, Skip, State
from sitegraph.urls import stem_of


class Change(NamedTuple):
    url: str
    old: int | str | None
    new: int | str | None


class Side:
    """One crawl, under the URLs by which the two are compared."""

    def __init__(self, graph: SiteGraph, audit: Audit, renames: Mapping[str, str]) -> None:
        self.graph, self.audit, self.crawl = graph, audit, graph.crawl
        self._renames = sorted(renames.items(), key=lambda pair: -len(pair[0]))
        self._prefix = self.renamed(self.crawl.scope.prefix)
        self.urls: list[str] = self.crawl.urls
        self.ids = self.crawl.urls.ids
        if renames:
            self.urls = [self.renamed(url) for url in self.crawl.urls]
            # Staging may link to production too; of the two URLs, the one that it answered counts.
            self.ids = {url: n for n, url in enumerate(self.urls)} | {self.urls[n]: n for n in self.crawl.records}

    def renamed(self, url: str) -> str:
        return next((new + url[len(old) :] for old, new in self._renames if url.startswith(old)), url)

    def record(self, url: str) -> Record | None:
        return self.crawl.records.get(self.ids.get(url, -1))

    def landing(self, url: str) -> int:
        return self.graph.landing(self.ids.get(url, -1))

    def depth(self, url: str) -> int | None:
        return self.graph.depths.get(self.landing(url))

    def name_for(self, page: int, other: "Side") -> str:
        """Of a page's aliases, one that the other crawl answered, if it answered any."""
        names = [self.urls[url] for url in self.graph.names_of(page)]
        return next((name for name in names if other.record(name)), names[0])

    def has_page(self, url: str) -> bool:
        """Whether the URL itself was a live page, read or only checked."""
        record = self.record(url)
        return record is not None and record.is_page

    def is_broken(self, url: str) -> bool:
        record = self.crawl.records.get(self.landing(url))
        return record is not None and (record.state is State.BROKEN or self.graph.loops(self.ids[url]))

    def lacks_file(self, url: str) -> bool:
        """A folder's listing is certain: a page that a complete crawl never came to is not there."""
        is_certain = self.crawl.is_folder and self.audit.coverage.complete and url.startswith(self._prefix)
        stem = stem_of(url).removesuffix(".html")
        return is_certain and not any(name in self.ids for name in (url, stem, f"{stem}.html", f"{stem}index.html"))

    def has_no_path_to(self, url: str, other_depth: int) -> bool:
        """Whether this crawl would have come to a link to the URL, had there been one at that depth."""
        if self.landing(url) in self.graph.reached:
            return False
        limit = self.audit.coverage.limit
        return limit is None or (limit is Skip.DEPTH and other_depth <= self.crawl.controls["depth"])


@dataclass
class PageChanges:
    added: list[str]
    gone: list[str]  # answered before, and are broken now
    moved: list[Change]
    cut_off: list[str]  # no path of links leads to them any more
    not_compared: list[str]  # one of the crawls never visited them
    status: list[Change]
    depth: list[Change]


def page_changes(old: Side, new: Side, lost: set[str], gained: set[str]) -> PageChanges:
    """`lost` and `gained` are the pages whose paths from the start page went, or came."""
    changes = PageChanges([], [], [], [], [], [], [])
    for url in (old.name_for(page, new) for page in old.graph.pages):
        record, depths = new.record(url), (old.depth(url), new.depth(url))
        if new.is_broken(url) or new.lacks_file(url):
            changes.gone.append(url)
        elif record and record.redirect is not None:
            changes.moved.append(Change(url, url, new.urls[new.landing(url)]))
        elif url in lost:
            changes.cut_off.append(url)
        elif record is None:
            changes.not_compared.append(url)
        elif None not in depths and depths[0] != depths[1]:
            changes.depth.append(Change(url, *depths))
    could_list = old.audit.can_detect_orphans and old.audit.coverage.complete
    for page in new.graph.pages:
        url = new.name_for(page, old)
        if (record := old.record(url)) and (record.is_page or record.state is State.UNVERIFIED):
            continue
        is_newly_listed = could_list and page not in new.graph.depths and url not in old.ids
        is_added = record or url in gained or is_newly_listed or page == new.graph.start
        (changes.added if is_added else changes.not_compared).append(url)
    _pair_renamed_pages(old, new, changes)
    for number, record in new.crawl.records.items():
        if (before := old.record(url := new.urls[number])) and before.status != record.status:
            changes.status.append(Change(url, before.status, record.status))
    for listed in vars(changes).values():
        listed.sort()
    return changes


def _pair_renamed_pages(old: Side, new: Side, changes: PageChanges) -> None:
    """A page that vanished has moved if it alone had a title that one added page alone has now."""
    added, old_titles = defaultdict(list), Counter(map(old.graph.title, old.graph.pages))
    for url in changes.added:
        added[new.graph.title(new.ids[url])].append(url)
    for url in (*changes.gone, *changes.cut_off):
        title = old.graph.title(old.ids[url])
        if title and old_titles[title] == len(added[title]) == 1 and not new.has_page(url):
            changes.moved.append(Change(url, url, added[title][0]))
    moved = {url for change in changes.moved for url in change[1:]}
    for listed in (changes.added, changes.gone, changes.cut_off):
        listed[:] = [url for url in listed if url not in moved]


def only_in(one: Side, other: Side, lost: set[str]) -> list[Finding]:
    """The findings of one crawl that the other was in a position to make, and did not.

    `lost` holds the pages that the other has no path to.
    """
    theirs = {(finding.check, other.renamed(finding.url)) for finding in other.audit.findings}
    # "Not reached" tells of a crawl's limits, not of the site.
    ours = (finding for finding in one.audit.findings if finding.check != "not-reached")
    return [f for f in ours if (f.check, one.renamed(f.url)) not in theirs and _is_ruled_out(f, one, other, lost)]


def _is_ruled_out(finding: Finding, one: Side, other: Side, lost: set[str]) -> bool:
    url = one.renamed(finding.url.partition("#")[0])
    landing = other.landing(url)
    if not finding.sources:  # an orphan
        is_unlisted = other.audit.coverage.complete and other.audit.can_detect_orphans and url not in other.ids
        return landing in other.graph.reached or other.is_broken(url) or is_unlisted
    record = other.crawl.records.get(landing)
    is_verified = record is not None and record.state is not State.UNVERIFIED and not record.is_partial
    if is_verified and "#" not in finding.url and not other.is_broken(url):
        return True

    def is_settled(source: str) -> bool:
        """Whether the other crawl judged this page's link, or shows that there is no such link or page."""
        page = other.landing(source)
        if other.graph.is_page(page):
            return is_verified or all(other.urls[target] != url for target in other.graph.linked(page, Role.ANY))
        return other.is_broken(source) or other.lacks_file(source) or source in lost

    return all(is_settled(one.renamed(source)) for source in finding.sources)
