"""Which parts get a box of their own, in what order, and how the others are counted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count as numbers
from math import inf
from typing import NamedTuple

from sitegraph.draw.map.parts import Part, Role
from sitegraph.graph.segment_names import PAGES
from sitegraph.words import clip

_NAMELESS_SHARE = 0.1  # of the content: no box without a name holds more
_STACK = 13  # so many pages of one sort say more as a number than by their names
_SLIGHT = 3  # pages in a part that can lie in a stack, as a post with two attachments can
_MOST_AT_ONCE = 30  # children that are named to bring the rest within its share; if it takes more, it is cut in runs
_MOST_SECTIONS = 22  # that are named before a small one is opened
_NOTABLE_SHARE = 0.03  # of the content: a smaller part of a section stays closed
_ROOM_FOR_RUNS = 30  # boxes; a map that may have fewer would be nothing but runs
_TASTE = 3  # children that every section shows
_HANDFUL = 8  # further down, children are shown all or none, unless their parent is a large part of the site
_LONG_LIST = 12  # of single pages
_SHEETFUL = 60  # single pages
_SPARSE = 24  # a map with fewer boxes has room to name some pages of a stack
_FADE = 0.3  # what a name is worth, against one a level higher
_NUMBER = re.compile(r"\d+")


class Group(NamedTuple):
    """Parts that share a box."""

    name: str
    role: Role
    parts: list[Part]


class _Family:
    """The children of one part, and how many of them are named."""

    def __init__(self, parent: Part, level: int, most_nameless: float) -> None:
        self.parent, self.level, self._most_nameless = parent, level, most_nameless
        self.stacked = _stacked(parent)
        self.named = 0
        self.boxes = 0
        changed = {child for child in parent.children if any(part.change for part in child.walk())}
        self.urgent = len(changed) + sum(child.role is not Role.BRANCH for child in parent.children)
        #: The order in which they are named. Among equals it is the site's.
        self.ranked = sorted(
            parent.children,
            key=lambda child: (child.role is Role.BRANCH, child not in changed, child in self.stacked, -child.size),
        )
        self.loose = len(parent.children) - len(self.stacked - changed)
        self.needed = self._needed()

    def _needed(self) -> int | None:
        """How many must be named for the rest to be within its share. None if that is too many."""
        rest = sum(child.size for child in self.ranked[: self.loose])
        for named, child in enumerate(self.ranked[: min(self.loose, _MOST_AT_ONCE)]):
            if rest <= self._most_nameless:
                return named
            rest -= child.size
        return min(self.loose, _MOST_AT_ONCE) if rest <= self._most_nameless else None

    def shown(self, named: int, has_room: bool) -> list[Part | Group]:
        own = set(self.ranked[:named])
        begun = {child.sort if child in self.stacked else "" for child in own}
        hidden: dict[str, list[Part]] = defaultdict(list)
        for child in self.parent.children:
            if child not in own:
                hidden[child.sort if child in self.stacked else ""].append(child)
        own.update(parts[0] for parts in hidden.values() if len(parts) == 1)
        rest = hidden.pop("", [])
        groups = [
            Group(f"{len(parts):,} {'more ' if sort in begun else ''}{sort}", Role.STACK, parts)
            for sort, parts in hidden.items()
        ]
        if has_room and sum(part.size for part in rest) > self._most_nameless:
            for run in _runs(sorted(rest, key=_alphabetically), self._most_nameless):
                groups.append(Group(f"{clip(run[0].name, 24)} … {clip(run[-1].name, 24)}", Role.RUN, run))
                own.update(run if len(run) == 1 else ())
        else:
            groups.append(Group(_name_of_rest(rest, self.level, is_all=not own and not groups), Role.REST, rest))
        children = [child for child in self.parent.children if child in own]
        return [
            *(child for child in children if child.role is Role.BRANCH),
            *(group for group in groups if len(group.parts) > 1),
            *(child for child in children if child.role is not Role.BRANCH),
        ]


class Folding:
    """`is_thorough` goes on to the last box that is allowed. Otherwise it stops where more would only be noise."""

    def __init__(self, top: Part, most_boxes: int, is_thorough: bool) -> None:
        self._top, self._most_boxes, self._is_thorough = top, most_boxes, is_thorough
        near = [part for child in top.children for part in (child, *child.children)]
        self._content = top.size - sum(part.size for part in near if part.role is not Role.BRANCH)
        self._most_nameless = _NAMELESS_SHARE * self._content
        self._long_list = max(_LONG_LIST, _SHEETFUL // max(1, len(top.children)))
        # If the top has nothing but a stack, as a category in focus has, its pages are what is to be shown.
        is_flat = not any(child.children for child in top.children if child.role is Role.BRANCH)
        self._taste = _SHEETFUL if is_flat else _TASTE
        self._boxes = 1
        self._waiting: list[tuple[float, int, _Family, int]] = []
        self._turns = numbers()
        self._seen = {top}
        self._is_kept = False

    def steps(self) -> Iterator[tuple[Part, list[Part | Group]]]:
        """A part, and what to show under it from now on. Unless `keep` is called, that part shows no more."""
        self._offer(_Family(self._top, 1, self._most_nameless))
        is_sparse = None
        while self._waiting:
            worth, _, family, named = heappop(self._waiting)
            if not worth and not self._is_thorough:
                # Decided once, so that stacks that are alike look alike.
                is_sparse = self._boxes < _SPARSE if is_sparse is None else is_sparse
                if not is_sparse or named > self._taste or family.parent.role is Role.ARCHIVES:
                    continue
            room = self._most_boxes - self._boxes + family.boxes
            shown = family.shown(named, has_room=self._most_boxes >= _ROOM_FOR_RUNS)
            self._is_kept = False
            if len(shown) <= room:
                yield family.parent, shown
            if self._is_kept:
                self._boxes += len(shown) - family.boxes
                family.named, family.boxes = named, len(shown)
                self._offer(family, is_spare=not worth)
                for child in shown:
                    if isinstance(child, Part) and child not in self._seen and child.role is not Role.MIRRORS:
                        self._seen.add(child)
                        self._offer(_Family(child, family.level + 1, self._most_nameless))
            elif not family.boxes and named > 2 * _TASTE and family.level == 2:  # a section is better half open
                self._wait(family, named * 2 // 3, -worth)

    def keep(self) -> None:
        self._is_kept = True

    def _offer(self, family: _Family, is_spare: bool = False) -> None:
        """Those that only fill spare room take turns."""
        if family.named < len(family.ranked):
            named, worth = self._next(family)
            self._wait(family, named, 0 if is_spare else worth)

    def _wait(self, family: _Family, named: int, worth: float) -> None:
        heappush(self._waiting, (-worth, next(self._turns), family, min(named, len(family.ranked))))

    def _next(self, family: _Family) -> tuple[int, float]:
        """How many children to name next, and what that is worth, in pages. At 0 it is only for spare room."""
        parent, level, named, loose = family.parent, family.level, family.named, family.loose
        whole, fade = self._top.size, _FADE ** (level - 2)
        more = named + 1 + named // 16  # so that naming thousands takes few steps
        child = family.ranked[named]
        if level == 1 and named < min(loose, max(_LONG_LIST, family.needed or 0)):
            return more, inf
        if level == 1 and named < min(loose, _MOST_SECTIONS) and child.children:
            return more, self._most_nameless + child.size
        if not family.boxes:
            return self._first(family)
        if named < min(family.urgent, _LONG_LIST):
            return more, whole / (named + 1)
        is_short = loose <= self._long_list + 2 or named < self._long_list
        if named >= loose or (child.size == 1 and not is_short):
            return max(more, _TASTE), 0
        return more, fade * (child.size + min(parent.size, 4 * _LONG_LIST) / (named + 2))

    def _first(self, family: _Family) -> tuple[int, float]:
        """Likewise, for a part that is still closed."""
        parent, loose, whole = family.parent, family.loose, self._top.size
        named = max(family.needed or 0, min(loose, _TASTE), min(family.urgent, _TASTE))
        is_large = parent.size >= max(_STACK, 2 * self._most_nameless)
        if parent.role is Role.ARCHIVES and not family.urgent:
            return 0, parent.size if len({child.sort for child in parent.children}) > 1 else 0
        if family.level <= 2:
            return named, whole + parent.size if is_large or family.urgent else 4 * parent.size
        if family.urgent:
            return named, whole
        worth = parent.size * _FADE ** (family.level - 2)
        if is_large and loose and family.needed is not None:
            return named, worth
        if 0 < loose <= _HANDFUL and parent.size >= _NOTABLE_SHARE * self._content:
            return loose, min(worth / loose, 0.9)
        return max(named, _TASTE), 0


def holds(part: Part) -> str:
    """As in "54 posts", if all its children lie in one stack."""
    sorts = {child.sort for child in part.children}
    is_stack = len(sorts) == 1 and len(part.children) > 1 and len(_stacked(part)) == len(part.children)
    return f"{len(part.children):,} {sorts.pop()}" if is_stack else ""


def _stacked(parent: Part) -> set[Part]:
    """Its children that are many of one sort. All archives are."""
    if parent.role is Role.ARCHIVES:
        return set(parent.children)
    slight = [child for child in parent.children if child.size <= _SLIGHT and not child.sort.endswith(PAGES)]
    sizes = Counter(child.sort for child in slight)
    return {child for child in slight if child.sort and sizes[child.sort] >= _STACK}


def _alphabetically(part: Part) -> str:
    """With 9 before 10."""
    return _NUMBER.sub(lambda number: number[0].zfill(12), part.name.casefold())


def _runs(parts: list[Part], most: float) -> Iterator[list[Part]]:
    """Like the volumes of an encyclopaedia."""
    run: list[Part] = []
    size = 0
    for part in parts:
        if run and size + part.size > most:
            yield run
            run, size = [], 0
        run.append(part)
        size += part.size
    yield run


def _name_of_rest(parts: list[Part], level: int, is_all: bool) -> str:
    noun = "pages" if not any(part.children for part in parts) else "sections" if level == 1 else "parts"
    return f"{len(parts):,} {noun}" if is_all else f"{len(parts):,} more{'' if noun == 'parts' else ' ' + noun}"
