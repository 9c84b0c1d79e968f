"""What a word is, in any script, and how many a page's blocks have."""

import re
from array import array
from itertools import compress, count
from operator import not_
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from sitegraph.model.packing import unpack

_HAN, _HIRAGANA, _KATAKANA = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af", "\u3041-\u309f", "\u30a1-\u30ff"
_THAI_TO_KHMER = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _THAI_TO_KHMER
# Where a script puts no spaces between words, a word is taken to be of the usual length.
# It is compiled on use: its character classes take milliseconds, and most crawls read no text.
_WORD = (
    rf"[^\W_{UNSPACED}][^\s{UNSPACED}]*|[{_HAN}]{{1,2}}|[{_HIRAGANA}]{{1,3}}|[{_KATAKANA}]+|[{_THAI_TO_KHMER}]{{1,5}}"
)
_SIGNS = bytes(byte for byte in range(1, 128) if not (chr(byte).isalnum() or chr(byte).isspace()))


class MeasuredText(NamedTuple):
    """With these figures, a page's own words can be counted without its blocks being unpacked."""

    packed: bytes  # a `text.Reading`
    hashes: array[int]  # of each block
    words: array[int]  # in each block


def measured(packed: bytes) -> MeasuredText:
    blocks: list[str] = unpack(packed)[0] if packed else []
    return MeasuredText(packed, array("Q", map(xxh3_64_intdigest, map(str.encode, blocks))), word_counts(blocks))


def word_counts(blocks: list[str]) -> array[int]:
    """
    >>> word_counts(["It's well-known - 3 words", "我们喜欢园艺。"]).tolist()
    [4, 3]
    """
    # ASCII needs no regular expression. No parser lets a NUL into a page's text.
    plain = "\0".join(blocks).encode().translate(None, _SIGNS).split(b"\0") if blocks else []
    counts = array("I", map(len, map(bytes.split, plain)))
    for at in compress(count(), map(not_, map(str.isascii, blocks))):
        counts[at] = len(re.findall(_WORD, blocks[at]))
    return counts


def split_words(blocks: list[str]) -> list[bytes]:
    """Roughly, and fast: punctuation stays with its word."""
    spaced = (block if block.isascii() else " ".join(re.findall(_WORD, block)) for block in blocks)
    return " ".join(spaced).encode().split()
