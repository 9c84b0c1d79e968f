"""What lies under what, as the site itself says."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Self

from sitegraph.graph.hierarchy.branches import HOME, OTHERS, Branch, Tree
from sitegraph.graph.hierarchy.by_breadcrumbs import Trails, by_categories
from sitegraph.graph.hierarchy.by_lists import by_lists
from sitegraph.graph.hierarchy.by_menus import Menus
from sitegraph.graph.hierarchy.by_urls import Folders
from sitegraph.graph.hierarchy.claims import Claim, Evidence, Parents
from sitegraph.graph.hierarchy.clues import Clues
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.lookup import find_url
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.kinds import Kind
from sitegraph.urls import compile_patterns

__all__ = ["HOME", "OTHERS", "Branch", "Hierarchy", "hierarchy_of"]


class Hierarchy:
    def __init__(self, graph: SiteGraph) -> None:
        self._clues = clues = Clues(graph)
        self._folders = folders = Folders(clues)
        self._menus = menus = Menus(clues, folders)
        self._parents = parents = Parents(graph.start)
        trails = Trails(clues)
        # From the surest evidence down.
        parents.take(_by_user(graph))
        parents.take(_by_kinds(graph))
        parents.take(trails.claims)
        parents.take(by_categories(clues))
        parents.take(menus.claims())
        parents.take(trails.at_the_top)
        parents.take(folders.claims())
        parents.take(by_lists(clues, menus, clues.content - parents.of.keys() - {graph.start}))
        parents.take((page, graph.start, Evidence.MENU) for page in menus.main)
        parents.take((page, graph.start, Evidence.NONE) for page in graph.pages if page not in parents.of)

    def within(self, cut: SiteGraph) -> Self:
        """Parents and sections stay as they are. Only the tree is pruned."""
        part = copy(self)
        part._sections, part._tree = self._sections, self._tree.within(cut)
        return part

    def parent(self, page: int) -> int | None:
        """The nearest page above it. None for the start page, and for a URL that is no page."""
        return self._parents.of.get(page)

    def evidence(self, page: int) -> str:
        """Why it has that parent, as a clause. Empty if it has none."""
        return str(self._parents.evidence.get(page, ""))

    def section(self, page: int) -> str | None:
        """The name of the top-level branch that it is in, or that its parent is in if it is not content.

        HOME for the start page, and None for a URL that is no page.
        """
        while page not in self._sections and page in self._parents.of:
            page = self._parents.of[page]
        return self._sections.get(page)

    @property
    def root(self) -> Branch:
        """The start page. Its children are the sections."""
        return self._tree.root

    def branch(self, page: int) -> Branch | None:
        """None unless it is content, or the start page."""
        return self._tree.branches.get(page)

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self._clues, self._parents, self._menus, self._folders)

    @cached_property
    def _sections(self) -> dict[int, str]:
        sections = {each.page: top.name for top in self.root.children for each in top.walk() if each.page is not None}
        return sections | {self._clues.graph.start: HOME}


@per_graph
def hierarchy_of(graph: SiteGraph) -> Hierarchy:
    return Hierarchy(graph)


def _by_user(graph: SiteGraph) -> Iterator[Claim]:
    urls = graph.crawl.urls
    for pattern, typed in graph.crawl.options.parents:
        number = urls.ids.get(find_url(graph, typed))
        if number is not None and graph.is_page(parent := graph.landing(number)):
            matches = compile_patterns([pattern]).search
            yield from ((page, parent, Evidence.USER) for page in graph.pages if matches(urls[page]))


def _by_kinds(graph: SiteGraph) -> Iterator[Claim]:
    kinds = kinds_of(graph)
    for page in filter(kinds.others.__contains__, graph.pages):
        if (original := kinds.original(page)) is not None and graph.is_page(original):
            yield page, original, Evidence.CONTINUES if kinds.of(page) is Kind.PAGINATION else Evidence.SHOWS
