"""The tree that a map is folded from: the hierarchy, cut down to a focus, with its mirrors and archives at the end."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from sitegraph.draw.common.names import Names
from sitegraph.draw.common.subject import as_folder, node_at, pages_in
from sitegraph.draw.map.editions import Mirror, mirrors
from sitegraph.errors import OptionError
from sitegraph.graph.hierarchy import Branch, hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.segments import segments_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import Kind
from sitegraph.urls import own_folder

_MOST_NAMED_MIRRORS = 12


class Role(StrEnum):
    """What a box stands for."""

    BRANCH = "branch"  # a page or a heading, with all that is under it
    STACK = "stack"  # many pages of one sort: "140 posts"
    REST = "rest"  # what its parent has besides the boxes beside it: "19 more"
    MIRRORS = "mirrors"  # languages or versions that repeat what is drawn
    ARCHIVES = "archives"  # the heading over the lists by tag, author and date, which are not content


@dataclass(eq=False, slots=True)
class Part:
    name: str
    page: int | None = None
    children: list["Part"] = field(default_factory=list)
    size: int = 0  # pages, with its own
    sort: str = ""  # its page's segment
    role: Role = Role.BRANCH
    change: str = ""  # in the map of a diff

    def walk(self) -> Iterator["Part"]:
        """Itself and all under it, each before its children."""
        waiting = [self]
        while waiting:
            yield (part := waiting.pop())
            waiting += reversed(part.children)

    def pages(self) -> list[int]:
        return [part.page for part in self.walk() if part.page is not None]


def parts_of(graph: SiteGraph, names: Names, focus: str | None) -> Part:
    """The top part. `focus` is the URL of a page or a folder."""
    kinds = kinds_of(graph)
    top, pages = _in_focus(graph, names, focus)
    content = [page for page in pages if page not in kinds.others]
    repeats = mirrors(graph, content, top.page)
    drawn = set(content).difference(*(mirror.pages for mirror in repeats))
    root = Part(top.name, top.page, _kept(graph, top, drawn))
    if root.page is None and len(root.children) == 1 and root.children[0].children:
        root = root.children[0]
    _lift_edition(graph, root, repeats)
    root.children += _mirror_parts(repeats)
    # A folder of nothing but copies or forms is drawn too, if it is asked for.
    others = [page for page in pages if page in kinds.others and (kinds.of(page) is Kind.ARCHIVE or not content)]
    lists = _lone_parts(graph, names, [page for page in others if page != root.page])
    root.children += [Part("Archives", None, lists, len(lists), role=Role.ARCHIVES)] if content and lists else lists
    root.size = int(root.page is not None) + sum(child.size for child in root.children)
    return root


def _in_focus(graph: SiteGraph, names: Names, focus: str | None) -> tuple[Branch, list[int]]:
    """A branch, and the pages to draw from it."""
    hierarchy = hierarchy_of(graph)
    if not focus or (node := node_at(graph, focus)) == graph.start or focus == graph.crawl.scope.prefix:
        return hierarchy.root, graph.pages
    in_folder = pages_in(graph, focus)
    branch = None if node is None else hierarchy.branch(node)
    # If much of its folder lies elsewhere in the hierarchy, the folder is meant.
    if branch and 2 * branch.content >= sum(page not in kinds_of(graph).others for page in in_folder):
        return branch, [each.page for each in branch.walk() if each.page is not None]
    if not in_folder:
        raise OptionError(f"The crawl has no page at or under {names.path(focus)}. Give --focus a page or a folder.")
    if branch:
        return Branch(node, branch.name, [hierarchy.root]), in_folder
    return Branch(None, names.path(as_folder(focus)), [hierarchy.root]), in_folder


def _kept(graph: SiteGraph, top: Branch, pages: Container[int]) -> list[Part]:
    """The parts under a branch. What is under a page that is left out takes its place."""
    segments = segments_of(graph)
    made: dict[Branch, list[Part]] = {}
    for branch in reversed(list(top.walk())):
        parts = [part for child in branch.children for part in made.pop(child)]
        size = sum(part.size for part in parts)
        if branch.page is None:
            if branch is not top and size and (size == branch.content or len(parts) > 1):
                parts = [Part(branch.name, None, parts, size)]
        elif branch.page in pages and branch.page != top.page:
            parts = [Part(branch.name, branch.page, parts, size + 1, segments.of(branch.page) or "")]
        made[branch] = parts
    return made[top]


def _lift_edition(graph: SiteGraph, root: Part, repeats: list[Mirror]) -> None:
    """If the start page only offers a choice of editions, the sections are those of the one that is drawn."""
    homes = {mirror.original for mirror in repeats}
    for at, child in enumerate(root.children):
        is_home = child.page is not None and own_folder(graph.crawl.urls[child.page]) in homes
        if is_home and 2 * child.size > sum(each.size for each in root.children):
            root.children[at : at + 1] = [Part(child.name, child.page, size=1), *child.children]
            return


def _mirror_parts(repeats: list[Mirror]) -> Iterator[Part]:
    for noun in "language", "version":
        if alike := [mirror for mirror in repeats if mirror.noun == noun]:
            named = list(dict.fromkeys(mirror.name for mirror in alike))
            listed = ", ".join(named[:_MOST_NAMED_MIRRORS]) + ("…" if len(named) > _MOST_NAMED_MIRRORS else "")
            lead = f"Also in {len(named)} more {noun}s" if len(named) > 1 else f"Also in another {noun}"
            pages = [Part("", page, size=1) for mirror in alike for page in mirror.pages]
            yield Part(f"{lead}: {listed}", None, pages, len(pages), role=Role.MIRRORS)


def _lone_parts(graph: SiteGraph, names: Names, pages: list[int]) -> list[Part]:
    titles, segments, urls = names.labels(pages) if pages else {}, segments_of(graph), graph.crawl.urls
    return [Part(titles.get(page) or names.path(urls[page]), page, [], 1, segments.of(page) or "") for page in pages]
