"""Hints to search engines that lead somewhere bad: canonical and hreflang links."""

from collections.abc import Iterator
from functools import lru_cache

from sitegraph.audit.finding import Finding
from sitegraph.audit.link_status import LinkStatus
from sitegraph.audit.referrers import Fault, findings_for
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role


def bad_hints(graph: SiteGraph, outcomes: LinkStatus) -> Iterator[Finding]:
    records = graph.crawl.records
    hinting = [url for url, record in records.items() if record.has_links_in(Role.CANONICAL | Role.ALTERNATE)]

    @lru_cache(maxsize=4096)
    def translations(page: int) -> set[int]:
        return set(graph.successors(page, Role.ALTERNATE))

    def canonical_fault(source: int, target: int) -> Fault | None:
        if len(set(graph.landings(list(records[source].targets_in(Role.CANONICAL))))) > 1:
            return Fault("bad-canonical", "one of several on the page")
        return _unfit("bad-canonical", graph, outcomes, source, target)

    def hreflang_fault(source: int, target: int) -> Fault | None:
        if fault := _unfit("bad-hreflang", graph, outcomes, source, target):
            return fault
        page, other = graph.landing(source), target
        is_pair = page != other and graph.is_indexable(page) and graph.is_page(other) and not records[other].is_partial
        return Fault("bad-hreflang", "does not link back") if is_pair and page not in translations(other) else None

    for role, fault_of in ((Role.CANONICAL, canonical_fault), (Role.ALTERNATE, hreflang_fault)):
        faults: dict[int, Fault] = {}
        sources: dict[int, list[int]] = {}
        for source in sorted(hinting, key=graph.crawl.urls.__getitem__):
            for target in records[source].targets_in(role):
                if (fault := fault_of(source, target)) and faults.setdefault(target, fault) == fault:
                    sources.setdefault(target, []).append(source)
        yield from findings_for(graph, faults, role, sources)


def _unfit(check: str, graph: SiteGraph, outcomes: LinkStatus, source: int, target: int) -> Fault | None:
    """Why a search engine would not list the target."""
    if failure := outcomes.failures.get(target):
        return None if failure.check == "unverified-link" else Fault(check, failure.detail)
    # A temporary redirect is how x-default picks a language.
    if detour := outcomes.detours.get(target):
        return Fault(check, detour.route, detour.instead) if detour.instead else None
    page = graph.landing(target)
    # A page that is itself kept out of search engines has nothing to lose.
    if page == graph.landing(source) or graph.crawl.records[source].noindex:
        return None
    return Fault(check, *reason) if (reason := why_not_indexable(graph, page)) else None


def why_not_indexable(graph: SiteGraph, page: int) -> tuple[str, str] | None:
    """The reason, and the URL that is indexable in its place if there is one."""
    crawl, record = graph.crawl, graph.crawl.records.get(page)
    if record and record.is_page and record.noindex:
        return "marked noindex", ""
    named = graph.canonical_of(page)
    if named is None or not graph.is_page(page) or graph.is_indexable(page):
        return None
    instead = crawl.urls[named] if graph.is_indexable(named) else ""
    return f"names {crawl.scope.short(crawl.urls[named])} as canonical", instead
