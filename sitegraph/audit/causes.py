"""Which edit did what: each page that was cut off or pushed deeper is traced to the step that broke.

Run from the new crawl to the old, the same trace finds the links that brought pages in or nearer.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from sitegraph.audit.changes import Side
from sitegraph.graph.paths import click_parents


class Step(NamedTuple):
    """A link of one crawl that the other cannot take."""

    source: str
    target: str
    is_dead: bool  # no link went: the page itself, source and target alike, is broken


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

    @lru_cache(maxsize=1)  # siblings come one after another
    def links_now(source: str) -> set[int]:
        return set(other.graph.successors(other.landing(source)))

    for page, parent in click_parents(one.graph).items():
        if not one.graph.is_page(page):
            continue
        url, source, depth = one.urls[page], one.urls[parent], one.graph.depths[page]
        other_depth = other.depth(url)
        is_unreached = other.has_no_path_to(url, depth)
        if not is_unreached and (other_depth is None or other_depth <= depth):
            continue
        blamed, pages = (cut_by, result.unreached) if is_unreached else (delayed_by, result.deeper)
        step = cut_by.get(parent)
        if step is None and other.graph.is_page(other.landing(source)):
            is_still_linked = other.landing(url) in links_now(source)
            step = delayed_by.get(parent) if is_still_linked else Step(source, url, False)
        elif step is None and other.is_broken(source):
            step = Step(source, source, True)
        elif step is None:  # the parent is there, but was not read
            step = delayed_by.get(parent)
        if step:
            blamed[page] = step
            pages[step].append(url)
    return result
