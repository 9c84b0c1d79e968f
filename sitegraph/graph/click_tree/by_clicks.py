"""Which one of the links to a page the click tree shows."""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from sitegraph.graph.click_tree.tree import NO_PARENT
from sitegraph.graph.menus import is_in_site_menu
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role
from sitegraph.urls import folder_of, folders_above, own_folder, stem_of

_ANCESTOR = 30_000  # outweighs the length of any shared folder
_FIRST_WORD = re.compile(r"[^-_.?]*")


def choose_parents(graph: SiteGraph, pages: list[int], parent: "array[int]") -> Iterator[list[int]]:
    """Fill in `parent` for pages given shallowest first, and yield those of each depth when they are done."""
    above: list[int] = []
    for clicks, group in groupby(pages, graph.depths.__getitem__):
        level = list(group)
        for child, candidates in _nearest_linkers(graph, above, level).items():
            if len(candidates) > 1:
                parent[child] = _likeliest(graph, child, candidates)
            else:
                parent[child] = candidates[0]
        _adopt_frames(graph, level, parent)
        for page in level:
            # The start page stands for its frames, since there is one root.
            is_adrift = parent[page] == NO_PARENT or clicks == 1
            if is_adrift and page != graph.start:
                parent[page] = graph.start
        yield level
        above = level


def _nearest_linkers(graph: SiteGraph, above: list[int], level: list[int]) -> "dict[int, array[int]]":
    """The pages above that link to each page and are nearest to it by folder, likeliest head first."""
    urls = graph.crawl.urls
    best = dict.fromkeys(level, -1)
    linkers: dict[int, array[int]] = {}

    def as_head(page: int) -> tuple[bool, int, str]:
        return not stem_of(urls[page]).endswith("/"), len(graph.linked(page)), urls[page]

    for page in sorted(above, key=as_head):
        children = best.keys() & graph.successor_set(page)
        if not children:
            continue
        section = own_folder(urls[page])
        folders = (section, _ANCESTOR + len(section)), *_nearness(folder_of(urls[page]))
        for child in children:
            url = urls[child]
            for folder, nearness in folders:
                if url.startswith(folder):
                    if nearness > best[child]:
                        best[child], linkers[child] = nearness, array("i", [page])
                    elif nearness == best[child]:
                        linkers[child].append(page)
                    break
    return linkers


@lru_cache(maxsize=1024)
def _nearness(folder: str) -> list[tuple[str, int]]:
    """A folder and those above it, each with how near to the folder a page in it is."""
    return [(folder, _ANCESTOR + len(folder)), *((above, len(above)) for above in folders_above(folder)[1:]), ("", 0)]


def _likeliest(graph: SiteGraph, child: int, candidates: "array[int]") -> int:
    urls = graph.crawl.urls
    linked = graph.successor_set(child)
    # A link back is a breadcrumb, unless every page has it.
    finalists = [page for page in candidates if page in linked and not is_in_site_menu(graph, page)] or candidates
    if len(finalists) == 1 or stem_of(urls[finalists[0]]).endswith("/"):
        return finalists[0]
    folder = folder_of(urls[child])
    word = _FIRST_WORD.match(urls[child], len(folder))
    namesake = folder + word[0] if word else folder
    return next((page for page in finalists if urls[page].startswith(namesake)), finalists[0])


def _adopt_frames(graph: SiteGraph, level: list[int], parent: "array[int]") -> None:
    """A frame is as deep as the page that holds it, so it goes beside that page."""
    adrift = {page for page in level if parent[page] == NO_PARENT}
    hosts = [page for page in level if page not in adrift] if adrift else []
    for host in hosts:
        for frame in graph.successors(host, Role.FREE):
            if frame in adrift:
                adrift.remove(frame)
                parent[frame] = parent[host]
                hosts.append(frame)
