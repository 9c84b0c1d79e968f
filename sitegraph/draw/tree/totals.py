"""A site as a tree of pages, with each broken URL under a page that links to it."""

from array import array
from collections.abc import Iterator
from itertools import takewhile
from operator import eq

from sitegraph.audit.finding import Finding
from sitegraph.draw.common.subject import Subject
from sitegraph.graph.click_tree.tree import NO_PARENT

_PINNED_BROKEN = 5


def last_level(max_nodes: int | None) -> int:
    """More than five columns are not readable at the width of a screen, but nor are hundreds of boxes."""
    return max(5, min(30, (max_nodes or 0) // 20))


class Tree:
    """A subject's Hierarchy with the broken URLs added, and totals. Arrays keep it small."""

    def __init__(self, subject: Subject, last_level: int) -> None:
        graph, hierarchy = subject.graph, subject.hierarchy
        self.subject, self.graph, self.last_level = subject, graph, last_level
        self.root, self.folders = hierarchy.root, hierarchy.folders
        self.parent, nodes = hierarchy.parent[:], hierarchy.nodes
        zeros = array("i", [0]) * len(self.parent)
        self.level = zeros[:]
        for node in nodes[1:]:
            self.level[node] = self.level[self.parent[node]] + 1
        #: Pages and broken URLs in each node's subtree, itself included.
        self.pages, self.broken = zeros[:], zeros
        for page in subject.pages:
            self.pages[page] = self._holds(page)
        deepest = max(nodes, key=self.level.__getitem__)

        self.findings: dict[int, Finding] = {}
        #: Broken URLs that only stylesheets or pages outside the tree link to.
        self.stray_findings: list[Finding] = []
        for finding in subject.linked("broken-link"):
            self._hang(finding)
        #: Leaves that are drawn whatever else is folded.
        self.pinned = list(self.findings)[:_PINNED_BROKEN]
        if self.level[deepest] > last_level and not self.folders:
            self.pinned.append(deepest)
        for leaf in self.pinned:
            while self.level[self.parent[leaf]] >= last_level:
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
