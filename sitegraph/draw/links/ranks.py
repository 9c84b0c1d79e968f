"""A small site's links, by `dot`: named boxes from left to right."""

from collections.abc import Iterator

from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.heading import heading_of, not_drawn, orphan_caveats
from sitegraph.draw.common.palette import FONT, GREY, INK, MUTED, RED, WHITE, tint
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.common.text_width import cut_start, cut_title, width_of
from sitegraph.draw.graphviz import captions, dot
from sitegraph.draw.graphviz.run import Drawing
from sitegraph.graph.click_tree import click_parents

_CAPTION_WIDTH, _LABEL_WIDTH = 940, 170
_EXPLANATION = [
    "An arrow is a link: bold on a shortest path, thin in the content, and faint in a menu or a footer.",
    "✕ = broken · a white box is a file, or a page that was not read · dashed = by way of pages that are not drawn.",
]


def linked_urls(subject: Subject) -> list[int]:
    """Its pages, and the broken URLs and files that they link to, in URL order."""
    graph = subject.graph
    linked = {target for page in subject.pages for target in graph.successors(page) if not graph.is_page(target)}
    # Files and unread pages belong to no one part of a site.
    files = () if subject.focus else filter(graph.is_internal, linked)
    return sorted({*subject.pages, *linked & _faults(subject), *files}, key=graph.crawl.urls.__getitem__)


def ranked_drawing(subject: Subject, colouring: Colouring) -> Drawing:
    ids = {node: f"n{number}" for number, node in enumerate(linked_urls(subject))}
    caption = [
        *captions.heading_lines(heading_of(subject), _CAPTION_WIDTH),
        *captions.key_lines(colouring.name, colouring.tally(subject.pages), _CAPTION_WIDTH),
        *captions.small_print(_EXPLANATION + not_drawn(subject) + orphan_caveats(subject), _CAPTION_WIDTH),
        ("", 10),
    ]
    lines = [
        "digraph sitegraph {",
        f'graph [layout=dot pad=0.4 outputorder=edgesfirst fontname="{FONT}" tooltip=" "]',
        # `dot` keeps links as far apart as boxes, so a menu would stretch the picture. Each box brings its own margin.
        "graph [rankdir=LR nodesep=0.02 ranksep=0.9]",
        f'node [shape=plain fontname="{FONT}" fontsize=11]',
        'edge [arrowsize=0.55 tooltip=" "]',
        *_boxes(subject, colouring, ids),
        *_arrows(subject, ids),
        f"labelloc=t labeljust=l label=<{dot.stack(caption, _CAPTION_WIDTH)}>",
        "}\n",
    ]
    return Drawing("\n".join(lines), "dot")


def _faults(subject: Subject) -> set[int]:
    found = subject.linked("broken-link") + subject.linked("redirect-loop")
    return {subject.graph.crawl.urls.ids[finding.url] for finding in found}


def _boxes(subject: Subject, colouring: Colouring, ids: dict[int, str]) -> Iterator[str]:
    names, faults, titles = subject.names, _faults(subject), subject.names.labels(subject.pages)
    for node, name in ids.items():
        url = subject.graph.crawl.urls[node]
        label = cut_title(titles.get(node, ""), _LABEL_WIDTH) or cut_start(names.path(url), _LABEL_WIDTH)
        if node in faults:
            box = _box("✕ " + label, RED, tint(RED, 0.2), RED)
        elif node == subject.root:
            box = _box(label, INK, INK, WHITE)
        elif key := colouring.key_of.get(node):
            box = _box(label, key.colour, tint(key.colour, 0.2), INK)
        else:
            box = _box(label, GREY, WHITE, INK)
        link = f"URL={dot.quoted(url)} " if names.link(url) else ""
        yield f"{name} [label=<{box}> {link}tooltip={dot.tooltip(names.title(node), names.path(url))}]"


def _arrows(subject: Subject, ids: dict[int, str]) -> Iterator[str]:
    graph, faults = subject.graph, _faults(subject)
    targets = {page: list(filter(ids.__contains__, graph.successors(page))) for page in subject.pages}
    # A URL that is no page hangs on the shallowest page that links to it.
    deepest_first = sorted(filter(graph.depths.__contains__, targets), key=lambda page: -graph.depths[page])
    shortest = {target: page for page in deepest_first for target in targets[page] if target not in targets}
    shortest |= click_parents(graph, subject.pages, subject.root)
    for source in subject.pages:
        for target in targets[source]:
            colour = RED if target in faults else MUTED
            if shortest.get(target) == source:
                look = f'color="{colour}" penwidth=1.6 weight=8'
            else:
                alpha = "20" if subject.audit.menus.section(source, target) else "80"
                look = f'color="{colour}{alpha}" penwidth=0.7 constraint=false weight=0'
            yield f"{ids[source]} -> {ids[target]} [{look}]"
    for target, source in shortest.items():
        if source in targets and target not in targets[source]:
            yield f'{ids[source]} -> {ids[target]} [color="{MUTED}" penwidth=1.6 weight=8 style=dashed]'


def _box(label: str, border: str, fill: str, ink: str) -> str:
    text = dot.cell(dot.markup(label, ink), width_of(label) + 12, "center")
    look = f'style="rounded" border="1" color="{border}" bgcolor="{fill}" cellborder="0" cellspacing="0"'
    gap = '<tr><td height="4"></td></tr>'
    box = f'<tr><td><table {look} cellpadding="3"><tr>{text}</tr></table></td></tr>'
    return f'<table border="0" cellspacing="0" cellpadding="0">{gap}{box}{gap}</table>'
