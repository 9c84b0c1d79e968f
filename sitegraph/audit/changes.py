"""What differs between two crawls. What only one of them looked at is not a change."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from sitegraph.audit.checks import CHECKS
from sitegraph.audit.findings import Finding
from sitegraph.audit.sides import Side
from sitegraph.model import Role, State


class Change(NamedTuple):
    url: str
    old: int | str | None
    new: int | str | None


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
    theirs = {(finding.check, name) for finding in other.audit.findings for name in other.names_in(finding)}
    # "Not reached" tells of a crawl's limits, not of the site.
    ours = (finding for finding in one.audit.findings if finding.check != "not-reached")
    unmatched = (each for each in ours if theirs.isdisjoint((each.check, name) for name in one.names_in(each)))
    return [finding for finding in unmatched if _is_ruled_out(finding, one, other, lost)]


def _is_ruled_out(finding: Finding, one: Side, other: Side, lost: set[str]) -> bool:
    url = one.renamed(finding.url.partition("#")[0])
    landing = other.landing(url)
    if not CHECKS[finding.check].was_run(other.crawl.controls):
        return False
    if finding.check in ("orphan-page", "island"):
        is_unlisted = other.audit.coverage.complete and other.audit.can_detect_orphans and url not in other.ids
        return landing in other.graph.reached or other.is_broken(url) or is_unlisted
    record = other.crawl.records.get(landing)
    is_verified = record is not None and record.state is not State.UNVERIFIED and not record.is_partial
    if not finding.sources:  # a fault of a page or a list
        is_read = other.graph.is_page(landing) or not one.graph.is_page(one.landing(url))
        return (is_verified and is_read) or other.is_broken(url) or other.lacks_file(url)
    if is_verified and "#" not in finding.url and not other.is_broken(url):
        return True

    def is_settled(source: str) -> bool:
        """Whether the other crawl judged this page's link, or shows that there is no such link or page."""
        page = other.landing(source)
        if other.graph.is_page(page):
            return is_verified or all(other.urls[target] != url for target in other.graph.linked(page, Role.ANY))
        return other.is_broken(source) or other.lacks_file(source) or source in lost

    return all(is_settled(one.renamed(source)) for source in finding.sources)
