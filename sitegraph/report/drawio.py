"""The map as boxes and connectors for draw.io: the top box, and under it a column for each section."""

from html import escape
from math import ceil

from lxml import etree

from sitegraph.audit import Audit
from sitegraph.draw import Style
from sitegraph.draw.common.direction import directed
from sitegraph.draw.common.palette import GREY, INK, RED, WHITE, tint
from sitegraph.draw.common.text_width import width_of
from sitegraph.draw.map.model import Box, Role, folded
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.boxes import colour_of, facts, indented, name_of

_WIDTH, _GUTTER, _INDENT, _GAP, _MARGIN = 200, 30, 20, 10, 40
_LINE, _PADDING = 15, 8
_DEEPEST_INDENT = 5
_LINE_STYLE = f"edgeStyle=orthogonalEdgeStyle;rounded=0;endArrow=none;strokeColor={GREY};"
_TO_SECTION = "exitX=0.5;exitY=1;entryX=0.5;entryY=0;"
_TO_ROW = f"exitX={_INDENT / 2 / _WIDTH};exitY=1;exitPerimeter=0;entryX=0;entryY=0.5;jettySize=0;"


def document(graph: SiteGraph, audit: Audit, style: Style) -> bytes:
    top = folded(graph, audit, style)
    file = etree.Element("mxfile", host="sitegraph")
    diagram = etree.SubElement(file, "diagram", id="map", name="Site map")
    cells = _Cells(etree.SubElement(etree.SubElement(diagram, "mxGraphModel", page="0", math="0"), "root"), top)
    left, below_top = _MARGIN, _MARGIN + _height(top) + 5 * _GAP
    lefts = []
    for number, section in enumerate(top.children):
        colour = colour_of(section, number)
        rows = [(box, _INDENT * min(level, _DEEPEST_INDENT)) for box, level in indented(section)]
        y = below_top
        for box, indent in rows:
            cells.add_box(box, left + indent, y, tint(colour, 0.25 if box is section else 0.08), colour, INK)
            y += _height(box) + _GAP
        lefts.append(left)
        left += _WIDTH + max(indent for _, indent in rows) + _GUTTER
    cells.add_box(top, (lefts[0] + lefts[-1]) // 2 if lefts else _MARGIN, _MARGIN, INK, INK, WHITE)
    for parent in top.walk():
        for child in parent.children:
            cells.add_connector(parent, child, _TO_SECTION if parent is top else _TO_ROW)
    return etree.tostring(file, encoding="UTF-8", xml_declaration=True, pretty_print=True)


class _Cells:
    def __init__(self, root: etree._Element, top: Box) -> None:
        self._root, self._top = root, top
        self._ids = {box: f"n{number}" for number, box in enumerate(top.walk())}
        etree.SubElement(root, "mxCell", id="0")
        etree.SubElement(root, "mxCell", id="1", parent="0")  # the one layer

    def add_box(self, box: Box, x: int, y: int, fill: str, border: str, ink: str) -> None:
        name = escape(directed(name_of(box)))
        label = f"<b>{name}</b>" if box.children else name
        if facts(box):
            alarm = f' color="{RED}"' if box.broken and box is not self._top else ""
            label += f'<br><font style="font-size: 10px"{alarm}>{facts(box)}</font>'
        holder = etree.SubElement(self._root, "UserObject", id=self._ids[box], label=label)
        if box.url:
            holder.set("link", box.url)
        style = f"rounded=1;whiteSpace=wrap;html=1;fillColor={fill};strokeColor={border};fontColor={ink};"
        style += "dashed=1;" if box.role is Role.REST else "shadow=1;" if box.role is Role.STACK else ""
        cell = etree.SubElement(holder, "mxCell", style=style, vertex="1", parent="1")
        geometry = {"x": x, "y": y, "width": _WIDTH, "height": _height(box), "as": "geometry"}
        etree.SubElement(cell, "mxGeometry", {key: str(value) for key, value in geometry.items()})

    def add_connector(self, parent: Box, child: Box, route: str) -> None:
        ends = {"id": f"to-{self._ids[child]}", "source": self._ids[parent], "target": self._ids[child]}
        cell = etree.SubElement(self._root, "mxCell", ends, style=_LINE_STYLE + route, edge="1", parent="1")
        etree.SubElement(cell, "mxGeometry", {"relative": "1", "as": "geometry"})


def _height(box: Box) -> int:
    widths = width_of(name_of(box), 12, bold=bool(box.children)), width_of(facts(box), 10)
    return _LINE * sum(ceil(width / (_WIDTH - _PADDING)) for width in widths) + 2 * _PADDING
