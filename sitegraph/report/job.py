"""What an output is made from: a graph, its audit, and the options that shape outputs."""

from dataclasses import dataclass
from typing import Self

from sitegraph import draw
from sitegraph.audit import Audit
from sitegraph.errors import OptionError
from sitegraph.graph.lookup import find_folder, find_url
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.words import did_you_mean


@dataclass(frozen=True)
class Job:
    graph: SiteGraph
    audit: Audit
    style: draw.Style
    fail_on: str
    skip_repeated: bool
    skip_asides: bool

    @classmethod
    def of(
        cls,
        graph: SiteGraph,
        audit: Audit,
        *,
        view: str | None = None,
        focus: str | None = None,
        max_nodes: int | None = None,
        color: str | None = None,
        fail_on: str | None = None,
        skip_repeated: bool = False,
        skip_asides: bool = False,
        **unknown: object,
    ) -> Self:
        """From options as a user gives them."""
        for name in unknown:
            known = cls.of.__kwdefaults__ or ()
            hint = did_you_mean(name, known) or f" Choose from {', '.join(known)}."
            raise OptionError(f"There is no option named {name}.{hint}")
        if focus is not None:
            focus = url if (url := find_url(graph, focus)) in graph.crawl.urls.ids else find_folder(graph, focus)
        style = draw.Style(view, focus, max_nodes, color)
        return cls(graph, audit, style, fail_on or "error", skip_repeated, skip_asides)

    def picture(self, format: str) -> bytes:
        return draw.picture(self.graph, self.audit, self.style, format)

    def picture_source(self) -> str:
        return draw.source(self.graph, self.audit, self.style)

    @property
    def is_styled(self) -> bool:
        return self.style != draw.Style()
