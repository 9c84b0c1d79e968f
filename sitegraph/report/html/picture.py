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


class Picture(NamedTuple):
    svg: Markup
    why_missing: str = ""


def inline_picture(graph: SiteGraph, audit: Audit, style: draw.Style) -> Picture:
    # Its heading would repeat the top fix, naming a file by its path on the auditor's machine.
    style = replace(style, names_a_fix=False)
    try:
        return Picture(_inline(draw.picture(graph, audit, style, "svg"), graph))
    except OutputError as error:
        return Picture(Markup(), str(error))


def _inline(svg: bytes, graph: SiteGraph) -> Markup:
    root = etree.fromstring(svg, etree.XMLParser(remove_comments=True, huge_tree=True))
    etree.strip_elements(root, "{*}metadata")
    for link in root.iter("{*}a"):
        # The tables and the explorer offer the same pages, without a hundred stops for the Tab key.
        link.attrib.update({"target": "_blank", "tabindex": "-1"})
        if not graph.crawl.has_address and _XLINK_HREF in link.attrib:
            del link.attrib[_XLINK_HREF]
    return Markup(etree.tostring(root, encoding="unicode"))
