"""Links as search engines read them: in a menu or in the content, and with what words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from sitegraph.graph.machinery import machinery_of
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.links import Link, Role
from sitegraph.urls import folders_above
lazy from sitegraph.parallel import in_batches, in_forks, workers_for

_Place = Callable[[str, str], tuple[bool, str]]
_Counts = Counter[tuple[int, str, str]]  # pages, by target, text and position


class AnchorText(NamedTuple):
    text: str  # or the alt text of the link's image
    position: str  # "menu" or "content"
    pages: int  # that link so


class Placer:
    """The pages of one folder have the same templates, so it is quickest with pages in URL order."""

    def __init__(self, graph: SiteGraph) -> None:
        self._graph, self._menus = graph, menus_of(graph)
        self._last: tuple[list[str], _Place] | None = None

    def on(self, page: int) -> _Place:
        """From a hyperlink's target and text: whether the page's template links there, and the link's position."""
        folders = folders_above(self._graph.crawl.urls[page])
        if self._last is None or self._last[0] != folders:
            in_template = cache(partial(self._is_in_template, page))
            position = cache(lambda url, text: self._menus.position(page, self._landing(url), text))
            self._last = folders, lambda url, text: (True, position(url, text)) if in_template(url) else _IN_CONTENT
        return self._last[1]

    def _is_in_template(self, page: int, url: str) -> bool:
        return bool(self._menus.section(page, self._landing(url)))

    def _landing(self, url: str) -> int:
        return self._graph.landing(self._graph.crawl.urls.ids[url])


_IN_CONTENT = False, "content"


def pages_with_links(graph: SiteGraph) -> list[tuple[int, int]]:
    """Each with the URL that it was read at: of a page and its aliases, the first with links. Stylesheets count."""
    crawl = graph.crawl
    read: dict[int, int] = {}
    for url in sorted(crawl.records.keys() - graph.hidden, key=crawl.urls.__getitem__):
        if crawl.records[url].links:
            read.setdefault(graph.landing(url), url)
    return list(read.items())


def links_by_page(graph: SiteGraph, pages: Iterable[tuple[int, int]], roles: int) -> Iterator[tuple[int, list[Link]]]:
    for page, url in pages:
        if targets := set(graph.linked(page, roles)):
            yield page, graph.crawl.links_on(url, targets)


@per_graph
def anchor_texts(graph: SiteGraph) -> dict[int, list[AnchorText]]:
    """For each landing. It unpacks every link of the site."""

    def count(pages: list[tuple[int, int]]) -> _Counts:
        return _counted(graph, placer, links_by_page(graph, pages, Role.CLICK))

    placer, total = Placer(graph), _Counts()
    for counts in in_forks(count, in_batches(pages_with_links(graph)), workers_for(graph.crawl)):
        total.update(counts)
    return _commonest_first(total)


def anchor_texts_in(graph: SiteGraph, links: Iterable[tuple[int, list[Link]]]) -> dict[int, list[AnchorText]]:
    """Among these links of these pages, the commonest first. Those of copies and forms do not count."""
    return _commonest_first(_counted(graph, Placer(graph), links))


def _counted(graph: SiteGraph, placer: Placer, links: Iterable[tuple[int, list[Link]]]) -> _Counts:
    ids, machinery, counts = graph.crawl.urls.ids, machinery_of(graph), _Counts()
    for page, own in links:
        if page not in machinery:
            place, said = placer.on(page), {(link.target, link.text) for link in own if link.kind == "hyperlink"}
            placed = {(graph.landing(ids[url]), text, place(url, text)[1]) for url, text in said}
            counts.update(each for each in placed if each[0] != page)
    return counts


def _commonest_first(counts: _Counts) -> dict[int, list[AnchorText]]:
    texts = defaultdict(list)
    for (target, text, position), pages in counts.items():
        texts[target].append(AnchorText(text, position, pages))
    return {target: sorted(own, key=lambda each: (-each.pages, each)) for target, own in texts.items()}
