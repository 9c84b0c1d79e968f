"""What edits since the baseline did to the site's paths, which its findings alone would not tell."""

from sitegraph.audit import Audit
from sitegraph.audit.crawl_pair import sides
from sitegraph.graph.cuts import CutGraph
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.diff import Diff
from sitegraph.words import capitalised, count

_MOST = 10


def causes_since_baseline(graph: SiteGraph, audit: Audit) -> list[str]:
    earlier = audit.baseline and audit.baseline.earlier
    if not earlier:
        return []
    renames = {earlier._graph.crawl.scope.origin: graph.crawl.scope.origin}
    cut = graph.cut if isinstance(graph, CutGraph) else None
    changes = Diff(*sides(earlier._graph, earlier, graph.whole or graph, audit, renames), cut)
    told = [f"{capitalised(each)}." for each in changes.told_causes()]
    return told if len(told) <= _MOST else [*told[:_MOST], f"And {count(len(told) - _MOST, 'smaller change')}."]
