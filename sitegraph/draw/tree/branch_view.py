"""The tree view: the shortest paths through a site or a part of it, folded to fit a page."""

from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.heading import heading_of, link_count, not_drawn, orphan_caveats
from sitegraph.draw.common.palette import GREY, RED, tint
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.graphviz import captions
from sitegraph.draw.tree.bands import bands
from sitegraph.draw.tree.branches import indirect_boxes, tree_cards
from sitegraph.draw.tree.columns import column_heads
from sitegraph.draw.tree.fold import Box, fold
from sitegraph.draw.tree.layout import place_rows
from sitegraph.draw.tree.paint import painted
from sitegraph.draw.tree.sheet import Sheet
from sitegraph.draw.tree.totals import Tree, last_level
from sitegraph.words import count


def tree_source(subject: Subject, colouring: Colouring, max_nodes: int | None) -> str:
    """The DOT source of the picture, with positions."""
    tree = Tree(subject, last_level(max_nodes))
    root = fold(tree, max_nodes)
    cards, indirect = tree_cards(tree, root), indirect_boxes(tree, root)
    folded = _folded_pages(tree, root)
    colours = {root: GREY}
    for parent in root.walk():
        for box in parent.children:
            colours[box] = colours[parent]
            if colouring.by_branch and box.node in colouring.key_of:
                colours[box] = colouring.key_of[box.node].colour
            if box.pages:
                cards[box] = painted(cards[box], colouring, box.node, folded[box], colours[box])

    sheet = Sheet(cards, place_rows(root), column_heads(tree, max(box.level for box in cards)))
    links_drawn = 0
    for parent in root.walk():
        for box in reversed(parent.children):  # so that the thickest edge lies on top
            colour = tint(colours[box], 0.7) if box.pages else RED
            sheet.add_edge(parent, box, colour, box.pages / max(1, root.pages), box in indirect)
            links_drawn += bool(box.pages) and box.node is not None and box not in indirect
    for band in bands(tree, sheet.band_width):
        sheet.add_band(band)

    sentences = _explanation(tree, link_count(subject) - links_drawn, bool(indirect))
    if not colouring.by_branch and any(folded.values()):
        sentences.insert(1, "A square is the colour of a box's own page; a bar shows the pages folded into it.")
    legend = captions.key_lines(colouring.name, colouring.tally(subject.pages), sheet.width)
    return sheet.source(heading_of(subject), legend + captions.small_print(sentences, sheet.width))


def _folded_pages(tree: Tree, root: Box) -> dict[Box, list[int]]:
    """The pages that each box counts but does not show."""
    box_of = {box.node: box for box in root.walk()}
    folded: dict[Box, list[int]] = {box: [] for box in root.walk()}
    for node, parent in tree.parent.items():
        if node not in box_of and node not in tree.findings:
            above = box_of[parent]
            box_of[node] = holder = above.children[-1] if above.children else above
            folded[holder].append(node)
    return folded


def _explanation(tree: Tree, links_not_drawn: int, has_indirect: bool) -> list[str]:
    shows = "Lines are one shortest path to each page"
    if links_not_drawn:
        shows += f", beside {count(links_not_drawn, 'other link')}"
    sentences = [
        f"{shows}.",
        "Line width = pages behind it · +N = pages folded away · ✕ = broken"
        + (" · dashed line = by way of pages that are not drawn." if has_indirect else "."),
    ]
    return sentences + not_drawn(tree.subject) + orphan_caveats(tree.subject)
