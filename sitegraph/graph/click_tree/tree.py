"""Who is under whom: by clicks, or by folders where clicks say nothing."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field

NO_PARENT = -1


@dataclass
class Hierarchy:
    """A tree whose nodes are URL numbers, or higher numbers for folders that have no page."""

    root: int
    nodes: list[int]  # parents before their children
    parent: "array[int]"
    folders: dict[int, str] = field(default_factory=dict)  # node -> URL, in a tree of folders
    index: int | None = None  # the page that lists so much of the site that folders had to stand in for clicks

    def holds(self, node: int) -> bool:
        return node == self.root or self.parent[node] != NO_PARENT

    def branch(self, head: int) -> "Hierarchy":
        """The part from one node down."""
        branch = Hierarchy(head, [head], array("i", [NO_PARENT]) * len(self.parent), self.folders, self.index)
        for node in self.nodes[1:]:
            if branch.holds(self.parent[node]):
                branch.parent[node] = self.parent[node]
                branch.nodes.append(node)
        return branch

    def sections(self, pages: Iterable[int]) -> dict[int, int]:
        """The head of each node's section: the sections are the branches where the ways to these pages first part."""
        sizes = array("i", [0]) * len(self.parent)
        for page in pages:
            sizes[page] = 1
        own = sizes[:]
        branches: dict[int, list[int]] = {}  # the children of each node that lead on to more
        for node in reversed(self.nodes[1:]):
            sizes[self.parent[node]] += sizes[node]
            if sizes[node] > 1:
                branches.setdefault(self.parent[node], []).append(node)
        trunk, fork = {self.root}, self.root
        while fork in branches:
            child = max(branches[fork], key=sizes.__getitem__)
            share = sizes[child] / (sizes[fork] - own[fork])
            # A splash page has one way in, or nearly. A listing's next page is not such a way: it does not fan out.
            if share < (0.9 if len(branches.get(child, ())) >= 3 else 1) or child not in branches:
                break
            trunk.add(fork := child)
        heads: dict[int, int] = {}
        for node in self.nodes:
            if node not in trunk:
                heads[node] = heads.get(self.parent[node], node)
        return heads
