"""The few links outside the tree that say most: those by which one branch's content leans on another."""

import heapq
from collections import defaultdict
from typing import NamedTuple

from sitegraph.draw.tree.fold import Box
from sitegraph.draw.tree.totals import Tree
from sitegraph.graph.menus import is_in_site_menu
from sitegraph.words import count

_MOST = 4
_LEAST_SHARE = 0.025  # of the pages must have such a link
# The default picture must be quick, and telling content from menus is not. The strongest links show in a sample.
_SAMPLE, _CLOSE_SAMPLE = 600, 10

_Linkers = dict[int, list[int]]  # the pages of one box, each with those of another that it links to


class CrossLink(NamedTuple):
    source: Box
    target: Box
    phrase: str  # how many pages have such a link


def cross_links(tree: Tree, root: Box, folded: dict[Box, list[int]]) -> list[CrossLink]:
    """Strongest first. A box stands for the pages folded under it too."""
    stride = len(tree.subject.pages) // _SAMPLE + 1
    least = _LEAST_SHARE * len(tree.subject.pages) / stride
    boxes = list(root.walk())
    pairs = _linked_boxes(tree, boxes, folded, stride)
    # Menus can only lower a pair's strength, so they are looked for once it has come to the top.
    queue = sorted((-len(pages), abs(one - other), one, other, False) for (one, other), pages in pairs.items())
    chosen: list[CrossLink] = []
    while queue and -queue[0][0] >= least and len(chosen) < _MOST:
        weakness, distance, one, other, is_content = heapq.heappop(queue)
        source, target, linkers = boxes[one], boxes[other], pairs[one, other]
        # Lines that met at a box could not be told apart.
        if not _has_route(source, target) or any({source, target}.intersection(link[:2]) for link in chosen):
            continue
        if is_content:
            about = "about " * (stride > 1 or len(linkers) > _CLOSE_SAMPLE)
            chosen.append(CrossLink(source, target, about + count(-weakness * stride, "page")))
        else:
            heapq.heappush(queue, (-_content_linkers(tree, linkers), distance, one, other, True))
    return chosen


def _linked_boxes(
    tree: Tree, boxes: list[Box], folded: dict[Box, list[int]], stride: int
) -> dict[tuple[int, int], _Linkers]:
    """For boxes in different sections, by their places in the list."""
    graph, hierarchy, pages = tree.graph, tree.subject.hierarchy, tree.subject.pages
    section = hierarchy.sections(filter(hierarchy.holds, pages))
    place_of: dict[int, int] = {}
    for place, box in enumerate(boxes):
        if box.node is not None and box.node in section:
            # "+12 pages" has no name to point at, so its pages count as its parent's.
            holders = [box, *(child for child in box.children if child.node is None)]
            place_of |= dict.fromkeys([box.node, *(page for holder in holders for page in folded[holder])], place)
    pairs: dict[tuple[int, int], _Linkers] = defaultdict(lambda: defaultdict(list))
    for page in filter(place_of.__contains__, pages[::stride]):
        for target in filter(place_of.__contains__, graph.successors(page)):
            if section[target] != section[page] and not is_in_site_menu(graph, target):
                pairs[place_of[page], place_of[target]][page].append(target)
    return pairs


def _content_linkers(tree: Tree, linkers: _Linkers) -> int:
    """How many of them have such a link outside their menus."""
    content = tree.subject.audit.menus.content_successors
    sample = list(linkers)[:: (len(linkers) - 1) // _CLOSE_SAMPLE + 1]
    return len(linkers) * sum(not set(content(page)).isdisjoint(linkers[page]) for page in sample) // len(sample)


def _has_route(one: Box, other: Box) -> bool:
    """Whether a line can join them and cross no box. To the right of a leaf, its row is empty."""
    shallow, deep = sorted((one, other), key=lambda box: box.level)
    return deep.level - shallow.level <= 1 or not shallow.children
