"""The click tree: one shortest path from the start page to each page."""

from collections.abc import Iterable
from itertools import groupby

from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.links import Role


def click_parents(graph: SiteGraph, pages: Iterable[int], root: int) -> dict[int, int]:
    """For each of these pages that has a path, the last of them on the way to it, or else `root`. Parents come first.

    A list stands for its later pages.
    """
    kept, kinds, depths = {*pages, root}, kinds_of(graph), graph.depths
    stand_ins = {graph.start: graph.start if graph.start in kept else root}
    parents = {}
    for page, before in _last_steps(graph).items():
        stand_ins[page] = stand_ins[before]
        if page in kept:
            parents[page], stand_ins[page] = stand_ins[before], page
        elif (original := kinds.original(page)) in kept and original in depths and depths[original] <= depths[page]:
            stand_ins[page] = original
    parents.pop(root, None)
    return parents


def behind(graph: SiteGraph, head: int) -> set[int]:
    """A page, and those whose path leads through it."""
    found = {head}
    for page, before in _last_steps(graph).items():
        if before in found:
            found.add(page)
    return found


@per_graph
def _last_steps(graph: SiteGraph) -> dict[int, int]:
    """The page before each on its path, shallowest first."""
    pages = sorted(filter(graph.depths.__contains__, graph.pages), key=graph.depths.__getitem__)
    steps: dict[int, int] = {}
    above: list[int] = []
    for clicks, group in groupby(pages, graph.depths.__getitem__):
        level = list(group)
        # The start page stands for its frames, since there is one root.
        linkers = _best_linkers(graph, above, level) if clicks > 1 else {}
        _adopt_frames(graph, level, linkers)
        steps |= {page: linkers.get(page, graph.start) for page in level if page != graph.start}
        above = level
    return steps


def _best_linkers(graph: SiteGraph, above: list[int], level: list[int]) -> dict[int, int]:
    """Of the pages above that link to a page: its parent in the hierarchy, else one of its section, else any."""
    hierarchy, kinds, urls = hierarchy_of(graph), kinds_of(graph), graph.crawl.urls
    unlinked = set(level)
    strays: dict[str | None, set[int]] = {}  # by section, those that no page of it has linked to yet
    children: dict[int | None, set[int]] = {}
    for page in level:
        strays.setdefault(hierarchy.section(page), set()).add(page)
        children.setdefault(hierarchy.parent(page), set()).add(page)

    by_any: dict[int, int] = {}
    by_section: dict[int, int] = {}
    by_parent: dict[int, int] = {}
    # Content leads. A page with few links says more about each than an index of everything does.
    for page in sorted(above, key=lambda page: (page in kinds.others, len(graph.linked(page)), urls[page])):
        linked, original = graph.successor_set(page), kinds.original(page)
        for waiting, chosen in (
            (unlinked, by_any),
            (strays.get(hierarchy.section(page), set()), by_section),
            (children.get(page if original is None else original, set()), by_parent),
        ):
            found = waiting & linked
            waiting.difference_update(found)
            chosen.update(dict.fromkeys(found, page))
    return by_any | by_section | by_parent


def _adopt_frames(graph: SiteGraph, level: list[int], linkers: dict[int, int]) -> None:
    """A frame is as deep as the page that holds it, so it goes beside that page."""
    adrift = set(level).difference(linkers)
    hosts = list(filter(linkers.__contains__, level)) if adrift else []
    for host in hosts:
        for frame in filter(adrift.__contains__, graph.successors(host, Role.FREE)):
            adrift.remove(frame)
            linkers[frame] = linkers[host]
            hosts.append(frame)
