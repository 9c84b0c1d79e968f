"""The graph as GraphML, written a node at a time: networkx would first build the whole document in memory."""

from collections.abc import Iterator
from functools import lru_cache
from xml.sax.saxutils import escape, quoteattr

from sitegraph.audit import Audit
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.columns import In, Site, with_fields
from sitegraph.words import printable

_TYPES = {str: "string", int: "int", float: "double", bool: "boolean"}


def chunks(graph: SiteGraph, audit: Audit) -> Iterator[bytes]:
    return map(str.encode, _lines(graph, audit))


def _lines(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield _key("complete", "graph", "boolean") + _key("in_template", "edge", "boolean")
    yield _key("label", "node", "string")  # Gephi shows the attribute of this name
    columns, urls = with_fields(In.GRAPHML, graph), graph.crawl.urls
    yield from (_key(name, "node", _TYPES[column.type]) for name, column in columns.items())
    yield f'<graph edgedefault="directed">\n{_data("complete", audit.coverage.complete)}\n'
    ids = {node: quoteattr(urls[node]) for node in graph.nodes()}
    for (node, name), row in zip(ids.items(), Site(graph, audit).rows(columns, ids), strict=True):
        label = _data("label", graph.crawl.scope.short(urls[node]))
        yield f"<node id={name}>{label}{''.join(map(_data, row, row.values(), strict=False))}</node>\n"
    marks = [_data("in_template", False), _data("in_template", True)]
    for node, name in ids.items():
        content = set(audit.menus.content_successors(node)) if graph.is_page(node) else set()
        targets = filter(ids.__contains__, graph.successors(node))
        yield "".join(f"<edge source={name} target={ids[to]}>{marks[to not in content]}</edge>\n" for to in targets)
    yield "</graph>\n</graphml>\n"


def _key(name: str, owner: str, kind: str) -> str:
    return f'<key id={quoteattr(name)} for="{owner}" attr.name={quoteattr(name)} attr.type="{kind}"/>\n'


@lru_cache(maxsize=1 << 12, typed=True)  # most values recur
def _data(key: str, value: object) -> str:
    if value is None:  # GraphML has no null
        return ""
    text = escape(printable(value)) if isinstance(value, str) else str(value).lower()
    return f"<data key={quoteattr(key)}>{text}</data>"
