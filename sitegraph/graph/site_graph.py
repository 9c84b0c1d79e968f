"""The pages of a crawl and the clicks between them, with redirects followed and aliases merged."""

from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial, wraps
from itertools import chain
from pathlib import Path
from typing import Any, Protocol, Self, cast, runtime_checkable

from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Role
from sitegraph.model.record import State
from sitegraph.model.skips import Skip
from sitegraph.urls import Place, folder_of, folders_above, loose_spelling, stem_of


class SiteGraph:
    """A graph over URL numbers. Its nodes are landings: where a visitor who follows a link ends up."""

    #: If it is a cut by section or segment, the graph that it was cut from.
    whole: SiteGraph | None = None

    def __init__(self, crawl: Crawl) -> None:
        self.crawl = crawl
        #: The URLs that outputs leave out.
        self.hidden: set[int] = set()
        self.derived: dict[str, Any] = {}  # by `per_graph`
        self.alias_of = _aliases(crawl)
        self._moved = self.alias_of.copy()
        for url, record in crawl.records.items():
            if record.redirect is not None and not self.loops(url):
                end = crawl.chain(url)[-1]
                self._moved[url] = self.alias_of.get(end, end)

        # An alias may be the one that was read, and its relative links may differ.
        self._names: dict[int, list[int]] = {}
        for alias, page in self.alias_of.items():
            self._names.setdefault(page, [page]).append(alias)
        read = (url for url, record in crawl.records.items() if record.is_page and record.is_read)
        self.start = self.landing(crawl.start)
        #: The pages that were read, in URL order: the keys of the Sitemap.
        self.pages = sorted({self.landing(url) for url in read}, key=crawl.urls.__getitem__)

    def landing(self, url: int) -> int:
        return self._moved.get(url, url)

    def landings(self, urls: Collection[int]) -> Iterator[int]:
        return map(self._moved.get, urls, urls, strict=False)

    def names_of(self, page: int) -> Sequence[int]:
        """A landing, then its aliases."""
        return self._names.get(page) or (page,)

    def loops_by_script(self, url: int) -> bool:
        """A browser that keeps what the scripts store may well get through."""
        records = self.crawl.records
        is_redirect = url in records and records[url].redirect is not None
        hops = filter(None, map(records.get, self.crawl.chain(url))) if is_redirect and self.loops(url) else ()
        return any(hop.redirect is not None and hop.scripted for hop in hops)

    def loops(self, url: int) -> bool:
        """Whether following the URL's redirects never ends, or not within the limit."""
        hops = self.crawl.chain(url)
        return hops[-1] in hops[:-1] or 0 < self.crawl.options.max_redirects < len(hops) - 1

    def linked(self, page: int, roles: int = Role.PAGE) -> list[int]:
        """The URLs that a page links to in any of these roles, as linked and in source order."""
        found: list[int] = []
        for reading in self.names_of(page):
            if record := self.crawl.records.get(reading):
                found += record.targets_in(roles)
                if reading in self._exempt_clicks and roles & Role.CLICK:
                    found += self._exempt_clicks[reading]
        return found

    @cached_property
    def _exempt_clicks(self) -> dict[int, list[int]]:
        """A link that is exempt from checks has no role that they look at. Yet if it works, visitors click it."""
        crawl, clicks = self.crawl, {}
        for url, record in crawl.records.items():
            if record.has_links_in(Role.GUESS):
                guessed = set(record.targets_in(Role.GUESS)).difference(record.targets_in(Role.CLICK))
                live = {target for target in guessed if self.is_page(self.landing(target))}
                exempt = (link.target for link in crawl.links_on(url, live) if link.kind == "exempt") if live else ()
                clicks[url] = [crawl.urls.ids[target] for target in dict.fromkeys(exempt)]
        return clicks

    def holders(self, roles: int) -> set[int]:
        """The landings that have any link in these roles."""
        return {self.landing(url) for url, record in self.crawl.records.items() if record.has_links_in(roles)}

    def successors(self, page: int, roles: int = Role.PAGE) -> list[int]:
        """The distinct landings of a page's links, in source order: other hosts too, but not itself."""
        landings = dict.fromkeys(self.landings(self.linked(page, roles)))
        landings.pop(page, None)
        return list(landings)

    def successor_set(self, page: int) -> set[int]:
        """The same in no order, which is twice as quick."""
        found = set(self.linked(page))
        if moved := self._moved.keys() & found:
            found -= moved
            found.update(self.landings(moved))
        found.discard(page)
        return found

    def hyperlinks(self, page: int) -> list[int]:
        """A page's value in the Sitemap: aliases are merged, and redirects stay as linked."""
        linked = self.linked(page, Role.CLICK)
        return [url for url in dict.fromkeys(map(self.alias_of.get, linked, linked, strict=False)) if url != page]

    def is_page(self, url: int) -> bool:
        """Whether the URL is a key of the Sitemap."""
        record = self.crawl.records.get(url)
        if record is None or not record.is_page or url in self.alias_of:
            return False
        return record.is_read or any(self.crawl.records[name].is_read for name in self.names_of(url))

    def is_internal(self, url: int) -> bool:
        return self.crawl.scope.place(self.crawl.urls[url]) is not Place.EXTERNAL

    def is_inside(self, url: int) -> bool:
        """Whether it is in the part of the site that is read."""
        return self.crawl.scope.place(self.crawl.urls[url]) is Place.INSIDE

    def canonical_of(self, page: int) -> int | None:
        """The URL that a page names as canonical, as written."""
        return self._canonicals.get(page)

    @cached_property
    def _canonicals(self) -> dict[int, int]:
        named = ((page, self.linked(page, Role.CANONICAL)) for page in self.holders(Role.CANONICAL))
        return {page: urls[0] for page, urls in named}

    @cached_property
    def framing(self) -> set[int]:
        """The landings that hold a frame or a refresh."""
        return self.holders(Role.FREE)

    def is_indexable(self, page: int) -> bool:
        """Whether it is a page that asks to be in a search engine under this URL."""
        return self.is_page(page) and not self.crawl.records[page].noindex and self.is_own_canonical(page)

    def is_own_canonical(self, page: int) -> bool:
        named = self.canonical_of(page)
        return named is None or self.landing(named) == page or self._is_own_address_elsewhere(page, named)

    def _is_own_address_elsewhere(self, page: int, url: int) -> bool:
        """On a staging copy, each page names its address on the live site."""
        urls = self.crawl.urls
        path = stem_of(urls[page])[len(self.crawl.scope.prefix) - 1 :]
        return not self.is_internal(url) and stem_of(urls[url]).endswith(path)

    def title(self, page: int) -> str | None:
        for name in self.names_of(page):
            if (record := self.crawl.records.get(name)) and record.title:
                return record.title
        return None

    @property
    def site_name(self) -> str:
        """The start page, or a folder's name."""
        crawl = self.crawl
        if crawl.is_folder:
            return Path(crawl.source).name + (crawl.scope.short(crawl.section) if crawl.section else "")
        return crawl.urls[self.start] if crawl.has_address else crawl.scope.short(crawl.urls[self.start])

    @cached_property
    def requested(self) -> list[int]:
        """Each same-site URL that has a record, in URL order."""
        return sorted(filter(self.is_internal, self.crawl.records), key=self.crawl.urls.__getitem__)

    @cached_property
    def live_folders(self) -> set[str]:
        """The folders in or under which some URL works."""
        urls, records = self.crawl.urls, self.crawl.records
        folders = {folder_of(urls[url]) for url, record in records.items() if record.state is State.OK}
        return {*folders_above(folder) for folder in folders}

    def nodes(self) -> list[int]:
        """The pages and the same-site URLs that their links land on, in URL order."""
        landings = set(self.pages)
        for page in self.pages:
            landings |= self.successor_set(page)
        own = (url for url in landings if self.is_internal(url) and self.crawl.is_in_section(url))
        return sorted(own, key=self.crawl.urls.__getitem__)

    def skipped(self) -> dict[str, Skip]:
        """Each URL that was not requested, in order, with the reason."""
        crawl = self.crawl
        unanswered = range(len(crawl.urls)) if crawl.stopped else crawl.skipped
        return dict(sorted((crawl.urls[u], crawl.why_skipped(u)) for u in unanswered if u not in crawl.records))

    @cached_property
    def depths(self) -> dict[int, int]:
        """The fewest clicks from the start page to each landing that has a path, shallowest first."""
        return self.depths_by(partial(self.linked, roles=Role.CLICK))

    def depths_by(self, clicked: Callable[[int], list[int]]) -> dict[int, int]:
        """The depths if a visitor could click only these links of each page."""
        depths: dict[int, int] = {}
        level, clicks = {self.start}, 0
        while level:
            level |= self._spread(level & self.framing, Role.FREE, depths)
            depths.update(dict.fromkeys(level, clicks))
            level, clicks = self._unseen(map(clicked, level), depths), clicks + 1
        return depths

    @cached_property
    def reached(self) -> set[int]:
        """Landings with a depth, pages named as canonical, as next, by a script or by an exempt link, and all
        that lies behind these.

        Another spelling of any of them is reached too, if it serves the same bytes.
        """
        naming = Role.CANONICAL | Role.NEXT
        named = self._step(self.depths.keys() & self.holders(naming), naming, self.depths)
        if not all(map(self.depths.__contains__, self.pages)):
            holders = self.crawl.records if self.crawl.options.guess_urls else self.depths
            named.update(filter(self.is_page, self._step(holders, Role.GUESS, self.depths)))
        reached, spellings = set(self.depths), _spellings(self.crawl)
        while True:
            reached |= self._spread(named, Role.PAGE | naming, reached)
            twins = (set(self.landings(group)) for group in spellings)
            named = set().union(*(group for group in twins if not reached.isdisjoint(group))) - reached
            if not named:
                return reached

    def _step(self, pages: Iterable[int], roles: int, seen: Iterable[int]) -> set[int]:
        return self._unseen((self.linked(page, roles) for page in pages), seen)

    def _unseen(self, lists: Iterable[list[int]], seen: Iterable[int]) -> set[int]:
        return set(self.landings(set(chain.from_iterable(lists)))).difference(seen)

    def _spread(self, pages: set[int], roles: int, seen: Iterable[int]) -> set[int]:
        """These pages, and every unseen one that links in these roles lead to from them."""
        found, newest = set(pages), pages
        while newest := self._step(newest, roles, seen) - found:
            found |= newest
        return found

    @cached_property
    def inlinks(self) -> array[int]:
        """For each URL number, how many pages link to it."""
        inlinks = [0] * len(self.crawl.urls)  # a Counter would miss the cache on a large site
        for page in self.pages:
            for target in self.successor_set(page):
                inlinks[target] += 1
        return array("i", inlinks)

    @property
    def link_count(self) -> int:
        """Distinct links from one page to another."""
        return sum(map(self.inlinks.__getitem__, self.pages))


@runtime_checkable
class Divisible(Protocol):
    """What lists pages, and so must list fewer in a cut."""

    def within(self, cut: SiteGraph) -> Self: ...


def per_graph[T](derive: Callable[[SiteGraph], T]) -> Callable[[SiteGraph], T]:
    """Work a thing out once, for all the checks, pictures and tables that want it. A cut takes the whole site's."""

    def work_out(graph: SiteGraph) -> T:
        if graph.whole is None:
            return derive(graph)
        found = once(graph.whole)
        return cast(T, found.within(graph)) if isinstance(found, Divisible) else found

    @wraps(derive)
    def once(graph: SiteGraph) -> T:
        if derive.__name__ not in graph.derived:
            graph.derived[derive.__name__] = work_out(graph)
        result: T = graph.derived[derive.__name__]
        return result

    return once


def _twins(crawl: Crawl) -> set[int]:
    """The pages that share their bytes with another. They are few, and only they need a closer look."""
    first_with: dict[int, int] = {}
    twins: set[int] = set()
    for url, record in crawl.records.items():
        if record.digest and record.is_page and first_with.setdefault(record.digest, url) != url:
            twins |= {url, first_with[record.digest]}
    return twins


def _spellings(crawl: Crawl) -> list[list[int]]:
    """Groups of URLs that serve the same bytes and differ only in how they are spelt."""
    groups: dict[tuple[str, int], list[int]] = {}
    for url in _twins(crawl):
        groups.setdefault((loose_spelling(crawl.urls[url]), crawl.records[url].digest), []).append(url)
    return [group for group in groups.values() if len(group) > 1]


def _aliases(crawl: Crawl) -> dict[int, int]:
    """Each URL that is another name for a page, with that page."""
    urls, scope = crawl.urls, crawl.scope
    shortest: dict[tuple[str, int], int] = {}
    alias_of = {}
    for url in sorted(_twins(crawl), key=lambda url: (len(urls[url]), urls[url])):
        if (page := shortest.setdefault(crawl.identity(url), url)) != url:
            alias_of[url] = page

    # A site that answers under http and https, or with and without www, is still one site.
    own = scope.origin + "/"
    for url, record in crawl.records.items():
        if record.is_page and not urls[url].startswith(own):
            twin = urls.ids.get(scope.respell(urls[url]), url)
            if twin != url and twin in crawl.records and crawl.records[twin].is_page:
                alias_of[url] = alias_of.get(twin, twin)
    return {alias: alias_of.get(page, page) for alias, page in alias_of.items()}
