"""What edits since the baseline did to the site's paths, which its findings alone would not tell."""

from sitegraph.audit import Audit
from sitegraph.audit.sides import sides
from sitegraph.graph.site import SiteGraph
from sitegraph.report.diff import Diff
from sitegraph.words import count

_MOST = 10


def causes_since_baseline(graph: SiteGraph, audit: Audit) -> list[str]:
    earlier = audit.baseline and audit.baseline.earlier
    if not earlier:
        return []
    renames = {earlier._graph.crawl.scope.origin: graph.crawl.scope.origin}
    told = [
        f"{each[0].upper()}{each[1:]}."
        for each in Diff(*sides(earlier._graph, earlier, graph, audit, renames)).told_causes()
    ]
    return told if len(told) <= _MOST else [*told[:_MOST], f"And {count(len(told) - _MOST, 'smaller change')}."]
