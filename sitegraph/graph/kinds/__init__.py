"""The kind of each page."""

import re
from collections import Counter
from typing import NamedTuple

from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.kinds import Kind


class Verdict(NamedTuple):
    kind: Kind
    evidence: str  # as a clause: "it names another page as canonical"
    original: int | None = None  # the page that it continues or shows


class Kinds:
    def __init__(self, graph: SiteGraph) -> None:
        self._graph = graph
        #: The pages that are not content.
        self.others = {page: verdict for page in graph.pages if (verdict := _judge(graph, page))}
        #: In URL order.
        self.content = [page for page in graph.pages if page not in self.others]

    def of(self, page: int) -> Kind | None:
        """None if it is no page of the Sitemap."""
        if verdict := self.others.get(page):
            return verdict.kind
        return Kind.CONTENT if self._graph.is_page(page) else None

    def original(self, page: int) -> int | None:
        """The page that a later page continues, or that a variant shows."""
        return self.others[page].original if page in self.others else None

    def counts(self) -> dict[Kind, int]:
        counted = Counter(verdict.kind for verdict in self.others.values())
        return {kind: len(self.content) if kind is Kind.CONTENT else counted[kind] for kind in Kind}


@per_graph
def kinds_of(graph: SiteGraph) -> Kinds:
    return Kinds(graph)


def _judge(graph: SiteGraph, page: int) -> Verdict | None:
    urls = graph.crawl.urls
    first = urls.ids.get(re.sub(r"page/\d+/$|\?page=\d+$", "", urls[page]), page)
    if first != page and graph.is_page(first):
        return Verdict(Kind.PAGINATION, "its URL adds a page number", first)
    named = graph.canonical_of(page)
    if "?" in urls[page] and named is not None and graph.is_page(named) and named != page != graph.start:
        return Verdict(Kind.VARIANT, "it names another page as canonical", named)
    if re.search(r"/(?:tag|author)/|/\d{4}/\d\d/$", urls[page]):
        return Verdict(Kind.ARCHIVE, "its URL names a tag, an author or a date")
    return None
