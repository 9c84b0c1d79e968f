"""A site's machinery: the copies and forms that its software makes, and that nobody wrote."""

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.kinds import Kind


@per_graph
def machinery_of(graph: SiteGraph) -> set[int]:
    return {page for page, verdict in kinds_of(graph).others.items() if verdict.kind in (Kind.VARIANT, Kind.UTILITY)}
