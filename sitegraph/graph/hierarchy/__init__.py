"""What lies under what, as the site itself says."""

from dataclasses import dataclass, field

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.graph.titles import short_titles
from sitegraph.urls import folders_above, own_folder

__all__ = ["HOME", "Branch", "Hierarchy", "hierarchy_of"]

HOME = "Home"  # the name of the root, and the section of the start page


@dataclass(eq=False, slots=True)
class Branch:
    """A content page, or a heading, with all the content under it."""

    page: int | None  # None for a menu heading, or a folder that has no page
    name: str  # in the site's own words
    children: list["Branch"] = field(default_factory=list)  # in the site's own order
    content: int = 0  # content pages, with its own


class Hierarchy:
    def __init__(self, graph: SiteGraph) -> None:
        urls, kinds = graph.crawl.urls, kinds_of(graph)
        titles = short_titles(graph, kinds.content)
        #: The start page. Its children are the sections.
        self.root = Branch(graph.start, HOME)
        self._branches = {p: Branch(p, titles.get(p) or graph.crawl.scope.short(urls[p])) for p in kinds.content}
        self._branches[graph.start] = self.root
        heads = {own_folder(urls[page]): page for page in reversed(kinds.content)}
        self._parents: dict[int, int] = {}
        for page in graph.pages:
            if page != graph.start:
                own = own_folder(urls[page])
                above = (heads[each] for each in folders_above(urls[page]) if each in heads and each != own)
                original = kinds.original(page)
                self._parents[page] = next(above, graph.start) if original is None else original
        for page in kinds.content:
            if page != graph.start:
                self._branches[self._parents[page]].children.append(self._branches[page])
            for each in self._line(page):
                self._branches[each].content += 1

    def parent(self, page: int) -> int | None:
        """The nearest page above it. None for the start page, and for a URL that is no page."""
        return self._parents.get(page)

    def section(self, page: int) -> str | None:
        """The name of the top-level branch that it is in. None for a URL that is no page."""
        if page != self.root.page and page not in self._parents:
            return None
        tops = [self._branches[each] for each in self._line(page) if each in self._branches]
        return tops[-2].name if len(tops) > 1 else HOME

    def evidence(self, page: int) -> str:
        """Why it has that parent, as a clause. Empty if it has none."""
        return "its URL lies under that page's" if page in self._parents else ""

    def branch(self, page: int) -> Branch | None:
        """None unless it is content, or the start page."""
        return self._branches.get(page)

    def _line(self, page: int) -> list[int]:
        line = [page]
        while line[-1] in self._parents and self._parents[line[-1]] not in line:
            line.append(self._parents[line[-1]])
        return line


@per_graph
def hierarchy_of(graph: SiteGraph) -> Hierarchy:
    return Hierarchy(graph)
