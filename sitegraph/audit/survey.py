"""Every check, in an order that lets each leave out what another has reported."""

from collections import Counter
from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

from sitegraph.audit.checks import links, pages, sitemaps
from sitegraph.audit.checks.anchors import broken_anchors
from sitegraph.audit.checks.indexing import bad_hints
from sitegraph.audit.checks.markup import markup_errors
from sitegraph.audit.checks.noindex import site_noindex
from sitegraph.audit.checks.orphans import islands, unreached
from sitegraph.audit.checks.rendering import script_only
from sitegraph.audit.checks.soft_404 import soft_404s
from sitegraph.audit.checks.thin_pages import thin_pages
from sitegraph.audit.edits.guesses import with_probable_fixes
from sitegraph.audit.finding import Finding
from sitegraph.audit.link_status import LinkStatus
from sitegraph.audit.referrers import findings_for
from sitegraph.graph.coverage import Coverage
from sitegraph.graph.menus import Menus
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import PageText
from sitegraph.model.links import Role


class Survey(NamedTuple):
    findings: list[Finding]
    unlinked_on_purpose: list[str]
    outcomes: LinkStatus
    missing: Container[int]  # suspected soft 404s
    public: list[int]  # the pages that were held to the checks of indexable pages
    is_site_noindex: bool


def survey(graph: SiteGraph, coverage: Coverage, click_goal: int, was_indexable: bool) -> Survey:
    noindex = site_noindex(graph, was_indexable)
    is_site_noindex = noindex is not None
    outcomes = LinkStatus(graph)
    missing = soft_404s(graph, outcomes)
    found = [
        *links.failed_links(graph, outcomes),
        *links.mixed_content(graph),
        *links.missing_bases(graph),
        *links.pages_for_files(graph),
        *findings_for(graph, missing, Role.PAGE),
    ]
    found += links.redirected_links(graph, outcomes, {finding.url for finding in found})
    found += sitemaps.bad_listed_urls(graph, outcomes, missing, {finding.url for finding in found})
    found += (*sitemaps.bad_sitemap_entries(graph, outcomes, is_site_noindex), *bad_hints(graph, outcomes))
    found = with_probable_fixes(graph, found)

    lost = unreached(graph, coverage, missing, is_site_noindex)
    found += (*broken_anchors(graph), *lost.findings, *islands(graph, lost.findings))

    public = pages.public_pages(graph, missing)
    found += (*pages.missing_titles(graph, public), *pages.duplicates(graph, public), *pages.dead_ends(graph, public))
    if not coverage.may_hide_path_within(click_goal):
        found += pages.deep_pages(graph, public, click_goal)
    found += sitemaps.sitemap_omissions(graph, public)
    found += (*markup_errors(graph), *thin_pages(graph, PageText(graph)))
    found += script_only(graph, public, coverage)
    if noindex:
        found.append(noindex)
    return Survey(found, lost.on_purpose, outcomes, missing, public, is_site_noindex)


def visits_by_url(graph: SiteGraph) -> dict[str, int]:
    """A page has the visits of all the listed URLs that land on it."""
    crawl, visits = graph.crawl, Counter[str]()
    for url, number in crawl.listed.items():
        visits.update({crawl.urls[each]: number for each in (url, graph.landing(url)) if number})
    return visits


def weighed(finding: Finding, templates: Menus, visits_to: dict[str, int]) -> Finding:
    """With its template and its visits."""
    template = templates.holding(finding.sources)
    visits = sum(visits_to.get(url, 0) for url in {finding.url, *finding.sources}) if visits_to else 0
    return replace(finding, template=template, visits=visits) if template or visits else finding
