"""Counting the links between groups of pages."""

from collections import Counter

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph

Traffic = Counter[tuple[int, int]]  # links from one group to another, by their places in a list


def content_links(graph: SiteGraph, groups: list[list[int]]) -> Traffic:
    """Menus aside. A list's later pages and a page's copies count as that page, unless they are in a group."""
    kinds, menus = kinds_of(graph), menus_of(graph)
    place_of = {page: place for place, pages in enumerate(groups) for page in pages}
    originals = {page: kinds.original(page) for page in kinds.others if page not in place_of}
    stand_ins = {page: original for page, original in originals.items() if original in place_of}
    readings: dict[int | None, list[int]] = {}
    for page, original in stand_ins.items():
        readings.setdefault(original, []).append(page)
    traffic: Traffic = Counter()
    for page in filter(place_of.__contains__, graph.pages):
        linked = [target for each in (page, *readings.get(page, ())) for target in menus.content_successors(each)]
        targets = place_of.keys() & map(stand_ins.get, linked, linked, strict=False)
        traffic.update((place_of[page], place_of[target]) for target in targets if target != page)
    return traffic
