"""Clusters of texts that are nearly the same, by MinHash, in time that grows with their number."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sitegraph.parallel import in_batches, in_forks
from sitegraph.parse.words import split_words

_ALIKE = 0.75  # the share of two texts' pairs of words that both have; about one word in 14 may differ
_FEWEST_PAIRS = 40  # shorter texts are alike by chance, as stubs and captions are
_SHORTEST_PARAGRAPH = 80  # bytes
_SKETCH = 256  # the smallest hashes of a text stand for it
_BANDS, _ROWS = 16, 4  # two texts that are just alike share a band 998 times in 1,000
_MOST_RIVALS = 4  # in one band
_MIXERS = np.random.RandomState(0).randint(1 << 62, size=(_BANDS * _ROWS + 1, 1), dtype=np.uint64) * 2 + 1
_NAME_IN_CODE = re.compile(r"[a-z]\.?[A-Z]|\w_\w|\w\(")

Hashes = NDArray[np.uint64]
_Sketched = tuple[int, Hashes, list[int]]  # a page, its sketch and its bands


def clusters(
    pages: Iterable[int], text: Callable[[int], list[str]], subject: Callable[[int], str], workers: int = 0
) -> list[list[int]]:
    """Each page joins the first earlier one that it is like, so no chain of small changes makes a cluster.

    Pages whose `subject` differs are never alike.
    """
    leaders: dict[int, tuple[Hashes, list[int]]] = {}
    by_band: dict[int, list[int]] = {}
    # Reference pages use the same sentences of different functions. So pages are alike only if their code is equal.
    code = cache(lambda page: _code_in(text(page)))
    subjects = {page: subject(page) for page in pages}
    sharing = Counter(subjects.values())
    compared = (page for page in subjects if sharing[subjects[page]] > 1)

    def sketch_all(batch: list[int]) -> list[_Sketched]:
        return [sketched for page in batch if (sketched := _sketched(page, text(page), subjects[page]))]

    for page, sketch, bands in chain.from_iterable(in_forks(sketch_all, in_batches(compared), workers)):
        for rival in dict.fromkeys(leader for band in bands for leader in by_band.get(band, ())):
            if likeness(sketch, leaders[rival][0]) >= _ALIKE and code(rival) == code(page):
                leaders[rival][1].append(page)
                break
        else:
            leaders[page] = sketch, [page]
            for band in bands:
                holders = by_band.setdefault(band, [])
                if len(holders) < _MOST_RIVALS:
                    holders.append(page)
    return [members for _, members in leaders.values() if len(members) > 1]


def _sketched(page: int, blocks: list[str], subject: str) -> _Sketched | None:
    if not _is_prose(blocks) or (sketch := sketch_of(blocks)) is None:
        return None
    salt = crc32(subject.encode())
    least = (_MIXERS[1:] * sketch).min(axis=1).reshape(_BANDS, _ROWS)
    return page, sketch, [band ^ salt for band in np.bitwise_xor.reduce(least, axis=1).tolist()]


def sketch_of(blocks: list[str]) -> Hashes | None:
    """What `likeness` compares. None if the text is too short to tell by."""
    pairs = _pairs(split_words(blocks))
    return pairs[:_SKETCH].copy() if len(pairs) >= _FEWEST_PAIRS else None


def _is_prose(blocks: list[str]) -> bool:
    """Lists and tables are alike by nature: a category and its largest part, or one table for each product."""
    sizes = list(map(len, map(str.encode, blocks)))
    return 2 * sum(size for size in sizes if size >= _SHORTEST_PARAGRAPH) > sum(sizes)


def _pairs(words: list[bytes]) -> Hashes:
    """The distinct hashes of each word with the next, sorted."""
    hashes = np.fromiter(map(crc32, words), np.uint64, len(words))
    mixed = (hashes[:-1] << 32 | hashes[1:]) * _MIXERS[0]
    pairs = np.sort((mixed ^ mixed >> 29) * _MIXERS[0])
    distinct: Hashes = np.append(pairs[:1], pairs[1:][pairs[1:] != pairs[:-1]])  # np.unique is slower
    return distinct


def _code_in(blocks: list[str]) -> int:
    listings = {block for block in blocks if block.endswith("\n")}
    names = filter(_NAME_IN_CODE.search, set(" ".join(blocks).split()))
    return crc32("\0".join(sorted(listings.union(names))).encode())


def likeness(one: Hashes, other: Hashes) -> float:
    """Jaccard's index, as far as both sketches reach."""
    reach = min((each[-1] for each in (one, other) if len(each) == _SKETCH), default=None)
    if reach is not None:
        one, other = one[one <= reach], other[other <= reach]
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared / (len(one) + len(other) - shared)
