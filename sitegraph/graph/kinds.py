"""The kind of each page of a finished crawl."""

from collections import Counter
from copy import copy
from typing import Self

from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.kinds.evidence import Verdict
from sitegraph.kinds.judge import Judge
from sitegraph.model.kinds import Kind


class Kinds:
    def __init__(self, graph: SiteGraph) -> None:
        self._graph = graph
        judge = Judge(graph.crawl)
        judge.learn([url for url, record in graph.crawl.records.items() if record.is_page and record.is_read])
        #: The pages that are not content.
        self.others: dict[int, Verdict] = {}
        for page in graph.pages:
            if page != graph.start and (verdict := judge.verdict(page)):
                self.others[page] = verdict
        #: In URL order.
        self.content = [page for page in graph.pages if page not in self.others]
        if lost := [page for page, each in self.others.items() if each.kind is Kind.VARIANT and each.original is None]:
            # An old revision's URL may have nothing in common with its page's.
            by_title = {graph.title(page): page for page in reversed(self.content) if graph.title(page)}
            for page in lost:
                self.others[page] = self.others[page]._replace(original=by_title.get(graph.title(page)))

    def within(self, cut: SiteGraph) -> Self:
        part = copy(self)
        part._graph, part.content = cut, list(filter(cut.is_page, self.content))
        part.others = {page: verdict for page, verdict in self.others.items() if cut.is_page(page)}
        return part

    def of(self, page: int) -> Kind | None:
        """None if it is no page of the Sitemap."""
        if verdict := self.others.get(page):
            return verdict.kind
        return Kind.CONTENT if self._graph.is_page(page) else None

    def original(self, page: int) -> int | None:
        """The page that a later page continues, or that a variant shows. It is itself neither."""
        seen = [page]
        while (verdict := self.others.get(seen[-1])) and verdict.kind in (Kind.PAGINATION, Kind.VARIANT):
            if verdict.original is None or (original := self._graph.landing(verdict.original)) in seen:
                return None
            seen.append(original)
        return seen[-1] if len(seen) > 1 and self._graph.is_page(seen[-1]) else None

    def counts(self) -> dict[Kind, int]:
        counted = Counter(verdict.kind for verdict in self.others.values())
        return {kind: len(self.content) if kind is Kind.CONTENT else counted[kind] for kind in Kind}


@per_graph
def kinds_of(graph: SiteGraph) -> Kinds:
    return Kinds(graph)
