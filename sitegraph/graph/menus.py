"""Menu links: those that a template repeats across the site or a section, as in menus and footers."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.links import Role
from sitegraph.urls import folders_above, path_of

_SAMPLE = 100  # pages that speak for a section
_CLOSE_SAMPLE = 7  # pages whose links are counted one by one


def is_repeated(linking: int, pages: int) -> bool:
    """All of five pages, eight of ten, or just over half of many."""
    return linking >= 2.5 + pages / 2


class Menus:
    """They are learnt from content alone: the copies of one page are no template."""

    def __init__(self, graph: SiteGraph) -> None:
        self._graph, self._urls = graph, graph.crawl.urls
        self._pages = kinds_of(graph).content
        self._menus: dict[str, dict[int, int]] = {}
        self._usual_texts: dict[str, dict[int, set[str]]] = {}
        self._last_around: tuple[list[str], dict[int, int]] = [], {}

    def holding(self, pages: Sequence[str]) -> str:
        """The path of the widest section whose template holds a link that these pages have, or ""."""
        if not is_repeated(len(pages), len(pages)):
            return ""
        for folder in reversed(folders_above(pages[len(pages) // 2])):
            inside = sum(page.startswith(folder) for page in pages)
            if inside >= 0.8 * len(pages) and is_repeated(inside, len(self._range_of(folder))):
                return path_of(folder)
        return ""

    def section(self, page: int, target: int) -> str:
        """The path of the widest section whose template links this page to that landing, or ""."""
        folders = reversed(folders_above(self._urls[page]))
        return next((path_of(folder) for folder in folders if target in self.of_folder(folder)), "")

    def position(self, page: int, target: int, text: str) -> str:
        """Whether a hyperlink is in a "menu" or in the "content", which may link to a menu's page in other words."""
        folders = folders_above(self._urls[page])
        wordings = (self._wordings(folder).get(target) for folder in folders if target in self.of_folder(folder))
        return "menu" if any(not usual or text in usual for usual in wordings) else "content"

    def _wordings(self, folder: str) -> dict[int, set[str]]:
        """The texts with which a section's template links to each landing. None are given if they vary."""
        if folder not in self._usual_texts:
            graph, crawl, menu = self._graph, self._graph.crawl, self.of_folder(folder)
            sample = [self._pages[at] for at in _spread(self._range_of(folder), _CLOSE_SAMPLE)]
            seen: Counter[tuple[int, str]] = Counter()
            for page in sample:
                links = (link for name in graph.names_of(page) for link in crawl.links_on(name))
                seen.update({(graph.landing(self._urls.ids[link.target]), link.text) for link in links})
            usual = self._usual_texts[folder] = {}
            for (target, text), pages in seen.items():
                if target in menu and pages >= len(sample) / 3:
                    usual.setdefault(target, set()).add(text)
        return self._usual_texts[folder]

    def content_successors(self, page: int) -> list[int]:
        """The landings that a page links to by itself, or more often than its template does."""
        menu, successors = self._menus_around(page), self._graph.successors(page)
        if menu.keys().isdisjoint(successors):
            return successors
        mentions = self._mentions(page)
        return [target for target in successors if target not in menu or mentions[target] > menu[target]]

    def _menus_around(self, page: int) -> dict[int, int]:
        """Those of all its sections. Pages mostly come folder by folder, so the last answer is kept."""
        if (folders := folders_above(self._urls[page])) != self._last_around[0]:
            self._last_around = folders, {t: usual for folder in folders for t, usual in self.of_folder(folder).items()}
        return self._last_around[1]

    def of_folder(self, folder: str) -> dict[int, int]:
        """The landings that a section's pages keep linking to, each with how often a page usually does."""
        if folder not in self._menus:
            graph, places = self._graph, self._range_of(folder)
            if not is_repeated(len(places), len(places)):
                return {}
            sample = [self._pages[at] for at in _spread(places, _SAMPLE)]
            linking: Counter[int] = Counter()
            for page in sample:
                linking.update(set(graph.landings(graph.linked(page, Role.CLICK))))
            repeated = [target for target, pages in linking.items() if is_repeated(pages, len(sample))]
            counted = [self._mentions(page) for page in _spread(sample, _CLOSE_SAMPLE)] if repeated else []
            self._menus[folder] = {t: median_low([n[t] for n in counted if t in n] or [1]) for t in repeated}
        return self._menus[folder]

    def _mentions(self, page: int) -> Counter[int]:
        graph = self._graph
        records = map(graph.crawl.records.__getitem__, graph.names_of(page))
        return Counter(graph.landings(next((record.each_target() for record in records if record.is_read), [])))

    def _range_of(self, folder: str) -> range:
        """Where a folder's pages stand in the content, which is in URL order."""
        pages, key = self._pages, self._urls.__getitem__
        return range(bisect_left(pages, folder, key=key), bisect_left(pages, folder + "\x7f", key=key))


menus_of = per_graph(Menus)


def _spread(items: Sequence[int], most: int) -> Sequence[int]:
    return items if len(items) <= most else [items[at * len(items) // most] for at in range(most)]
