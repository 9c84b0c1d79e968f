"""The picture of the site, as SVG that can stand inside the page."""

from dataclasses import replace
from typing import NamedTuple

from lxml import etree
from markupsafe import Markup

from sitegraph import draw
from sitegraph.audit import Audit
from sitegraph.errors import OutputError
from sitegraph.graph.site_graph import SiteGraph

_XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_ROOM_ON_A4 = 795, 485  # points, across and down a landscape sheet
_SMALLEST_SCALE = 0.55  # at which a map's smallest words, of 11 points, come out at 6


class Picture(NamedTuple):
    svg: Markup
    sheet: str = ""  # the page of print.css on which it can be read
    why_missing: str = ""


def inline_picture(graph: SiteGraph, audit: Audit, style: draw.Style) -> Picture:
    # Its heading would repeat the top fix, naming a file by its path on the auditor's machine.
    style = replace(style, names_a_fix=False)
    try:
        svg = draw.picture(graph, audit, style, "svg")
    except OutputError as error:
        return Picture(Markup(), why_missing=str(error))
    root = etree.fromstring(svg, etree.XMLParser(remove_comments=True, huge_tree=True))
    return Picture(_inline(root, graph), _sheet(root))


def _sheet(root: etree._Element) -> str:
    size = map(float, root.get("viewBox", "0 0 1 1").split()[2:])
    scale = min(room / length for room, length in zip(_ROOM_ON_A4, size, strict=True))
    return "sheet" if scale >= _SMALLEST_SCALE else "large-sheet"


def _inline(root: etree._Element, graph: SiteGraph) -> Markup:
    etree.strip_elements(root, "{*}metadata")
    for link in root.iter("{*}a"):
        # The tables and the explorer offer the same pages, without a hundred stops for the Tab key.
        link.attrib.update({"target": "_blank", "tabindex": "-1"})
        if not graph.crawl.has_address and _XLINK_HREF in link.attrib:
            del link.attrib[_XLINK_HREF]
    return Markup(etree.tostring(root, encoding="unicode"))
