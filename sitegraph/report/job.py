"""What an output is made from: a graph, its audit, and the options that shape outputs."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sitegraph import draw
from sitegraph.audit import Audit
from sitegraph.draw.style import COLORS
from sitegraph.errors import OptionError
from sitegraph.graph.lookup import find_folder, find_url
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.words import did_you_mean
lazy from sitegraph.report.colour_column import values_for

if TYPE_CHECKING:
    from sitegraph.audit.crawl_pair import Side
    from sitegraph.diff import Changes


class Job:
    def __init__(
        self,
        graph: SiteGraph,
        audit: Audit,
        saved_as: Path | None = None,
        /,
        *,
        view: str | None = None,
        focus: str | None = None,
        max_nodes: int | None = None,
        color: str | None = None,
        fail_on: str | None = None,
        skip_repeated: bool = False,
        skip_asides: bool = False,
        **unknown: object,
    ) -> None:
        for name in unknown:
            known = Job.__init__.__kwdefaults__ or ()
            hint = did_you_mean(name, known) or f" Choose from {', '.join(known)}."
            raise OptionError(f"There is no option named {name}.{hint}")
        if focus is not None:
            focus = url if (url := find_url(graph, focus)) in graph.crawl.urls.ids else find_folder(graph, focus)
        self.graph: SiteGraph = graph
        self.audit: Audit = audit
        self.saved_as: Path | None = saved_as
        self.style: draw.Style = draw.Style(view, focus, max_nodes, color)
        if color is not None and color not in COLORS:
            self.style = replace(self.style, values=values_for(color, graph, audit))
        self.is_styled: bool = self.style != draw.Style()
        self.fail_on: str = fail_on or "error"
        self.kept: dict[str, bool] = {"repeated": not skip_repeated, "asides": not skip_asides}  # of the text

    def picture(self, format: str) -> bytes:
        return draw.picture(self.graph, self.audit, self.style, format)

    def picture_source(self) -> str:
        return draw.source(self.graph, self.audit, self.style)


class DiffJob(Job):
    """Its pictures are of what changed."""

    def __init__(self, changes: Changes, old: Side, new: Side) -> None:
        super().__init__(new.graph, new.audit)
        self._compared = changes, old, new

    def picture(self, format: str) -> bytes:
        return draw.changes_picture(*self._compared, format)

    def picture_source(self) -> str:
        return draw.changes_source(*self._compared)
