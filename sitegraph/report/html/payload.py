"""Data for the scripts, as gzip in base64: small, and unable to end the element that holds it.

scripts/data.js reads it back.
"""

import gzip
from base64 import b64encode
from collections.abc import Sequence
from itertools import chain

import numpy as np
from msgspec import json


def pack_json(value: object) -> str:
    return _zipped(json.encode(value))


def pack_lists(lists: Sequence[Sequence[int]]) -> str:
    """Sorted lists of page numbers: how many lists, each one's length, then the gaps within each.

    A menu, or a fault on every page, makes the same gaps over and over, which compress to almost nothing.
    """
    lengths = np.array([len(each) for each in lists], np.int64)
    numbers = np.fromiter(chain.from_iterable(lists), np.uint32, lengths.sum())
    gaps = np.diff(numbers, prepend=np.uint32(0))
    firsts = (lengths.cumsum() - lengths)[lengths > 0]
    gaps[firsts] = numbers[firsts]
    words = np.concatenate([[len(lists)], lengths, gaps], dtype="<u4", casting="unsafe")
    # All the low bytes, then the next, and so on: the high ones are nearly all zero.
    return _zipped(words.view(np.uint8).reshape(-1, 4).T.tobytes())


def _zipped(data: bytes) -> str:
    return b64encode(gzip.compress(data, compresslevel=5, mtime=0)).decode()
