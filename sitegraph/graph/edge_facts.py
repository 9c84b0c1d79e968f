"""What an edge of `site.graph` says of the links behind it. Nothing is unpacked until it is asked for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import networkx as nx

from sitegraph.graph.anchor_texts import Placer
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Link

_PLACES = {"count": 0, "text": 1, "in_template": 2}
_MOST_KEPT = 1_000_000  # edges

_Facts = tuple[int, str, bool]


class EdgeFacts:
    def __init__(self, graph: SiteGraph) -> None:
        self._graph, self._edges = graph, 0
        self._recent: dict[int, dict[int, _Facts]] = {}

    def of(self, source: int, target: int) -> _Facts:
        if source not in self._recent:
            if self._edges > _MOST_KEPT:
                self._recent, self._edges = {}, 0
            self._recent[source] = self._of_page(source)
            self._edges += len(self._recent[source])
        return self._recent[source][target]

    def _of_page(self, page: int) -> dict[int, _Facts]:
        graph, crawl = self._graph, self._graph.crawl
        links: dict[int, list[Link]] = {}
        for name in graph.names_of(page):  # an alias repeats the page's links, unless they are relative
            own = defaultdict(list)
            for link in crawl.links_on(name, set(graph.linked(page))):
                if link.kind not in ("canonical", "hreflang", "next", "image"):
                    own[graph.landing(crawl.urls.ids[link.target])].append(link)
            links = own | links
        content, place = set(menus_of(graph).content_successors(page)), Placer(graph).on(page)

        def text(some: list[Link], is_content: bool) -> str:
            """The first that has words. Where a menu and the content both link there, the content's."""
            worded = [link for link in some if link.text]
            if is_content and len(worded) > 1:
                worded.sort(key=lambda link: place(link.target, link.text)[1] == "menu")
            return worded[0].text if worded else ""

        return {to: (len(some), text(some, to in content), to not in content) for to, some in links.items()}


class Edge(Mapping[str, Any]):
    """An algorithm that looks for a `weight` finds none, and costs nothing."""

    __slots__ = ("_facts", "_source", "_target")

    def __init__(self, facts: EdgeFacts, source: int, target: int) -> None:
        self._facts, self._source, self._target = facts, source, target

    def __getitem__(self, name: str) -> Any:
        place = _PLACES[name]
        return self._facts.of(self._source, self._target)[place]

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in _PLACES else default

    def __contains__(self, name: object) -> bool:
        return name in _PLACES

    def __iter__(self) -> Iterator[str]:
        return iter(_PLACES)

    def __len__(self) -> int:
        return len(_PLACES)

    def __repr__(self) -> str:
        return repr(self.copy())

    def copy(self) -> dict[str, Any]:
        return dict(zip(_PLACES, self._facts.of(self._source, self._target), strict=True))

    def __deepcopy__(self, _: object) -> dict[str, Any]:
        return self.copy()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise nx.NetworkXError("The edges of site.graph are read-only. Change site.graph.copy() instead.")

    __setitem__ = update = setdefault = _refuse
