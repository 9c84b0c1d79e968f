"""The site's main menu, as distinct from its footer and side bars."""

from sitegraph.graph.hierarchy.by_menus import Menus
from sitegraph.graph.hierarchy.by_urls import Folders
from sitegraph.graph.hierarchy.clues import Clues
from sitegraph.graph.site_graph import SiteGraph, per_graph


@per_graph
def main_menu(graph: SiteGraph) -> set[int]:
    """Its content pages, at any level. Empty if the start page marks up no menu."""
    clues = Clues(graph)
    return set(Menus(clues, Folders(clues)).main)
