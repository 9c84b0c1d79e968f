"""A finished crawl with some pages left out of its outputs: those that match, or all but a section or a segment.

All is judged on the whole site first, so that hiding a page changes no depth, score or verdict of another.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sitegraph.api.pages import Pages
from sitegraph.api.sitemap import Sitemap
from sitegraph.audit import Audit
from sitegraph.audit.baseline import Baseline
from sitegraph.audit.breakdown import holders, is_of_every_page
from sitegraph.audit.checks.sitemaps import Listed
from sitegraph.audit.finding import Finding
from sitegraph.audit.indexability import Indexability, indexability
from sitegraph.audit.waste import wasteful_families
from sitegraph.errors import OptionError
from sitegraph.graph.bottlenecks import Bottleneck
from sitegraph.graph.cuts import Cut, CutGraph, PartialGraph
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.suggestions import Suggestion
from sitegraph.urls import compile_patterns, origin_of
from sitegraph.words import count, some

if TYPE_CHECKING:
    from sitegraph.report.explain import Explanation


class _Part(Sitemap):
    """Its audit is made on the `source`, of which it shows only the `graph`."""

    def __init__(self, whole: Sitemap, graph: SiteGraph) -> None:
        self._whole, self._graph = whole, graph
        self._source: Sitemap = whole._source if isinstance(whole, _Part) else whole
        self._crawl, self._baseline, self._inputs, self.path = whole._crawl, whole._baseline, whole._inputs, whole.path
        self.pages, self._audits = Pages(graph, self._quick_audit), {}

    def _check_no_input(self, path: Path) -> None:
        self._whole._check_no_input(path)

    def explain(self, url: str) -> Explanation:
        return self._whole.explain(url)


class TidiedSitemap(_Part):
    def __init__(self, whole: Sitemap, patterns: Sequence[str]) -> None:
        graph, self._patterns = whole._graph, patterns
        hidden = _hidden(graph, patterns)
        crawl = replace(graph.crawl, notes=[*graph.crawl.notes, _note(graph, hidden, patterns)])
        super().__init__(whole, PartialGraph(graph, crawl, hidden))

    def _new_audit(self, is_quick: bool) -> Audit:
        return _TidiedAudit(self._source._graph, self._baseline, self._graph, is_quick)

    def section(self, folder: str) -> Sitemap:
        return TidiedSitemap(self._whole.section(folder), self._patterns)

    def what_if(self, **edits: Any) -> Sitemap:
        return TidiedSitemap(self._whole.what_if(**edits), self._patterns)

    def with_columns(self, table: Any = None, /, **columns: Any) -> Sitemap:
        return TidiedSitemap(self._whole.with_columns(table, **columns), self._patterns)


class CutSitemap(_Part):
    _cut: Cut

    def __init__(self, whole: Sitemap, cut: Cut) -> None:
        super().__init__(whole, CutGraph(whole._graph, cut))
        self._cut = cut

    @property
    def _uncut(self) -> Sitemap:
        return self._whole

    def _new_audit(self, is_quick: bool) -> Audit:
        return _CutAudit(self._source._graph, self._baseline, self._graph, is_quick)

    def section(self, folder: str) -> Sitemap:
        raise OptionError("A cut has no folders of its own. Call section on the whole site, and cut that.")

    def what_if(self, **edits: Any) -> Sitemap:
        return CutSitemap(self._whole.what_if(**edits), self._cut)

    def with_columns(self, table: Any = None, /, **columns: Any) -> Sitemap:
        return CutSitemap(self._whole.with_columns(table, **columns), self._cut)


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


class _PartAudit(Audit):
    def __init__(self, whole: SiteGraph, baseline: Baseline | None, part: SiteGraph, is_quick: bool) -> None:
        super().__init__(whole, baseline, is_quick=is_quick)
        self._part, self._all = part, self.findings
        self.findings = self._shown(self.findings)
        self.unlinked = list(filter(self._is_shown, self.unlinked))
        if self.baseline:
            self.baseline = self.baseline._replace(new=self._shown(self.baseline.new))

    def _number(self, url: str) -> int:
        return self._part.crawl.urls.ids.get(url.partition("#")[0], -1)

    def _is_shown(self, url: str) -> bool:
        return self._number(url) not in self._part.hidden

    def _shown(self, findings: Iterable[Finding]) -> list[Finding]:
        raise NotImplementedError

    @cached_property
    def indexability(self) -> Indexability | None:
        """A family's rule must be safe for the whole site, so it is not worked out for the part."""
        part, site = self._part, copy(self.context)
        site.graph, site.crawl, site.kinds = part, part.crawl, kinds_of(part)
        families = [each for each, pages in wasteful_families(self._graph).items() if any(map(part.is_page, pages))]
        found = indexability(site)
        return found and found._replace(families=families)

    @cached_property
    def bottlenecks(self) -> list[Bottleneck]:
        found = (each._replace(pages=tuple(filter(self._is_shown, each.pages))) for each in super().bottlenecks)
        return [each for each in found if each.pages and self._is_shown(each.url)]

    def _by_url[Value](self, values: Mapping[int, Value]) -> dict[str, Value]:
        return super()._by_url({page: value for page, value in values.items() if page not in self._part.hidden})


class _TidiedAudit(_PartAudit):
    def __init__(self, whole: SiteGraph, baseline: Baseline | None, part: SiteGraph, is_quick: bool) -> None:
        super().__init__(whole, baseline, part, is_quick)
        # Counted as ignored, so that nothing is called absent which was only hidden.
        self.ignored += _by_check(self._all) - _by_check(self.findings)

    def _shown(self, findings: Iterable[Finding]) -> list[Finding]:
        """Those at a URL that is shown, less their links on hidden pages."""
        shown = []
        for finding in findings:
            sources = tuple(filter(self._is_shown, finding.sources))
            if self._is_shown(finding.url) and (sources or not finding.sources):
                shown.append(replace(finding, sources=sources))
        return shown

    @cached_property
    def suggested_links(self) -> list[Suggestion]:
        return [each for each in super().suggested_links if self._is_shown(each.source) and self._is_shown(each.target)]


class _CutAudit(_PartAudit):
    def __init__(self, whole: SiteGraph, baseline: Baseline | None, part: SiteGraph, is_quick: bool) -> None:
        super().__init__(whole, baseline, part, is_quick)
        if self.ignored:
            found = self._shown(chain.from_iterable(self.found_by.values()))
            self.ignored = _by_check(found) - _by_check(self.findings)
        if baseline and self.baseline:
            earlier = baseline.at(origin_of(whole.crawl.urls[whole.start])).sightings
            held = {each.keys[0] for each in earlier if any(map(self._holds, each.sources or (each.url,)))}
            self.baseline = self.baseline._replace(
                fixed=[key for key in self.baseline.fixed if key in held],
                not_compared=[key for key in self.baseline.not_compared if key in held],
            )

    def _holds(self, url: str) -> bool:
        return self._part.is_page(self._part.landing(self._number(url)))

    def _shown(self, findings: Iterable[Finding]) -> list[Finding]:
        """Those that its pages hold, wherever their links lead."""
        excluded = self._part.whole.hidden if self._part.whole else ()
        shown = []
        for finding in findings:
            held_by = tuple(filter(self._holds, holders(finding)))
            if (held_by or is_of_every_page(finding)) and self._number(finding.url) not in excluded:
                shown.append(replace(finding, sources=held_by) if finding.sources else finding)
        return shown

    @cached_property
    def listed(self) -> list[Listed]:
        return [each for each in super().listed if self._holds(each.url)]

    @cached_property
    def suggested_links(self) -> list[Suggestion]:
        return [each for each in super().suggested_links if self._holds(each.source) or self._holds(each.target)]


def _by_check(findings: Iterable[Finding]) -> Counter[str]:
    return Counter(finding.check for finding in findings)
