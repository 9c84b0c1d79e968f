"""The map as DOT, with every position."""

from sitegraph.draw.common.colouring import colouring_of
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.map.captions import HEADING, Captions, add_footing, add_heading
from sitegraph.draw.map.cards import Cards, Form
from sitegraph.draw.map.layout import WIDTH, Columns
from sitegraph.draw.map.model import Boxes
from sitegraph.draw.map.painter import BELOW_HOME, Painter, home_card
from sitegraph.draw.map.parts import parts_of
from sitegraph.draw.map.sheet import Sheet
from sitegraph.draw.map.signs import faults_on
from sitegraph.draw.map.wording import DASHES, captions_of
from sitegraph.draw.style import Style

# With its margins the sheet is then 1,229 by 844 at most, which A4 prints at 0.64 within margins of 10 mm.
_HEIGHT = 776
_NARROWEST, _PANEL = 760, 280
_AIR = 16  # below the heading, if there is room
_LEAST_ASPECT = 1.3


def map_source(subject: Subject, style: Style) -> str:
    boxes = Boxes(subject, parts_of(subject))
    # Sections have colours of their own.
    colouring = colouring_of(subject, style, "branch") if style.color and style.color != "branch" else None
    painter = Painter(Cards(faults_on), colouring, is_plain=colouring is not None)
    return drawn(boxes, captions_of(subject, boxes, colouring), painter, style.max_nodes)


def drawn(boxes: Boxes, captions: Captions, painter: Painter, max_nodes: int | None) -> str:
    """With no `max_nodes`, as many boxes are opened as fit one sheet."""
    top = HEADING + home_card(boxes.root).height + BELOW_HOME

    def around(width: float) -> float:
        return top + add_footing(Sheet(), captions, width, 0)

    room = _HEIGHT - around(WIDTH)
    columns = Columns(boxes, painter.cards, captions.tags)
    if max_nodes:
        boxes.open(max_nodes)
        columns.widen(room)
    else:
        boxes.open(fits=lambda: columns.fit(room))
    layout = columns.layout(room)
    top += min(_AIR, max(0, room - layout.height))
    if all(placed.card.form is Form.HEAD for placed in layout.places.values()):  # and so has no dashes
        captions = captions._replace(key=[entry for entry in captions.key if entry != DASHES])
    width = max(layout.width, _NARROWEST, _PANEL * len(captions.panels))
    width = max(width, _LEAST_ASPECT * (layout.height + around(width)))
    sheet = painter.sheet
    add_heading(sheet, captions, width)
    painter.paint(boxes.root, layout, ((width - layout.width) / 2, top), captions.tags)
    add_footing(sheet, captions, width, top + layout.height)
    return sheet.source()
