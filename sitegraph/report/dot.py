"""Every page and link as DOT: data for other tools, with no layout."""

from functools import lru_cache

from sitegraph.draw.common.names import Names
from sitegraph.draw.common.palette import RED
from sitegraph.draw.graphviz.dot import quoted, tooltip
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import State
from sitegraph.report.columns import In, Site, columns_in


def whole_source(graph: SiteGraph) -> str:
    """The pages, the same-site URLs that their links land on, and those links. All in URL order."""
    ids, names = {node: f"n{number}" for number, node in enumerate(graph.nodes())}, Names(graph)
    rows = Site(graph).rows(columns_in(In.DOT), ids)
    lines = ["digraph sitegraph {", "rankdir=LR", "node [shape=box]"]
    lines += (f"{ids[node]} [{_attributes(graph, names, node, row)}]" for node, row in zip(ids, rows, strict=True))
    for page in graph.pages:
        if heads := list(filter(None, map(ids.get, graph.successors(page)))):
            tail = f"{ids[page]} -> "
            lines.append(tail + f"\n{tail}".join(heads))
    return "\n".join([*lines, "}\n"])


def _attributes(graph: SiteGraph, names: Names, node: int, row: dict[str, object]) -> str:
    url = graph.crawl.urls[node]
    attributes = [f"label={quoted(graph.crawl.scope.short(url))}"]
    if link := names.link(url):
        attributes.append(f"URL={quoted(link)}")
    if title := names.title(node):
        attributes.append(f"tooltip={tooltip(title)}")
    if row["state"] == State.REDIRECT:  # only a redirect that never ends is a landing
        row["state"] = "loop"
    if (parent := row["parent"]) and not graph.crawl.has_address:
        row["parent"] = graph.crawl.scope.short(str(parent))
    attributes += (_attribute(name, value) for name, value in row.items() if value is not None)
    if node not in graph.crawl.records:
        attributes.append("style=dashed")
    elif row["state"] in (State.BROKEN, "loop"):
        attributes.append(f'color="{RED}" fontcolor="{RED}"')
    return " ".join(attributes)


@lru_cache(maxsize=1 << 12, typed=True)  # most values recur
def _attribute(name: str, value: object) -> str:
    return f"{name}={quoted(value) if isinstance(value, str) else value}"
