"""A site's figures: in all, by section and by segment."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from sitegraph.audit.finding import Finding, Severity
from sitegraph.graph.cuts import DIVISIONS, groups_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph


class Figures(NamedTuple):
    name: str
    pages: int  # of any kind
    content: int
    indexable: int  # of any kind
    deepest: int | None  # clicks to its furthest content
    errors: int
    warnings: int
    notes: int


def holders(finding: Finding) -> Sequence[str]:
    """The pages that a finding belongs to: those that hold its link, or else the one that it is about."""
    return finding.sources or (finding.url,)


def is_of_every_page(finding: Finding) -> bool:
    return finding.check == "site-noindex"


def figures(graph: SiteGraph, name: str, pages: list[int], severities: Counter[Severity]) -> Figures:
    others = kinds_of(graph).others
    content = [page for page in pages if page not in others]
    deepest = max((graph.depths[page] for page in content if page in graph.depths), default=None)
    indexable = sum(map(graph.is_indexable, pages))
    return Figures(name, len(pages), len(content), indexable, deepest, *(severities[each] for each in Severity))


def breakdown(graph: SiteGraph, findings: list[Finding], division: str) -> list[Figures]:
    """A finding counts once in each group that holds it. The most content comes first."""
    groups, places = groups_of(graph, division), Places(graph, division)
    severities: dict[str, Counter[Severity]] = defaultdict(Counter)
    for finding in findings:
        for name in groups if is_of_every_page(finding) else places.of(finding):
            severities[name][finding.severity] += 1
    rows = (figures(graph, name, pages, severities[name]) for name, pages in groups.items())
    return sorted(rows, key=lambda row: -row.content)


class Places:
    """The sections, or the segments, that findings are in."""

    def __init__(self, graph: SiteGraph, division: str) -> None:
        self._graph, self._name_of = graph, DIVISIONS[division](graph)
        self._names = cache(self._look_up)  # the faults of one template are all on the same pages

    def of(self, finding: Finding) -> list[str]:
        return self._names(holders(finding))

    def _look_up(self, urls: Sequence[str]) -> list[str]:
        graph, ids = self._graph, self._graph.crawl.urls.ids
        pages = filter(graph.is_page, (graph.landing(ids.get(url, -1)) for url in urls))
        return sorted(filter(None, set(map(self._name_of, pages))))
