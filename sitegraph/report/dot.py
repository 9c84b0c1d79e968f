"""Every page and link as DOT: data for other tools, with no layout."""

from sitegraph.draw.common.names import Names
from sitegraph.draw.common.palette import RED
from sitegraph.draw.graphviz.dot import quoted, tooltip
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import State


def whole_source(graph: SiteGraph) -> str:
    """The pages, the same-site URLs that their links land on, and those links. All in URL order."""
    ids, names = {node: f"n{number}" for number, node in enumerate(graph.nodes())}, Names(graph)

    lines = ["digraph sitegraph {", "rankdir=LR", "node [shape=box]"]
    lines += (f"{name} [{_attributes(graph, names, node)}]" for node, name in ids.items())
    for page in graph.pages:
        if heads := list(filter(None, map(ids.get, graph.successors(page)))):
            tail = f"{ids[page]} -> "
            lines.append(tail + f"\n{tail}".join(heads))
    return "\n".join([*lines, "}\n"])


def _attributes(graph: SiteGraph, names: Names, node: int) -> str:
    crawl = graph.crawl
    url, record = crawl.urls[node], crawl.records.get(node)
    attributes = [f"label={quoted(crawl.scope.short(url))}"]
    if link := names.link(url):
        attributes.append(f"URL={quoted(link)}")
    if title := names.title(node):
        attributes.append(f"tooltip={tooltip(title)}")
    if node in graph.depths:
        attributes.append(f"depth={graph.depths[node]}")
    if record is None:
        return " ".join([*attributes, "state=skipped style=dashed"])
    if record.status:
        attributes.append(f"status={record.status}")
    # Only a redirect that never ends is a landing.
    state = "loop" if record.state is State.REDIRECT else record.state.value
    attributes.append(f"state={state}")
    if record.state in (State.BROKEN, State.REDIRECT):
        attributes.append(f'color="{RED}" fontcolor="{RED}"')
    return " ".join(attributes)
