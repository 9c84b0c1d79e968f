"""What a site calls its pages: the words of its menus, or else their titles."""

from collections import Counter
from itertools import pairwise

from sitegraph.graph.hierarchy.by_menus import Menus
from sitegraph.graph.hierarchy.by_urls import Folders, name_of
from sitegraph.graph.hierarchy.clues import Clues, Menu
from sitegraph.graph.titles import trimmed_titles
from sitegraph.masking import masked
from sitegraph.model.packing import unpack
from sitegraph.model.signposts import NOWHERE, Mark
from sitegraph.words import printable

_SPHINX_UNTITLED = "<no title>"
_LONGEST = 80  # more is a teaser, and no name


class Names:
    def __init__(self, clues: Clues, menus: Menus, folders: Folders) -> None:
        self._clues, self._menus, self._folders = clues, menus, folders
        self._titles = trimmed_titles(clues.graph, clues.content)
        self._words: dict[int, dict[int, str]] = {}  # by the id of a Menu
        # A category's title is apt to be "Category: Fruit" or "Fruit Archives".
        self._namer: dict[int, int] = {}
        for page, steps in clues.trails.get(Mark.CATEGORIES, {}).items():
            for step in steps:
                self._namer.setdefault(clues.graph.landing(step), page)

    def of(self, pages: list[int]) -> list[str]:
        """Of pages that stand together. Words that several share, such as "More", name none of them."""
        names = dict.fromkeys(pages, "")
        for words_for, most in ((self._in_links, 1), (self._title, 2), (self._heading, 1)):
            words = {page: words_for(page) for page, name in names.items() if not name}
            uses = Counter(words.values())
            names.update((page, word) for page, word in words.items() if uses[word] <= most)
        return [name or self.path(page) for page, name in names.items()]

    def of_folder(self, folder: str) -> str:
        """Empty for a date or a number, which is no part of a site."""
        name = name_of(folder)
        if name.isdecimal():
            return ""
        leading_in = [page for page in self._menus.main if self._folders.address[page].startswith(folder)]
        return (len(leading_in) == 1 and self._in_links(leading_in[0])) or printable(name)

    def _title(self, page: int) -> str:
        title = self._titles[page]
        return "" if title in (self._titles[self._clues.graph.start], _SPHINX_UNTITLED) else title

    def _heading(self, page: int) -> str:
        return _tidy(self._clues.record(page).h1 or "")

    def path(self, page: int) -> str:
        crawl = self._clues.graph.crawl
        return printable(crawl.scope.short(crawl.urls[page]))

    def _in_links(self, page: int) -> str:
        if entries := self._menus.entries.get(page):
            menu = entries[0][0]
            if id(menu) not in self._words:
                self._words[id(menu)] = self._words_in(menu)
            return self._words[id(menu)].get(page, "")
        if page in self._namer:
            links = self._links_on(self._namer[page])
            return next((_tidy(text) for target, text in reversed(links) if target == page), "")
        return ""

    def _words_in(self, menu: Menu) -> dict[int, str]:
        """The menu starts where its first two links stand together."""
        links = self._links_on(menu.holders[0])
        wanted = [self._clues.graph.landing(target) for target in menu.targets if target != NOWHERE]
        pairs = pairwise(links)
        start = next((at for at, (one, other) in enumerate(pairs) if [one[0], other[0]] == wanted[:2]), 0)
        words, named = {}, set(wanted)
        for target, text in links[start:] + links[:start]:
            if target in named and target not in words:
                words[target] = _tidy(text)
        return words

    def _links_on(self, page: int) -> list[tuple[int, str]]:
        """The landing and the text of each link to a whole page."""
        record, landing = self._clues.record(page), self._clues.graph.landing
        targets = record.target_ids
        places, hrefs, texts, *_ = unpack(record.links)
        links = zip(places, hrefs, texts, strict=True)
        return [(landing(targets[at]), text) for at, href, text in links if at >= 0 and "#" not in href[:-1]]


def _tidy(text: str) -> str:
    words = printable(masked(" ".join(text.split())))
    return words if len(words) <= _LONGEST and any(map(str.isalnum, words)) else ""
