"""A heading and a legend as the lines of a Graphviz label."""

from sitegraph.draw.common.colouring import Key
from sitegraph.draw.common.heading import Heading
from sitegraph.draw.common.names import counted
from sitegraph.draw.common.palette import INK, MUTED
from sitegraph.draw.common.text_width import cut_end, cut_start, filled_lines, width_of, wrapped
from sitegraph.draw.graphviz import dot

_SMALL = 9.5


def heading_lines(heading: Heading, width: float) -> list[dot.Line]:
    lines = [(dot.markup(cut_start(heading.name, width, 22, bold=True), INK, 22, bold=True), 30.0)]
    if heading.title:
        lines.append((dot.markup(cut_end(heading.title, width, 12), MUTED, 12), 18))
    numbers, nouns = [], []
    for number, noun, colour in heading.figures:
        room = max(width_of(number, 20, bold=True), width_of(noun, 10)) + 24
        numbers.append((dot.markup(number, colour, 20, bold=True), room))
        nouns.append((dot.markup(noun, MUTED, 10), room))
    lines += [("", 14), (dot.flush_left(width, *numbers), 22), (dot.flush_left(width, *nouns), 12), ("", 12)]
    indent = max((width_of(notice.lead, bold=True) for notice in heading.notices), default=0) + 6
    for lead, text, colour in heading.notices:
        for part in wrapped(text, width - indent):
            cells = (dot.markup(lead, colour, bold=True), indent), (dot.markup(part, INK), width - indent)
            lines += [(dot.flush_left(width, *cells), 14), ("", 4)]
            lead = ""
    return [*lines, ("", 8)]


def key_lines(name: str, tally: list[tuple[Key, int]], width: float) -> list[dot.Line]:
    """What each colour means, and how many pages have it."""
    entries = [[(dot.markup(name, INK, 10, bold=True), width_of(name, 10, bold=True) + 10)]]
    for key, pages in tally:
        text = counted(key.label, pages)
        entries.append(
            [(dot.row(dot.swatch(key.colour, 10, 10)), 14), (dot.markup(text, INK, 10), width_of(text, 10) + 8)]
        )
    lines = filled_lines(entries, lambda cells: sum(taken for _, taken in cells), width) if tally else []
    rows = (dot.flush_left(width, *(cell for entry in line for cell in entry)) for line in lines)
    return [line for row in rows for line in ((row, 14), ("", 5))]


def small_print(sentences: list[str], width: float) -> list[dot.Line]:
    return [(dot.markup(part, MUTED, _SMALL), 14) for text in sentences for part in wrapped(text, width, _SMALL)]
