"""Where each box of a map goes: sections in columns, read downward and then across. In points, y growing downward."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from math import ceil, inf, sqrt
from typing import NamedTuple

from sitegraph.draw.common.text_width import filled_lines
from sitegraph.draw.map.cards import Card, Cards, Form
from sitegraph.draw.map.model import Box, Boxes, Role

WIDTH = 1155
GUTTER = 20
INDENT = 12
SHEETS = 6  # what shows of a stack below its top sheet
_COLUMNS, _MOST_COLUMNS = 5, 6
_MOST_HEADS = 14  # with more sections than this, the small ones that show no rows are slim
_DEEPEST_INDENT = 5
_BETWEEN_ROWS, _BELOW_HEAD, _BETWEEN_SECTIONS, _BETWEEN_TABS = 3, 5, 20, 6
_STEP = 8  # in searching for a height
_SHORT = 460  # a section that is no taller than this stays in one column


class Placed(NamedTuple):
    card: Card
    left: float
    top: float

    @property
    def bottom(self) -> float:
        return self.top + self.card.height


class Block(NamedTuple):
    """A section and its rows, placed from its own corner."""

    cards: list[Placed]
    span: int  # columns
    height: float


class Layout(NamedTuple):
    places: dict[Box, Placed]
    width: float
    height: float


class Columns:
    """The ways to share out the sections, as the top box has them now."""

    def __init__(self, boxes: Boxes, cards: Cards, tagged: Iterable[Box]) -> None:
        self._root, self._cards = boxes.root, cards
        sections = sorted(boxes.sections(), key=lambda box: -box.count)
        self._heads = {*tagged, *(sections if len(sections) <= _MOST_HEADS else sections[: _MOST_HEADS // 2])}
        self._made: dict[tuple[object, ...], Block] = {}
        self._is_one_row = boxes.breadth <= _MOST_COLUMNS
        self._count = _MOST_COLUMNS if boxes.breadth == _MOST_COLUMNS else _COLUMNS
        self._width = (WIDTH + GUTTER) // self._count - GUTTER

    def fit(self, height: float) -> bool:
        blocks = self._blocks(height)
        return all(block.height <= height for block in blocks) and _span(_stacked(blocks, height)) <= self._count

    def widen(self, height: float) -> None:
        """Add columns, so that however many boxes there are, they keep the shape of a sheet of this height."""
        length = sum(block.height + _BETWEEN_SECTIONS for block in self._blocks(inf))
        self._count = max(self._count, ceil(sqrt(1.2 * self._count * length / height)))

    def layout(self, room: float) -> Layout:
        """As low as it can be, and then as even. It is within `room` if it can `fit` that."""
        tallest = max((block.height for block in self._blocks(inf)), default=0)
        height = min(tallest, _SHORT, room)
        while not self.fit(height):
            height = min(height + _STEP, room) if height < room else height * 1.02 + 1
        blocks = self._blocks(height)
        columns = _evened(_stacked(blocks, height), self._count)
        places, left, bottom = {}, 0.0, 0.0
        for column in columns:
            for block, top in zip(column, _tops(column), strict=True):
                for card, x, y in block.cards:
                    places[card.box] = Placed(card, left + x, top + y)
            bottom = max(bottom, _height(column))
            left += column[0].span * (self._width + GUTTER)
        return Layout(places, max(0, left - GUTTER), bottom)

    def _blocks(self, height: float) -> list[Block]:
        """From one try to the next, only one section changes."""
        shapes = [(height, *section.walk()) for section in self._root.children]
        self._made = {
            shape: self._made.get(shape) or self._block(section, height)
            for shape, section in zip(shapes, self._root.children, strict=True)
        }
        return list(self._made.values())

    def _block(self, section: Box, height: float) -> Block:
        """One that is taller than `height` takes several columns."""
        if not self._has_head(section):
            tab = self._cards.of(section, Form.TAB, self._width)
            return Block([Placed(tab, 0, 0)], 1, _room_for(tab))
        head = self._cards.of(section, Form.HEAD, self._width)
        families = [list(self._rows(child)) for child in section.children]
        runs = _shared_out(families, height - head.height - _BELOW_HEAD + _BETWEEN_ROWS, self._count)
        span = max(1, len(runs))
        head = self._cards.of(section, Form.HEAD, span * (self._width + GUTTER) - GUTTER)
        placed, bottom = [Placed(head, 0, 0)], head.height
        for number, run in enumerate(runs):
            top = head.height + _BELOW_HEAD
            for row in run:
                placed.append(Placed(row, number * (self._width + GUTTER) + self._width - row.width, top))
                bottom = max(bottom, top + _room_for(row))
                top += _room_for(row) + _BETWEEN_ROWS
        return Block(placed, span, bottom)

    def _has_head(self, section: Box) -> bool:
        """On a small site even a single page has one, if the start page links to it."""
        is_main = self._is_one_row and section.role is Role.BRANCH and 1 in section.depths
        return is_main or bool(section.children) or section in self._heads

    def _rows(self, first: Box) -> Iterator[Card]:
        waiting = [(first, 1)]
        while waiting:
            box, level = waiting.pop()
            yield self._cards.of(box, Form.ROW, self._width - 2 - INDENT * min(level, _DEEPEST_INDENT))
            waiting += ((child, level + 1) for child in reversed(box.children))


def _room_for(card: Card) -> float:
    return card.height + SHEETS if card.is_stack else card.height


def _length(rows: list[Card]) -> float:
    return sum(_room_for(row) + _BETWEEN_ROWS for row in rows)


def _shared_out(families: list[list[Card]], room: float, most: int) -> list[list[Card]]:
    """As few runs of rows as fit the room, of about equal length. A family is parted only if it is too long."""
    wholes: list[list[Card]] = []
    for family in families:
        wholes += [family] if _length(family) <= room else [family[:2], *([row] for row in family[2:])]
    span = min(most, len(filled_lines(wholes, _length, room)))
    share = sum(map(_length, wholes)) / max(1, span)
    while len(runs := filled_lines(wholes, _length, share)) > span:
        share = min(share + _STEP, room) if share < room else share * 1.1
    return [list(chain.from_iterable(run)) for run in runs]


def _gap(above: Block, below: Block) -> float:
    are_tabs = above.cards[0].card.form is below.cards[0].card.form is Form.TAB
    return _BETWEEN_TABS if are_tabs else _BETWEEN_SECTIONS


def _tops(column: list[Block]) -> list[float]:
    tops = [0.0]
    for above, below in pairwise(column):
        tops.append(tops[-1] + above.height + _gap(above, below))
    return tops


def _height(column: list[Block]) -> float:
    return _tops(column)[-1] + column[-1].height


def _span(columns: list[list[Block]]) -> int:
    return sum(column[0].span for column in columns)


def _stacked(blocks: list[Block], height: float) -> list[list[Block]]:
    """As many to a column as fit. One that spans several has them to itself."""
    columns: list[list[Block]] = []
    used = 0.0
    for block in blocks:
        last = columns[-1][-1] if columns else None
        if last and last.span == block.span == 1 and used + _gap(last, block) + block.height <= height:
            used += _gap(last, block) + block.height
            columns[-1].append(block)
        else:
            used = block.height
            columns.append([block])
    return columns


def _evened(columns: list[list[Block]], count: int) -> list[list[Block]]:
    """Use the spare columns, then hand blocks on to the next column while that makes the two more alike."""
    while _span(columns) < count and (shared := [column for column in columns if len(column) > 1]):
        tallest = max(shared, key=_height)
        at = columns.index(tallest)
        columns.insert(at + 1, [tallest.pop()])
        _level(columns)
    _level(columns)
    return columns


def _level(columns: list[list[Block]]) -> None:
    has_moved = True
    while has_moved:
        has_moved = False
        for one, other in pairwise(columns):
            while len(one) > 1 and other[0].span == 1 and _height([one[-1], *other]) < _height(one):
                other.insert(0, one.pop())
                has_moved = True
