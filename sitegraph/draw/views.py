"""From a Style to the view that draws it. Only the map is imported before it is asked for."""

from weakref import WeakKeyDictionary

from sitegraph.audit import Audit
from sitegraph.draw.common.colouring import colouring_of
from sitegraph.draw.common.fonts import has_glyph
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.subject import lone_page, subject_of
from sitegraph.draw.graphviz.run import Drawing, render
from sitegraph.draw.map.view import map_source
from sitegraph.draw.style import Style
from sitegraph.errors import OptionError
from sitegraph.graph.site_graph import SiteGraph
lazy from sitegraph.draw.flow.view import flow_drawing
lazy from sitegraph.draw.folders.view import folder_map
lazy from sitegraph.draw.links import links_drawing
lazy from sitegraph.draw.tree.branch_view import tree_source
lazy from sitegraph.draw.tree.page_view import page_source

_for_svg: WeakKeyDictionary[Audit, tuple[Style, Drawing]] = WeakKeyDictionary()  # --svg also writes its source


def picture(graph: SiteGraph, audit: Audit, style: Style, format: str) -> bytes:
    names = names_for(graph, format)
    if style.view != "folders":
        made = svg_drawing(graph, audit, style) if format == "svg" else _drawing(graph, audit, style, names)
        return render(made, format)
    if style.focus and lone_page(graph, style) is not None:
        raise OptionError(f"No pages lie under {names.path(style.focus)}. Use --view links to see its links.")
    subject = subject_of(graph, audit, names, style.focus)._replace(names_a_fix=style.names_a_fix)
    return folder_map(subject, colouring_of(subject, style, "depth"), style.max_nodes, format)


def names_for(graph: SiteGraph, format: str) -> Names:
    return Names(graph) if format == "svg" else Names(graph, has_glyph)


def svg_drawing(graph: SiteGraph, audit: Audit, style: Style) -> Drawing:
    if audit not in _for_svg or _for_svg[audit][0] != style:
        _for_svg[audit] = style, _drawing(graph, audit, style, Names(graph))
    return _for_svg[audit][1]


def _drawing(graph: SiteGraph, audit: Audit, style: Style, names: Names) -> Drawing:
    """Any view that Graphviz draws."""
    page = lone_page(graph, style)
    subject = subject_of(graph, audit, names, style.focus if page is None else None)
    subject = subject._replace(names_a_fix=style.names_a_fix)
    if page is None and style.view in (None, "map"):
        return Drawing(map_source(subject, style))
    colouring = colouring_of(subject, style, "branch")
    if page is not None:
        return Drawing(page_source(subject, page, colouring, style.max_nodes))
    if style.view == "flow":
        return flow_drawing(subject, colouring, style.max_nodes)
    if style.view == "links":
        return links_drawing(subject, colouring, style.max_nodes)
    return Drawing(tree_source(subject, colouring, style.max_nodes))
