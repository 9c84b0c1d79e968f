"""The pages' text: what repeats across the site, and how many words are a page's own."""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import compress
from operator import not_

lazy import numpy as np

from sitegraph.graph.details import holds_pages, texts_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.masking import masked
from sitegraph.model.packing import unpack
from sitegraph.parse.words import UNSPACED, MeasuredText, measured
from sitegraph.urls import folders_above

_BRACKETED = r"\((?:[^()]|\([^()]*+\))*+\)|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"
# Straight after a name, brackets are code: print(x), row[0].
_ASIDE = rf" ?(?<![^\W{UNSPACED}])(?<![)\]])(?:{_BRACKETED})+(?![^\W{UNSPACED}])|（[^（）]*+）"
_SMALLEST_SECTION = 5  # pages
_NO_TEXT = measured(b"[[],false]")


class PageText:
    """The text of a crawl's pages. A block is repeated if it is on most pages of the site or of a folder."""

    def __init__(self, graph: SiteGraph) -> None:
        self._graph = graph

    @cached_property
    def is_available(self) -> bool:
        return self._graph.crawl.options.keep_text or holds_pages(self._graph.crawl)

    def blocks(self, page: int, *, repeated: bool = True, asides: bool = True) -> list[str]:
        """A page's readable blocks; with False, less those that repeat, or less what is in brackets."""
        blocks: list[str] = unpack(self._text(page).packed)[0] if repeated else self.own_blocks(page)
        if not asides:
            blocks = [block if block.endswith("\n") else re.sub(_ASIDE, "", block).strip() for block in blocks]
        return [masked(block.removesuffix("\n")) for block in blocks if block]

    def own_blocks(self, page: int) -> list[str]:
        """Those that do not repeat, unmasked. A preformatted one ends with a line break."""
        return list(compress(unpack(self._text(page).packed)[0], self._are_own(page)))

    def words(self, page: int) -> int:
        """How many words a page has outside its repeated blocks."""
        return sum(compress(self._text(page).words, self._are_own(page)))

    def was_read(self, page: int) -> bool:
        return self._text(page) is not _NO_TEXT

    def has_more_than_prose(self, page: int) -> bool:
        """Whether it has a form to fill in, a player, a diagram or code."""
        return bool(unpack(self._text(page).packed)[1])

    def prepare(self) -> None:
        """Read the pages now, so that no fork has to."""
        _ = self._repeated

    def _are_own(self, page: int) -> Iterator[bool]:
        hashes = self._text(page).hashes.tolist()
        distinct = set(hashes)
        shared = (self._repeated.get(folder, set()) for folder in folders_above(self._graph.crawl.urls[page]))
        repeated = {*distinct.intersection(each) for each in shared}
        return map(not_, map(repeated.__contains__, hashes))

    def _text(self, page: int) -> MeasuredText:
        return next((text for text in map(self._texts.get, self._graph.names_of(page)) if text), _NO_TEXT)

    @cached_property
    def _texts(self) -> dict[int, MeasuredText]:
        return dict(texts_of(self._graph.crawl))

    @cached_property
    def _repeated(self) -> dict[str, set[int]]:
        """By folder, the hashes of the blocks that most of its pages have."""
        # A copy of a page is no sign that its text is a template's, so each text counts once.
        texts: dict[str, dict[bytes, array[int]]] = defaultdict(dict)
        for page in self._graph.pages:
            text = self._text(page)
            hashes = array("Q", set(text.hashes))
            for folder in folders_above(self._graph.crawl.urls[page]):
                texts[folder][text.packed] = hashes
        return {
            folder: _in_most(pages.values())
            for folder, pages in texts.items()
            if len(pages) >= (_SMALLEST_SECTION if folder.count("/") > 3 else 2)
        }


@per_graph
def text_of(graph: SiteGraph) -> PageText:
    return text_of(graph.whole) if graph.whole else PageText(graph)


def _in_most(pages: Collection[array[int]]) -> set[int]:
    hashes, times = np.unique_counts(np.frombuffer(b"".join(pages), np.uint64))
    return set(hashes[2 * times > len(pages)].tolist())
