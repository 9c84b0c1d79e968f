"""A heading and a legend on a Canvas. Each function takes the y to start at, and returns the y below what it drew."""

from sitegraph.draw.common.colouring import Key
from sitegraph.draw.common.heading import Heading, Phrase
from sitegraph.draw.common.names import counted
from sitegraph.draw.common.palette import INK, MUTED
from sitegraph.draw.common.text_width import cut_end, cut_start, filled_lines, width_of, wrapped
from sitegraph.draw.matplotlib.canvas import Canvas

MARGIN = 32


def add_heading(sheet: Canvas, heading: Heading, y: float) -> float:
    width = sheet.width - 2 * MARGIN
    sheet.text(MARGIN, y + 15, cut_start(heading.name, width, 22, bold=True), 22, INK, weight="bold")
    y += 30
    if heading.title:
        sheet.text(MARGIN, y + 9, cut_end(heading.title, width, 12), 12, MUTED)
        y += 18
    x: float = MARGIN
    for number, noun, colour in heading.figures:
        sheet.text(x, y + 25, number, 20, colour, weight="bold")
        sheet.text(x, y + 43, noun, 10, MUTED)
        x += max(width_of(number, 20, bold=True), width_of(noun, 10)) + 24
    return add_notices(sheet, heading.notices, y + 60)


def add_notices(sheet: Canvas, notices: list[Phrase], y: float) -> float:
    indent = max((width_of(notice.lead, bold=True) for notice in notices), default=0) + 6
    for lead, text, colour in notices:
        sheet.text(MARGIN, y + 9, lead, 11, colour, weight="bold")
        for line in wrapped(text, sheet.width - 2 * MARGIN - indent):
            sheet.text(MARGIN + indent, y + 9, line, 11, INK)
            y += 18
    return y


def add_keys(sheet: Canvas, name: str, tally: list[tuple[Key, int]], y: float) -> float:
    def width(entry: tuple[Key, int]) -> float:
        return width_of(counted(entry[0].label, entry[1]), 10) + 24

    left = MARGIN + width_of(name, 10, bold=True) + 10
    for line in filled_lines(tally, width, sheet.width - MARGIN - left):
        sheet.text(MARGIN, y + 9, name, 10, INK, weight="bold")
        x, name = left, ""
        for key, pages in line:
            sheet.box(x, y + 4, 10, 10, key.colour)
            sheet.text(x + 15, y + 9, counted(key.label, pages), 10, INK)
            x += width((key, pages))
        y += 19
    return y
