"""Parents for the pages that nothing else places: the list that holds them. Links alone tell it."""

from collections.abc import Iterator
from statistics import mean, median
from typing import NamedTuple

from sitegraph.graph import menus as templates
from sitegraph.graph.hierarchy.by_menus import Menus
from sitegraph.graph.hierarchy.claims import Claim, Evidence
from sitegraph.graph.hierarchy.clues import Clues
from sitegraph.graph.site_graph import SiteGraph

_SHORTEST = 3  # "previous" and "next" are no list
_SHORTEST_ONE_WAY = 5  # if its members do not link back: any prose has a few links
_EVERYWHERE = 0.8  # of the pages link to one in the site's template
_MOSTLY, _NEARLY_ALL = 0.7, 0.9
_SAMPLE = 7


class _List(NamedTuple):
    page: int
    members: list[int]
    is_linked_back: bool


def by_lists(clues: Clues, menus: Menus, loose: set[int]) -> Iterator[Claim]:
    """The shortest list is the most particular. One that its members link back to comes first."""
    if len(loose) < _SHORTEST:
        return
    graph, template = clues.graph, templates.Menus(clues.graph)
    on_start, depths = graph.successor_set(graph.start), graph.depths
    hubs, lists = _hubs(clues, loose), []
    for page, listed in hubs.items():
        own = (template.content_successors(each) for each in (page, *clues.later_pages.get(page, ())))
        linked = {target for targets in own for target in targets if target in clues.content} - {page, graph.start}
        # A list looks like a template where it has many sorted copies, and a side bar of hubs is one.
        linked.update(each for each in listed if each not in hubs)
        members = sorted((linked & loose) - menus.main.keys(), key=graph.crawl.urls.__getitem__)
        # A page in a menu has its place, unless it is there as one of the latest few of many.
        unplaced = [each for each in members if not menus.is_shared(each)]
        if len(unplaced) < len(members) * 2 / 3:
            members = unplaced
        if len(members) >= max(_SHORTEST, len(linked) / 2):
            # What the start page lists too stays there, unless the site's template leads to this list.
            if mean(each in on_start for each in members) >= _NEARLY_ALL and not _is_everywhere(graph, page):
                continue
            if mean(page in graph.successor_set(member) for member in _spread(members)) >= _MOSTLY:
                lists.append(_List(page, members, is_linked_back=True))
            elif page in depths:
                deeper = [each for each in members if depths.get(each, 0) >= depths[page]]
                if len(deeper) >= max(_SHORTEST_ONE_WAY, len(members) / 2):
                    lists.append(_List(page, deeper, is_linked_back=False))
    for each in sorted(lists, key=lambda each: (not each.is_linked_back, len(each.members))):
        yield from ((member, each.page, Evidence.LISTED) for member in each.members)


def _hubs(clues: Clues, loose: set[int]) -> dict[int, list[int]]:
    """The pages that link to far more loose pages than those do, or to other hubs, each with those pages.

    Related posts are peers, and so are the pages that share a side bar.
    """
    graph = clues.graph
    listable = {page for page in loose if not _is_everywhere(graph, page)}
    linked: dict[int, list[int]] = {}
    for page in graph.pages:
        if page in clues.content and page != graph.start:
            found = listable & graph.successor_set(page)
            for later in clues.later_pages.get(page, ()):
                found |= (listable & graph.successor_set(later)) - {page}
            if len(found) >= _SHORTEST:
                linked[page] = sorted(found, key=graph.crawl.urls.__getitem__)
    hubs = {
        page
        for page, members in linked.items()
        if len(members) >= 2 * median(len(linked.get(member, ())) for member in _spread(members))
    }
    depths = graph.depths

    def is_over_hubs(page: int) -> bool:
        return all(each in hubs and depths.get(each, 0) > depths.get(page, 0) for each in _spread(linked[page]))

    return {page: members for page, members in linked.items() if page in hubs or is_over_hubs(page)}


def _is_everywhere(graph: SiteGraph, page: int) -> bool:
    return graph.inlinks[page] >= max(_SHORTEST, len(graph.pages) * _EVERYWHERE)


def _spread(pages: list[int]) -> list[int]:
    return pages[:: len(pages) // _SAMPLE + 1]
