"""Pages in named groups: content by its section, and other pages by their kind."""

from collections import defaultdict
from typing import NamedTuple

from sitegraph.draw.common.names import Names
from sitegraph.graph.hierarchy import OTHERS, Branch, hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import KIND_NOUNS
from sitegraph.words import capitalised

_KINDS = {kind: capitalised(f"{noun}s") for kind, noun in KIND_NOUNS.items()}
_NEARLY_ALL = 0.8


class Group(NamedTuple):
    label: str
    pages: list[int]  # in the site's own order
    branch: Branch | None = None  # None for a kind, and for pages that are left over

    @property
    def head(self) -> int | None:
        return self.branch.page if self.branch else None


class Groups:
    """Ways to share out some pages. In a part of the site, the branches of that part stand for the sections."""

    def __init__(self, graph: SiteGraph, pages: list[int], names: Names) -> None:
        self._graph, self._names, self._pages = graph, names, pages
        self._wanted = set(pages)
        self._content = self._group(hierarchy_of(graph).root)
        while self._content.head not in self._wanted and len(parts := self.parts(self._content)) == 1:
            self._content = parts[0]
        #: The page above all the others, if it is one of them.
        self.top = self._content.head if self._content.head in self._wanted else None

    def parts(self, group: Group) -> list[Group]:
        """The branches just under it."""
        children = group.branch.children if group.branch else []
        return [part for part in map(self._group, children) if part.pages]

    def sections(self, most: int) -> list[Group]:
        """All the content: the largest sections in the site's order, then the rest, lone pages included, as one."""
        return self._largest(self.parts(self._content), most)

    def opened_sections(self, most: int) -> list[Group]:
        """Likewise, but one that is nearly the whole site would divide nothing, and gives way to its branches."""
        groups = self.parts(self._content)
        for at, section in enumerate(groups):
            if len(section.pages) > _NEARLY_ALL * len(self._content.pages):
                parts = [part for part in self.parts(section) if len(part.pages) > 1]
                if 2 * len(rest_of(section, parts)) < len(section.pages):
                    groups[at : at + 1] = parts
                break
        return self._largest(groups, most)

    def lone_pages(self, most: int) -> list[Group]:
        """For a site with no larger sections: the first few pages, then the rest as one."""
        return self._with_rest(self.parts(self._content)[: most - 1])

    def kinds(self) -> list[Group]:
        """All that is not content."""
        others, members = kinds_of(self._graph).others, defaultdict(list)
        for page in filter(others.__contains__, self._pages):
            members[others[page].kind].append(page)
        return [Group(label, members[kind]) for kind, label in _KINDS.items() if kind in members]

    def _largest(self, groups: list[Group], most: int) -> list[Group]:
        large = [group for group in groups if len(group.pages) > 1 and group.label != OTHERS]
        return self._with_rest(_in_order(large, most - 1))

    def _with_rest(self, named: list[Group]) -> list[Group]:
        rest = rest_of(self._content, named)
        if not rest:
            return named
        return [*named, Group(self._content.label if rest == [self.top] else OTHERS if named else "All pages", rest)]

    def _group(self, branch: Branch) -> Group:
        pages = [each.page for each in branch.walk() if each.page is not None and each.page in self._wanted]
        names, urls = self._names, self._graph.crawl.urls
        label = names.shown(branch.name) or (branch.name if branch.page is None else names.path(urls[branch.page]))
        return Group(names.legible(label), pages, branch)


def rest_of(group: Group, parts: list[Group]) -> list[int]:
    placed = {page for part in parts for page in part.pages}
    return [page for page in group.pages if page not in placed]


def _in_order(groups: list[Group], most: int) -> list[Group]:
    """The largest, in the order in which they came."""
    places = sorted(range(len(groups)), key=lambda place: -len(groups[place].pages))[:most]
    return [groups[place] for place in sorted(places)]
