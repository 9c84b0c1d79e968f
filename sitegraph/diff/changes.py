"""What differs between two crawls. What only one of them looked at is not a change."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sitegraph.audit.crawl_pair import Side
from sitegraph.graph.kinds import kinds_of
from sitegraph.matching.sure import sure_matches
from sitegraph.matching.types import Page, Reason
from sitegraph.model.record import State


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
    others: list[str]  # pages other than content that changed in any of these ways


def page_changes(old: Side, new: Side, lost: set[str], gained: set[str]) -> PageChanges:
    """`lost` and `gained` are the pages whose paths from the start page went, or came."""
    changes = PageChanges(added=[], gone=[], moved=[], cut_off=[], not_compared=[], status=[], depth=[], others=[])
    for url in (old.name_for(page, new) for page in old.graph.pages):
        record, was, now = new.record(url), old.depth(url), new.depth(url)
        if new.has_spared(url):
            changes.not_compared.append(url)
        elif new.is_broken(url) or new.lacks_file(url):
            changes.gone.append(url)
        elif record and record.redirect is not None:
            changes.moved.append(Change(url, url, new.urls[new.landing(url)]))
        elif url in lost:
            changes.cut_off.append(url)
        elif record is None:
            changes.not_compared.append(url)
        elif was is not None and now is not None and (new.is_deeper(url, was) or old.is_deeper(url, now)):
            changes.depth.append(Change(url, was, now))
    newly_listed = _newly_listed(old, new)
    for page in new.graph.pages:
        url = new.name_for(page, old)
        if (record := old.record(url)) and (record.is_page or record.state is State.UNVERIFIED):
            continue
        is_added = record or url in gained or page in newly_listed or page == new.graph.start
        (changes.added if is_added and not old.has_spared(url) else changes.not_compared).append(url)
    for number, record in new.crawl.records.items():
        url = new.urls[number]
        if (before := old.record(url)) and before.status != record.status:
            if any(each.status is None and each.state in (State.OK, State.REDIRECT) for each in (before, record)):
                continue  # it was imported without one
            changes.status.append(Change(url, before.status, record.status))
    _keep_to_content(old, new, changes)
    _pair_renamed_pages(old, new, changes)
    for listed in vars(changes).values():
        listed.sort()
    return changes


def _keep_to_content(old: Side, new: Side, changes: PageChanges) -> None:
    def is_aside(url: str) -> bool:
        """By what it was, if it was a page."""
        return (old if old.has_page(url) else new).is_aside(url)

    others: set[str] = set()
    for urls in (changes.added, changes.gone, changes.cut_off):
        others.update(filter(is_aside, urls))
        urls[:] = [url for url in urls if url not in others]
    for listed in (changes.moved, changes.status, changes.depth):
        others.update(change.url for change in listed if is_aside(change.url))
        listed[:] = [change for change in listed if change.url not in others]
    changes.others += others


def _pair_renamed_pages(old: Side, new: Side, changes: PageChanges) -> None:
    """A page that vanished has moved if an added page is its sure match, and no other's."""
    vanished = [url for url in (*changes.gone, *changes.cut_off) if not new.has_page(url)]
    if vanished and changes.added:
        bearers = Counter(map(old.graph.title, kinds_of(old.graph).content))
        titles = {url: old.graph.title(old.ids[url]) or "" for url in vanished}
        lost = [Page(url, title if bearers[title] == 1 else "") for url, title in titles.items()]
        added = {url: Page(url, new.graph.title(new.ids[url]) or "") for url in changes.added}
        # The pages that stayed tell which folders are parallel, as two languages are.
        live = {url: Page(url) for url in map(new.urls.__getitem__, new.graph.pages)} | added
        matches = sure_matches(lost, live)
        suitors = Counter(match.url for match in matches.values())
        for url, match in matches.items():
            if match.url in added and (match.reason is Reason.TITLE or suitors[match.url] == 1):
                changes.moved.append(Change(url, url, match.url))
    moved = {url for change in changes.moved for url in change[1:]}
    for listed in (changes.added, changes.gone, changes.cut_off):
        listed[:] = [url for url in listed if url not in moved]


def _newly_listed(old: Side, new: Side) -> set[int]:
    """Pages with no path that the old crawl would have come to know, had they been there."""
    if not old.audit.coverage.complete:
        return set()
    lists = set(old.crawl.known.values()).union(*old.crawl.other_listings.values())

    def was_list_read(url: int) -> bool:
        if new.crawl.is_in_xml_sitemap(url):
            return old.crawl.has_whole_xml_sitemap or old.crawl.is_folder
        return not lists.isdisjoint(new.crawl.listings(url))

    listed = {new.graph.landing(url) for url in new.crawl.known if was_list_read(url)}
    return {page for page in listed if page not in new.graph.depths and new.urls[page] not in old.ids}
