"""Parents from URLs: the page that heads the nearest folder above."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from urllib.parse import unquote

from sitegraph.graph.hierarchy.claims import Claim, Evidence
from sitegraph.graph.hierarchy.clues import Clues
from sitegraph.urls import own_folder

_NAMES_OF_HEADS = ("index/", "_index/", "readme/", "default/")
_STEP = re.compile(r"(?:[:/&]|%3A|%2F)+")
_FEWEST_FOLDERS = 3
_SAMPLE = 20


def address(url: str) -> str:
    """A URL as nothing but folders, so that what lies under it starts with it.

    >>> address("http://a.example/guide.html"), address("http://a.example/doku.php?id=fruit:apple")
    ('http://a.example/guide/', 'http://a.example/doku/id=fruit/apple/')
    """
    root = url.index("/", 8)
    if url[-1] == "/" and "?" not in url and url.find(":", root) < 0:
        return url
    return url[:root] + _STEP.sub("/", f"{own_folder(url)[root:]}{url.partition('?')[2]}/")


def above(folder: str) -> str:
    """Empty above a host."""
    end = folder.rfind("/", 8, -1)
    return folder[: end + 1]


def name_of(folder: str) -> str:
    """
    >>> name_of("http://a.example/how-to/"), name_of("http://a.example/doku/id=fruit/"), name_of("http://a.example/")
    ('how-to', 'fruit', 'a.example')
    """
    return unquote(folder[:-1].rpartition("/")[2].rpartition("=")[2])


class Folders:
    def __init__(self, clues: Clues) -> None:
        self._clues, graph = clues, clues.graph
        urls = graph.crawl.urls
        #: For each page. That of a folder's head is the folder's.
        self.address = {page: address(urls[page]) for page in (*graph.pages, graph.start)}
        self._heads: dict[str, int] = {}
        for page in filter(clues.content.__contains__, graph.pages):
            # Of guide.html and guide/, the second comes later, and is the head.
            self._heads[self.address[page]] = page
        self._heads[self.address[graph.start]] = graph.start
        self._find_other_heads()

    def parent(self, page: int) -> int | None:
        folder = self.address[page]
        while folder := above(folder):
            if folder in self._heads:
                return self._heads[folder]
        return None

    def holds(self, page: int, other: int) -> bool:
        return self.address[other].startswith(self.address[page])

    def claims(self) -> Iterator[Claim]:
        """None for the start page, which is over every URL."""
        for page in self._clues.graph.pages:
            if (parent := self.parent(page)) not in (None, self._clues.graph.start):
                yield page, parent, Evidence.URL

    def _find_other_heads(self) -> None:
        """A site may call its index pages anything: "start", "package-summary"."""
        headless: dict[str, list[int]] = defaultdict(list)
        by_name: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for own, page in self._heads.items():
            if (folder := above(own)) and folder not in self._heads:
                headless[folder].append(page)
                by_name[own[len(folder) :].lower()].append((folder, page))
        start = self._clues.graph.start
        usual = {*_NAMES_OF_HEADS, *(name for name, found in by_name.items() if any(p == start for _, p in found))}
        usual |= {name.rpartition("=")[2] for name in usual}
        standing = {
            name: float("inf") if name in usual else self._standing(found, headless)
            for name, found in by_name.items()
            if name in usual or len(found) >= _FEWEST_FOLDERS
        }
        for name in sorted(standing, key=lambda name: (-standing[name], name)):
            for folder, page in by_name[name] if standing[name] > 1 else ():
                if self._heads.setdefault(folder, page) == page:
                    self.address[page] = folder

    def _standing(self, found: list[tuple[str, int]], pages_in: dict[str, list[int]]) -> float:
        """How many times the inlinks of their neighbours these pages have, if they also link down from the folder."""
        graph, ratios = self._clues.graph, []
        for folder, page in found[:: len(found) // _SAMPLE + 1]:
            others = [other for other in pages_in[folder] if other != page]
            below = {each for each in graph.successors(page) if self.address.get(each, "").startswith(folder)}
            if not below or len(below.intersection(others)) < len(others) / 2:
                ratios.append(0.0)
            elif others:
                ratios.append(graph.inlinks[page] / max(1, median(map(graph.inlinks.__getitem__, others))))
            else:
                ratios.append(2.0)  # all else in its folder lies deeper
        return median(ratios)
