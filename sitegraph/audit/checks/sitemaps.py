"""What is wrong with the URLs that XML sitemaps and `--urls` lists name, and with what the sitemaps leave out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from sitegraph.audit.check import Check
from sitegraph.audit.checks.indexing import why_not_indexable
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.witness import Witness
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.skips import Skip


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
        rows.append(Listed(crawl.urls[url], crawl.listed_in(url), visits, status, crawl.urls[hops[-1]], len(hops) - 1))
    return sorted(rows, key=lambda row: (-row.visits, row.url))


def _lands_elsewhere(now: Witness, old: Sighting) -> bool:
    return now.is_gone(old.url) or (now.works(old.url) and now.side.landing(old.url) != now.graph.start)


@Check("redirect-to-home", Severity.WARNING, order=120, noun="home-page redirect",
       edit="Redirect to a matching page instead of the home page: {}",
       why="Visitors do not find what they came for, and search engines treat such redirects as missing pages.",
       remedy="Redirect each to the page that replaced it, or answer 404.",
       can_pass=lambda site: site.has_all_answers and bool(site.crawl.listed), is_fixed=_lands_elsewhere)  # fmt: skip
def redirects_to_home(site: Context) -> Iterator[Finding]:
    return (Finding(site.urls[url], site.links.detours[url].route) for url in site.sent_home)


def _entries(site: Context, among: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Those that an XML sitemap lists, each with a clause that says which."""
    return ((url, f"in {site.crawl.known[url].name}") for url in filter(site.crawl.is_in_xml_sitemap, among))


def _are_all_answered(site: Context) -> bool:
    return site.crawl.has_whole_xml_sitemap and site.has_all_answers


def _is_unlisted(now: Witness, url: str) -> bool:
    return now.crawl.has_whole_xml_sitemap and not now.crawl.is_in_xml_sitemap(now.side.ids.get(url, -1))


@Check("sitemap-broken", Severity.WARNING, order=160, noun="broken XML sitemap URL",
       edit="Take out of the XML sitemap: {}",
       why="The XML sitemap sends search engines to an error.",
       remedy="Take it out of the XML sitemap, or restore the page.", can_pass=_are_all_answered,
       is_fixed=lambda now, old: now.works(old.url) or _is_unlisted(now, old.url))  # fmt: skip
def broken_entries(site: Context) -> Iterator[Finding]:
    failing = site.links.failing
    return (replace(failing[url], detail=f"{failing[url].detail}, {where}") for url, where in _entries(site, failing))


@Check("sitemap-redirected", Severity.INFO, order=230, noun="redirected XML sitemap URL",
       edit="Update in the XML sitemap: {}",
       why="An XML sitemap should hold the URLs that are to be listed, not those that lead to them.",
       remedy="List the final URL instead.", can_pass=_are_all_answered,
       is_fixed=lambda now, old: now.works(old.url, most_redirects=0) or _is_unlisted(now, old.url))  # fmt: skip
def redirected_entries(site: Context) -> Iterator[Finding]:
    detours = site.links.detours
    for url, where in _entries(site, detours):
        yield Finding(site.urls[url], f"{detours[url].route}, {where}", fix=detours[url].instead)


def _is_indexable_or_unlisted(now: Witness, old: Sighting) -> bool:
    page = now.read(old.url)
    return (page is not None and now.graph.is_indexable(page)) or _is_unlisted(now, old.url)


@Check("sitemap-not-indexable", Severity.WARNING, order=170, noun="unindexable XML sitemap URL",
       edit="Make indexable, or take out of the XML sitemap: {}",
       why="The XML sitemap asks search engines to list a page that asks them not to.",
       remedy="Take it out of the XML sitemap, or let it be indexed.",
       yields_to=("sitemap-broken", "sitemap-redirected", "menu-not-indexable"), is_fixed=_is_indexable_or_unlisted,
       can_pass=lambda site: _are_all_answered(site) and site.has_indexable_pages)  # fmt: skip
def unindexable_entries(site: Context) -> Iterator[Finding]:
    """A site that is noindex throughout has one finding for that, not one a page."""
    for url, where in _entries(site, site.crawl.known):
        if site.crawl.skipped.get(url) is Skip.ROBOTS:
            yield Finding(site.urls[url], f"barred to us by robots.txt, {where}")
        elif not site.is_site_noindex and (reason := why_not_indexable(site.graph, site.graph.landing(url))):
            yield Finding(site.urls[url], f"{reason[0]}, {where}")


def _should_list_all(site: Context) -> bool:
    """Sitemaps leave out all that needs a sign-in."""
    return site.crawl.has_whole_xml_sitemap and not site.crawl.signed_in


def _is_listed_or_withdrawn(now: Witness, old: Sighting) -> bool:
    return now.page_is(old, now.site.in_xml_sitemap.__contains__) or now.read_page_is(old, now.is_withdrawn)


@Check("sitemap-omission", Severity.INFO, order=240, noun="XML sitemap omission", edit="Add to the XML sitemap: {}",
       why="Search engines may be slow to find an indexable page that the XML sitemap leaves out.",
       remedy="Add it to the XML sitemap, or mark it noindex.",
       can_pass=lambda site: _should_list_all(site) and site.has_indexable_pages,
       is_fixed=_is_listed_or_withdrawn)  # fmt: skip
def omissions(site: Context) -> Iterator[Finding]:
    """Sitemaps leave out URLs with a query on purpose."""
    if _should_list_all(site):
        for url in (site.urls[page] for page in site.public if page not in site.in_xml_sitemap):
            if "?" not in url and url.startswith(site.crawl.scope.prefix):
                yield Finding(url, "indexable, and in no XML sitemap")
