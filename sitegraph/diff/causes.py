"""Which edit did what: each page that was cut off or pushed deeper is traced to the step that broke.

Run from the new crawl to the old, the same trace finds the links that brought pages in or nearer.
"""

from collections import defaultdict
from functools import lru_cache, partial
from typing import NamedTuple

from sitegraph.audit.crawl_pair import Side
from sitegraph.graph.paths import click_parents


class Step(NamedTuple):
    """What one crawl can pass through, and the other cannot."""

    kind: str  # "link", "redirect" (the source leads elsewhere now) or "page" (the source is broken)
    source: str
    target: str


class Trace(NamedTuple):
    unreached: dict[Step, list[str]]  # pages that the other crawl has no path to
    deeper: dict[Step, list[str]]

    @property
    def lost(self) -> set[str]:
        return {url for pages in self.unreached.values() for url in pages}


def trace(one: Side, other: Side) -> Trace:
    result = Trace(defaultdict(list), defaultdict(list))
    cut_by: dict[int, Step] = {}
    delayed_by: dict[int, Step] = {}
    links_of = lru_cache(maxsize=1)(partial(_links_of, one, other))  # siblings come one after another
    for page, parent in click_parents(one.graph).items():
        if not one.graph.is_page(page):
            continue
        url, depth = one.name_for(page, other), one.graph.depths[page]
        is_unreached = other.has_no_path_to(url, depth)
        if not is_unreached and not other.is_deeper(url, depth):
            continue
        step = cut_by.get(parent) or _broken_step(other, links_of(parent), page, url) or delayed_by.get(parent)
        if step:
            blamed, pages = (cut_by, result.unreached) if is_unreached else (delayed_by, result.deeper)
            blamed[page] = step
            pages[step].append(url)
    return result


class _Links(NamedTuple):
    """A page's links in both crawls."""

    source: str
    as_linked: dict[int, str]  # in the one, by landing
    now: set[str] | None  # in the other, as linked; None if it did not read the page
    landings_now: set[int]


def _links_of(one: Side, other: Side, page: int) -> _Links:
    source = one.name_for(page, other)
    as_linked = {one.graph.landing(url): one.urls[url] for url in reversed(one.graph.linked(page))}
    if not other.graph.is_page(there := other.landing(source)):
        return _Links(source, as_linked, None, set())
    now = {other.urls[url] for url in other.graph.linked(there)}
    return _Links(source, as_linked, now, set(other.graph.successors(there)))


def _broken_step(other: Side, links: _Links, page: int, url: str) -> Step | None:
    source, href = links.source, links.as_linked[page]
    if other.is_broken(source):
        return Step("page", source, source)
    if links.now is None or other.landing(url) in links.landings_now:
        return None
    if (record := other.record(source)) and record.redirect is not None:
        return Step("redirect", source, source)
    if href in links.now:  # the link is as it was, and its redirect is not
        if not other.is_broken(href):
            return Step("redirect", href, href)
        broken = url if other.is_broken(url) else href  # the page's own name, though the link is to an alias
        return Step("page", broken, broken)
    return Step("link", source, href)
