"""Faults of pages themselves: titles, duplicates, depth and dead ends."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterator

from sitegraph.audit.checks.orphans import is_meant_to_be_unlinked
from sitegraph.audit.finding import Finding
from sitegraph.audit.referrers import linking_to
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role
from sitegraph.urls import is_pagination
from sitegraph.words import count

_MOST_RELATED = 5


def public_pages(graph: SiteGraph, missing: Container[int]) -> list[int]:
    """The pages that a visitor or a search engine meets as pages, in URL order. Only these are held to account."""
    crawl, depths = graph.crawl, graph.depths
    framed = {frame for page in graph.framing for frame in graph.linked(page, Role.FREE)}
    only_framed = set(graph.landings(framed - linking_to(graph, framed, Role.CLICK).keys())) - {graph.start}
    return [
        page
        for page in graph.pages
        if (page in depths or crawl.is_in_xml_sitemap(page))
        and graph.is_indexable(page)
        and not (page in only_framed or page in missing or crawl.records[page].is_partial)
        and not is_meant_to_be_unlinked(crawl.urls[page])
    ]


def missing_titles(graph: SiteGraph, pages: list[int]) -> Iterator[Finding]:
    seen = (page for page in pages if graph.crawl.records[page].digest)  # else only its links were given
    return (Finding("missing-title", graph.crawl.urls[page], "no title") for page in seen if not graph.title(page))


def duplicates(graph: SiteGraph, pages: list[int]) -> Iterator[Finding]:
    """Copies of a page, then pages that share a title with more than their copies."""
    crawl, urls = graph.crawl, graph.crawl.urls
    copies = set()
    for group in _groups(graph, pages, lambda page: crawl.records[page].digest):
        original, *others = sorted(group, key=lambda page: (page != graph.start, -graph.inlinks[page], len(urls[page])))
        copies.update(others)
        detail = f"the same as {crawl.scope.short(urls[original])}"
        yield from (Finding("duplicate-page", urls[page], detail, related=(urls[original],)) for page in others)
    for group in _groups(graph, [page for page in pages if page not in copies], graph.title):
        for page in group:
            related = [urls[other] for other in group[: _MOST_RELATED + 1] if other != page][:_MOST_RELATED]
            yield Finding("duplicate-title", urls[page], f'titled "{graph.title(page)}"', related=tuple(related))


def _groups(graph: SiteGraph, pages: list[int], key: Callable[[int], Hashable]) -> Iterator[list[int]]:
    """Pages with the same key, other than later pages of a list and a page's own translations."""
    keys = list(map(key, pages))
    shared = {each for each, pages_with_it in Counter(keys).items() if each and pages_with_it > 1}
    groups = defaultdict(list)
    for page, each in zip(pages, keys, strict=True):
        if each in shared and not is_pagination(graph.crawl.urls[page]):
            groups[each].append(page)
    for group in groups.values():
        translations: set[int] = set()
        for page in group:
            if page not in translations:
                translations.update(graph.successors(page, Role.ALTERNATE))
        if len(distinct := [page for page in group if page not in translations]) > 1:
            yield distinct


def deep_pages(graph: SiteGraph, pages: list[int], goal: int) -> Iterator[Finding]:
    urls, depths = graph.crawl.urls, graph.depths
    details = {clicks: count(clicks, "click") + " from the start" for clicks in set(depths.values())}
    deep = (page for page in pages if depths.get(page, 0) > goal and not is_pagination(urls[page]))
    return (Finding("deep-page", urls[page], details[depths[page]]) for page in deep)


def dead_ends(graph: SiteGraph, pages: list[int]) -> Iterator[Finding]:
    records = graph.crawl.records
    if pages and leads_on(graph, graph.start):  # else the site is one page, or its links are made by scripts
        for page in pages:
            if not leads_on(graph, page) and (records[page].digest or records[page].links):
                yield Finding("dead-end", graph.crawl.urls[page], "links to no other page of the site")


def leads_on(graph: SiteGraph, page: int) -> bool:
    for name in graph.names_of(page):
        for target in graph.crawl.records[name].targets_in(Role.PAGE):
            if graph.landing(target) != page and graph.is_internal(target):
                return True
    return False
