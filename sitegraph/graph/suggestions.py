"""Suggested links: the few that would bring the most pages within the click goal, or adopt orphans."""

import heapq
import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.machinery import least_depths
from sitegraph.graph.menus import menus_of
from sitegraph.graph.paths import click_parents
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.urls import own_folder
from sitegraph.words import count

_MOST_OF_A_KIND = 5  # for orphans, and for deep pages
_MOST_FROM_A_PAGE = 3
_MOST_TRIED = 100  # targets of each kind
_WORTH_A_LINK = 3  # pages brought within the goal
_SHORTEST_INDEX = 30  # pages; a shorter list is still someone's choice
_ABOVE = "is above the target in the site"
_WORD = re.compile(r"[^\W\d_]{4,}")
_RARE = 50  # titles with a word, beyond which it names no topic


class Suggestion(NamedTuple):
    source: str  # the page to add the link to
    target: str
    reason: str  # what the source is to the target
    effect: str  # a phrase for the next two fields
    nearer: tuple[str, ...]  # deep pages that it brings within the click goal
    adopted: tuple[str, ...]  # orphans that it gives a path


def suggested_links(graph: SiteGraph, orphans: Collection[int], goal: int) -> list[Suggestion]:
    """No two help the same page, so each has its effect whether or not the others are made."""
    finder = _Finder(graph, set(orphans), goal)
    candidates = filter(None, map(finder.best_link_to, finder.targets()))
    chosen: list[Suggestion] = []
    helped: set[str] = set()
    for link in sorted(candidates, key=lambda link: (-_worth(link), link.target)):
        alike = [each for each in chosen if bool(each.adopted) == bool(link.adopted)]
        is_novel = (
            len(alike) < _MOST_OF_A_KIND and sum(each.source == link.source for each in alike) < _MOST_FROM_A_PAGE
        )
        if is_novel and helped.isdisjoint(pages := link.nearer + link.adopted):
            chosen.append(link)
            helped.update(pages)
    return chosen


def _worth(link: Suggestion) -> int:
    return len(link.nearer) + _WORTH_A_LINK * len(link.adopted)


def _shelf(url: str) -> str:
    """The folder that a page lies in, even if its URL is a folder's."""
    return own_folder(url)[:-1].rpartition("/")[0] + "/"


class _Titles:
    def __init__(self, graph: SiteGraph, pages: list[int]) -> None:
        self._urls = graph.crawl.urls
        words = {page: set(_WORD.findall((graph.title(page) or "").lower())) for page in pages}
        self._bearers = defaultdict(list)
        for page in pages:
            for word in words[page]:
                self._bearers[word].append(page)
        most = min(_RARE, max(2, len(pages) // 4))
        self._words = {page: {word for word in words[page] if len(self._bearers[word]) <= most} for page in pages}

    def like(self, page: int) -> list[int]:
        """The few whose titles have two of its rare words, or half of both titles' rare words."""
        own = self._words.get(page, set())
        shared = Counter(other for word in own for other in self._bearers[word] if other != page)
        alike = [other for other, n in shared.items() if n >= 2 or len(own | self._words[other]) <= 2]
        return sorted(alike, key=lambda other: (-shared[other], self._urls[other]))[:3]


class _Finder:
    def __init__(self, graph: SiteGraph, orphans: set[int], goal: int) -> None:
        self._graph, self._menus, self._orphans, self._goal = graph, menus_of(graph), orphans, goal
        self._urls, self._depths, self._kinds = graph.crawl.urls, graph.depths, kinds_of(graph)
        self._deep = {page for page in self._kinds.content if least_depths(graph).get(page, 0) > goal}
        self._is_index: dict[int, bool] = {}

    def targets(self) -> Iterator[int]:
        """The pages that link to the most of those in need."""
        graph, needy = self._graph, self._deep | self._orphans
        raisable = [page for page in self._kinds.content if self._depths.get(page, 0) > 1] if self._deep else []
        for pages in (raisable, sorted(self._orphans, key=self._urls.__getitem__)):
            yield from heapq.nlargest(_MOST_TRIED, pages, lambda page: len(needy.intersection(graph.successors(page))))

    def best_link_to(self, target: int) -> Suggestion | None:
        """From the most closely related page whose link would be worth making."""
        for source, reason in self._relatives(target):
            clicks = self._depths[source] + 1
            if target in self._orphans or (clicks <= self._goal and clicks < self._depths[target]):
                link = self._try(source, target, reason)
                if _worth(link) >= _WORTH_A_LINK:
                    return link
        return None

    def _relatives(self, page: int) -> Iterator[tuple[int, str]]:
        for source, reason in self._on_the_topic_of(page):
            # What an archive or a later page holds is not its editor's choice.
            is_editable = source != page and source in self._depths and self._kinds.of(source) is Kind.CONTENT
            if is_editable and not self._lists_everything(source):
                yield source, reason

    def _on_the_topic_of(self, page: int) -> Iterator[tuple[int, str]]:
        """The closest first."""
        hierarchy, start = hierarchy_of(self._graph), self._graph.start
        above = hierarchy.parent(page)
        while above is not None and above != start:
            yield above, _ABOVE
            above = hierarchy.parent(above)
        if page in self._orphans and (shelf := _shelf(self._urls[page])) in self._listers:
            yield self._listers[shelf], "lists the pages beside the target"
        yield from ((namesake, "has a title like the target's") for namesake in self._titles.like(page))
        ancestor = self._parents.get(page, start)
        while (ancestor := self._parents.get(ancestor, start)) != start:
            if self._depths[ancestor] < self._goal and hierarchy.section(ancestor) == hierarchy.section(page):
                yield ancestor, "is on the way to the target"
        for target in self._menus.content_successors(page)[:3]:
            yield target, "is one that the target links to"
        if hierarchy.parent(page) == start:
            yield start, _ABOVE

    def _lists_everything(self, page: int) -> bool:
        """As a blog's index or a full table of contents does. One more link there says nothing of a topic."""
        if page not in self._is_index:
            listing = [page, *self._later_pages.get(page, ())]
            listed = {target for each in listing for target in self._menus.content_successors(each)}
            content = sum(self._kinds.of(target) is Kind.CONTENT for target in listed)
            self._is_index[page] = content > max(_SHORTEST_INDEX, len(self._kinds.content) / 2)
        return self._is_index[page]

    @cached_property
    def _later_pages(self) -> dict[int | None, list[int]]:
        later = defaultdict(list)
        for page in self._kinds.others:
            if self._kinds.of(page) is Kind.PAGINATION:
                later[self._kinds.original(page)].append(page)
        return later

    @cached_property
    def _titles(self) -> _Titles:
        return _Titles(self._graph, self._kinds.content)

    @cached_property
    def _parents(self) -> dict[int, int]:
        return click_parents(self._graph)

    @cached_property
    def _listers(self) -> dict[str, int]:
        """For each folder below the top, the page that is parent to most of its pages."""
        parents: dict[str, Counter[int]] = defaultdict(Counter)
        for page in filter(self._parents.__contains__, self._kinds.content):
            parent = self._parents[page]
            first = self._kinds.original(parent)  # a list's later pages speak for it
            parents[_shelf(self._urls[page])][parent if first is None else first] += 1
        parents.pop(self._graph.crawl.scope.prefix, None)
        leaders = ((folder, *counts.most_common(1)[0], counts.total()) for folder, counts in parents.items())
        return {folder: page for folder, page, children, pages in leaders if 2 * children > pages}

    def _try(self, source: int, target: int, reason: str) -> Suggestion:
        depths = self._depths_with(source, target)
        nearer = [page for page, clicks in depths.items() if clicks <= self._goal and page in self._deep]
        adopted = self._orphans.intersection(depths)
        parts = [
            f"adopts {count(len(adopted), 'orphan')}" if adopted else "",
            f"brings {count(len(nearer), 'page')} within {count(self._goal, 'click')}" if nearer else "",
        ]
        effect = " and ".join(filter(None, parts))
        if any(map(self._is_unread, depths)):
            effect += ", or more"
        pages = (tuple(sorted(self._urls[page] for page in each)) for each in (nearer, adopted))
        return Suggestion(self._urls[source], self._urls[target], reason, effect, *pages)

    def _depths_with(self, source: int, target: int) -> dict[int, int]:
        """The pages that the link would give a path, or a shorter one within the goal, with their new depths."""
        depths: dict[int, int] = {}
        offers = deque([(target, self._depths[source] + 1)])
        while offers:
            page, clicks = offers.popleft()
            now = self._depths.get(page, math.inf)
            if clicks < depths.get(page, now) and (clicks <= self._goal or now == math.inf):
                depths[page] = clicks
                offers.extendleft((frame, clicks) for frame in self._graph.successors(page, Role.FREE))
                offers.extend((linked, clicks + 1) for linked in self._graph.successors(page, Role.CLICK))
        return depths

    def _is_unread(self, url: int) -> bool:
        """With a depth limit, a page that only orphans link to is not read. What lies behind it is unknown."""
        record = self._graph.crawl.records.get(url)
        return bool(record and record.is_page and self._graph.is_inside(url) and not self._graph.is_page(url))
