"""The boxes of a map in colour, and the lines between them."""

from collections import Counter
from dataclasses import replace
from itertools import cycle
from math import ceil

from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.palette import GREY, INK, MUTED, RAMP, SECTIONS, SLATE, WHITE, tint
from sitegraph.draw.common.text_width import cut_start, width_of
from sitegraph.draw.graphviz import dot
from sitegraph.draw.map.cards import HEAD_LINE, HEAD_SIZE, LINE, PADDING, Card, Cards, Form, Note
from sitegraph.draw.map.layout import GUTTER, INDENT, SHEETS, Layout, Placed
from sitegraph.draw.map.lettering import SMALL, lines_of
from sitegraph.draw.map.model import Box, Role
from sitegraph.draw.map.sheet import Frame, Sheet
from sitegraph.draw.map.signs import CHANGES
from sitegraph.graph.hierarchy import OTHERS
from sitegraph.words import count

BELOW_HOME = 38
DASH, BETWEEN_DASHES, STRIP = 10, 2, 3
_HOME_WIDTH, _WIDEST_HOME = 150, 460
_PILL = 17
_BUS = 22  # above the sections

Cell = tuple[str, float, str]  # markup, width and alignment


def home_card(root: Box) -> Card:
    width = min(max(_HOME_WIDTH, width_of(root.name, HEAD_SIZE + 1, bold=True) + 5 * PADDING), _WIDEST_HOME)
    lines = lines_of(root.name, width - 4 * PADDING, HEAD_SIZE + 1, bold=True)
    return Card(root, Form.HEAD, width, 19 + HEAD_LINE * len(lines), lines, [])


class Painter:
    """Sections have colours of their own, unless colour is to say something else."""

    def __init__(self, cards: Cards, colouring: Colouring | None, is_plain: bool) -> None:
        self.sheet, self.cards, self._colouring, self._is_plain = Sheet(), cards, colouring, is_plain

    def paint(self, root: Box, layout: Layout, corner: tuple[float, float], tags: dict[Box, list[str]]) -> None:
        """`corner` is that of the first section, and `tags` are words to pin on sections."""
        left, top = corner
        places = {box: Placed(card, left + x, top + y) for box, (card, x, y) in layout.places.items()}
        card = home_card(root)
        home = Placed(card, left + (layout.width - card.width) / 2, top - BELOW_HOME - card.height)
        names = {root: self._home(home)}
        hues = cycle(SECTIONS)
        is_flat = all(placed.card.form is Form.TAB for placed in places.values())
        for section in root.children:
            is_coloured = section.role is Role.BRANCH and (section.count > 1 or places[section].card.form is Form.HEAD)
            hue = next(hues) if is_coloured and section.name != OTHERS and not self._is_plain else SLATE
            if is_flat and not self._is_plain:
                hue = SECTIONS[0]
            for box in section.walk():
                is_head = places[box].card.form is Form.HEAD
                names[box] = self._head(places[box], hue, tags.get(box, [])) if is_head else self._row(places[box], hue)
            self.sheet.line(names[root], names[section], _to_section(home, places[section], top), GREY, 1.2)
            for box in section.walk():
                for child in box.children:
                    path = _to_row(places[box], places[child], places[section])
                    self.sheet.line(names[box], names[child], path, tint(hue, 0.5))

    def _home(self, home: Placed) -> str:
        card = home.card
        lines = [[(dot.markup(line, WHITE, HEAD_SIZE + 1, True), card.width - 4, "center")] for line in card.lines]
        label = _table([(line, HEAD_LINE) for line in lines])
        name = self.sheet.box(_frame(home), INK, label=label, more=self._reference(card.box))
        itself = replace(card.box, broken=card.box.broken_here, orphans=0, unread=0, changes=Counter())
        colouring, page = self._colouring, card.box.page
        # Home keeps its ink, and yet it is often the busiest page.
        tags = (
            [colouring.figure([page])] if colouring and page is not None and page in (colouring.amounts or ()) else []
        )
        self._pin(home._replace(card=card._replace(notes=self.cards.signs(itself))), tags)
        return name

    def _hue_of(self, box: Box, of_section: str) -> str:
        """By amounts, a box takes its median page's colour, so that what is busy stands out from what is not."""
        if box.change:
            return CHANGES[box.change].colour
        key = self._colouring and self._colouring.middle(box.pages)
        return key.colour if key and key.colour in RAMP else of_section

    def _head(self, placed: Placed, hue: str, tags: list[str]) -> str:
        card, box = placed.card, placed.card.box
        hue = self._hue_of(box, hue)
        is_pale = self._is_plain and not box.change
        fill, ink, faint = (tint(hue, 0.15), INK, SLATE) if is_pale else (hue, WHITE, tint(hue, 0.14))
        room = card.width - 2 * PADDING - 4
        size, clicks = count(box.count, "page") if box.count else "", _clicks(box)
        if self._colouring and self._colouring.amounts is not None:
            clicks = self._colouring.figure(box.pages)
        if box.role is Role.ARCHIVES:  # the heading's pages and clicks are those of content
            size, clicks = count(box.count, "list"), "not counted above"
        elif box.count == 1 and box.path:
            size = cut_start(box.path, room - width_of(clicks) - PADDING, SMALL + 1)
        taken = ceil(width_of(size, SMALL + 1))
        clicks = clicks if taken + width_of(clicks, SMALL) <= room else ""
        lines: list[tuple[list[Cell], float]] = [([], 4)]
        lines += (([(dot.markup(line, ink, HEAD_SIZE, True), room, "left")], HEAD_LINE) for line in card.lines)
        figures = [
            (dot.markup(size, ink, SMALL + 1), taken, "left"),
            (dot.markup(clicks, faint), room - taken, "right"),
        ]
        lines.append((figures, HEAD_LINE))
        if self._colouring:
            lines.append((self._strip(box, room, ink, fill), STRIP + 2))
        border = tint(hue, 0.55) if is_pale else fill
        name = self.sheet.box(_frame(placed), fill, border, _table(lines), self._reference(box))
        self._pin(placed, tags)
        return name

    def _pin(self, placed: Placed, tags: list[str]) -> None:
        """Signs go on the upper edge at the right, and tags at the left if there is room."""
        left, right = placed.left + PADDING, placed.left + placed.card.width - PADDING
        for note in reversed(placed.card.notes):
            width = note.width + 6
            right -= width + 3
            self._pill(right + 3, placed.top, width, note.text, WHITE, note.sign.colour if note.sign else MUTED)
        for tag in tags:
            width = width_of(tag, SMALL, bold=True) + 6
            if left + width < right:
                self._pill(left, placed.top, width, tag, WHITE, INK)
                left += width + 3

    def _pill(self, left: float, middle: float, width: float, text: str, ink: str, fill: str) -> None:
        label = _table([([(dot.markup(text, ink, SMALL, True), width - 2, "center")], LINE)])
        self.sheet.box(Frame(left, middle - _PILL / 2 - 2, width, _PILL), fill, WHITE, label, "penwidth=1.2")

    def _row(self, placed: Placed, hue: str) -> str:
        card, box = placed.card, placed.card.box
        hue = self._hue_of(box, hue)
        is_tab, is_rest = card.form is Form.TAB, box.role is Role.REST
        is_strong = card.is_bold or bool(box.children or box.change)
        is_lone = is_tab and box.count == 1 and hue == SLATE
        fill = WHITE if is_rest or is_lone else tint(hue, (0.17 if is_strong else 0.09) * (0.7 if hue == SLATE else 1))
        border = tint(hue, 0.55) if is_tab or is_rest or card.is_stack or box.change else fill
        for step in (2, 1) if card.is_stack else ():
            below = Frame(placed.left + 4 * step, placed.top + SHEETS * step / 2, card.width - 8 * step, card.height)
            self.sheet.box(below, WHITE, border)
        room = card.width - 2 * PADDING
        notes = [_note(note) for note in card.notes]
        beside = [] if card.has_notes_below else notes
        for_name = room - sum(width for _, width, _ in beside)
        first, *later = (dot.markup(line, MUTED if is_rest else INK, SMALL, card.is_bold) for line in card.lines)
        lines = [[(first, for_name, "left"), *beside], *([(line, room, "left")] for line in later)]
        if card.has_notes_below:
            lines.append([("", room - sum(width for _, width, _ in notes), "left"), *notes])
        label = _table([([], 1), *((line, LINE) for line in lines), (self._strip(box, room, hue, fill), STRIP)])
        dashes = ' style="rounded,filled,dashed"' if is_rest else ""
        return self.sheet.box(_frame(placed), fill, border, label, self._reference(box) + dashes)

    def _strip(self, box: Box, room: float, ink: str, paper: str) -> list[Cell]:
        """The colours of its pages, or else a dash for each click, as strong as the share that lies so deep."""
        if self._colouring:
            tally = self._colouring.tally(box.pages)
            # Each colour gets three points at least, so that one bad page in a thousand shows.
            spare, total = room - 3 * len(tally), sum(pages for _, pages in tally)
            blocks = [(key.colour, 3 + spare * pages // total) for key, pages in tally]
        else:
            blocks, total = [], sum(box.depths.values())
            for click in range(1, min(max(box.depths, default=0), int(room // (DASH + BETWEEN_DASHES))) + 1):
                share = sum(pages for clicks, pages in box.depths.items() if clicks >= click) / total
                blocks += [(_mixed(paper, ink, 0.22 + 0.5 * share), DASH), ("", BETWEEN_DASHES)]
        height = STRIP if self._colouring else STRIP - 1
        cells = (dot.swatch(colour, width, height) if colour else dot.cell("", width) for colour, width in blocks)
        return [(dot.row(*cells, dot.cell("", room - sum(width for _, width in blocks))), room, "left")]

    def _reference(self, box: Box) -> str:
        """Its link and its tooltip."""
        size = count(box.count, "page") if box.count > 1 else ""
        signs = (f"{sign.meaning.capitalize()}: {number:,}" for sign, number in self.cards.signs_on(box).items())
        amount = self._colouring.figure(box.pages) if self._colouring else ""
        tooltip = dot.tooltip(box.name, box.path, ", ".join(filter(None, (size, _clicks(box), amount))), *signs)
        return f"tooltip={tooltip}" + (f" URL={dot.quoted(box.url)}" if box.url else "")


def _frame(placed: Placed) -> Frame:
    return Frame(placed.left, placed.top, placed.card.width, placed.card.height)


def _note(note: Note) -> Cell:
    colour = note.sign.colour if note.sign else MUTED
    return dot.markup(note.text, colour, SMALL, bold=note.sign is not None), ceil(note.width), "right"


def _table(lines: list[tuple[list[Cell], float]]) -> str:
    rows = [(dot.row(*(dot.cell(*cell) for cell in cells)) if cells else "", height) for cells, height in lines]
    return dot.stack(rows, 0)


def _clicks(box: Box) -> str:
    if not box.depths:
        return "no path" if box.count else ""
    fewest, most = min(box.depths), max(box.depths)
    return count(most, "click") if fewest == most else f"{fewest:,}–{most:,} clicks"


def _mixed(paper: str, ink: str, strength: float) -> str:
    pairs = zip(bytes.fromhex(paper[1:]), bytes.fromhex(ink[1:]), strict=True)
    return "#" + bytes(round(under + (over - under) * strength) for under, over in pairs).hex()


def _to_section(home: Placed, section: Placed, top: float) -> list[tuple[float, float]]:
    """From above if it heads its column, or else down the gutter and in from the left."""
    middle, bus = home.left + home.card.width / 2, top - _BUS
    if section.top == top:
        x = section.left + section.card.width / 2
        return [(middle, home.bottom), (middle, bus), (x, bus), (x, top)]
    x, y = section.left - GUTTER / 2, section.top + min(section.card.height / 2, 20)
    return [(middle, home.bottom), (middle, bus), (x, bus), (x, y), (section.left, y)]


def _to_row(parent: Placed, row: Placed, section: Placed) -> list[tuple[float, float]]:
    """A row in a later column than its parent hangs from the head of the section."""
    x, y = row.left - INDENT / 2, row.top + 12
    is_below = parent.left <= row.left < parent.left + parent.card.width
    return [(x, parent.bottom if is_below else section.bottom), (x, y), (row.left, y)]
