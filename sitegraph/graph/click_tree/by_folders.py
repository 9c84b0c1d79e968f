"""The tree of folders, for sites whose click tree shows only an index of everything."""

from array import array
from collections import Counter

from sitegraph.graph.click_tree.tree import NO_PARENT, Hierarchy
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.urls import folder_of, own_folder, stem_of

_FEWEST_INDEXED = 100  # a shorter list is a menu, and the click tree has room for it
_FEWEST_FOLDERS = 5


def index_of_everything(graph: SiteGraph, clicks: Hierarchy, level: list[int]) -> int | None:
    """The page, if any, that has a third of the site as children at this depth, in folders not its own."""
    urls = graph.crawl.urls
    enough = max(_FEWEST_INDEXED, len(clicks.nodes) / 3)
    families = Counter(map(clicks.parent.__getitem__, level))
    large = [page for page, size in families.items() if size > enough and page != clicks.root]
    for page in sorted(large, key=urls.__getitem__):
        own = own_folder(urls[page])
        children = (urls[child] for child in level if clicks.parent[child] == page)
        homes = Counter(folder_above(stem_of(url)) for url in children if not url.startswith(own))
        del homes[folder_of(urls[page])]
        if homes.total() > enough and len(homes) >= _FEWEST_FOLDERS:
            return page
    return None


def folder_hierarchy(graph: SiteGraph, pages: list[int], top: str) -> Hierarchy:
    """Pages under their folders, from the folder `top`. An index page stands for its folder."""
    urls = graph.crawl.urls
    parent = array("i", [NO_PARENT]) * len(urls)
    index_pages: dict[str, int] = {}
    for page in pages:
        if (stem := stem_of(urls[page])).endswith("/"):
            index_pages.setdefault(stem, page)
    indexes = set(index_pages.values())
    home_of = {page: folder_of(urls[page]) for page in pages if page not in indexes}

    entries = Counter(home_of.values())
    folders = {top}
    for folder in [*entries, *index_pages]:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder_above(folder)
            entries[folder] += 1

    node_of: dict[str, int] = {}
    tree = Hierarchy(NO_PARENT, [], parent)
    for folder in [top, *sorted(folders - {top})]:
        above = NO_PARENT if folder == top else node_of.get(folder_above(folder), node_of[top])
        if folder != top and folder not in index_pages and entries[folder] == 1:
            node_of[folder] = above  # a folder that holds one thing would waste a column
            continue
        node_of[folder] = node = index_pages.get(folder, len(parent))
        if node == len(parent):
            parent.append(NO_PARENT)
        parent[node], tree.folders[node] = above, folder
        tree.nodes.append(node)
    for page, folder in home_of.items():
        parent[page] = node_of[folder]
    tree.nodes += home_of
    tree.root = node_of[top]
    return tree


def folder_above(url: str) -> str:
    """Empty for the top of a host."""
    return "" if url.endswith("/") and url.count("/") == 3 else folder_of(url.removesuffix("/"))
