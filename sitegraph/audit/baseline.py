"""Findings that were known before, so that a build fails only on new ones."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import webencodings

from sitegraph.audit.crawl_pair import Side, Sighting, viewpoint
from sitegraph.audit.finding import Finding
from sitegraph.audit.registry import compare
from sitegraph.audit.witness import Witness
from sitegraph.errors import OptionError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.masking import masked
from sitegraph.urls import canonical, origin_of
from sitegraph.words import count

if TYPE_CHECKING:
    from sitegraph.audit import Audit

# Of the checks that a report with no `site_noindex` can hold, those that only an indexable page fails.
_OF_INDEXABLE_PAGES = (
    *("missing-title", "duplicate-page", "duplicate-title", "deep-page", "dead-end", "thin-page"),
    *("sitemap-omission", "script-only-page", "script-only-links", "orphan-page"),
)


class Baseline(NamedTuple):
    name: str
    origin: str
    sightings: list[Sighting]
    was_indexable: bool = False
    viewpoint: list[str] | None = None  # None if it does not say
    audit: Audit | None = None  # a JSON report has only its findings

    def at(self, origin: str) -> Baseline:
        """Under another origin: a preview's host or port may change."""
        if origin == self.origin:
            return self
        old, new = self.origin + "/", origin + "/"
        moved = [
            each.renamed(lambda url: new + url[len(old) :] if url.startswith(old) else url) for each in self.sightings
        ]
        # That another host could be indexed says nothing of this one.
        return self._replace(origin=origin, sightings=moved, was_indexable=False)


class Comparison(NamedTuple):
    name: str  # of the baseline's file
    new: list[Finding]
    fixed: list[tuple[str, str]]  # a check and a URL
    earlier: Audit | None
    not_compared: list[tuple[str, str]]  # neither found again, nor seen to be gone

    def tally(self) -> str:
        unsettled = f", {len(self.not_compared):,} not compared" if self.not_compared else ""
        return f"{count(len(self.new), 'new finding')}, {len(self.fixed):,} fixed{unsettled}"


class _Page(msgspec.Struct):
    url: str
    depth: int | None = None
    alias_of: str = ""


class _Entry(msgspec.Struct):
    check: str
    url: str
    sources: tuple[str, ...] = ()
    related: tuple[str, ...] = ()


class _Report(msgspec.Struct):
    start: str
    findings: list[_Entry]
    pages: list[_Page] = []
    viewpoint: list[str] | None = None
    site_noindex: bool | None = None


def baseline_of(name: str, graph: SiteGraph, audit: Audit) -> Baseline:
    sightings = list(map(Side(graph, audit, {}).sighting, audit.findings))
    origin, was_indexable = origin_of(graph.crawl.urls[graph.start]), not audit.context.is_site_noindex
    return Baseline(name, origin, sightings, was_indexable, viewpoint(graph.crawl), audit)


def read_json(path: Path) -> Baseline:
    try:
        report = msgspec.json.decode(masked(webencodings.decode(path.read_bytes(), "utf-8")[0]), type=_Report)
    except msgspec.MsgspecError:
        report = None
    if report is None or not (start := canonical(report.start)):
        raise OptionError(f"The baseline {path} is neither a saved crawl nor what --json writes. Name one of those.")
    depths, aliases = {page.url: page.depth for page in report.pages}, defaultdict(list)
    for page in report.pages:
        aliases[page.alias_of].append(page.url)
    sightings = [
        Sighting(f.check, f.url, f.sources, f.related, () if f.sources else aliases.get(f.url, ()), depths.get(f.url))
        for f in report.findings
    ]
    return Baseline(path.name, origin_of(start), sightings, _was_indexable(report), report.viewpoint)


def _was_indexable(report: _Report) -> bool:
    if report.site_noindex is not None:
        return not report.site_noindex
    is_start_barred = any(f.check == "sitemap-not-indexable" and f.url == report.start for f in report.findings)
    return not is_start_barred and any(f.check in _OF_INDEXABLE_PAGES for f in report.findings)


def marked(baseline: Baseline, side: Side, findings: list[Finding]) -> list[Finding]:
    """Whatever the baseline lacks is new, even if it never looked there: a gate must not pass what it cannot place."""
    known = {key for each in baseline.sightings for key in each.keys}
    known |= {("not-reached", url) for check, url in known if check == "orphan-page"}  # the same fault, seen less well
    known |= {("menu-not-indexable", url) for check, url in known if check == "sitemap-not-indexable"}
    return [replace(finding, is_new=known.isdisjoint(side.sighting(finding).keys)) for finding in findings]


def compared(baseline: Baseline, side: Side, findings: list[Finding]) -> Comparison:
    """`findings` have been marked."""
    verdicts = compare(baseline.sightings, Witness(side, is_alike=baseline.viewpoint in (None, viewpoint(side.crawl))))
    fixed, not_compared = (sorted({baseline.sightings[place].keys[0] for place in places}) for places in verdicts)
    return Comparison(baseline.name, [f for f in findings if f.is_new], fixed, baseline.audit, not_compared)
