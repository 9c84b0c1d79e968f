"""The one Hierarchy that every picture of a site shares."""

from array import array

from sitegraph.graph.click_tree.by_clicks import choose_parents
from sitegraph.graph.click_tree.by_folders import folder_hierarchy, index_of_everything
from sitegraph.graph.click_tree.tree import NO_PARENT, Hierarchy
from sitegraph.graph.site_graph import SiteGraph, per_graph


@per_graph
def outline(graph: SiteGraph) -> Hierarchy:
    """The pages that have a click path: by clicks, or by folders if one page lists them all."""
    pages = sorted(filter(graph.depths.__contains__, graph.pages), key=graph.depths.__getitem__)
    nodes = [graph.start, *(page for page in pages if page != graph.start)]
    clicks = Hierarchy(graph.start, nodes, array("i", [NO_PARENT]) * len(graph.crawl.urls))
    for level in choose_parents(graph, pages, clicks.parent):
        if (index := index_of_everything(graph, clicks, level)) is not None:
            folders = folder_hierarchy(graph, pages, graph.crawl.scope.prefix)
            folders.index = index
            return folders
    return clicks
