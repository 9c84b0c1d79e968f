"""A finished crawl with some pages left out of its outputs.

All is judged on the whole site first, so that hiding a page changes no depth, score or verdict of another.
"""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from sitegraph.api.pages import Pages
from sitegraph.api.sitemap import Sitemap
from sitegraph.audit import Audit
from sitegraph.audit.baseline import Baseline
from sitegraph.audit.finding import Finding
from sitegraph.graph.bottlenecks import Bottleneck
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.suggestions import Suggestion
from sitegraph.model.links import Role
from sitegraph.urls import compile_patterns
from sitegraph.words import count, some

if TYPE_CHECKING:
    from sitegraph.report.explain import Explanation

_Value = TypeVar("_Value")


class TidiedSitemap(Sitemap):
    def __init__(self, whole: Sitemap, patterns: Sequence[str]) -> None:
        self._whole, self._patterns = whole, patterns
        self._crawl, self._baseline, self._inputs, self.path = whole._crawl, whole._baseline, whole._inputs, whole.path
        self._hidden = _hidden(whole._graph, patterns)
        self._graph = _TidiedGraph(whole._graph, self._hidden, _note(whole._graph, self._hidden, patterns))
        self.pages = Pages(self._graph, self.audit)

    @cached_property
    def _audit(self) -> Audit:
        urls = self._graph.crawl.urls
        return _TidiedAudit(self._whole._graph, self._baseline, {urls[url] for url in self._hidden})

    def explain(self, url: str) -> "Explanation":
        return self._whole.explain(url)

    def section(self, folder: str) -> Sitemap:
        return TidiedSitemap(self._whole.section(folder), self._patterns)

    def what_if(self, **edits: Any) -> Sitemap:
        return TidiedSitemap(self._whole.what_if(**edits), self._patterns)


def _hidden(graph: SiteGraph, patterns: Sequence[str]) -> set[int]:
    """The URLs that match, with the later pages, copies and aliases of those. The start page always stays."""
    matches, kinds = compile_patterns(patterns).search, kinds_of(graph)
    hidden = {number for number, url in enumerate(graph.crawl.urls) if matches(url)} - {graph.start}
    while followers := {page for page in kinds.others if kinds.original(page) in hidden} - hidden - {graph.start}:
        hidden |= followers
    return hidden | {alias for alias, page in graph.alias_of.items() if page in hidden}


def _note(graph: SiteGraph, hidden: set[int], patterns: Sequence[str]) -> str:
    pages = count(len(hidden.intersection(graph.pages)), "page")
    return f"Left out by --exclude {some(patterns, len(patterns))}: {pages}. Depths and orphans are the whole site's."


class _TidiedGraph(SiteGraph):
    """The hidden URLs are no pages, but paths still lead through them."""

    def __init__(self, whole: SiteGraph, hidden: set[int], note: str) -> None:
        super().__init__(replace(whole.crawl, notes=[*whole.crawl.notes, note]))
        self._hidden = hidden
        self.pages = [page for page in whole.pages if page not in hidden]
        self.requested = [url for url in whole.requested if url not in hidden]
        self.depths, self.reached, self.inlinks = whole.depths, whole.reached, whole.inlinks

    def is_page(self, url: int) -> bool:
        return url not in self._hidden and super().is_page(url)

    def successors(self, page: int, roles: int = Role.PAGE) -> list[int]:
        """Pictures and tables ask for every kind of link at once. A path asks for one kind, and gets all of it."""
        found = super().successors(page, roles)
        return [url for url in found if url not in self._hidden] if roles == Role.PAGE else found

    def nodes(self) -> list[int]:
        return [url for url in super().nodes() if url not in self._hidden]

    @property
    def link_count(self) -> int:
        shown = set(self.pages)
        return sum(len(self.successor_set(page) & shown) for page in shown)


class _TidiedAudit(Audit):
    def __init__(self, whole: SiteGraph, baseline: Baseline | None, hidden: Container[str]) -> None:
        super().__init__(whole, baseline)
        self._hidden = hidden
        found, self.findings = self.findings, self._shown(self.findings)
        # Counted as ignored, so that nothing is called absent which was only hidden.
        self.ignored += Counter(each.check for each in found) - Counter(each.check for each in self.findings)
        self.unlinked = list(filter(self._is_shown, self.unlinked))
        if self.baseline:
            self.baseline = self.baseline._replace(new=self._shown(self.baseline.new))

    def _is_shown(self, url: str) -> bool:
        return url.partition("#")[0] not in self._hidden

    def _shown(self, findings: list[Finding]) -> list[Finding]:
        """Those at a URL that is shown, less their links on hidden pages."""
        shown = []
        for finding in findings:
            sources = tuple(filter(self._is_shown, finding.sources))
            if self._is_shown(finding.url) and (sources or not finding.sources):
                shown.append(replace(finding, sources=sources))
        return shown

    @cached_property
    def bottlenecks(self) -> list[Bottleneck]:
        found = (each._replace(pages=tuple(filter(self._is_shown, each.pages))) for each in super().bottlenecks)
        return [each for each in found if each.pages and self._is_shown(each.url)]

    @cached_property
    def suggested_links(self) -> list[Suggestion]:
        return [each for each in super().suggested_links if self._is_shown(each.source) and self._is_shown(each.target)]

    def _by_url(self, values: Mapping[int, _Value]) -> dict[str, _Value]:
        return {url: value for url, value in super()._by_url(values).items() if self._is_shown(url)}
