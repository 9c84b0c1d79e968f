"""A site as a tree of pages, with each broken URL under a page that links to it."""

from collections import Counter, defaultdict
from itertools import takewhile
from operator import eq

from sitegraph.audit.finding import Finding
from sitegraph.draw.common.subject import Subject
from sitegraph.graph.click_tree import click_parents
from sitegraph.graph.kinds import kinds_of

_PINNED_BROKEN = 5


def last_level(max_nodes: int | None) -> int:
    """More than five columns are not readable at the width of a screen, but nor are hundreds of boxes."""
    return max(5, min(30, (max_nodes or 0) // 20))


class Tree:
    """A subject's click tree with the broken URLs added, and totals."""

    def __init__(self, subject: Subject, last_level: int) -> None:
        self.subject, self.graph, self.root, self.last_level = subject, subject.graph, subject.root, last_level
        self.parent = click_parents(self.graph, subject.pages, self.root)
        #: The clicks to the root; fewer, if shortcuts lead past it into its branch.
        self.first_depth = max(0, min(map(self.graph.depths.__getitem__, self.parent), default=0) - 1)
        #: Each node's column: its clicks from the root, but always beyond its parent.
        self.level = {self.root: 0}
        for node, parent in self.parent.items():
            self.level[node] = max(self.level[parent] + 1, self.graph.depths[node] - self.first_depth)
        #: Pages and broken URLs in each node's subtree, itself included.
        self.pages, self.broken = Counter(filter(self.level.__contains__, subject.pages)), Counter[int]()
        deepest = max(self.level, key=self.level.__getitem__)

        self.findings: dict[int, Finding] = {}
        #: Broken URLs that only stylesheets or pages outside the tree link to.
        self.stray_findings: list[Finding] = []
        for finding in subject.linked("broken-link"):
            self._hang(finding)
        #: Leaves that are drawn whatever else is folded.
        self.pinned = list(self.findings)[:_PINNED_BROKEN]
        if self.level[deepest] > last_level:
            self.pinned.append(deepest)
        for leaf in self.pinned:
            while self.level[self.parent[leaf]] >= last_level:
                self.parent[leaf] = self.parent[self.parent[leaf]]

        self._children = defaultdict(list)
        for node, parent in reversed(self.parent.items()):
            self.pages[parent] += self.pages[node]
            self.broken[parent] += self.broken[node]
            self._children[parent].append(node)

    def children(self, node: int) -> list[int]:
        return self._children.get(node, [])

    def url(self, node: int) -> str:
        return self.graph.crawl.urls[node]

    def _hang(self, finding: Finding) -> None:
        ids, kinds = self.graph.crawl.urls.ids, kinds_of(self.graph)
        linkers = [ids[source] for source in finding.sources]
        # A fault on a later page or a copy shows on the original.
        sources = [page for page in linkers if page in self.pages]
        sources = sources or [page for page in map(kinds.original, linkers) if page is not None and page in self.pages]
        if not sources or (node := ids[finding.url]) in self.level:
            self.stray_findings.append(finding)
            return
        first = min(map(self.level.__getitem__, sources))
        shallowest = (source for source in sources if self.level[source] == first)
        self.parent[node] = max(shallowest, key=lambda source: _shared_folders(self.url(source), finding.url))
        self.level[node], self.broken[node], self.findings[node] = first + 1, 1, finding


def _shared_folders(url: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, url.split("/")[:-1], other.split("/"), strict=False)))
