"""Bottlenecks: single pages through which every path to many others leads."""

from collections import defaultdict
from typing import NamedTuple

lazy import networkx as nx

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import Kind
lazy from sitegraph.graph.networkx_view import bare_view

_MANY = 5
_MOST = 50


class Bottleneck(NamedTuple):
    url: str
    pages: tuple[str, ...]  # the content that would have no path without it


def bottlenecks(graph: SiteGraph) -> list[Bottleneck]:
    """The largest first."""
    urls, kinds, hangs_on = graph.crawl.urls, kinds_of(graph), _dominators(graph)
    children: dict[int, list[int]] = defaultdict(list)
    behind = dict.fromkeys([graph.start, *hangs_on], 0)
    for page, dominator in hangs_on.items():
        children[dominator].append(page)
    for page in reversed(_below(graph.start, children)):
        behind[hangs_on[page]] += behind[page] + (0 if page in kinds.others else 1)

    def is_bottleneck(page: int) -> bool:
        if behind[page] < _MANY or kinds.of(page) not in (Kind.CONTENT, Kind.ARCHIVE):
            return False
        # Each page of a chain holds up the rest. Only its head is named, and pages where it fans out.
        fans_out = behind[page] - max(map(behind.__getitem__, children[page])) >= _MANY
        return fans_out or hangs_on[page] == graph.start

    largest = sorted(filter(is_bottleneck, hangs_on), key=lambda page: (-behind[page], urls[page]))[:_MOST]
    content = ((urls[each] for each in _below(page, children) if each not in kinds.others) for page in largest)
    return [Bottleneck(urls[page], tuple(sorted(pages))) for page, pages in zip(largest, content, strict=True)]


def _dominators(graph: SiteGraph) -> dict[int, int]:
    """For each page that has a path, the last page that all its paths share."""
    # Most pages hang on the start page alone. One link from it can stand for all the links to such a page.
    free = _free_pages(graph)
    others = set(graph.pages) - free - {graph.start}

    def successors(page: int) -> list[int]:
        if page == graph.start:
            return sorted(free)
        return sorted(others & graph.successor_set(page))

    dominators = nx.immediate_dominators(bare_view(graph.pages, successors), graph.start)
    return {page: dominator for page, dominator in dominators.items() if page != graph.start}


def _free_pages(graph: SiteGraph) -> set[int]:
    """The start page's targets, and pages that two of their branches link to: these have paths that share no page."""
    unseen = set(graph.pages) - {graph.start}
    order = sorted(unseen.intersection(graph.successors(graph.start)))
    branch_of = {page: page for page in order}
    linked = {page: set[int]() for page in order}
    unseen.difference_update(order)
    for page in order:
        branch, targets = branch_of[page], list(graph.landings(graph.linked(page)))
        linked[branch].update(targets)
        if new := unseen.intersection(targets):
            unseen -= new
            order += new
            branch_of |= dict.fromkeys(new, branch)
    shared = {page for branch, pages in linked.items() for page in pages if branch_of.get(page, branch) != branch}
    return shared.union(linked)


def _below(top: int, children: dict[int, list[int]]) -> list[int]:
    """Parents before their children."""
    pages = list(children.get(top, ()))
    for page in pages:
        pages += children.get(page, ())
    return pages
