"""A site's pages in two levels of named groups: by folder, and by click-tree branch where folders say nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import cache
from typing import NamedTuple, TypeVar

from sitegraph.draw.common.names import Names
from sitegraph.graph.click_tree import outline
from sitegraph.graph.click_tree.by_folders import folder_above
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.urls import folder_of, stem_of

MOST_GROUPS = 200
_LEAST_SHARE = 0.004  # of the pages, for a group inside another
_MOST_SECTIONS = 30
_SPLIT_SHARE = 0.03  # of the pages; a smaller folder stays whole
_LARGE = 150  # pages; a flat folder of more is worth splitting
_Key = TypeVar("_Key", bound=Hashable)


class Group(NamedTuple):
    label: str  # empty for the pages that are left over in a section
    url: str  # of its folder, or of the page at the head of its branch; empty for leftovers
    pages: list[int]
    parts: list["Group"]  # none, or groups that share out its pages


def sections(graph: SiteGraph, pages: list[int], names: Names, most: int = MOST_GROUPS) -> list[Group]:
    """Each page is in exactly one. The largest come first, then leftovers. At most `most` groups are named in all."""
    folders = _Folders(graph, pages, names)
    top = folders.trunk()
    found, loose = folders.split(pages, lambda folder: _below(top, folder))
    if len(loose) > len(pages) / 2:
        branches, loose = _branches(graph, loose, names)
        found += branches
    found = _largest(found, min(most - 1, _MOST_SECTIONS), loose)

    least = max(5, _LEAST_SHARE * len(pages))
    splits = [folders.parts(section, least, max(4 * least, _SPLIT_SHARE * len(pages))) for section in found]
    ranked = sorted((part for parts in splits for part in parts), key=_by_size)
    kept = {id(part) for part in ranked[: most - len(found) - 1]}
    for section, parts in zip(found, splits, strict=True):
        named = sorted((part for part in parts if id(part) in kept), key=_by_size)
        placed = {page for part in named for page in part.pages}
        rest = [page for page in section.pages if page not in placed]
        if len(named) + (len(rest) >= least) > 1:
            section.parts.extend(named + [Group("", "", rest, [])] * bool(rest))
    return found + [Group("Other pages" if found else "All pages", "", loose, [])] * bool(loose)


class _Folders:
    def __init__(self, graph: SiteGraph, pages: list[int], names: Names) -> None:
        self._graph, self._names = graph, names
        self._home = {page: folder_of(stem_of(graph.crawl.urls[page])) for page in pages}
        self._sizes = Counter(self._home.values())  # the pages in and below each folder
        by_depth = defaultdict(list)
        for folder in self._sizes:
            by_depth[folder.count("/")].append(folder)
        for depth in range(max(by_depth, default=0), 3, -1):
            for folder in by_depth[depth]:
                if (above := folder_above(folder)) not in self._sizes:
                    by_depth[depth - 1].append(above)
                self._sizes[above] += self._sizes[folder]

    def trunk(self) -> str:
        """The deepest folder that holds nearly everything, such as `/en/docs/`."""
        holders = (folder for folder, size in self._sizes.items() if size >= max(2, 0.9 * len(self._home)))
        return max(holders, key=len, default=self._graph.crawl.scope.prefix)

    def split(self, pages: list[int], group_of: Callable[[str], str]) -> tuple[list[Group], list[int]]:
        """The groups that `group_of` puts these pages' folders in, and the pages that are in none."""
        group_of = cache(group_of)
        members, loose = _shared_out(pages, lambda page: group_of(self._home[page]) or None)
        steps = {folder: self._names.path(folder).split("/")[:-1] for folder in members}
        uses = Counter(path[-1] for path in steps.values())
        # The folder above tells namesakes apart.
        labels = {folder: "/".join(path[-1 if uses[path[-1]] == 1 else -2 :]) for folder, path in steps.items()}
        return [Group(labels[folder], folder, held, []) for folder, held in members.items()], loose

    def parts(self, section: Group, least: float, most: float) -> list[Group]:
        def part_of(home: str) -> str:
            folder = section.url
            while self._sizes[folder] > most and (inner := _below(folder, home)) and self._sizes[inner] >= least:
                folder = inner
            return "" if folder == section.url or not home.startswith(section.url) else folder

        parts, loose = self.split(section.pages, part_of)
        if len(loose) > max(_LARGE, most, len(section.pages) / 2):
            branches, _ = _branches(self._graph, loose, self._names)
            if all(len(branch.pages) < len(loose) * 2 / 3 for branch in branches):  # else they only repeat the folder
                parts += branches
        return [part for part in parts if len(part.pages) >= least]


def _below(top: str, folder: str) -> str:
    """The folder on the way to `folder` that is the first not to be `top` or above it."""
    if folder.startswith(top):
        return folder[: folder.find("/", len(top)) + 1]
    while not top.startswith(above := folder_above(folder)):
        folder = above
    return "" if top.startswith(folder) else folder


def _branches(graph: SiteGraph, pages: list[int], names: Names) -> tuple[list[Group], list[int]]:
    tree, urls = outline(graph), graph.crawl.urls
    if tree.folders:
        return [], pages
    members, loose = _shared_out(pages, tree.sections(pages).get)
    labels = names.labels(members)
    return [Group(labels.get(at) or names.path(urls[at]), urls[at], held, []) for at, held in members.items()], loose


def _shared_out(pages: list[int], key_of: Callable[[int], _Key | None]) -> tuple[dict[_Key, list[int]], list[int]]:
    """The pages by key, and those that have no key or are alone with theirs."""
    members = defaultdict(list)
    for page in pages:
        members[key_of(page)].append(page)
    groups = {key: held for key, held in members.items() if key is not None and len(held) > 1}
    return groups, [page for key, held in members.items() if key not in groups for page in held]


def _largest(groups: list[Group], most: int, loose: list[int]) -> list[Group]:
    """The pages of the others are added to `loose`."""
    groups = sorted(groups, key=_by_size)
    loose += (page for group in groups[most:] for page in group.pages)
    return groups[:most]


def _by_size(group: Group) -> tuple[int, str]:
    return -len(group.pages), group.url
