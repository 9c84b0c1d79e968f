"""Findings that were known before, so that a build fails only on new ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sitegraph.audit.checks.removed_pages import unasked
from sitegraph.audit.context import Context, is_meant_to_be_unlinked
from sitegraph.audit.crawl_pair import Side, Sighting, viewpoint
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.registry import CHECKS, compare
from sitegraph.audit.witness import Witness
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.masking import is_masked
from sitegraph.model.crawl import Crawl
from sitegraph.urls import NO_BASE_URL, host_of, origin_of, path_of
from sitegraph.words import count

if TYPE_CHECKING:
    from sitegraph.audit import Audit

# A finding of the first check is the same fault as one of the second.
_SEEN_LESS_WELL = {"orphan-page": "not-reached", "sitemap-not-indexable": "menu-not-indexable"}


class Baseline(NamedTuple):
    name: str
    origin: str
    sightings: list[Sighting]
    pages: Sequence[str] = ()  # the path of each indexable content page
    was_indexable: bool = False
    viewpoint: list[str] | None = None  # None if it does not say
    audit: Audit | None = None  # a file of JSON has only its findings
    host: str | None = None  # if it says no more than this of its origin

    def at(self, origin: str) -> Baseline:
        """Under another origin: a preview's host or port may change."""
        old, new = self.origin + "/", origin + "/"
        moved = [
            each.renamed(lambda url: new + url[len(old) :] if url.startswith(old) else url) for each in self.sightings
        ]
        # That another host could be indexed says nothing of this one.
        is_same = origin == self.origin if self.host is None else lasting_host(origin) == self.host
        return self._replace(origin=origin, sightings=moved, was_indexable=self.was_indexable and is_same)

    def is_like(self, crawl: Crawl) -> bool:
        return self.viewpoint in (None, viewpoint(crawl))

    def pages_to_ask_for(self, crawl: Crawl) -> list[str]:
        """A visitor who is not signed in may get a 404 for a page that is there, and a masked URL is no page's."""
        return [path for path in self.pages if not is_masked(path)] if self.is_like(crawl) else []


def lasting_host(origin: str) -> str:
    """What stays the same from one run to the next. Empty for this machine, and for a folder with no address."""
    host = host_of(origin)
    return "" if host in ("localhost", "127.0.0.1", "::1", host_of(NO_BASE_URL)) else host


class Comparison(NamedTuple):
    name: str  # of the baseline's file
    new: list[Finding]
    fixed: list[tuple[str, str]]  # a check and a URL
    earlier: Audit | None
    not_compared: list[tuple[str, str]]  # neither found again, nor seen to be gone
    unasked: int = 0  # pages of the baseline, of which the crawl cannot say whether they are still there

    def tally(self) -> str:
        unsettled = f", {len(self.not_compared):,} not compared" if self.not_compared else ""
        return f"{count(len(self.new), 'new finding')}, {len(self.fixed):,} fixed{unsettled}"


def baseline_of(name: str, graph: SiteGraph, audit: Audit) -> Baseline:
    site, urls = audit.context, graph.crawl.urls
    origin = origin_of(urls[graph.start])
    pages = (page for page in site.kinds.content if graph.is_indexable(page) and page not in site.missing)
    return Baseline(
        name,
        origin,
        sightings=list(map(Side(graph, audit, {}).sighting, audit.findings)),
        pages=published([urls[page] for page in pages if graph.is_page(page)], origin),
        was_indexable=not site.is_site_noindex,
        viewpoint=viewpoint(graph.crawl),
        audit=audit,
    )


def published(urls: list[str], origin: str) -> list[str]:
    """The paths of those that others may have linked to."""
    return sorted(path_of(url) for url in urls if url.startswith(origin + "/") and not is_meant_to_be_unlinked(url))


def marked(baseline: Baseline, side: Side, findings: list[Finding]) -> list[Finding]:
    """Whatever the baseline lacks is new, even if it never looked there: a gate must not pass what it cannot place."""
    known = defaultdict(list)
    for each in baseline.sightings:
        for check, url in each.keys:
            known[check, url].append(each)
            if check in _SEEN_LESS_WELL:
                known[_SEEN_LESS_WELL[check], url].append(each._replace(sources=()))
    links = _NewLinks(baseline, side)

    def mark(finding: Finding) -> Finding:
        earlier = next((known[key][0] for key in side.sighting(finding).keys if key in known), None)
        if earlier and (added := links.added(finding, earlier)):
            # They come first, so that an edit's example is one of them.
            return replace(finding, is_new=True, sources=tuple(dict.fromkeys((*added, *finding.sources))))
        return replace(finding, is_new=earlier is None)

    return list(map(mark, findings))


class _NewLinks:
    """One more link to a known fault is a new fault, if an author wrote it."""

    def __init__(self, baseline: Baseline, side: Side) -> None:
        self._baseline, self._side, self._site = baseline, side, side.audit.context

    def added(self, finding: Finding, earlier: Sighting) -> list[str]:
        """The pages that have gained the link. Lists and copies do not count, since they only repeat other pages."""
        if not earlier.sources or CHECKS[finding.check].severity is Severity.INFO:
            return []
        side = self._side
        had = set(map(side.landing, earlier.sources))  # a page may have moved
        gained = (url for url in finding.sources if side.landing(url) not in had and not side.is_aside(url))
        return [url for url in gained if not self._has_it_by_template(url, finding, earlier)]

    def _has_it_by_template(self, url: str, finding: Finding, earlier: Sighting) -> bool:
        # A page that was there without the link has it by an edit, even if that was to its template.
        if url in self._pages_before:
            return False
        if any(section and path_of(url).startswith(section) for section in (earlier.template, finding.template)):
            return True
        # A site that is too small to show its template has the link on every page, then and now.
        was_everywhere = len(earlier.sources) > 1 and self._pages_before.issubset(earlier.sources)
        return was_everywhere and _is_everywhere(self._site, finding)

    @cached_property
    def _pages_before(self) -> set[str]:
        return {self._baseline.origin + path for path in self._baseline.pages}


def _is_everywhere(site: Context, finding: Finding) -> bool:
    return set(finding.sources).issuperset(site.urls[page] for page in site.public)


def compared(baseline: Baseline, side: Side, findings: list[Finding]) -> Comparison:
    """`findings` have been marked."""
    # Those of a baseline that had a baseline itself are about pages that this one never had.
    sightings = [each for each in baseline.sightings if each.check != "removed-page"]
    verdicts = compare(sightings, Witness(side, is_alike=baseline.is_like(side.crawl)))
    fixed, not_compared = (sorted({sightings[place].keys[0] for place in places}) for places in verdicts)
    new, unknown = [f for f in findings if f.is_new], unasked(side.audit.context, baseline.pages)
    return Comparison(baseline.name, new, fixed, baseline.audit, not_compared, unknown)
