"""The hierarchy as a tree for pictures: content and headings, in the site's own order."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import Self

from sitegraph.graph.hierarchy.by_menus import Menus
from sitegraph.graph.hierarchy.by_urls import Folders, above
from sitegraph.graph.hierarchy.claims import Evidence, Parents
from sitegraph.graph.hierarchy.clues import Clues
from sitegraph.graph.hierarchy.names import Names
from sitegraph.graph.site_graph import SiteGraph

HOME = "Home"  # the name of the root, and the section of the start page
OTHERS = "Other pages"
_MOST_LONE_PAGES = 8  # at the top and outside the main menu; more are one section
_FEW = 1 / 3
_NEARLY_ALL = 0.8


@dataclass(eq=False, slots=True)
class Branch:
    """A content page, or a heading, with all the content under it."""

    page: int | None  # None for a menu heading, or a folder that has no page
    name: str  # in the site's own words
    children: list[Branch] = field(default_factory=list)  # in the site's own order
    content: int = 0  # content pages, with its own

    def walk(self) -> Iterator[Branch]:
        """Itself and all under it, each before its children."""
        waiting = [self]
        while waiting:
            yield (branch := waiting.pop())
            waiting += reversed(branch.children)


class Tree:
    def __init__(self, clues: Clues, parents: Parents, menus: Menus, folders: Folders) -> None:
        self._clues, self._parents, self._menus, self._folders = clues, parents, menus, folders
        self._names, self._main = Names(clues, menus, folders), menus.main
        graph = clues.graph
        under: dict[int, list[int]] = defaultdict(list)
        for page in graph.pages:
            if page in clues.content and page != graph.start:
                under[self._content_above(page)].append(page)
        self.root = Branch(graph.start, HOME, content=int(graph.is_page(graph.start)))
        self.branches = {graph.start: self.root}
        for pages in under.values():
            for page, name in zip(pages, self._names.of(pages), strict=True):
                self.branches[page] = Branch(page, name, content=1)
        downwards = [graph.start]
        for page in downwards:
            downwards += under.get(page, ())
        for page in filter(under.__contains__, reversed(downwards)):
            self._fill(page, under[page])
        self._gather_lone_pages()
        self._tell_sections_apart()

    def within(self, cut: SiteGraph) -> Self:
        """A page outside the cut stays as a heading, if anything under it is inside."""
        kept: dict[Branch, Branch] = {}
        for branch in reversed(list(self.root.walk())):
            children = [kept[child] for child in branch.children if child in kept]
            is_inside = branch.page is not None and cut.is_page(branch.page)
            if is_inside or children or branch is self.root:
                page = branch.page if is_inside or branch is self.root else None
                kept[branch] = Branch(page, branch.name, children, int(is_inside) + sum(c.content for c in children))
        part = copy(self)
        part.root = kept[self.root]
        part.branches = {branch.page: branch for branch in kept.values() if branch.page is not None}
        return part

    def _content_above(self, page: int) -> int:
        """The user may put content under any page."""
        while (page := self._parents.of[page]) not in self._clues.content:
            pass
        return page

    def _fill(self, parent: int, pages: list[int]) -> None:
        """The branches of these pages are complete."""
        branch = self.branches[parent]
        children = [self.branches[page] for page in self._in_order(parent, pages)]
        total = sum(child.content for child in children)
        branch.content += total
        if len(children) > 1:
            children = self._under_folders(self._grouped(children, parent, total), self._folders.address[parent], total)
        branch.children = children

    def _in_order(self, parent: int, pages: list[int]) -> list[int]:
        """That of the menus, then that of the parent's links, then that of the URLs."""
        if len(pages) == 1:
            return pages
        own, rank = set(pages), self._menus.rank
        in_menus = sorted(own & rank.keys(), key=rank.__getitem__)
        listed = self._clues.listed_by(parent)
        # A category may be reached only through its members.
        stand_ins = (each if each in own else self._parents.of.get(each, each) for each in listed)
        return list(dict.fromkeys([*in_menus, *filter(own.__contains__, [*listed, *stand_ins]), *pages]))

    def _grouped(self, children: list[Branch], parent: int, total: int) -> list[Branch]:
        """Headings over only a few of a list's pages, as "Recent posts" is, do not organise it."""
        headed = [(child, self._headings(child, parent)) for child in children]
        in_menus = sum(child.page in self._menus.rank or bool(headings) for child, headings in headed)
        if in_menus < len(children) * _FEW and parent != self.root.page:
            return children
        return self._under_headings(headed, total)

    def _headings(self, child: Branch, parent: int) -> tuple[str, ...]:
        """Less those that are over the parent too."""
        if child.page is None or not (headings := self._menus.headings(child.page, parent)):
            return ()
        higher = self._menus.headings(parent, self._parents.of[parent]) if parent in self._parents.of else ()
        return headings[len(higher) :] if headings[: len(higher)] == higher else headings

    def _under_headings(self, children: list[tuple[Branch, tuple[str, ...]]], total: int) -> list[Branch]:
        groups: dict[str | Branch, list[tuple[Branch, tuple[str, ...]]]] = defaultdict(list)
        for child, headings in children:
            groups[headings[0] if headings else child].append((child, headings[1:]))
        branches = []
        for key, members in groups.items():
            branches += [key] if isinstance(key, Branch) else _headed(key, self._under_headings(members, total), total)
            if isinstance(key, str) and len(members) == 1 and members[0][0].children:
                members[0][0].name = key  # the page is the heading's index
        return branches

    def _under_folders(self, children: list[Branch], top: str, total: int) -> list[Branch]:
        """`top` is the folder that is already accounted for."""
        groups: dict[str | Branch, list[Branch]] = defaultdict(list)
        for child in children:
            groups[self._next_folder(child, top) or child].append(child)
        branches = []
        for key, members in groups.items():
            if isinstance(key, Branch) or len(members) == 1:
                branches += members
            elif name := self._names.of_folder(key):
                branches += _headed(name, self._under_folders(members, key, total), total)
            else:
                branches += self._under_folders(members, key, total)
        return branches

    def _next_folder(self, child: Branch, top: str) -> str:
        """The highest folder that is over the child and not over `top`, if nothing better places the child."""
        folder, highest = self._folder_of(child), ""
        while folder and not top.startswith(folder):
            folder, highest = above(folder), folder
        return highest

    def _folder_of(self, child: Branch) -> str:
        address = self._folders.address
        if child.page is None:
            folder, *others = (self._folder_of(each) for each in child.children)
            while not all(other.startswith(folder) for other in others):
                folder = above(folder)
            return folder
        if child.page in self._main:
            return ""
        if self._parents.evidence[child.page] not in (Evidence.URL, Evidence.MENU, Evidence.NONE):
            return ""
        # The folder of a site's categories is none of its sections.
        first = child.children[0].page if child.children else None
        return above(address[child.page]) if first is None or self._folders.holds(child.page, first) else ""

    def _gather_lone_pages(self) -> None:
        children = self.root.children
        lone = [child for child in children if not child.children and child.page not in self._main]
        if len(lone) > _MOST_LONE_PAGES:
            gathered = set(lone)
            children[:] = [child for child in children if child not in gathered]
            children.append(Branch(None, OTHERS, lone, len(lone)))

    def _tell_sections_apart(self) -> None:
        """A section is known by its name alone."""
        taken = {HOME}
        for number, section in enumerate(self.root.children, 1):
            if section.name in taken:
                section.name += f" ({number if section.page is None else self._names.path(section.page)})"
            taken.add(section.name)


def _headed(name: str, children: list[Branch], total: int) -> list[Branch]:
    """A heading over one thing, or over nearly everything, would divide nothing."""
    content = sum(child.content for child in children)
    if len(children) == 1 or content > _NEARLY_ALL * total:
        return children
    return [Branch(None, name, children, content)]
