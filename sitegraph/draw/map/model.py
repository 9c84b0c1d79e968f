"""A site folded into a few named boxes. It is plain data, from which the map and its exports are made."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sitegraph.audit import Audit
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.subject import Subject, subject_of
from sitegraph.draw.map.folding import Folding, Group, holds
from sitegraph.draw.map.marks import Marks
from sitegraph.draw.map.parts import Part, Role, parts_of
from sitegraph.draw.style import Style
from sitegraph.graph.site_graph import SiteGraph

__all__ = ["Box", "Boxes", "Role", "folded"]

_BOXES = 90


@dataclass(eq=False, slots=True)
class Box:
    """Every figure is of the box with all that is under it, whether that has boxes of its own or not."""

    name: str  # "Routes"; "140 posts" for a stack; "19 more" for a rest
    role: Role
    page: int | None  # its own, if it has one
    url: str  # of that page; empty if it has none, or if a browser could not follow it
    pages: list[int] = field(repr=False)
    depths: dict[int, int]  # clicks -> pages, the fewest clicks first. Pages with no path are left out
    broken: int  # URLs that its pages link to. One in the menu of every page counts for the top box alone
    orphans: int
    unread: int  # pages that a cut crawl saw links to
    holds: str = ""  # "54 posts", if all that is under it is many pages of one sort
    broken_here: int = 0  # of the top box: those on its own page, and in the menus of all pages
    path: str = ""  # of its page, as a person reads it
    change: str = ""  # in the map of a diff: what became of its own page
    changes: Counter[str] = field(default_factory=Counter)
    children: list[Box] = field(default_factory=list)  # in the site's order

    @property
    def count(self) -> int:
        """That of the top box leaves out the archives."""
        return len(self.pages)

    def walk(self) -> Iterator[Box]:
        """Itself and all under it, each before its children."""
        waiting = [self]
        while waiting:
            yield (box := waiting.pop())
            waiting += reversed(box.children)


def folded(graph: SiteGraph, audit: Audit, style: Style, names: Names | None = None) -> Box:
    """The top box, by the style's `focus` and `max_nodes`. Its children are the sections."""
    subject = subject_of(graph, audit, names or Names(graph), style.focus)
    boxes = Boxes(subject, parts_of(subject))
    boxes.open(style.max_nodes)
    return boxes.root


class Boxes:
    """At first there is only the top one."""

    def __init__(self, subject: Subject, top: Part) -> None:
        self._graph, self._names, self._top = subject.graph, subject.names, top
        self._marks = Marks(subject.graph, subject.audit, set(top.pages()), top.page)
        self._boxes: dict[Part, Box] = {}
        self.root = self._of_part(top)
        #: How many boxes would stand under it if all were drawn.
        self.breadth = len(top.children)

    def sections(self) -> list[Box]:
        """Those of more than one page, whether they are drawn or not."""
        return [self._of_part(part) for part in self._top.children if part.children and part.role is Role.BRANCH]

    def open(self, max_nodes: int | None = None, fits: Callable[[], bool] = lambda: True) -> None:
        """Open one box after another, the weightiest first. A step after which `fits` fails is taken back."""
        folding = Folding(self._top, max_nodes or _BOXES, is_thorough=max_nodes is not None)
        for part, shown in folding.steps():
            box = self._of_part(part)
            before, box.children = box.children, list(map(self._of, shown))
            if fits():
                folding.keep()
            else:
                box.children = before

    def _of(self, shown: Part | Group) -> Box:
        return self._of_part(shown) if isinstance(shown, Part) else self._box(shown.name, shown.role, shown.parts)

    def _of_part(self, part: Part) -> Box:
        if part not in self._boxes:
            self._boxes[part] = box = self._box(part.name, part.role, [part])
            box.page, box.change, box.holds = part.page, part.change, holds(part)
            if part.page is not None:
                url = self._graph.crawl.urls[part.page]
                box.url, box.path = self._names.link(url), self._names.path(url)
                box.name = self._names.shown(part.name) or box.path
            if part is self._top:
                self._count_content(box)
        return self._boxes[part]

    def _count_content(self, root: Box) -> None:
        """Its faults stay those of the whole map."""
        lists = {page for part in self._top.children if part.role is Role.ARCHIVES for page in part.pages()}
        root.pages = [page for page in root.pages if page not in lists and self._graph.is_page(page)]
        root.depths = self._depths(root.pages)
        root.broken_here = len(self._marks.broken.get(root.page, ()))
        root.broken = len(set().union(*self._marks.broken.values()))

    def _box(self, name: str, role: Role, parts: list[Part]) -> Box:
        marks = self._marks
        under = [each for part in parts for each in (part.walk() if part.children else (part,))]
        pages = [part.page for part in under if part.page is not None]
        return Box(
            name=self._names.legible(name),
            role=role,
            page=None,
            url="",
            pages=pages,
            depths=self._depths(pages),
            broken=len(set().union(*(marks.broken[page] for page in marks.broken.keys() & pages))),
            orphans=len(marks.orphans.intersection(pages)),
            unread=sum(marks.unread[page] for page in marks.unread.keys() & pages),
            changes=Counter(part.change for part in under if part.change),
        )

    def _depths(self, pages: list[int]) -> dict[int, int]:
        counts = Counter(map(self._graph.depths.get, pages))
        return dict(sorted((clicks, number) for clicks, number in counts.items() if clicks is not None))
