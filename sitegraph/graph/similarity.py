"""Clusters of texts that are nearly the same, by MinHash, in time that grows with their number."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sitegraph.graph.text import split_words

_ALIKE = 0.75  # the share of two texts' pairs of words that both have; about one word in 14 may differ
_FEWEST_PAIRS = 40  # shorter texts are alike by chance, as stubs and captions are
_SKETCH = 256  # the smallest hashes of a text stand for it
_BANDS, _ROWS = 16, 4  # two texts that are just alike share a band 998 times in 1,000
_MOST_RIVALS = 4  # in one band
_MIXERS = np.random.RandomState(0).randint(1 << 62, size=(_BANDS * _ROWS + 1, 1), dtype=np.uint64) * 2 + 1
_NAME_IN_CODE = re.compile(r"[a-z][A-Z]|\w_\w|\w\(")

_Hashes = NDArray[np.uint64]


def clusters(texts: Iterable[tuple[int, list[str]]]) -> list[list[int]]:
    """Each text joins the first earlier one that it is like, so no chain of small changes makes a cluster."""
    leaders: dict[int, tuple[_Hashes, list[int]]] = {}
    by_band: dict[int, list[int]] = {}
    for name, blocks in texts:
        words = split_words(" ".join(blocks))
        pairs = _pairs(words)
        if len(pairs) < _FEWEST_PAIRS:
            continue
        sketch, code = pairs[:_SKETCH].copy(), _code_in(blocks, words)
        least = (_MIXERS[1:] * sketch).min(axis=1).reshape(_BANDS, _ROWS)
        bands = [band ^ code for band in np.bitwise_xor.reduce(least, axis=1).tolist()]
        rivals = dict.fromkeys(leader for band in bands for leader in by_band.get(band, ()))
        leader = next((each for each in rivals if _likeness(sketch, leaders[each][0]) >= _ALIKE), None)
        if leader is not None:
            leaders[leader][1].append(name)
            continue
        leaders[name] = sketch, [name]
        for band in bands:
            if len(holders := by_band.setdefault(band, [])) < _MOST_RIVALS:
                holders.append(name)
    return [members for _, members in leaders.values() if len(members) > 1]


def _pairs(words: list[str]) -> _Hashes:
    """The sorted hashes of each word with the next."""
    hashes = np.fromiter(map(crc32, map(str.encode, words)), np.uint64, len(words))
    mixed = (hashes[:-1] << 32 | hashes[1:]) * _MIXERS[0]
    return np.unique((mixed ^ mixed >> 29) * _MIXERS[0])


def _code_in(blocks: list[str], words: list[str]) -> int:
    """Reference pages use the same sentences of different functions. So texts are alike only if their code is equal."""
    listings = {block for block in blocks if block.endswith("\n")}
    names = filter(_NAME_IN_CODE.search, set(words))
    return crc32("\0".join(sorted(listings.union(names))).encode())


def _likeness(one: _Hashes, other: _Hashes) -> float:
    """Jaccard's index, as far as both sketches reach."""
    reach = min((each[-1] for each in (one, other) if len(each) == _SKETCH), default=None)
    if reach is not None:
        one, other = one[one <= reach], other[other <= reach]
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared / (len(one) + len(other) - shared)
