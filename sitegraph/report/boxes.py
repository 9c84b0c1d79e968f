"""What the exports of the map say of a box."""

from collections.abc import Iterator

from sitegraph.draw.common.palette import BRANCHES, GREY
from sitegraph.draw.map.model import Box, Role
from sitegraph.words import clip, count

_LONGEST_NAME = 100


def indented(top: Box) -> Iterator[tuple[Box, int]]:
    """Each box, before its children, with how far it lies below the top."""
    levels = {top: 0}
    for box in top.walk():
        levels.update(dict.fromkeys(box.children, levels[box] + 1))
        yield box, levels[box]


def name_of(box: Box) -> str:
    return clip(box.name, _LONGEST_NAME)


def facts(box: Box) -> str:
    """Its pages and faults, with those of all under it. The name of a stack counts its pages already."""
    is_counted = box.role in (Role.STACK, Role.REST) and box.name.startswith(f"{box.count:,} ")
    pages = 0 if is_counted or box.count == 1 else box.count
    counts = (pages, "page"), (box.broken, "broken link"), (box.orphans, "orphan"), (box.unread, "unread link")
    return ", ".join(count(number, noun) for number, noun in counts if number)


def colour_of(section: Box, number: int) -> str:
    return BRANCHES[number % len(BRANCHES)] if section.role is Role.BRANCH and section.count > 1 else GREY
