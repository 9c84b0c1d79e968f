"""Faults of pages themselves: titles, duplicates, depth, dead ends and too little text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from itertools import chain

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.witness import Witness
from sitegraph.graph.machinery import least_depths
from sitegraph.graph.menus import is_repeated
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import PageText, text_of
from sitegraph.model.links import Role
from sitegraph.words import count

_MOST_RELATED = 5
_FEWEST_WORDS = 30
_FEWEST_LISTED = 3  # links that make a page a listing


@Check("missing-title", Severity.WARNING, order=180, noun="untitled page", edit="Give a title to {}",
       why="Tabs, bookmarks and search results have nothing to call the page.",
       remedy="Give it a <title>.", is_fixed=lambda now, old: now.read_page_is(old, now.graph.title))  # fmt: skip
def missing_titles(site: Context) -> Iterator[Finding]:
    records = site.crawl.records
    # Of some pages only the links were given. An import has an empty title where its files say that there is none.
    seen = (page for page in site.public if records[page].digest or records[page].title == "")
    return (Finding(site.urls[page], "no title") for page in seen if not site.graph.title(page))


def _has_no_rival_copy(now: Witness, old: Sighting) -> bool:
    def digest(page: int) -> Hashable:
        defers = not now.crawl.records[page].noindex and not now.graph.is_indexable(page)  # by a canonical link
        return None if defers else now.crawl.records[page].digest

    return now.read_page_is(old, lambda page: digest(page) is None or differs(now, page, old, digest))


@Check("duplicate-page", Severity.WARNING, order=190, noun="duplicate page",
       edit="Add a redirect or a canonical link to the original from {}",
       why="The same page at several URLs splits its links and its rank between them.",
       remedy="Redirect each copy to the original, or name that as canonical.",
       is_fixed=_has_no_rival_copy)  # fmt: skip
def duplicate_pages(site: Context) -> Iterator[Finding]:
    graph, crawl, urls = site.graph, site.crawl, site.urls
    for group in alike_in(graph, site.public, lambda page: crawl.records[page].digest):
        original, *others = sorted(group, key=lambda page: (page != graph.start, -graph.inlinks[page], len(urls[page])))
        detail = f"the same as {crawl.scope.short(urls[original])}"
        yield from (Finding(urls[page], detail, related=(urls[original],)) for page in others)


def _has_own_title(now: Witness, old: Sighting) -> bool:
    return now.read_page_is(old, lambda page: now.graph.title(page) and differs(now, page, old, now.graph.title))


@Check("duplicate-title", Severity.INFO, order=290, noun="duplicate title", edit="Give distinct titles to {}",
       why="Tabs and search results cannot tell the pages apart.",
       remedy="Give each a title of its own.", is_fixed=_has_own_title)  # fmt: skip
def duplicate_titles(site: Context) -> Iterator[Finding]:
    """Pages that share a title with more than their copies."""
    graph, urls, copies = site.graph, site.urls, {finding.url for finding in duplicate_pages(site)}
    for group in alike_in(graph, [page for page in site.public if urls[page] not in copies], graph.title):
        for page in group:
            related = [urls[other] for other in group[: _MOST_RELATED + 1] if other != page][:_MOST_RELATED]
            yield Finding(urls[page], f'titled "{graph.title(page)}"', related=tuple(related))


def differs(now: Witness, page: int, old: Sighting, key: Callable[[int], Hashable]) -> bool:
    """Whether each page that it duplicated is gone, or was seen to differ."""
    others = ((url, now.read(url)) for url in old.related)
    return all(now.is_gone(url) if other is None else other == page or key(page) != key(other) for url, other in others)


def alike_in(graph: SiteGraph, pages: Collection[int], key: Callable[[int], Hashable]) -> Iterator[list[int]]:
    """Pages with the same key, other than a page's own translations."""
    keys = list(map(key, pages))
    shared = {each for each, pages_with_it in Counter(keys).items() if each and pages_with_it > 1}
    groups = defaultdict(list)
    for page, each in zip(pages, keys, strict=True):
        if each in shared:
            groups[each].append(page)
    for group in groups.values():
        translations: set[int] = set()
        for page in group:
            if page not in translations:
                translations.update(graph.successors(page, Role.ALTERNATE))
        if len(distinct := [page for page in group if page not in translations]) > 1:
            yield distinct


def _seemingly_deep(site: Context) -> list[int]:
    return [page for page in site.public if site.graph.depths.get(page, 0) > site.crawl.options.click_goal]


def _is_nearer(now: Witness, old: Sighting) -> bool:
    """A laxer goal brings no page nearer."""
    depths, goal = now.graph.depths, now.crawl.options.click_goal
    return now.page_is(old, lambda page: now.is_alike and page in depths and goal >= depths[page] != old.depth)


@Check("deep-page", Severity.INFO, order=270, noun="deep page", edit="Reduce the click depth of {}",
       why="Few visitors click that far, and search engines come by less often.",
       remedy="Link to it, or to a page above it, from nearer the start.", is_fixed=_is_nearer,
       can_pass=lambda site: site.has_indexable_pages and not _seemingly_deep(site))  # fmt: skip
def deep_pages(site: Context) -> Iterator[Finding]:
    urls, depths, goal = site.urls, site.graph.depths, site.crawl.options.click_goal
    pages = () if site.coverage.may_hide_path_within(goal) else _seemingly_deep(site)
    details = {clicks: count(clicks, "click") + " from the start" for clicks in set(depths.values())}
    deep = (page for page in pages if least_depths(site.graph)[page] > goal)
    return (Finding(urls[page], details[depths[page]]) for page in deep)


@Check("dead-end", Severity.INFO, order=280, noun="dead end", edit="Add a link onward from {}",
       why="It links to no other page of the site, so a visitor who lands there has nowhere to go.",
       remedy="Give it the site's menu, or a link onward.",
       is_fixed=lambda now, old: now.read_page_is(old, lambda page: _leads_on(now.graph, page)))  # fmt: skip
def dead_ends(site: Context) -> Iterator[Finding]:
    graph, records = site.graph, site.crawl.records
    if site.public and _leads_on(graph, graph.start):  # else the site is one page, or its links are made by scripts
        for page in site.public:
            has_links_told = records[page].digest or (records[page].links and page not in site.crawl.skipped)
            if has_links_told and not _leads_on(graph, page):
                yield Finding(site.urls[page], "links to no other page of the site")


def _leads_on(graph: SiteGraph, page: int) -> bool:
    for name in graph.names_of(page):
        for target in graph.crawl.records[name].targets_in(Role.PAGE):
            if graph.landing(target) != page and graph.is_internal(target):
                return True
    return False


@Check("thin-page", Severity.INFO, order=300, noun="thin page", edit="Fill out or merge {}",
       why="It has little text of its own for visitors or search engines.",
       remedy="Fill it out, merge it with another, or mark it noindex.", needs="keep_text",
       is_fixed=lambda now, old: now.read_page_is(old, lambda p: now.is_withdrawn(p) or now.graph.is_indexable(p)),
)  # fmt: skip
def thin_pages(site: Context) -> Iterator[Finding]:
    """Indexable pages with few words of their own, and nothing else to offer: no list, picture, form or script."""
    graph, crawl, text = site.graph, site.crawl, text_of(site.graph)
    content = site.kinds.content
    users = Counter(chain.from_iterable(graph.successors(page, Role.PAGE | Role.ASSET) for page in content))
    for page in content:
        if page == graph.start or text.words(page) >= _FEWEST_WORDS or not graph.is_indexable(page):
            continue
        if crawl.records[page].is_partial or text.has_more_than_prose(page) or not crawl.records[page].text:
            continue
        links, files = (
            [target for target in graph.successors(page, roles) if not is_repeated(users[target], len(content))]
            for roles in (Role.CLICK, Role.ASSET | Role.FREE)
        )
        if len(links) < _FEWEST_LISTED and not files and not _is_filled_by_scripts(graph, text, page):
            yield Finding(crawl.urls[page], f"{count(text.words(page), 'word')} of its own")


def _is_filled_by_scripts(graph: SiteGraph, text: PageText, page: int) -> bool:
    """An empty shell, or one that says no more than "Loading"."""
    return text.words(page) < 2 and any(link.kind == "script" for link in graph.crawl.links_on(page))
