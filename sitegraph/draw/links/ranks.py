"""A small site's links, by `dot`: named boxes from left to right."""

from collections.abc import Iterator

from sitegraph.draw.common.palette import INK, MUTED, RED, WHITE, tint
from sitegraph.draw.common.text_width import width_of
from sitegraph.draw.graphviz import dot
from sitegraph.draw.links.web import Web

ENGINE = "dot"


def explanation(web: Web) -> list[str]:
    return [
        "An arrow is a link: bold on a shortest path, thin in the content, and faint in a menu or a footer.",
        "✕ = broken · a white box is a file, or a page that was not read.",
    ]


def statements(web: Web) -> Iterator[str]:
    # `dot` keeps links as far apart as boxes, so a menu would stretch the picture. Each box brings its own margin.
    yield "graph [rankdir=LR nodesep=0.02 ranksep=0.9]"
    yield "node [shape=plain]"
    yield 'edge [arrowsize=0.55 tooltip=" "]'
    for node, label in web.labels(web.nodes).items():
        yield f"{web.ids[node]} [label=<{_box(web, node, label)}> {web.reference(node)}]"
    shortest = _last_steps(web)
    for source, target in web.links():
        colour = RED if target in web.broken else MUTED
        if shortest.get(target) == source:
            look = f'color="{colour}" penwidth=1.6 weight=8'
        else:
            alpha = "20" if web.subject.audit.menus.section(source, target) else "80"
            look = f'color="{colour}{alpha}" penwidth=0.7 constraint=false weight=0'
        yield f"{web.ids[source]} -> {web.ids[target]} [{look}]"


def _last_steps(web: Web) -> dict[int, int]:
    """The page before each node on a shortest path."""
    if not web.subject.hierarchy.folders:
        return web.parent
    depths = web.subject.graph.depths
    return {to: page for page, to in web.links() if page in depths and depths[to] == depths[page] + 1}


def _box(web: Web, node: int, label: str) -> str:
    colour, is_root = web.colour(node), node == web.subject.hierarchy.root
    fill, ink = (INK, WHITE) if is_root else (tint(colour, 0.2), RED if node in web.broken else INK)
    border = INK if is_root else web.line_colour(node)
    text = dot.cell(dot.markup(label, ink), width_of(label) + 12, "center")
    look = f'style="rounded" border="1" color="{border}" bgcolor="{fill}" cellborder="0" cellspacing="0"'
    gap = '<tr><td height="4"></td></tr>'
    box = f'<tr><td><table {look} cellpadding="3"><tr>{text}</tr></table></td></tr>'
    return f'<table border="0" cellspacing="0" cellpadding="0">{gap}{box}{gap}</table>'
