"""What a page says about where it and other pages lie: its trails, its categories and its lists of links.

A link is held as its place among the page's targets, and its words are left in the link columns. So a
menu that every page repeats costs each of them about a byte for each link.
"""

from collections.abc import Sequence
from enum import StrEnum
from itertools import accumulate, count

from msgspec import Struct

from sitegraph.model.packing import pack, unpack

NOWHERE = -1  # the place of a link that leads to no page of its own

# The letters of a LinkList's shape. "h(aa)a" is a heading over two links, and then a third link.
LINK, HEADING, OPEN, CLOSE = "ah()"


class Mark(StrEnum):
    """How a page marks a trail. One that it does not mark goes by the tag and class of what holds it."""

    UP = "up"
    DATA = "data"  # JSON-LD
    BREADCRUMBS = "crumbs"
    CATEGORIES = "categories"  # side by side, unlike the steps of the others


class Trail(Struct, array_like=True, frozen=True, gc=False):
    style: str
    steps: tuple[int | str, ...]  # from the top: places, or URLs that the page does not link to


class LinkList(Struct, array_like=True, frozen=True, gc=False):
    """A menu, a table of contents or a plain list."""

    shape: str
    labels: tuple[str, ...]  # the words before each OPEN
    places: tuple[int, ...]  # one for each LINK

    def extended(self, places: tuple[int, ...]) -> LinkList:
        """With more links at its end, as deep in its headings as its outermost."""
        depths = list(accumulate({OPEN: 1, CLOSE: -1}.get(letter, 0) for letter in self.shape))
        top = min(depth for depth, letter in zip(depths, self.shape, strict=True) if letter == LINK)
        end = max(at for at, depth in enumerate(depths) if depth == top) + 1
        shape = self.shape[:end] + LINK * len(places) + self.shape[end:]
        return LinkList(shape, self.labels, self.places + places)


class Signposts(Struct, array_like=True, frozen=True, gc=False):
    trails: tuple[Trail, ...] = ()
    lists: tuple[LinkList, ...] = ()

    def packed(self) -> bytes:
        return pack((self.trails, self.lists))

    @staticmethod
    def unpacked(packed: bytes) -> Signposts:
        signposts: Signposts = unpack(packed, Signposts)
        return signposts


def renumbered(packed: bytes | None, old: Sequence[int], new: Sequence[int]) -> bytes | None:
    """For a page whose targets were edited. A link that is gone leads nowhere."""
    if packed is None:
        return None
    place_of = dict(zip(new, count()))
    moved = {at: place_of.get(target, NOWHERE) for at, target in enumerate(old)} | {NOWHERE: NOWHERE}
    signposts = Signposts.unpacked(packed)
    trails = [
        Trail(trail.style, tuple(step if isinstance(step, str) else moved[step] for step in trail.steps))
        for trail in signposts.trails
    ]
    lists = [LinkList(each.shape, each.labels, tuple(moved[at] for at in each.places)) for each in signposts.lists]
    return Signposts(tuple(trails), tuple(lists)).packed()


NO_SIGNPOSTS = Signposts().packed()  # unlike None, this says that they were looked for
