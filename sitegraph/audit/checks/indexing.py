"""What a site tells search engines: canonical links, hreflang links, and noindex throughout."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context, is_error_page
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.referrers import with_sources
from sitegraph.audit.witness import Witness
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.words import count


def _can_pass(site: Context) -> bool:
    return site.has_all_answers and site.has_indexable_pages


def _are_sound(role: int, now: Witness, old: Sighting) -> bool:
    def is_sound(source: str) -> bool:
        if (page := now.read(source)) is None:
            return now.is_gone(source)
        if now.side.ids.get(old.url) not in now.graph.linked(page, role):
            return True
        # The hints of a page that is kept out of search engines are not judged in full.
        is_judged = now.graph.is_indexable(page) if role == Role.ALTERNATE else not now.crawl.records[page].noindex
        return is_judged and now.was_examined(old.url)

    return all(map(is_sound, old.sources))


@Check("bad-canonical", Severity.WARNING, order=80, noun="bad canonical link", edit="Fix the canonical link to {}",
       why="Search engines ignore such a canonical link, or drop the page in favour of one that they cannot list.",
       remedy="Name one live, indexable URL that does not redirect.", can_pass=_can_pass,
       is_fixed=partial(_are_sound, Role.CANONICAL))  # fmt: skip
def bad_canonicals(site: Context) -> Iterator[Finding]:
    def fault_of(source: int, target: int) -> Finding | None:
        if len(set(site.graph.landings(list(site.crawl.records[source].targets_in(Role.CANONICAL))))) > 1:
            return Finding(site.urls[target], "one of several on the page")
        return _unfit(site, source, target)

    return _bad_hints(site, Role.CANONICAL, fault_of)


@Check("bad-hreflang", Severity.WARNING, order=90, noun="bad hreflang link", edit="Fix the hreflang link to {}",
       why="Search engines ignore the pair, and may show visitors the wrong language.",
       remedy="Name each translation's canonical URL, and have it link back.", can_pass=_can_pass,
       is_fixed=partial(_are_sound, Role.ALTERNATE))  # fmt: skip
def bad_hreflangs(site: Context) -> Iterator[Finding]:
    graph, records = site.graph, site.crawl.records
    translations = lru_cache(maxsize=4096)(lambda page: set(graph.successors(page, Role.ALTERNATE)))

    def fault_of(source: int, other: int) -> Finding | None:
        if fault := _unfit(site, source, other):
            return fault
        page = graph.landing(source)
        is_pair = page != other and graph.is_indexable(page) and graph.is_page(other) and not records[other].is_partial
        return Finding(site.urls[other], "does not link back") if is_pair and page not in translations(other) else None

    return _bad_hints(site, Role.ALTERNATE, fault_of)


def _bad_hints(site: Context, role: int, fault_of: Callable[[int, int], Finding | None]) -> Iterator[Finding]:
    """A copy's own hints count: they are what keeps it out of search engines."""
    records = site.crawl.records
    hinting = (url for url in records if records[url].has_links_in(role) and site.kinds.of(url) is not Kind.UTILITY)
    hinting = (
        url for url in hinting if not is_error_page(site.urls[url])
    )  # it is served under other URLs than its own
    faults: dict[int, Finding] = {}
    sources: dict[int, list[int]] = {}
    for source in sorted(hinting, key=site.urls.__getitem__):
        for target in records[source].targets_in(role):
            if (fault := fault_of(source, target)) and faults.setdefault(target, fault) == fault:
                sources.setdefault(target, []).append(source)
    return with_sources(site.graph, faults, role, sources)


def _unfit(site: Context, source: int, target: int) -> Finding | None:
    """Why a search engine would not list the target."""
    if target in site.links.failing or target in site.links.unverified:
        return site.links.failing.get(target)
    # A temporary redirect is how x-default picks a language.
    if detour := site.links.detours.get(target):
        return Finding(site.urls[target], detour.route, fix=detour.instead) if detour.instead else None
    page = site.graph.landing(target)
    # A page that is itself kept out of search engines has nothing to lose.
    if page == site.graph.landing(source) or site.crawl.records[source].noindex:
        return None
    reason = why_not_indexable(site.graph, page)
    return Finding(site.urls[target], reason[0], fix=reason[1]) if reason else None


def why_not_indexable(graph: SiteGraph, page: int) -> tuple[str, str] | None:
    """The reason, and the URL that is indexable in its place if there is one."""
    crawl, record = graph.crawl, graph.crawl.records.get(page)
    if record and record.is_page and record.noindex:
        return "marked noindex", ""
    named = graph.canonical_of(page)
    if named is None or not graph.is_page(page) or graph.is_indexable(page):
        return None
    instead = crawl.urls[named] if graph.is_indexable(named) else ""
    return f"its canonical link names {crawl.scope.short(crawl.urls[named])}", instead


@Check("site-noindex", Severity.INFO, order=10, noun="noindex site",
       edit="Unless this is a preview, let search engines index the site at {}",
       why="Search engines drop every page that is marked noindex. That is right only for a preview or a private site.",
       remedy="If the site is meant to be found, take noindex out of its template and its X-Robots-Tag header.",
       can_pass=lambda _: True,
       is_fixed=lambda now, old: now.read_page_is(old, lambda page: not now.crawl.records[page].noindex))  # fmt: skip
def site_noindex(site: Context) -> Iterator[Finding]:
    if site.is_site_noindex:
        marks = [site.crawl.records[page].noindex for page in site.kinds.content]
        yield Finding(site.urls[site.graph.start], f"noindex on {sum(marks):,} of the {count(len(marks), 'page')} read")


def once_indexable(finding: Finding) -> Finding:
    """On an origin that was indexable before, a noindex site is an error."""
    is_plain = finding.check == "site-noindex" and finding.severity is Severity.INFO
    return replace(finding, severity=Severity.ERROR) if is_plain else finding
