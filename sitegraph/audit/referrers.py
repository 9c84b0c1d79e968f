"""From faulty URLs back to the links that lead to them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from operator import attrgetter

from sitegraph.audit.finding import Finding
from sitegraph.audit.holders import places_to_edit
from sitegraph.graph.machinery import machinery_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import ROLE_OF_KIND, Link, Role

VISITED = Role.PAGE | Role.ASSET | Role.NEXT  # what a visitor's browser asks for


def linking_to(graph: SiteGraph, targets: Iterable[int], roles: int) -> dict[int, list[int]]:
    """Those of the targets that are linked in any of these roles, each with the URLs that do so."""
    sources: dict[int, list[int]] = defaultdict(list)
    wanted = set(targets)
    for source, record in graph.crawl.records.items() if wanted else ():
        if not wanted.isdisjoint(record.target_ids):
            for target in wanted.intersection(record.targets_in(roles)):
                sources[target].append(source)
    return dict(sources)


def findings_for(graph: SiteGraph, faults: Mapping[int, Finding], roles: int) -> Iterator[Finding]:
    """The finding of each faulty URL that is linked in these roles, by more than copies and forms."""
    return (finding for finding in with_sources(graph, faults, roles) if not is_on_machinery(graph, finding))


def is_on_machinery(graph: SiteGraph, finding: Finding) -> bool:
    """Whether only copies and forms hold its links."""
    return graph.crawl.urls.ids[finding.sources[0]] in machinery_of(graph)


def with_sources(
    graph: SiteGraph, faults: Mapping[int, Finding], roles: int, sources: Mapping[int, list[int]] | None = None
) -> Iterator[Finding]:
    """The finding of each faulty URL that is linked in these roles: from anywhere, or from these `sources`."""
    locator = Locator(graph, set(faults), roles, attrgetter("target"))
    for target, pages in (linking_to(graph, faults, roles) if sources is None else sources).items():
        yield locator.with_links(faults[target], pages, graph.crawl.urls[target])


class Locator:
    """Finds the links behind findings when they are asked for, unpacking each page at most once."""

    def __init__(self, graph: SiteGraph, targets: set[int], roles: int, key_of: Callable[[Link], Hashable]) -> None:
        self._graph, self._targets, self._roles, self._key_of = graph, targets, roles, key_of
        self._links: dict[int, dict[Hashable, list[Link]]] = {}

    def with_links(self, finding: Finding, sources: list[int], key: Hashable) -> Finding:
        urls = self._graph.crawl.urls
        # A page and its aliases are one place to edit.
        by_page = {urls[self._graph.landing(s)]: s for s in sorted(sources, key=urls.__getitem__, reverse=True)}
        find = partial(self._find, by_page, key)
        holders = [urls.ids[page] for page in sorted(by_page)]
        places = places_to_edit(self._graph, holders, lambda page: {link.text for link in find([urls[page]])})
        return replace(finding, sources=tuple(map(urls.__getitem__, places)), find_links=find)

    def _find(self, sources: dict[str, int], key: Hashable, pages: Iterable[str]) -> Iterator[Link]:
        for page in filter(sources.__contains__, pages):
            source = sources[page]
            if source not in self._links:
                by_key = self._links[source] = {}
                for link in self._graph.crawl.links_on(source, self._targets):
                    if ROLE_OF_KIND[link.kind] & self._roles:
                        by_key.setdefault(self._key_of(link), []).append(link._replace(source=page))
            yield from self._links[source].get(key, ())
