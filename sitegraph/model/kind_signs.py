"""What a page shows of its own sort, apart from its URL, title and links."""

from functools import lru_cache

from msgspec import Struct

from sitegraph.model.packing import unpack
from sitegraph.model.page_facts import PageFacts


class Signs(Struct, gc=False, array_like=True):
    types: list[str] = []  # as og:type, JSON-LD and microdata declare them
    classes: list[str] = []  # the first few of <body> that hold no number
    forms: list[int] = []  # for each form, a hash of its fields' names; odd if one is a password
    nofollow: bool = False  # it asks robots to follow none of its links
    missing: list[int] = []  # places among its targets: pages that a wiki's text links to, and marks as missing
    invited: list[int] = []  # the same in tabs and trails, which only invite one to write them


_NONE = Signs()


def signs_of(facts: PageFacts) -> Signs:
    """Empty if none were recorded. They are shared, and must not be changed."""
    return _unpacked(facts.signs) if facts.signs else _NONE


@lru_cache(maxsize=256)  # the pages of one template mostly have the same
def _unpacked(packed: bytes) -> Signs:
    signs: Signs = unpack(packed, Signs)
    return signs
