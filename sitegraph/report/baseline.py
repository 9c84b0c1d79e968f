"""A baseline that is fit to commit."""

from collections.abc import Iterator

from sitegraph.audit import Audit
from sitegraph.audit.baseline import baseline_of
from sitegraph.audit.baseline_files import lines_to_commit
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.json import inert


def chunks(graph: SiteGraph, audit: Audit) -> Iterator[bytes]:
    return (f"{inert(line)}\n".encode() for line in lines_to_commit(baseline_of("", graph, audit)))
