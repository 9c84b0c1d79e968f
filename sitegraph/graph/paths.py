"""Shortest click paths."""

from collections import deque

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role


def click_parents(graph: SiteGraph) -> dict[int, int]:
    """For each landing, the page before it on one shortest path. Parents come before their children."""
    depths, parents = graph.depths, {graph.start: graph.start}
    pages = deque([graph.start])
    while pages:
        page = pages.popleft()
        for role, clicks in ((Role.FREE, 0), (Role.CLICK, 1)):
            for target in graph.successors(page, role) if clicks or page in graph.framing else ():
                if target not in parents and depths[target] == depths[page] + clicks:
                    parents[target] = page
                    pages.append(target)
    del parents[graph.start]
    return parents


def click_path(graph: SiteGraph, landing: int) -> list[int]:
    """The pages from the start page to this one; empty if there is no path."""
    if landing not in graph.depths:
        return []
    parents, path = click_parents(graph), [landing]
    while path[-1] in parents:
        path.append(parents[path[-1]])
    return path[::-1]
