"""What stands above and below a map: its heading, its panels of names, and its key."""

from typing import NamedTuple

from sitegraph.draw.common.heading import Phrase
from sitegraph.draw.common.palette import INK, MUTED, SLATE, tint
from sitegraph.draw.common.text_width import cut_end, cut_start, filled_lines, width_of
from sitegraph.draw.graphviz import dot
from sitegraph.draw.map.lettering import SMALL, lines_of
from sitegraph.draw.map.model import Box
from sitegraph.draw.map.painter import BETWEEN_DASHES, DASH
from sitegraph.draw.map.sheet import Frame, Sheet
from sitegraph.draw.map.signs import Sign

HEADING = 50
MOST_ITEMS = 3  # in a panel
_NAME_SIZES, _FIGURE_SIZE = (28, 24, 20, 17), 24
_LINE = 16
_INSET, _BETWEEN_PANELS, _ABOVE = 14, 12, 20


class Item(NamedTuple):
    path: str
    note: str = ""
    url: str = ""


class Panel(NamedTuple):
    """A title over a few paths, or over a sentence."""

    title: str
    colour: str
    items: tuple[Item, ...] = ()
    sentence: str = ""
    weight: float = 1  # its width, against the others'


class Entry(NamedTuple):
    """Of the key: a sign, a colour, or with neither the dashes."""

    text: str
    sign: Sign | None = None
    colour: str = ""
    is_title: bool = False  # of the colours that follow


class Captions(NamedTuple):
    name: str
    subtitle: str
    figures: list[Phrase]
    panels: list[Panel]
    key: list[Entry]
    small_print: list[str]
    tags: dict[Box, list[str]]  # words to pin on sections


def add_heading(sheet: Sheet, captions: Captions, width: float) -> None:
    right = width
    for number, noun, colour in reversed(captions.figures):
        taken = max(width_of(number, _FIGURE_SIZE, bold=True), width_of(noun, SMALL))
        right -= taken
        sheet.cells(right, 14, [(dot.markup(number, colour, _FIGURE_SIZE, bold=True), taken, "right")])
        sheet.cells(right, 38, [(dot.markup(noun, MUTED, SMALL), taken, "right")])
        right -= 24
    size = next((size for size in _NAME_SIZES if width_of(captions.name, size, bold=True) <= right), _NAME_SIZES[-1])
    sheet.text(0, 12, cut_end(captions.name, right, size, bold=True), INK, size, bold=True)
    sheet.text(0, 39, cut_end(captions.subtitle, right, 12), MUTED, 12)


def add_footing(sheet: Sheet, captions: Captions, width: float, top: float) -> float:
    """Returns its bottom."""
    if captions.panels:
        top = _add_panels(sheet, captions.panels, width, top + _ABOVE) - 10
    top += _ABOVE - 4
    left = 0.0
    for line in filled_lines(captions.key, _width_of, width):
        left, top = 0.0, top + _LINE
        for entry in line:
            _add_entry(sheet, entry, left, top - 4)
            left += _width_of(entry)
    sentences = captions.small_print
    if sentences and left + width_of(sentences[0]) < width:
        sheet.cells(left, top - 4, [(dot.markup(sentences[0], MUTED), width - left, "right")])
        sentences = sentences[1:]
    for sentence in sentences:
        for part in lines_of(sentence, width, SMALL):
            top += _LINE
            sheet.text(0, top - 3, part, MUTED)
    return top + 4


def _add_panels(sheet: Sheet, panels: list[Panel], width: float, top: float) -> float:
    unit = (width + _BETWEEN_PANELS) / sum(panel.weight for panel in panels)
    widths = [unit * panel.weight - _BETWEEN_PANELS for panel in panels]
    sentences = [
        lines_of(panel.sentence, each - 2 * _INSET, SMALL, most=4) if panel.sentence else ()
        for panel, each in zip(panels, widths, strict=True)
    ]
    height = 36 + _LINE * max(len(lines) + len(panel.items) for lines, panel in zip(sentences, panels, strict=True))
    left = 0.0
    for panel, each, lines in zip(panels, widths, sentences, strict=True):
        room = each - 2 * _INSET
        sheet.box(Frame(left, top, each, height), tint(panel.colour, 0.08) if panel.sentence else tint(SLATE, 0.06))
        title = cut_end(panel.title, room, SMALL + 1, bold=True)
        sheet.text(left + _INSET, top + 17, title, panel.colour, SMALL + 1, bold=True)
        for at, line in enumerate(lines):
            sheet.text(left + _INSET, top + 35 + at * _LINE, line)
        for at, item in enumerate(panel.items, len(lines)):
            _add_item(sheet, item, Frame(left + _INSET, top + 35 + at * _LINE, room, 0))
        left += each + _BETWEEN_PANELS
    return top + height


def _add_item(sheet: Sheet, item: Item, frame: Frame) -> None:
    note = cut_start(item.note, frame.width / 2, SMALL)
    room = frame.width - width_of(note, SMALL) - 4
    cells = [
        (dot.markup(cut_start(item.path, room, SMALL), INK, SMALL), room, "left"),
        (dot.markup(note, MUTED, SMALL), frame.width - room, "right"),
    ]
    link = f" URL={dot.quoted(item.url)}" if item.url else ""
    sheet.cells(frame.left, frame.top, cells, f"tooltip={dot.tooltip(item.path, item.note)}{link}")


def _mark_width(entry: Entry) -> float:
    if entry.is_title:
        return 0
    return 15 if entry.sign or entry.colour else 3 * (DASH + BETWEEN_DASHES) + 4


def _width_of(entry: Entry) -> float:
    return _mark_width(entry) + width_of(entry.text, SMALL) + 8


def _add_entry(sheet: Sheet, entry: Entry, left: float, middle: float) -> None:
    if entry.is_title:
        sheet.text(left, middle, entry.text, INK, SMALL)
        return
    if entry.sign:
        mark = dot.markup(entry.sign.symbol, entry.sign.colour, SMALL, bold=True)
    elif entry.colour:
        mark = dot.row(dot.swatch(entry.colour, 10, 10), dot.cell("", 5))
    else:
        mark = dot.row(*[dot.swatch(tint(SLATE, 0.75), DASH, 2), dot.cell("", BETWEEN_DASHES)] * 3, dot.cell("", 4))
    text = dot.markup(entry.text, MUTED, SMALL), width_of(entry.text, SMALL), "left"
    sheet.cells(left, middle, [(mark, _mark_width(entry), "left"), text])
