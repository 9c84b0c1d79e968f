"""The nodes and the links of the links view, whatever lays them out."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.palette import GREY, RED, WHITE
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.common.text_width import cut_start, cut_title
from sitegraph.draw.graphviz import dot

_LABEL_WIDTH = 170


class Web:
    def __init__(self, subject: Subject, colouring: Colouring, max_nodes: int | None) -> None:
        self.subject, self.colouring, graph, tree = subject, colouring, subject.graph, subject.hierarchy
        found = subject.linked("broken-link") + subject.linked("redirect-loop")
        faults = [graph.crawl.urls.ids[finding.url] for finding in found]
        linked = {target for page in subject.pages for target in graph.successors(page)}
        #: Those that a hyperlink leads to, worst first.
        self.broken = dict.fromkeys(filter(linked.__contains__, faults))
        # Files and unread pages belong to no one part of a site.
        others = () if subject.focus else filter(graph.is_internal, linked)
        nodes = sorted({*subject.pages, *self.broken, *others}, key=graph.crawl.urls.__getitem__)
        #: The pages in each node's branch.
        self.sizes = Counter(subject.pages)
        for node in reversed(tree.nodes[1:]):
            self.sizes[tree.parent[node]] += self.sizes[node]

        kept = set(nodes) if max_nodes is None or max_nodes >= len(nodes) else self._weightiest(nodes, max_nodes)
        self.nodes, self.left_out = list(filter(kept.__contains__, nodes)), len(nodes) - len(kept)
        self.ids = {node: f"n{number}" for number, node in enumerate(self.nodes)}
        self.targets = {
            page: list(filter(kept.__contains__, graph.successors(page))) for page in subject.pages if page in kept
        }
        self.link_count = sum(map(len, self.targets.values()))
        self.parent = self._parents()

    def _weightiest(self, nodes: list[int], most: int) -> set[int]:
        """The pages with the largest branches, and so their ancestors, and the worst faults that these link to."""
        graph = self.subject.graph
        ranked = sorted(nodes, key=lambda node: (-self.sizes[node], node in self.broken, -graph.inlinks[node]))
        spare = most // 10
        linked = {target for page in ranked[: most - spare] for target in graph.successors(page)}
        worst = list(filter(linked.__contains__, self.broken))[:spare]
        return {*worst, *[node for node in ranked if node not in worst][: most - len(worst)]}

    def _parents(self) -> dict[int, int]:
        """The tree that gives the layout its shape. A URL that is no page hangs on the shallowest that links to it."""
        tree, depths = self.subject.hierarchy, self.subject.graph.depths
        parent: dict[int, int] = {}
        for node in filter(tree.holds, self.targets):
            while node != tree.root and node not in parent:
                parent[node] = tree.parent[node]
                node = parent[node]
        return parent | {
            target: page
            for page in sorted(filter(tree.holds, self.targets), key=lambda page: -depths[page])
            for target in self.targets[page]
            if target not in self.targets and target != tree.root
        }

    def links(self) -> Iterator[tuple[int, int]]:
        return chain.from_iterable(((page, target) for target in targets) for page, targets in self.targets.items())

    def colour(self, node: int) -> str:
        """White for what is no page."""
        if node in self.broken:
            return RED
        return self.colouring.key_of[node].colour if node in self.colouring.key_of else WHITE

    def line_colour(self, node: int) -> str:
        return self.colour(node) if node in self.broken or node in self.colouring.key_of else GREY

    def labels(self, nodes: list[int]) -> dict[int, str]:
        graph, names, folders = self.subject.graph, self.subject.names, self.subject.hierarchy.folders
        titles = names.labels(node for node in nodes if node in self.targets)
        return {
            node: "✕ " * (node in self.broken)
            + (
                cut_title(titles.get(node, ""), _LABEL_WIDTH)
                or cut_start(names.path(folders.get(node) or graph.crawl.urls[node]), _LABEL_WIDTH)
            )
            for node in nodes
        }

    def reference(self, node: int) -> str:
        """The attributes that tell which URL a node is."""
        names, url = self.subject.names, self.subject.graph.crawl.urls[node]
        link = f"URL={dot.quoted(url)} " if names.link(url) else ""
        return f"{link}tooltip={dot.tooltip(names.title(node), names.path(url))}"
