"""What is wrong with the URLs that XML sitemaps and `--urls` lists name, and with what the sitemaps leave out."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sitegraph.audit.checks.indexing import why_not_indexable
from sitegraph.audit.checks.soft_404 import is_name_for_home
from sitegraph.audit.finding import Finding
from sitegraph.audit.link_status import LinkStatus
from sitegraph.audit.referrers import Fault
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.skips import Skip
from sitegraph.urls import is_pagination

_MANY_TO_HOME = 3  # one retired page may well be sent home on purpose


class Listed(NamedTuple):
    """What became of a URL from a list."""

    url: str
    listed_in: str
    visits: int
    status: int | None  # where it lands; None if that was not requested, or did not answer
    lands_on: str
    hops: int


def listed_urls(graph: SiteGraph) -> list[Listed]:
    """The most visited first."""
    crawl, rows = graph.crawl, []
    for url, visits in crawl.listed.items():
        hops = crawl.chain(url)
        status = crawl.records[hops[-1]].status if hops[-1] in crawl.records else None
        rows.append(Listed(crawl.urls[url], crawl.known[url].name, visits, status, crawl.urls[hops[-1]], len(hops) - 1))
    return sorted(rows, key=lambda row: (-row.visits, row.url))


def bad_listed_urls(
    graph: SiteGraph, outcomes: LinkStatus, missing: Mapping[int, Fault], reported: set[str]
) -> Iterator[Finding]:
    """Those that are `reported` are linked to as well, and have their finding."""
    crawl, sent_home = graph.crawl, _sent_home(graph, outcomes)
    yield from (Finding("redirect-to-home", crawl.urls[url], outcomes.detours[url].route) for url in sent_home)
    for url in crawl.listed.keys() | (missing.keys() & crawl.known.keys()):
        address, fault = crawl.urls[url], outcomes.failures.get(url) or missing.get(url)
        if address in reported or url in sent_home:
            continue
        if fault:
            yield Finding("listed-broken" if fault.check == "broken-link" else fault.check, address, fault.detail)
        elif (detour := outcomes.detours.get(url)) and len(detour.hops) > 2:
            yield Finding("redirect-chain", address, detour.route, fix=detour.instead)


def _sent_home(graph: SiteGraph, outcomes: LinkStatus) -> set[int]:
    moved = graph.crawl.listed.keys() & outcomes.detours.keys()
    home = {u for u in moved if graph.landing(u) == graph.start and not is_name_for_home(graph, graph.crawl.urls[u])}
    return home if len(home) >= _MANY_TO_HOME else set()


def bad_sitemap_entries(graph: SiteGraph, outcomes: LinkStatus, is_site_noindex: bool) -> Iterator[Finding]:
    """A site that is noindex throughout has one finding for that, not one a page."""
    crawl = graph.crawl
    for url in filter(crawl.is_in_xml_sitemap, crawl.known):
        address, where = crawl.urls[url], f"in {crawl.known[url].name}"
        if failure := outcomes.failures.get(url):
            if failure.check != "unverified-link":
                yield Finding("sitemap-broken", address, f"{failure.detail}, {where}")
        elif detour := outcomes.detours.get(url):
            yield Finding("sitemap-redirected", address, f"{detour.route}, {where}", fix=detour.instead)
        elif crawl.skipped.get(url) is Skip.ROBOTS:
            yield Finding("sitemap-not-indexable", address, f"barred to us by robots.txt, {where}")
        elif not is_site_noindex and (reason := why_not_indexable(graph, graph.landing(url))):
            yield Finding("sitemap-not-indexable", address, f"{reason[0]}, {where}")


def sitemap_omissions(graph: SiteGraph, pages: Iterable[int]) -> Iterator[Finding]:
    """Sitemaps leave out later pages of lists and views by query on purpose, and all that needs a sign-in."""
    crawl = graph.crawl
    if crawl.has_whole_xml_sitemap and not crawl.signed_in:
        listed = set(graph.landings(list(filter(crawl.is_in_xml_sitemap, crawl.known))))
        for url in (crawl.urls[page] for page in pages if page not in listed):
            if "?" not in url and not is_pagination(url) and url.startswith(crawl.scope.prefix):
                yield Finding("sitemap-omission", url, "indexable, and in no XML sitemap")
