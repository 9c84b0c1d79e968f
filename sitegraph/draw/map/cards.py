"""What each box of a map says, and so how tall it is. Colour comes later."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from sitegraph.draw.common.text_width import width_of
from sitegraph.draw.map.lettering import SMALL, lines_of
from sitegraph.draw.map.model import Box, Role
from sitegraph.draw.map.signs import CHANGES, UNREAD, Sign

PADDING = 8
LINE, HEAD_LINE = 14, 17
HEAD_SIZE = 13
BETWEEN_NOTES = 6
_ROW_ROOM, _HEAD_ROOM = 10, 36  # all but the lines of the name
_MOST_LINES = 2  # of a row. The name of a section is never cut
_LEAST_FOR_NAME = 0.45  # of a row's width


class Form(Enum):
    HEAD = auto()  # of a section, over its rows
    TAB = auto()  # a section that shows no rows
    ROW = auto()


class Note(NamedTuple):
    """A figure at the right of a name."""

    text: str
    sign: Sign | None = None

    @property
    def width(self) -> float:
        return width_of(self.text, SMALL, bold=self.sign is not None) + BETWEEN_NOTES


class Card(NamedTuple):
    box: Box
    form: Form
    width: float
    height: float
    lines: tuple[str, ...]
    notes: list[Note]
    is_stack: bool = False
    has_notes_below: bool = False
    is_bold: bool = False


class Cards:
    def __init__(self, signs_on: Callable[[Box], dict[Sign, int]]) -> None:
        self.signs_on = signs_on
        self._made: dict[tuple[Box, Form, float, bool], Card] = {}

    def of(self, box: Box, form: Form, width: float) -> Card:
        key = box, form, width, bool(box.children)
        if key not in self._made:
            self._made[key] = self._head(box, width) if form is Form.HEAD else self._slim(box, form, width)
        return self._made[key]

    def signs(self, box: Box) -> list[Note]:
        if box.change and box.changes.total() == 1:
            return [Note(box.change, CHANGES[box.change])]
        return [Note(f"{sign.symbol}{number:,}", sign) for sign, number in self.signs_on(box).items()]

    def _head(self, box: Box, width: float) -> Card:
        lines = lines_of(box.name, width - 2 * PADDING - 4, HEAD_SIZE, bold=True)
        return Card(box, Form.HEAD, width, _HEAD_ROOM + HEAD_LINE * len(lines), lines, self.signs(box))

    def _slim(self, box: Box, form: Form, width: float) -> Card:
        is_stack = box.role in (Role.STACK, Role.RUN, Role.MIRRORS) or bool(box.holds and not box.children)
        notes = self.signs(box)
        if is_stack and box.holds and not box.holds.endswith(box.name.lower()):
            notes.append(Note(box.holds))
        elif box.count > 1 and box.role is not Role.STACK and not box.name.startswith(f"{box.count:,} "):
            notes.append(Note(f"{box.count:,}"))
        notes.sort(key=lambda note: note.sign is UNREAD)  # as in "12 +30"
        room, taken = width - 2 * PADDING, sum(note.width for note in notes)
        is_below = room - taken < _LEAST_FOR_NAME * width
        is_bold = form is Form.TAB and box.role is Role.BRANCH and box.count > 1
        most = None if form is Form.TAB or box.role is Role.MIRRORS else _MOST_LINES
        lines = lines_of(box.name, room, SMALL, is_bold, most, beside=0 if is_below else taken)
        height = _ROW_ROOM + LINE * (len(lines) + 1 if is_below else len(lines))
        return Card(box, form, width, height, lines, notes, is_stack, is_below, is_bold)
