"""Segments: named groups of pages of one sort, such as posts, products and tags, across all sections."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import copy
from functools import cache
from typing import Self
from urllib.parse import unquote

from sitegraph.graph import segment_names as names
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.kinds import KIND_NOUNS, Kind
from sitegraph.urls import compile_patterns, origin_of, stem_of

_OF_KIND: dict[Kind, str] = {kind: f"{noun}s" for kind, noun in KIND_NOUNS.items() if kind is not Kind.ARCHIVE}
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?")
_DATED = re.compile(r"/(?:19|20)\d\d/[01]\d/(?:[0-3]\d/)?$")
_MONTH = re.compile(r"(?:/|m=)(?:19|20)\d\d/?[01]\d/?$")
_TELLING_STEPS = 3  # as in /collections/hats/products/; further in, /event/ is only a subject
_LEAST_PAGES, _LEAST_SHARE = 3, 0.01  # for a folder to be a segment by its name alone


class Segments:
    def __init__(self, graph: SiteGraph) -> None:
        urls, kinds = graph.crawl.urls, kinds_of(graph)
        given = [(name, compile_patterns(patterns).search) for name, patterns in graph.crawl.options.segments]
        sorter = _Sorter(graph, kinds.content)
        self._names: dict[int, str] = {}
        members = defaultdict(list)
        for page in graph.pages:
            name = next((name for name, matches in given if matches(urls[page])), None) if given else None
            if name is None:
                kind = kinds.others[page].kind if page in kinds.others else Kind.CONTENT
                name = _OF_KIND.get(kind) or (sorter.archive(page) if kind is Kind.ARCHIVE else sorter.content(page))
            self._names[page] = name
            members[name].append(page)
        #: Each segment's pages, in URL order. The largest segment comes first.
        self.pages = dict(sorted(members.items(), key=lambda item: (-len(item[1]), item[0])))

    def within(self, cut: SiteGraph) -> Self:
        part = copy(self)
        kept = ((name, list(filter(cut.is_page, pages))) for name, pages in self.pages.items())
        part.pages = {name: pages for name, pages in sorted(kept, key=lambda item: -len(item[1])) if pages}
        return part

    def of(self, page: int) -> str | None:
        """A plural, as in "140 posts". None if it is no page of the Sitemap."""
        return self._names.get(page)


@per_graph
def segments_of(graph: SiteGraph) -> Segments:
    return Segments(graph)


class _Sorter:
    """Asks the surest evidence first. What pages share, such as a class or a folder, is read once."""

    def __init__(self, graph: SiteGraph, content: list[int]) -> None:
        self._graph = graph
        self._folders = {page: _folder_above(graph.crawl.urls[page]) for page in content}
        self._sizes = Counter(self._folders.values())
        self._collections = _collections(self._sizes, graph.crawl.scope.prefix)
        self._by_class, self._by_folder = cache(names.by_class), cache(self._ask_folder)
        # What the start page says too is said of the site, and not of a sort of page.
        home = signs_of(graph.crawl.records[graph.start]) if graph.is_page(graph.start) else None
        self._everywhere = {*home.types, *home.classes} if home else set()

    def content(self, page: int) -> str:
        if page == self._graph.start:
            return names.PAGES
        url, folder = self._graph.crawl.urls[page], self._folders[page]
        signs = signs_of(self._graph.crawl.records[page])
        if name := self._first_class(signs.classes):
            return name
        types = [each for each in signs.types if each not in self._everywhere]
        sort, place = self._by_folder(folder)
        if name := names.by_open_graph(types) or names.by_own_step(url) or sort or names.by_schema(types):
            return name
        if "mediawiki" in signs.classes:  # whose folders are only parts of titles
            return "articles"
        if place:
            heads_a_folder = stem_of(url).removesuffix("/") + "/" in self._sizes
            return names.CATEGORIES if heads_a_folder or "CollectionPage" in types else place
        return self._collections.get(folder) or names.by_vague_signs(signs.classes, types)

    def archive(self, page: int) -> str:
        """Its URL and its types may well speak of what it lists, so only the names of lists will do."""
        url, classes = self._graph.crawl.urls[page], signs_of(self._graph.crawl.records[page]).classes
        found = (self._first_class(classes), names.by_own_step(url), self._by_folder(_folder_above(url))[0])
        return next((name for name in found if name in names.LISTS), "months" if _MONTH.search(url) else "archives")

    def _ask_folder(self, folder: str) -> tuple[str, str]:
        root = self._graph.crawl.scope.prefix
        steps = _steps(root, origin_of(root)) + _steps(folder, root)[:_TELLING_STEPS]
        sort, place = names.by_folders(steps)
        return sort, names.POSTS if _DATED.search(folder) else place

    def _first_class(self, classes: Iterable[str]) -> str:
        for each in classes:
            if (name := self._by_class(each)) and each not in self._everywhere:
                return name
        return ""


def _folder_above(url: str) -> str:
    """`/blog/` for `/blog/a`, `/blog/a/` and `/blog/a/index.html`; for a query, the folder of its script."""
    stem = stem_of(url)
    return stem[: stem.rindex("/", 0, None if "?" in url else -1) + 1]


def _steps(folder: str, root: str) -> list[str]:
    """The names on the way from the root, less numbers, a script and a language."""
    path = unquote(folder[len(root) :]).lower() if folder.startswith(root) else ""
    steps = [step for step in path.split("/") if step.strip("0123456789-._") and not step.endswith(".php")]
    return steps[1:] if steps and _LANGUAGE.fullmatch(steps[0]) else steps


def _collections(sizes: Counter[str], root: str) -> dict[str, str]:
    """The folders that hold a flat run of pages, by the word at their top. A tree of folders is only a section."""
    levels: dict[str, Counter[int]] = defaultdict(Counter)
    top_of = {}
    for folder, size in sizes.items():
        if steps := _steps(folder, root):
            top_of[folder] = steps[0]
            levels[steps[0]][len(steps)] += size
    least = max(_LEAST_PAGES, _LEAST_SHARE * sizes.total())
    flat = {top for top, pages in levels.items() if pages[1] >= max(least, 0.8 * pages.total())}
    return {folder: names.plural_of(top) for folder, top in top_of.items() if top in flat}
