"""The pages' text: what repeats across the site, and how many words are a page's own."""

import re
from array import array
from collections import Counter, defaultdict
from functools import cached_property
from itertools import chain, filterfalse

from xxhash import xxh3_64_intdigest

from sitegraph.graph.details import holds_pages, readings
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.masking import masked
from sitegraph.model.packing import unpack
from sitegraph.urls import folders_above

_HAN, _HIRAGANA, _KATAKANA = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af", "\u3041-\u309f", "\u30a1-\u30ff"
_THAI_TO_KHMER = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _THAI_TO_KHMER
# Where a script puts no spaces between words, a word is taken to be of the usual length.
# These two are compiled on use: their character classes take milliseconds, and most crawls keep no text.
_WORD = (
    rf"[^\W_{_UNSPACED}][^\s{_UNSPACED}]*|[{_HAN}]{{1,2}}|[{_HIRAGANA}]{{1,3}}|[{_KATAKANA}]+|[{_THAI_TO_KHMER}]{{1,5}}"
)
_BRACKETED = r"\((?:[^()]|\([^()]*+\))*+\)|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]"
# Straight after a name, brackets are code: print(x), row[0].
_ASIDE = rf" ?(?<![^\W{_UNSPACED}])(?<![)\]])(?:{_BRACKETED})+(?![^\W{_UNSPACED}])|（[^（）]*+）"
_SIGNS = bytes(byte for byte in range(128) if not (chr(byte).isalnum() or chr(byte).isspace()))
_SMALLEST_SECTION = 5  # pages


class PageText:
    """The text of a crawl's pages. A block is repeated if it is on most pages of the site or of a folder."""

    def __init__(self, graph: SiteGraph) -> None:
        self._graph = graph
        self._words: dict[int, int] = {}

    @cached_property
    def is_available(self) -> bool:
        return self._graph.crawl.options.keep_text or holds_pages(self._graph.crawl)

    def blocks(self, page: int, *, repeated: bool = True, asides: bool = True) -> list[str]:
        """A page's readable blocks; with False, less those that repeat, or less what is in brackets."""
        blocks: list[str] = unpack(self._packed(page))[0] if repeated else self.own_blocks(page)
        if not asides:
            blocks = [block if block.endswith("\n") else re.sub(_ASIDE, "", block).strip() for block in blocks]
        return [masked(block.removesuffix("\n")) for block in blocks if block]

    def own_blocks(self, page: int) -> list[str]:
        """Those that do not repeat, unmasked. A preformatted one ends with a line break."""
        blocks: list[str] = unpack(self._packed(page))[0]
        shared = [self._repeated.get(folder, ()) for folder in folders_above(self._graph.crawl.urls[page])]
        hashes = _hashes(blocks)
        own = set(hashes)
        own.difference_update(*map(own.intersection, shared))
        return [block for block, hashed in zip(blocks, hashes, strict=True) if hashed in own]

    def words(self, page: int) -> int:
        """How many words a page has outside its repeated blocks."""
        if page not in self._words:
            self._words[page] = words_in(self.own_blocks(page))
        return self._words[page]

    def has_words(self, page: int, least: int) -> bool:
        """The first few blocks settle it for most pages."""
        return words_in(self.own_blocks(page)[:least]) >= least or self.words(page) >= least

    def has_more_than_prose(self, page: int) -> bool:
        """Whether it has a form to fill in, a player, a diagram or code."""
        return bool(unpack(self._packed(page))[1])

    def _packed(self, page: int) -> bytes:
        return next(filter(None, map(self._texts.get, self._graph.names_of(page))), b"[[],false]")

    @cached_property
    def _texts(self) -> dict[int, bytes]:
        crawl = self._graph.crawl
        if crawl.options.keep_text:
            return {url: record.text for url, record in crawl.records.items()}
        return {url: reading.text for url, reading in readings(crawl, text=True)}

    @cached_property
    def _repeated(self) -> dict[str, set[int]]:
        """By folder, the hashes of the blocks that most of its pages have."""
        # A copy of a page is no sign that its text is a template's, so each text counts once.
        texts: dict[str, dict[bytes, array[int]]] = defaultdict(dict)
        for page in self._graph.pages:
            packed = self._packed(page)
            hashes = array("Q", set(_hashes(unpack(packed)[0])))
            for folder in folders_above(self._graph.crawl.urls[page]):
                texts[folder][packed] = hashes
        repeated = {}
        for folder, pages in texts.items():
            if len(pages) >= (_SMALLEST_SECTION if folder.count("/") > 3 else 2):
                counts = Counter(chain.from_iterable(pages.values()))
                repeated[folder] = {block for block, times in counts.items() if 2 * times > len(pages)}
        return repeated


@per_graph
def text_of(graph: SiteGraph) -> PageText:
    return text_of(graph.whole) if graph.whole else PageText(graph)


def split_words(blocks: list[str]) -> list[bytes]:
    """Roughly, and fast: punctuation stays with its word."""
    spaced = (block if block.isascii() else " ".join(re.findall(_WORD, block)) for block in blocks)
    return " ".join(spaced).encode().split()


def words_in(blocks: list[str]) -> int:
    """
    >>> words_in(["It's well-known - 3 words"]), words_in(["我们喜欢园艺。"])
    (4, 3)
    """
    plain = " ".join(filter(str.isascii, blocks)).encode()  # which needs no regular expression
    others = " ".join(filterfalse(str.isascii, blocks))
    return len(plain.translate(None, _SIGNS).split()) + (re.subn(_WORD, "", others)[1] if others else 0)


def _hashes(blocks: list[str]) -> list[int]:
    return list(map(xxh3_64_intdigest, map(str.encode, blocks)))
