"""Which source file each page was made from."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from sitegraph.model.crawl import Crawl
from sitegraph.sources.names import INDEXES, address_of, ends_with, names_in, squashed
from sitegraph.sources.roots import edited_path
from sitegraph.sources.tree import PROSE, TEMPLATES, TEMPLATES_FOLDER, Tree, ending_of

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?)\n\1", re.S)
_FIELD = re.compile(r"""^(title|slug|permalink|url|id)[ \t]*[:=][ \t]*["']?(.*)""", re.M)
_HEADING = re.compile(r"^# +([^{\n]+)|^(\w.*)\n[=*#~^-]{3,}$|<h1[^<>]*>([^<]+)", re.M)
_LONGEST_HEAD = 3000  # characters in which to look for a title
_DATE_OR_NUMBER = re.compile(r"(?<![^/])(?:\d{4}-\d\d-\d\d-|\d+[-_](?=[^\W\d]))")
_LANGUAGE = re.compile(r"\.([a-z]{2}(?:-\w{2,4})?)$")
_AFTER_TITLE = re.compile(r" [-|–—·•:]+ ")
_MOST_ALIKE = 50  # files that share a name or a title, beyond which it tells nothing


class _File(NamedTuple):
    names: tuple[str, ...]  # that its URL is likely to end in
    is_declared: bool  # its front matter gives its path
    title: str
    is_index: bool


class _Fit(NamedTuple):
    """How well a file fits a page. The earlier field outweighs the later."""

    is_declared: bool
    has_name: bool
    same_end: int  # how many of their last names agree
    has_title: bool
    shared: int  # how many of the page's other names are anywhere in the file's path
    brevity: int
    is_no_readme: bool


class PageFiles:
    """By edit links, permalinks, paths and titles. Pages go by their numbers in the crawl."""

    def __init__(self, crawl: Crawl, tree: Tree) -> None:
        self._crawl, self._tree = crawl, tree
        self._base = address_of(crawl.scope.prefix).names
        self._files = {file: _describe(file, tree.text(file)) for file in tree.files if _could_be_page(file)}
        self._by_end: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._by_title: dict[str, list[str]] = defaultdict(list)
        for file, (names, is_declared, title, is_index) in self._files.items():
            for start in range(len(names)):
                self._by_end[names[start:]].append(file)
            if not names or (is_index and not is_declared and len(names) <= 3):  # as src/content/docs/index.md
                self._by_end[()].append(file)
            if title:
                self._by_title[title].append(file)

    @cached_property
    def of_page(self) -> dict[int, str]:
        """Only the pages that are in no doubt."""
        edit_links = {url: names for url, names in enumerate(map(edited_path, self._crawl.urls)) if names}
        edited, ranked = {}, {}
        for page, record in self._crawl.records.items():
            if not record.is_page or record.redirect is not None:
                continue
            offers = [edit_links[url] for url in edit_links.keys() & record.target_ids] if edit_links else []
            if len(offers) == 1 and (file := self._edited(offers[0])):
                edited[page] = file
            elif fits := self._fits(page):
                ranked[page] = fits
        return self._settled(ranked, set(edited.values())) | edited

    def may_be_of(self, page: int, file: str) -> bool:
        """Whether the file is one of those between which a page is in doubt."""
        return page not in self.of_page and any(other == file for _, other in self._fits(page))

    def is_named(self, page: int, names: tuple[str, ...]) -> bool:
        """Whether a link that has these names could be one to the file of this page."""
        file = self.of_page.get(page)
        return file is not None and ends_with(names_in(file), names)

    def url_of(self, names: tuple[str, ...]) -> str | None:
        """The URL of the one page whose file's path ends in these names."""
        pages = [page for page in self._by_file_name.get(names[-1:], ()) if self.is_named(page, names)]
        return self._crawl.urls[pages[0]] if len(pages) == 1 else None

    @cached_property
    def _by_file_name(self) -> dict[tuple[str, ...], list[int]]:
        pages = defaultdict(list)
        for page, file in self.of_page.items():
            pages[names_in(file)[-1:]].append(page)
        return pages

    def _settled(self, ranked: dict[int, list[tuple[_Fit, str]]], taken: set[str]) -> dict[int, str]:
        claims = Counter(fits[0][1] for fits in ranked.values())
        settled = {}
        for page, ((fit, file), *others) in ranked.items():
            if others and others[0][0] == fit:
                continue
            # Two pages want one file, and a copy of it is left over: versions, whose paths do not say which is which.
            copies = (other for its, other in others if its.has_name and its.has_title and other not in claims)
            if (claims[file] > 1 or file in taken) and not fit.is_declared and any(copies):
                continue
            settled[page] = file
        return settled

    def _edited(self, names: list[str]) -> str | None:
        for start in range(len(names)):
            if (file := "/".join(names[start:])) in self._files:
                return file
        return None

    def _fits(self, page: int) -> list[tuple[_Fit, str]]:
        """The best comes first."""
        record, whole = self._crawl.records[page], address_of(self._crawl.urls[page]).names
        names = whole[len(self._base) :] if whole[: len(self._base)] == self._base else whole
        titles = {squashed(record.h1 or ""), squashed(_AFTER_TITLE.split(record.title or "")[0])}
        ends = (names[start:] for start in range(len(names) or 1))
        named = next(filter(None, map(self._by_end.get, ends)), [])
        groups = [named, *(self._by_title.get(title, []) for title in titles)]
        files = {file for group in groups if len(group) <= _MOST_ALIKE for file in group}
        fits = ((self._fit(file, names, titles, is_named=file in named[:_MOST_ALIKE]), file) for file in files)
        return sorted(fits, reverse=True)

    def _fit(self, file: str, names: tuple[str, ...], titles: set[str], *, is_named: bool) -> _Fit:
        its = self._files[file]
        same_end = 0
        while same_end < min(len(names), len(its.names)) and names[-1 - same_end] == its.names[-1 - same_end]:
            same_end += 1
        path = "/".join(its.names)
        return _Fit(
            is_declared=its.is_declared and its.names == names,
            has_name=is_named or same_end > 0,
            same_end=same_end,
            has_title=bool(its.title) and its.title in titles,
            shared=sum(name in path for name in names[: len(names) - same_end]),
            brevity=-len(its.names),
            is_no_readme="readme." not in file.lower(),
        )


def _could_be_page(file: str) -> bool:
    ending = ending_of(file)
    return ending in PROSE or (ending in TEMPLATES and not any(map(TEMPLATES_FOLDER.fullmatch, file.split("/"))))


def _describe(file: str, text: str) -> _File:
    front = _FRONT_MATTER.match(text)
    fields = {name: value.rstrip("\"' \t") for name, value in _FIELD.findall(front[2])} if front else {}
    title = fields.get("title")
    if not title:
        start = front.end() if front else 0
        heading = _HEADING.search(text, start, start + _LONGEST_HEAD)
        title = heading[heading.lastindex or 0] if heading else ""

    path = _DATE_OR_NUMBER.sub("", file.rpartition(".")[0])
    if language := _LANGUAGE.search(path):
        path = f"{language[1]}/{path[: language.start()]}"
    names, is_index = names_in(path), squashed(path.rpartition("/")[2]) in INDEXES
    slug = fields.get("slug") or fields.get("id") or ""
    declared = fields.get("permalink") or fields.get("url") or (slug if slug.startswith("/") else "")
    if declared and ":" not in declared:
        return _File(names_in(declared), True, squashed(title), is_index)
    return _File((*names[:-1], *names_in(slug)) if slug else names, False, squashed(title), is_index)
