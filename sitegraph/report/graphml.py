"""The graph as GraphML, written a node at a time: networkx would first build the whole document in memory."""

from collections.abc import Iterator
from xml.sax.saxutils import escape, quoteattr

from sitegraph.audit import Audit
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.words import printable

_NODE_KEYS = {
    "label": "string",  # Gephi shows the attribute of this name
    "title": "string",
    "state": "string",
    "status": "int",
    "is_page": "boolean",
    "depth": "int",
    "content_depth": "int",
    "link_score": "double",
    "content_score": "double",
}


def chunks(graph: SiteGraph, audit: Audit) -> Iterator[bytes]:
    return map(str.encode, _lines(graph, audit))


def _lines(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield _key("complete", "graph", "boolean") + _key("in_template", "edge", "boolean")
    yield from (_key(name, "node", kind) for name, kind in _NODE_KEYS.items())
    yield f'<graph edgedefault="directed">\n{_data("complete", audit.coverage.complete)}\n'
    ids = {node: quoteattr(graph.crawl.urls[node]) for node in graph.nodes()}
    for node, name in ids.items():
        yield f"<node id={name}>{''.join(map(_data, _NODE_KEYS, _values(graph, audit, node)))}</node>\n"
    marks = [_data("in_template", False), _data("in_template", True)]
    for node, name in ids.items():
        content = set(audit.templates.content_successors(node)) if graph.is_page(node) else set()
        targets = filter(ids.__contains__, graph.successors(node))
        yield "".join(f"<edge source={name} target={ids[to]}>{marks[to not in content]}</edge>\n" for to in targets)
    yield "</graph>\n</graphml>\n"


def _values(graph: SiteGraph, audit: Audit, node: int) -> tuple[object, ...]:
    url, record = graph.crawl.urls[node], graph.crawl.records.get(node)
    return (
        graph.crawl.scope.short(url),
        graph.title(node),
        record.state.value if record else "skipped",
        record and record.status,
        bool(graph.is_page(node)),
        graph.depths.get(node),
        audit.content_depths.get(url),
        audit.link_scores.get(url),
        audit.content_scores.get(url),
    )


def _key(name: str, owner: str, kind: str) -> str:
    return f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'


def _data(key: str, value: object) -> str:
    if value is None:  # GraphML has no null
        return ""
    text = escape(printable(value)) if isinstance(value, str) else str(value).lower()
    return f'<data key="{key}">{text}</data>'
