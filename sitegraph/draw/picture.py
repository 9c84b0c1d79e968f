"""The default picture: a site's click tree, folded to fit a page."""

from array import array

from sitegraph.audit import Audit
from sitegraph.draw import captions
from sitegraph.draw.bands import bands
from sitegraph.draw.branches import branch_colours, indirect_boxes, tree_cards
from sitegraph.draw.fold import fold
from sitegraph.draw.folders import folder_hierarchy, index_of_everything
from sitegraph.draw.parents import NO_PARENT, choose_parents
from sitegraph.draw.sheet import Sheet
from sitegraph.draw.tree import Hierarchy, Tree
from sitegraph.graph.site import SiteGraph


def tree_source(graph: SiteGraph, audit: Audit) -> str:
    """The DOT source of the picture, with positions."""
    inlinks = graph.inlinks
    hierarchy, index = _hierarchy(graph, inlinks)
    tree = Tree(graph, hierarchy, audit.broken_links.values())
    root = fold(tree, inlinks)

    colours, indirect = branch_colours(tree, root), indirect_boxes(tree, root)
    heads = captions.column_heads(tree, audit, max(box.level for box in root.walk()))
    sheet = Sheet(root, tree_cards(tree, root, colours), heads)
    links_drawn = 0
    for parent in root.walk():
        for box in reversed(parent.children):  # so that the thickest edge lies on top
            sheet.add_edge(parent, box, colours[box], box.pages / max(1, root.pages), box in indirect)
            links_drawn += bool(box.pages) and box.node is not None and box not in indirect
    for band in bands(tree, audit, sheet.band_width):
        sheet.add_band(band)

    links = graph.link_count
    return sheet.source(
        captions.heading(graph, audit, links, index, sheet.width),
        captions.legend(tree, audit, links - links_drawn, bool(indirect), sheet.width),
    )


def _hierarchy(graph: SiteGraph, inlinks: "array[int]") -> tuple[Hierarchy, int | None]:
    """By clicks; or by folders, with the page that makes clicks useless."""
    pages = sorted(filter(graph.depths.__contains__, graph.pages), key=graph.depths.__getitem__)
    nodes = [graph.start, *(page for page in pages if page != graph.start)]
    clicks = Hierarchy(graph.start, nodes, array("i", [NO_PARENT]) * len(graph.crawl.urls))
    for level in choose_parents(graph, pages, inlinks, clicks.parent):
        if (index := index_of_everything(graph, clicks, level)) is not None:
            return folder_hierarchy(graph, pages), index
    return clicks, None
