"""When a crawl saw enough to say that a site is free of a fault."""

from collections.abc import Iterator

from sitegraph.audit.registry import CHECKS, INDEXABLE_CHECKS, ORPHAN_CHECKS
from sitegraph.audit.survey import Survey
from sitegraph.graph.coverage import Coverage
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import State
from sitegraph.model.skips import Skip
from sitegraph.urls import could_be_page
from sitegraph.words import count

# Links that are no part of an audit unless it is told otherwise.
_BESIDE_THE_POINT = (Skip.EXTERNAL, Skip.ACTION, Skip.CDN)
# Checks that need the answer of every URL.
_OF_ANSWERS = (
    *("broken-link", "redirect-loop", "redirect-chain", "redirected-link", "soft-404", "bad-canonical", "bad-hreflang"),
    *("listed-broken", "redirect-to-home", "sitemap-broken", "sitemap-redirected", "sitemap-not-indexable"),
)


def passed_checks(graph: SiteGraph, coverage: Coverage, survey: Survey) -> list[str]:
    """Those that were made on the whole site and found nothing. Orphans are judged apart."""
    if not coverage.is_whole:
        return []
    left_out = {*(finding.check for finding in survey.findings), *ORPHAN_CHECKS, *_not_made(graph, survey)}
    return [name for name, check in CHECKS.items() if name not in left_out and check.was_run(graph.crawl.options)]


def _not_made(graph: SiteGraph, survey: Survey) -> Iterator[str]:
    crawl = graph.crawl
    is_unverified = any(fault.check == "unverified-link" for fault in survey.outcomes.failures.values())
    if is_unverified or any(reason not in _BESIDE_THE_POINT for reason in crawl.skipped.values()):
        yield from _OF_ANSWERS
    if not crawl.has_whole_xml_sitemap:
        yield from (name for name in CHECKS if name.startswith("sitemap-"))
    if crawl.signed_in:
        yield "sitemap-omission"
    if not crawl.listed:
        yield from ("listed-broken", "redirect-to-home")
    if survey.is_site_noindex or not survey.public:
        yield from (*INDEXABLE_CHECKS, "sitemap-not-indexable", "bad-canonical", "bad-hreflang")
    if not crawl.scope.prefix.startswith("https:"):
        yield "mixed-content"
    if not crawl.is_folder or crawl.scope.prefix == crawl.scope.origin + "/":
        yield "missing-base"


def why_orphans_may_hide(graph: SiteGraph, coverage: Coverage) -> str:
    """Why there may be orphans beyond those that were found, as a clause. Empty if there cannot be."""
    crawl = graph.crawl
    if not coverage.complete:
        return "the crawl did not reach the whole site"
    if not crawl.is_folder:  # whose files are all known, whatever else is
        if not crawl.has_whole_xml_sitemap and any(map(crawl.is_in_xml_sitemap, crawl.known)):
            return "only part of the XML sitemaps could be read"
        if crawl.options.urls and not any(map(graph.is_inside, crawl.listed)):
            return "the lists that were given name no page of this site"
    unlinked = set(graph.landings(crawl.known.keys())) - graph.reached
    if unsettled := sum(_may_be_live_page(graph, url) for url in unlinked):
        return f"{count(unsettled, 'known page')} that no link leads to could not be checked"
    return ""


def _may_be_live_page(graph: SiteGraph, url: int) -> bool:
    crawl, record = graph.crawl, graph.crawl.records.get(url)
    if not graph.is_inside(url) or not could_be_page(crawl.urls[url]):
        return False
    if record is None:
        return crawl.why_skipped(url) not in _BESIDE_THE_POINT
    return record.state is State.UNVERIFIED or (record.state is State.BROKEN and (record.status or 500) >= 500)
