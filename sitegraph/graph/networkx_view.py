"""A real `networkx.DiGraph` whose edges stay in the crawl's packed arrays."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import networkx as nx

from sitegraph.graph.edge_facts import Edge, EdgeFacts
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.crawl import UrlTable


def as_networkx(
    graph: SiteGraph,
    rows_of: Callable[[list[int]], Iterable[dict[str, object]]],
    successors: Callable[[int], list[int]],
) -> nx.DiGraph[str]:
    """For users: nodes are URLs, with the columns that have a value, since GraphML has no null."""
    urls, nodes = graph.crawl.urls, graph.nodes()
    edges, facts = _Edges(nodes, successors), EdgeFacts(graph)
    filled = ({name: value for name, value in row.items() if value is not None} for row in rows_of(nodes))
    attributes = dict(zip(map(urls.__getitem__, nodes), filled, strict=True))
    view = _view(attributes, partial(_links_out, urls, edges, facts), partial(_links_in, urls, edges, facts))
    view.graph["start"] = urls[graph.start]
    return view


def content_successors(graph: SiteGraph, node: int) -> list[int]:
    return menus_of(graph).content_successors(node) if graph.is_page(node) else []


def _links_out(urls: UrlTable, edges: _Edges, facts: EdgeFacts, url: str) -> dict[str, Edge]:
    source = urls.ids[url]
    return {urls[target]: Edge(facts, source, target) for target in edges.successors(source)}


def _links_in(urls: UrlTable, edges: _Edges, facts: EdgeFacts, url: str) -> dict[str, Edge]:
    target = urls.ids[url]
    return {urls[source]: Edge(facts, source, target) for source in edges.predecessors(target)}


def bare_view(nodes: list[int], successors: Callable[[int], list[int]]) -> nx.DiGraph[int]:
    """For our own analyses: nodes are URL numbers, and all share one empty dict of attributes."""
    edges, nothing = _Edges(nodes, successors), dict[str, object]()
    return _view(
        dict.fromkeys(nodes, nothing),
        lambda node: dict.fromkeys(edges.successors(node), nothing),
        lambda node: dict.fromkeys(edges.predecessors(node), nothing),
    )


def _view[Node](
    nodes: dict[Node, Any],
    successors: Callable[[Node], dict[Node, Any]],
    predecessors: Callable[[Node], dict[Node, Any]],
) -> nx.DiGraph[Node]:
    # networkx's own views are made this way: the algorithms ask only for mappings.
    view: Any = nx.DiGraph()
    view._node, view._adj, view._pred = nodes, _Adjacency(nodes, successors), _Adjacency(nodes, predecessors)
    return nx.freeze(view)  # type: ignore[no-any-return]


class _Edges:
    """Those among some nodes."""

    def __init__(self, nodes: list[int], successors: Callable[[int], list[int]]) -> None:
        self._nodes, self._members, self._successors = nodes, set(nodes), successors

    def successors(self, node: int) -> Sequence[int]:
        return list(filter(self._members.__contains__, self._successors(node)))

    def predecessors(self, node: int) -> Sequence[int]:
        return self._sources.get(node, ())

    @cached_property
    def _sources(self) -> dict[int, array[int]]:
        sources: dict[int, array[int]] = defaultdict(lambda: array("I"))
        for node in self._nodes:
            for target in self.successors(node):
                sources[target].append(node)
        return dict(sources)


class _Adjacency[Node](Mapping[Node, dict[Node, Any]]):
    def __init__(self, nodes: dict[Node, Any], find: Callable[[Node], dict[Node, Any]]) -> None:
        self._nodes, self._find = nodes, find
        self._recent: dict[Node, dict[Node, Any]] = {}
        self._recent_edges = 0

    def __getitem__(self, node: Node) -> dict[Node, Any]:
        if node not in self._recent:
            if node not in self._nodes:
                raise KeyError(node)
            # Algorithms come back to the same nodes again and again; a whole ordinary site fits here.
            if self._recent_edges > 1_000_000:
                self._recent, self._recent_edges = {}, 0
            self._recent[node] = self._find(node)
            self._recent_edges += len(self._recent[node]) + 4
        return self._recent[node]

    def __contains__(self, node: object) -> bool:
        return node in self._nodes

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)
