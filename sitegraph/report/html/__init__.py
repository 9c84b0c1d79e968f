"""The audit report and the explorer, each one HTML file that asks for nothing else."""

from pathlib import Path

from sitegraph.audit import Audit
from sitegraph.audit.registry import ORPHAN_CHECKS
from sitegraph.draw import Style
from sitegraph.draw.matplotlib.charts import charts
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.html.causes import causes_since_baseline
from sitegraph.report.html.contents import contents_of
from sitegraph.report.html.cover import cover_of
from sitegraph.report.html.document import render
from sitegraph.report.html.indexability import shares_of
from sitegraph.report.html.lists import lists_of
from sitegraph.report.html.overview import overview_of
from sitegraph.report.html.picture import inline_picture
from sitegraph.report.html.problems import SEVERITY_NAMES
from sitegraph.report.html.trend import curves, trend_table
from sitegraph.report.trend import trend

_EXPLORER_STYLES = ("theme", "explorer", "board", "panel")
_EXPLORER_SCRIPTS = (
    *("data", "dom", "address", "site", "groups", "colours", "filters", "search"),
    *("boxes", "cards", "board", "camera", "map", "labels", "panel", "explorer"),
)
_REPORT_SCRIPTS = ("cut", "findings", "pager", "table", "cells", "lists", "checks", "summary", "detail", "report")


def report(graph: SiteGraph, audit: Audit, style: Style, saved_as: Path | None = None) -> str:
    """The whole report, with the picture of the site drawn in this style."""
    contents = contents_of(graph, audit)
    contents.tables.update(lists_of(graph, audit))
    # Earlier crawls are counted whole, so a part of this one would show as a fall.
    points = trend(graph, audit, saved_as) if saved_as and not graph.hidden else []
    if points:
        contents.tables["trend"] = trend_table(points)
    return render(
        "report.html",
        (*_EXPLORER_STYLES, "report", "summary", "cover", "pictures", "findings", "table", "detail", "print"),
        (*_EXPLORER_SCRIPTS, *_REPORT_SCRIPTS),
        contents,
        audit=audit,
        cover=cover_of(graph.crawl.options),
        overview=overview_of(graph, audit),
        shares=shares_of(audit.indexability),
        curves=curves(points),
        causes=causes_since_baseline(graph, audit),
        severity_names=SEVERITY_NAMES,
        orphan_checks=ORPHAN_CHECKS,
        charts=charts(graph, audit),
        picture=inline_picture(graph, audit, style),
    )


def explorer(graph: SiteGraph, audit: Audit) -> str:
    """The explorer alone, as a whole document. It works in a frame that allows nothing but scripts."""
    return render("explorer_alone.html", _EXPLORER_STYLES, _EXPLORER_SCRIPTS, contents_of(graph, audit))
