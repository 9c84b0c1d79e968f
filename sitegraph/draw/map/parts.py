"""The tree that a map is folded from: the hierarchy, cut down to a focus, with its mirrors and archives at the end."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from sitegraph.draw.common.subject import Subject, node_at
from sitegraph.draw.map.editions import Mirror, mirrors
from sitegraph.graph.hierarchy import Branch, hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.segments import segments_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.urls import own_folder

_MOST_NAMED_MIRRORS = 12


class Role(StrEnum):
    """What a box stands for."""

    BRANCH = "branch"  # a page or a heading, with all that is under it
    STACK = "stack"  # many pages of one sort: "140 posts"
    RUN = "run"  # many pages of no one sort, from the first to the last by name: "Abort … Create"
    REST = "rest"  # what its parent has besides the boxes beside it: "19 more"
    MIRRORS = "mirrors"  # languages or versions that repeat what is drawn
    ARCHIVES = "archives"  # the heading over the lists by tag, author and date, which are not content


@dataclass(eq=False, slots=True)
class Part:
    name: str
    page: int | None = None
    children: list[Part] = field(default_factory=list)
    size: int = 0  # pages, with its own
    sort: str = ""  # its page's segment
    role: Role = Role.BRANCH
    change: str = ""  # in the map of a diff

    def walk(self) -> Iterator[Part]:
        """Itself and all under it, each before its children."""
        waiting = [self]
        while waiting:
            yield (part := waiting.pop())
            waiting += reversed(part.children)

    def pages(self) -> list[int]:
        return [part.page for part in self.walk() if part.page is not None]


def parts_of(subject: Subject) -> Part:
    """The top part."""
    graph, others = subject.graph, kinds_of(subject.graph).others
    top = _top_branch(subject)
    content = [page for page in subject.pages if page not in others]
    repeats = mirrors(graph, content, top.page)
    drawn = set(content).difference(*(mirror.pages for mirror in repeats))
    root = Part(top.name, top.page, _kept(graph, top, drawn))
    if subject.focus and len(root.children) == 1 and (only := root.children[0]).children:
        if root.page is None:
            root = only
        elif only.page is None:
            root.children = only.children
    _lift_edition(graph, root, repeats)
    _add_mirrors(graph, root, repeats)
    lists = _lone_parts(subject, [page for page in subject.pages if page in others and page != root.page])
    root.children += [Part("Archives", None, lists, len(lists), role=Role.ARCHIVES)] if content and lists else lists
    root.size = int(root.page is not None) + sum(child.size for child in root.children)
    return root


def _top_branch(subject: Subject) -> Branch:
    """One that all the subject's content is under."""
    graph, names, hierarchy = subject.graph, subject.names, hierarchy_of(subject.graph)
    if not subject.focus:
        return hierarchy.root
    node = node_at(graph, subject.focus) if subject.root == graph.start else subject.root
    if node is None or node not in subject.pages:
        return Branch(None, names.path(subject.focus), [hierarchy.root])
    branch = hierarchy.branch(node)
    if branch and branch.children and subject.folder is None:
        return branch
    return Branch(node, branch.name if branch else names.labels([node]).get(node, ""), [hierarchy.root])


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


def _add_mirrors(graph: SiteGraph, root: Part, repeats: list[Mirror]) -> None:
    """Last in the section that they are part of, or else after all the sections."""
    sections = {child.name: child for child in root.children if child.children}
    hosted: dict[tuple[Part, str], list[Mirror]] = defaultdict(list)
    for mirror in repeats:
        [(section, _)] = Counter(map(hierarchy_of(graph).section, mirror.pages)).most_common(1)
        hosted[sections.get(section or "", root), mirror.noun].append(mirror)
    for (host, noun), alike in hosted.items():
        named = list(dict.fromkeys(mirror.name for mirror in alike))
        listed = ", ".join(named[:_MOST_NAMED_MIRRORS]) + ("…" if len(named) > _MOST_NAMED_MIRRORS else "")
        lead = f"{len(named)} more {noun}s" if len(named) > 1 else f"Another {noun}"
        pages = [Part("", page, size=1) for mirror in alike for page in mirror.pages]
        host.children.append(Part(f"{lead}: {listed}", None, pages, len(pages), role=Role.MIRRORS))
        host.size += len(pages)


def _lone_parts(subject: Subject, pages: list[int]) -> list[Part]:
    names, segments, urls = subject.names, segments_of(subject.graph), subject.graph.crawl.urls
    titles = names.labels(pages) if pages else {}
    return [Part(titles.get(page) or names.path(urls[page]), page, [], 1, segments.of(page) or "") for page in pages]
