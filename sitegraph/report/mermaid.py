"""The map as a Mermaid flowchart."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sitegraph.audit import Audit
from sitegraph.draw import Style
from sitegraph.draw.common.palette import GREY, INK, RED, WHITE, tint
from sitegraph.draw.map.model import Box, folded
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.boxes import colour_of, facts, name_of
from sitegraph.report.marks import MARK

# Mermaid's defaults for `maxEdges` and `maxTextSize`. Past either, it draws only an error.
_MOST_EDGES, _MOST_CHARACTERS = 500, 50_000
# Even in quotes it reads HTML, Markdown, maths, icons, `direction LR`, and its own marks for entities.
_MEANINGFUL = re.compile(r"[^A-Za-z0-9 ,\x80-\U0010ffff]|[ﬂ¶]|(?<=direction)\s")


def source(graph: SiteGraph, audit: Audit, style: Style) -> str:
    """With fewer boxes than were asked for, if Mermaid would refuse those."""
    most = style.max_nodes and min(style.max_nodes, _MOST_EDGES + 1)
    while True:
        top = folded(graph, audit, replace(style, max_nodes=most))
        text = "\n".join(_lines(top)) + "\n"
        if len(text.encode("utf-16-le")) // 2 <= _MOST_CHARACTERS:  # as JavaScript counts
            return text
        most = 3 * sum(1 for _ in top.walk()) // 4


def _lines(top: Box) -> Iterator[str]:
    ids = {box: f"n{number}" for number, box in enumerate(top.walk())}
    yield "flowchart LR"
    yield f"%% {MARK.decode()}"
    yield f'  n0["{_label(top)}"]'
    for parent in ids:
        yield from (f'  {ids[parent]} --> {ids[box]}("{_label(box)}")' for box in parent.children)
    yield f"  style n0 fill:{INK},stroke:{INK},color:{WHITE}"
    for number, section in enumerate(top.children):
        if (colour := colour_of(section, number)) != GREY:
            yield f"  classDef s{number} fill:{tint(colour, 0.15)},stroke:{colour},color:{INK}"
            yield f"  class {','.join(map(ids.__getitem__, section.walk()))} s{number}"
    yield f"  classDef default fill:{tint(GREY, 0.15)},stroke:{GREY},color:{INK}"
    if broken := [name for box, name in ids.items() if box.broken and not box.children]:
        yield f"  classDef broken stroke:{RED},stroke-width:2px"
        yield f"  class {','.join(broken)} broken"


def _label(box: Box) -> str:
    name = _MEANINGFUL.sub(lambda found: f"#{ord(found[0])};", name_of(box)).strip() or "#160;"
    return f"{name}<br>{facts(box)}" if facts(box) else name
