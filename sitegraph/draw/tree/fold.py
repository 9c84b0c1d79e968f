"""Choosing the few dozen nodes that show a tree best, and counting the rest where they hang."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sitegraph.draw.tree.totals import Tree
from sitegraph.graph.kinds import kinds_of

ROWS = 44
_MENU = 12  # this many of the root's children are shown however small they are
_SECTIONS = 18  # and any beyond this many only if rows are left over


@dataclass(eq=False)
class Box:
    """A drawn node, or with no node, the siblings that were left out."""

    node: int | None
    level: int
    pages: int  # all that it stands for or leads to
    folded_pages: int
    folded_broken: int
    children: list[Box] = field(default_factory=list)

    def walk(self) -> Iterator[Box]:
        yield self
        for child in self.children:
            yield from child.walk()


def fold(tree: Tree, max_boxes: int | None) -> Box:
    """Each page and broken URL of the tree is a box, or is counted in exactly one box."""
    choice = _Choice(tree, max_boxes)

    def has_room(path: list[int]) -> bool:
        if max_boxes is None:
            return choice.rows + choice.rows_added(path) <= ROWS
        return choice.boxes + choice.boxes_added(path) <= max_boxes

    for leaf in tree.pinned:
        path = [leaf]
        while path[-1] not in choice.shown:
            path.append(tree.parent[path[-1]])
        path = path[-2::-1]
        if has_room(path):
            for node in path:
                choice.show(node)
    while choice.waiting:
        *_, node = heapq.heappop(choice.waiting)
        if node not in choice.shown and has_room([node]):
            choice.show(node)
    return _box(tree, choice.shown, tree.root)


class _Choice:
    def __init__(self, tree: Tree, max_boxes: int | None) -> None:
        self._tree, self._max_boxes = tree, max_boxes
        self._not_content = kinds_of(tree.graph).others
        self.rows = self.boxes = 1
        self.shown: dict[int, list[int]] = {}  # each node, with its children that are shown
        self.waiting: list[tuple[float, str, int]] = []
        self._hidden: dict[int, int] = {}  # how many of each node's children are not
        self._offer_children(tree.root)

    def rows_added(self, path: list[int]) -> int:
        """By showing these nodes. A first child shares its parent's row; a last replaces "+N"."""
        return sum(self._hidden_under(self._tree.parent[node]) > 1 for node in path)

    def boxes_added(self, path: list[int]) -> int:
        """Likewise: a box for each, a "+N" beside a first child, and none for a last."""
        return self.rows_added(path) + sum(not self.shown.get(self._tree.parent[node]) for node in path)

    def _hidden_under(self, node: int) -> int:
        return self._hidden[node] if node in self._hidden else len(self._tree.children(node))

    def show(self, node: int) -> None:
        parent = self._tree.parent[node]
        self.rows += self.rows_added([node])
        self.boxes += self.boxes_added([node])
        self.shown[parent].append(node)
        self._hidden[parent] -= 1
        self._offer_children(node)

    def _offer_children(self, node: int) -> None:
        tree = self._tree
        self.shown[node] = []
        children = tree.children(node) if tree.level[node] < tree.last_level else []
        self._hidden[node] = len(children)
        # The first level names the sections, so it comes before their detail.
        importance = tree.pages[node] ** 0.4 * (2 if node == tree.root else 1)
        # A list that cannot be shown whole is not worth every row.
        offered = self._max_boxes or (len(children) if len(children) <= ROWS else _SECTIONS)
        for rank, child in enumerate(heapq.nsmallest(offered, children, key=self._standing)):
            score = (tree.pages[child] + tree.broken[child]) * importance / (1 + rank) ** 0.7
            if node == tree.root and rank < _MENU:
                score += tree.pages[node] ** 2
            elif node == tree.root and rank >= _SECTIONS:
                score = -rank
            heapq.heappush(self.waiting, (-score, tree.url(child), child))

    def _standing(self, node: int) -> tuple[bool, int, int, int, str]:
        """An archive may be the shortest way to many pages, but says little of the site."""
        tree = self._tree
        is_archive, weight = node in self._not_content, tree.pages[node] + tree.broken[node]
        return is_archive, -weight, -tree.broken[node], -tree.graph.inlinks[node], tree.url(node)


def _box(tree: Tree, shown: dict[int, list[int]], node: int) -> Box:
    level = min(tree.level[node], tree.last_level)
    children = sorted(shown[node], key=_reading_order(tree, node))
    hidden = [child for child in tree.children(node) if child not in shown]
    pages, broken = (sum(map(totals.__getitem__, hidden)) for totals in (tree.pages, tree.broken))
    if not children:
        return Box(node, level, tree.pages[node], pages, broken)
    boxes = [_box(tree, shown, child) for child in children]
    if hidden:
        nearest = min(tree.last_level, *map(tree.level.__getitem__, hidden))
        boxes.append(Box(None, nearest, pages, pages, broken))
    return Box(node, level, tree.pages[node], 0, 0, boxes)


def _reading_order(tree: Tree, parent: int) -> Callable[[int], tuple[int | str, ...]]:
    """Faults, then content, then archives. The largest lead, and equals come as the parent page lists them."""
    place = {target: at for at, target in enumerate(tree.graph.successors(parent))}
    not_content = kinds_of(tree.graph).others

    def order(node: int) -> tuple[int | str, ...]:
        referrers = len(tree.findings[node].sources) if node in tree.findings else 0
        listed = place.get(node, len(place))
        return -referrers, node in not_content, -tree.pages[node], tree.level[node], listed, tree.url(node)

    return order
