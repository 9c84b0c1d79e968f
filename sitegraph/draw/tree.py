"""A site as a tree of pages, with each broken URL under a page that links to it."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq

from sitegraph.audit.findings import Finding
from sitegraph.draw.parents import NO_PARENT
from sitegraph.graph.site import SiteGraph

LAST_LEVEL = 5  # more columns would not be readable at the width of a screen
_PINNED_BROKEN = 5


@dataclass
class Hierarchy:
    """Who is under whom. A node is a URL number, or a higher number for a folder that has no page."""

    root: int
    nodes: list[int]  # parents before their children
    parent: "array[int]"
    folders: dict[int, str] = field(default_factory=dict)  # node -> URL, in a tree of folders


class Tree:
    """A Hierarchy, which it takes over and adds the broken URLs to, with totals. Arrays keep it small."""

    def __init__(self, graph: SiteGraph, hierarchy: Hierarchy, broken: Iterable[Finding]) -> None:
        self.graph, self.root, self.folders = graph, hierarchy.root, hierarchy.folders
        self.parent, nodes = hierarchy.parent, hierarchy.nodes
        zeros = array("i", [0]) * len(self.parent)
        self.level = zeros[:]
        for node in nodes[1:]:
            self.level[node] = self.level[self.parent[node]] + 1
        #: Pages and broken URLs in each node's subtree, itself included.
        self.pages, self.broken = zeros[:], zeros
        for page in graph.pages:
            self.pages[page] = self._holds(page)
        deepest = max(nodes, key=self.level.__getitem__)

        self.findings: dict[int, Finding] = {}
        #: Broken URLs that only stylesheets or pages outside the tree link to.
        self.stray_findings: list[Finding] = []
        for finding in broken:
            self._hang(finding)
        #: Leaves that are drawn whatever else is folded.
        self.pinned = list(self.findings)[:_PINNED_BROKEN]
        if self.level[deepest] > LAST_LEVEL and not self.folders:
            self.pinned.append(deepest)
        for leaf in self.pinned:
            while self.level[self.parent[leaf]] >= LAST_LEVEL:
                self.parent[leaf] = self.parent[self.parent[leaf]]

        self._first_child = array("i", [NO_PARENT]) * len(self.parent)
        self._next_sibling = self._first_child[:]
        for node in reversed([*nodes[1:], *self.findings]):
            parent = self.parent[node]
            self.pages[parent] += self.pages[node]
            self.broken[parent] += self.broken[node]
            self._next_sibling[node], self._first_child[parent] = self._first_child[parent], node

    def children(self, node: int) -> Iterator[int]:
        child = self._first_child[node]
        while child != NO_PARENT:
            yield child
            child = self._next_sibling[child]

    def url(self, node: int) -> str:
        return self.folders.get(node) or self.graph.crawl.urls[node]

    def _holds(self, node: int) -> bool:
        return node == self.root or self.parent[node] != NO_PARENT

    def _hang(self, finding: Finding) -> None:
        ids, depths = self.graph.crawl.urls.ids, self.graph.depths
        node = ids[finding.url]
        sources = [source for source in finding.sources if self._holds(ids[source])]
        if not sources or self._holds(node):
            self.stray_findings.append(finding)
            return
        clicks = min(depths[ids[source]] for source in sources)
        shallowest = (source for source in sources if depths[ids[source]] == clicks)
        nearest = max(shallowest, key=lambda source: _shared_folders(source, finding.url))
        self.parent[node], self.broken[node], self.findings[node] = ids[nearest], 1, finding


def _shared_folders(url: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, url.split("/")[:-1], other.split("/"))))
