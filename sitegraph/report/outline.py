"""The map as indented text."""

from collections.abc import Iterator
from unicodedata import combining, east_asian_width

from sitegraph.audit import Audit
from sitegraph.draw import Style
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.site_name import site_name
from sitegraph.draw.map.model import Box, folded
from sitegraph.graph.headline import headline
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.boxes import facts, indented, name_of
from sitegraph.words import printable

_WIDEST_COLUMN = 60  # a longer entry does not push every path to the right


def chunks(graph: SiteGraph, audit: Audit, style: Style) -> Iterator[bytes]:
    names = Names(graph)
    rows = [(box, "  " * level + _entry(box)) for box, level in indented(folded(graph, audit, style))]
    column = max((width for _, entry in rows if (width := _width(entry)) <= _WIDEST_COLUMN), default=0)
    title = f"Outline of {site_name(graph, names)}: {headline(graph, audit.coverage.complete)}"
    yield f"{printable(title)}\n\n".encode()
    for box, entry in rows:
        path = "" if box.page is None else names.path(graph.crawl.urls[box.page])
        line = entry if path == box.name else f"{entry}{' ' * (column - _width(entry))}  {path}"
        yield (printable(line).rstrip() + "\n").encode()


def _entry(box: Box) -> str:
    return f"{name_of(box)} ({facts(box)})" if facts(box) else name_of(box)


def _width(text: str) -> int:
    """In the cells of a terminal."""
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text if not combining(char))
