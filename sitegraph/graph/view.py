"""A real `networkx.DiGraph` whose edges stay in the crawl's packed arrays."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NoReturn

import networkx as nx

from sitegraph.graph.site import SiteGraph


def as_networkx(graph: SiteGraph) -> "nx.DiGraph[str]":
    edges = _Edges(graph)
    crawl = graph.crawl
    view: nx.DiGraph[str] = nx.DiGraph()
    view.graph["start"] = crawl.urls[graph.start]
    # networkx's own views are made this way: the algorithms ask only for mappings.
    inside: Any = view
    inside._node = {crawl.urls[node]: _attributes(graph, node) for node in edges.nodes}
    inside._adj = _Adjacency(inside._node, graph, edges.successors)
    inside._pred = _Adjacency(inside._node, graph, edges.predecessors)
    return nx.freeze(view)  # type: ignore[no-any-return]


def _attributes(graph: SiteGraph, node: int) -> dict[str, object]:
    record = graph.crawl.records.get(node)
    attributes = {
        "state": record.state.value if record else "skipped",
        "status": record and record.status,
        "depth": graph.depths.get(node),
        "title": graph.title(node),
        "is_page": graph.is_page(node),
    }
    return {name: value for name, value in attributes.items() if value is not None}  # GraphML has no null


class _Edges:
    def __init__(self, graph: SiteGraph) -> None:
        self._graph = graph
        self.nodes = graph.nodes()
        self._members = set(self.nodes)

    def successors(self, node: int) -> Sequence[int]:
        return [target for target in self._graph.successors(node) if target in self._members]

    def predecessors(self, node: int) -> Sequence[int]:
        return self._sources.get(node, ())

    @cached_property
    def _sources(self) -> dict[int, "array[int]"]:
        sources: dict[int, array[int]] = defaultdict(lambda: array("I"))
        for node in self.nodes:
            for target in self.successors(node):
                sources[target].append(node)
        return dict(sources)


class _NoAttributes(dict[str, object]):
    """What every edge has. One for each would take more memory than the whole crawl."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise nx.NetworkXError("The edges of site.graph are read-only. Change site.graph.copy() instead.")

    __setitem__ = update = setdefault = _refuse


class _Adjacency(Mapping[str, dict[str, _NoAttributes]]):
    def __init__(self, nodes: dict[str, Any], graph: SiteGraph, find: Callable[[int], Sequence[int]]) -> None:
        self._nodes, self._urls, self._find = nodes, graph.crawl.urls, find
        self._attributes = _NoAttributes()
        self._recent: dict[str, dict[str, _NoAttributes]] = {}
        self._recent_edges = 0

    def __getitem__(self, url: str) -> dict[str, _NoAttributes]:
        if url not in self._recent:
            if url not in self._nodes:
                raise KeyError(url)
            # Algorithms come back to the same nodes again and again; a whole ordinary site fits here.
            if self._recent_edges > 1_000_000:
                self._recent, self._recent_edges = {}, 0
            neighbours = map(self._urls.__getitem__, self._find(self._urls.ids[url]))
            self._recent[url] = dict.fromkeys(neighbours, self._attributes)
            self._recent_edges += len(self._recent[url]) + 4
        return self._recent[url]

    def __contains__(self, url: object) -> bool:
        return url in self._nodes

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)
