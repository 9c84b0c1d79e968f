"""Pictures of a site. The views are imported on use, so that a `Style` costs nothing."""

from typing import TYPE_CHECKING

from sitegraph.draw.style import Style
from sitegraph.errors import OutputError
lazy from sitegraph.draw import views
lazy from sitegraph.draw.graphviz.run import Drawing, render
lazy from sitegraph.draw.map.changes import changes_map
lazy from sitegraph.draw.views import names_for

if TYPE_CHECKING:
    from sitegraph.audit import Audit
    from sitegraph.audit.crawl_pair import Side
    from sitegraph.diff import Changes
    from sitegraph.graph.site_graph import SiteGraph

__all__ = ["Style", "changes_picture", "changes_source", "picture", "source"]


def picture(graph: SiteGraph, audit: Audit, style: Style, format: str) -> bytes:
    """The picture as "svg", "png" or "pdf"."""
    return views.picture(graph, audit, style, format)


def source(graph: SiteGraph, audit: Audit, style: Style) -> str:
    """The DOT behind a picture."""
    if style.view == "folders":
        raise OutputError("The folders view has no DOT. Draw it as SVG, PNG or PDF, or choose another --view.")
    return views.svg_drawing(graph, audit, style).source


def changes_picture(changes: Changes, old: Side, new: Side, format: str) -> bytes:
    """The map with what was added, removed, moved and cut off."""
    return render(Drawing(changes_source(changes, old, new, format)), format)


def changes_source(changes: Changes, old: Side, new: Side, format: str = "svg") -> str:
    """The DOT behind it."""
    return changes_map(changes, old, new, names_for(new.graph, format))
