"""Known pages that no path of links reaches."""

from collections.abc import Iterator

from sitegraph.audit.check import Check
from sitegraph.audit.context import BESIDE_THE_POINT, Context, is_meant_to_be_unlinked
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.witness import Witness
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.links import Role
from sitegraph.model.record import State
from sitegraph.model.skips import LIMITS, Skip
from sitegraph.urls import could_be_page, stem_of
from sitegraph.words import count


def _is_reached(now: Witness, old: Sighting) -> bool:
    return now.page_is(old, lambda page: now.is_alike and page in now.graph.reached)


@Check("orphan-page", Severity.WARNING, order=140, noun="orphan page", edit="Link to or remove {}",
       why="No path of links leads to it, so visitors cannot come across it and search engines rank it low.",
       remedy="Link to it from a related page, or remove it.", is_fixed=_is_reached)  # fmt: skip
def orphans(site: Context) -> list[Finding]:
    lost = {} if _doubt(site) else _unreached(site)
    return [Finding(site.urls[page], f"listed in {name}") for page, name in lost.items() if not _is_meant(site, page)]


@Check("not-reached", Severity.INFO, order=200, noun="not-reached page", edit="Make sure that something links to {}",
       why="No link to it was seen, but the crawl could not see every link. It may be an orphan.",
       remedy="Crawl without the limit, or look at the pages that could not be read.")  # fmt: skip
def not_reached(site: Context) -> list[Finding]:
    lost = _unreached(site) if (doubt := _doubt(site)) else {}
    return [Finding(site.urls[page], doubt) for page in lost if not _is_meant(site, page)]


@Check("island", Severity.WARNING, order=150, noun="orphan island", edit="Add a link to {}",
       why="These orphans link to one another, but nothing else links to them.",
       remedy="One link to the first of them adopts them all.", is_fixed=_is_reached)  # fmt: skip
def islands(site: Context) -> Iterator[Finding]:
    """Orphans that one link would adopt together, under the URL to link to."""
    graph, urls = site.graph, site.urls
    lost = {urls.ids[finding.url] for finding in orphans(site)}
    adrift = set(graph.pages) - graph.reached if lost else set()  # nothing lists some of them
    links = {page: adrift.intersection(graph.successors(page)) for page in adrift}
    linked = set().union(*links.values())
    for entry in sorted(lost, key=lambda page: (page in linked, -len(links[page]), len(urls[page]), urls[page])):
        island = [entry] if entry in adrift else []
        adrift.discard(entry)
        for page in island:
            adopted = links[page] & adrift
            island += adopted
            adrift -= adopted
        if others := tuple(sorted(urls[page] for page in island[1:] if page not in site.kinds.others)):
            detail = f"no path leads to it, or to the {count(len(others), 'page')} behind it"
            yield Finding(urls[entry], detail, related=others)


def unlinked_on_purpose(site: Context) -> list[str]:
    return sorted(site.urls[page] for page in _unreached(site) if _is_meant(site, page))


def _unreached(site: Context) -> dict[int, str]:
    """Each with what lists it. Pages that are missing in all but their status are left out."""
    graph, crawl = site.graph, site.crawl
    listed_as: dict[int, list[int]] = {}
    unlinked = (known for known in crawl.known if graph.landing(known) not in graph.reached)
    for known in sorted(unlinked, key=crawl.known.__getitem__):
        listed_as.setdefault(graph.landing(known), []).append(known)
    # Unfetched, a listed "/docs/" cannot be told from the linked "/docs/index.html".
    stems = {stem_of(crawl.urls[url]) for url in graph.reached} if listed_as and not site.coverage.complete else ()

    def may_be_page(page: int) -> bool:
        url, record = crawl.urls[page], crawl.records.get(page)
        if record is None:
            is_unsettled = crawl.why_skipped(page) in LIMITS and could_be_page(url)
            return is_unsettled and ("?" in url or stem_of(url) not in stems)
        return graph.is_page(page) or (record.is_page and graph.is_inside(page) and not site.coverage.is_whole)

    lost = (page for page in listed_as if page not in site.missing and may_be_page(page))
    return {page: crawl.listed_in(*listed_as[page]) for page in lost}


def _is_meant(site: Context, page: int) -> bool:
    """All but content; error pages and verification files; noindex pages, unless the whole site is noindex."""
    if page in site.kinds.others or page in _behind_entrances(site.graph):
        return True
    record = site.crawl.records.get(page)
    is_hidden = record is not None and record.noindex and not site.is_site_noindex
    return is_hidden or is_meant_to_be_unlinked(site.urls[page]) or _stands_in_for_home(site.graph, page)


@per_graph
def _behind_entrances(graph: SiteGraph) -> set[int]:
    """What a visitor can reach in a folder's other versions, and from the pages that its host's rules serve."""
    found = list(graph.landings(graph.crawl.hosting.entrances)) if graph.crawl.hosting else []
    seen = set(found)
    for page in found:
        if page not in graph.reached:
            new = set(graph.successors(page, Role.PAGE | Role.CANONICAL | Role.NEXT)) - seen
            found += new
            seen |= new
    return seen


def _stands_in_for_home(graph: SiteGraph, page: int) -> bool:
    """A stub that keeps an old address of the start page alive, as Javadoc's overview-summary.html does."""
    named = graph.canonical_of(page)
    return named is not None and [graph.landing(named)] == graph.successors(page) == [graph.start]


def _doubt(site: Context) -> str:
    """Why a link to a page may have been missed; empty if none can have been."""
    coverage = site.coverage
    if coverage.limit is Skip.DEPTH:
        return f"no link seen within {count(site.crawl.options.depth or 0, 'click')}"
    if coverage.limit is Skip.IMPORT:
        return "no link to it is in the imported files, which may lack some"
    if coverage.limit:
        return f"no link seen before {coverage.cause}"
    if coverage.blind_spots:
        return f"possible orphan: {count(len(coverage.blind_spots), 'page')} could not be read"
    return ""


def why_orphans_may_hide(site: Context) -> str:
    """Why there may be orphans beyond those that were found, as a clause. Empty if there cannot be."""
    graph, crawl = site.graph, site.crawl
    if not site.coverage.complete:
        return "the crawl did not reach the whole site"
    if not crawl.is_folder:  # whose files are all known, whatever else is
        if not crawl.has_whole_xml_sitemap and any(map(crawl.is_in_xml_sitemap, crawl.known)):
            return "only part of the XML sitemaps could be read"
        if crawl.has_unread_listings:
            return "an XML sitemap or a list of URLs could not be read in full"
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
        return crawl.why_skipped(url) not in BESIDE_THE_POINT
    return record.state is State.UNVERIFIED or (record.state is State.BROKEN and (record.status or 500) >= 500)
