"""A large site's links, by `twopi`: a dot a page, a ring a click, and a wedge a branch. Its time is linear."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import sqrt

from sitegraph.draw.common.palette import INK, MUTED, RED, WHITE, tint
from sitegraph.draw.common.text_width import width_of
from sitegraph.draw.graphviz import dot
from sitegraph.draw.links.web import Web

ENGINE = "twopi"
_RADIUS = 6.2  # inches
_NAMED_BRANCHES, _NAMED_FAULTS = 14, 3
_CROWD, _FEW_LINKS = 30_000, 200  # links; more red ones would stain the whole picture
_LEAST_NAMED_SHARE = 0.028


def explanation(web: Web) -> list[str]:
    by_clicks = "A dot is a page and a line is a link. Each ring is a click further out, and each wedge a branch."
    by_folders = (
        "A dot is a page and a grey line is a link. Coloured lines join pages to their folders, a ring a level."
    )
    return [
        by_folders if web.subject.hierarchy.folders else by_clicks,
        "Red square = broken · amber diamond, in the outermost ring = orphan · hollow = a file, or not read.",
    ]


def statements(web: Web) -> Iterator[str]:
    root = web.subject.hierarchy.root
    parent = _with_outer_ring(web)
    ids = {node: f"x{number}" for number, node in enumerate([root, *parent])} | web.ids
    size = min(0.13, max(0.035, 2.2 / sqrt(len(ids))))
    yield f'graph [root={ids[root]} ranksep="{_ring_gaps(root, parent)}" nodesep=0.02 forcelabels=false]'
    yield f'node [shape=circle style=filled label="" fixedsize=true width={size:.3f} penwidth=0]'
    labels = _labels(web)
    for node, name in ids.items():
        # The others are folders and spacers.
        look = _look(web, node, size, node in labels) if node in web.ids else 'width=0.01 style=""'
        yield f"{name} [{look}{_xlabel(labels[node], node in web.broken) if node in labels else ''}]"

    # Only edges with a weight place a node. The more links there are, the fainter each must be.
    alpha = max(12, min(110, round(2400 / sqrt(web.link_count + 1))))
    # A neutral grey, since rounding gives many faint layers of any other a cast.
    grey = tint("#000000", 0.34 if web.link_count < _CROWD else 0.17)
    yield f'edge [dir=none weight=0 penwidth=0.5 color="{grey}{alpha:02x}"]'
    inlinks = web.subject.graph.inlinks
    unlinked = dict(parent)
    for source, target in web.links():
        look = f' [color="{RED}50"]' if target in web.broken and inlinks[target] <= _FEW_LINKS else ""
        if parent.get(target) == source:
            del unlinked[target]
            look = f' [weight=1 penwidth=0.8 color="{web.line_colour(target)}99"]'
        yield f"{ids[source]} -> {ids[target]}{look}"
    colours = _folder_colours(web)
    for node, above in unlinked.items():
        look = f'penwidth=0.8 color="{colours[node]}99"' if node in colours else "style=invis"
        yield f"{ids[above]} -> {ids[node]} [weight=1 {look}]"


def _folder_colours(web: Web) -> dict[int, str]:
    """Where folders stand in for clicks: each page's colour, and for each folder that of a page in it."""
    colours: dict[int, str] = {}
    for page in web.targets if web.subject.hierarchy.folders else ():
        node = page
        while node in web.parent and node not in colours:
            colours[node], node = web.colour(page), web.parent[node]
    return colours


def _levels(root: int, parent: dict[int, int]) -> dict[int, int]:
    levels = {root: 0}
    for node in parent:
        path = []
        while node not in levels:
            path.append(node)
            node = parent[node]
        levels.update(zip(reversed(path), range(levels[node] + 1, levels[node] + 1 + len(path)), strict=True))
    return levels


def _with_outer_ring(web: Web) -> dict[int, int]:
    """The tree, with what no path reaches at the end of a chain of spacers, which have negative numbers."""
    root = web.subject.hierarchy.root
    adrift = [node for node in web.nodes if node != root and node not in web.parent]
    if not adrift:
        return web.parent
    chain = [root, *range(-1, -1 - max(_levels(root, web.parent).values()), -1)]
    return web.parent | {node: above for above, node in pairwise(chain)} | dict.fromkeys(adrift, chain[-1])


def _ring_gaps(root: int, parent: dict[int, int]) -> str:
    """Inner rings get room for labels, and a long thin tail of rings gets little. twopi repeats the last gap."""
    sizes = Counter(_levels(root, parent).values())
    beyond, gaps = len(parent), []
    for level in range(1, len(sizes)):
        gaps.append((1.6 if level == 1 else 1) * max(beyond / len(parent), 0.3 / len(sizes)) ** 0.7)
        beyond -= sizes[level]
    total = sum(gaps)
    return ":".join(f"{_RADIUS * gap / total:.3f}" for gap in gaps[:100])


def _labels(web: Web) -> dict[int, str]:
    tree = web.subject.hierarchy
    heads = set(tree.sections(filter(tree.holds, web.targets)).values()).intersection(web.parent)
    large = [
        head for head in web.parent if head in heads and web.sizes[head] >= _LEAST_NAMED_SHARE * web.sizes[tree.root]
    ]
    named = sorted(large, key=lambda head: -web.sizes[head])[:_NAMED_BRANCHES]
    worst = list(filter(web.ids.__contains__, web.broken))[:_NAMED_FAULTS]
    return web.labels([*worst, *named])


def _look(web: Web, node: int, size: float, is_named: bool) -> str:
    colour, key = web.colour(node), web.colouring.key_of.get(node)
    if node == web.subject.hierarchy.root:
        colour, look = INK, "width=0.17 "
    elif node in web.broken:
        look = f"shape=square width={0.11 if is_named else max(size, 0.07):.3f} "
    elif key is None:
        look = f'penwidth=0.6 color="{MUTED}" '
    else:
        look = "shape=diamond width=0.15 height=0.15 " if key.is_lost else "width=0.15 " if is_named else ""
    return f'{look}fillcolor="{colour}" {web.reference(node)}'


def _xlabel(text: str, is_broken: bool) -> str:
    cell = dot.cell(dot.markup(text, RED if is_broken else INK, 10, bold=True), width_of(text, 10) + 4, "center")
    return f' xlabel=<<table border="0" cellspacing="0" cellpadding="1" bgcolor="{WHITE}d9"><tr>{cell}</tr></table>>'
