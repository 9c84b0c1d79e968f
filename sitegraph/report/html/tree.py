"""The explorer's map: the tree that the map picture is folded from, whole, for scripts/boxes.js to fold."""

from collections import defaultdict

from msgspec import Struct

from sitegraph.audit import Audit
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.palette import SECTIONS
from sitegraph.draw.common.subject import subject_of
from sitegraph.draw.map.marks import Marks
from sitegraph.draw.map.parts import Part, Role, parts_of
from sitegraph.graph.hierarchy import OTHERS
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import KIND_NOUNS, Kind
from sitegraph.report.html.table import shown
from sitegraph.words import capitalised

_UNDRAWN: dict[Kind | None, str] = {
    kind: capitalised(f"{noun}s") for kind, noun in KIND_NOUNS.items() if kind is not Kind.ARCHIVE
}


class Tree(Struct):
    """A node is a page or a heading. It goes by its place in these lists, and all that is under it comes next."""

    pages: list[int | None]
    names: list[str]  # empty where it is the page's usual name
    spans: list[int]  # how many nodes it takes up, with its own
    hues: tuple[str, ...]  # for the sections, in turn
    asides: list[int]  # the headings over stray pages, mirrors and what is not content, which are grey and come last
    broken: dict[int, int]  # which of `broken_sets` it links to
    broken_sets: list[tuple[int, ...]]  # of URLs, each by a number of its own
    orphans: list[int]
    unread: dict[int, int]


def tree_of(graph: SiteGraph, audit: Audit, page_names: list[str]) -> Tree:
    top = parts_of(subject_of(graph, audit, Names(graph), focus=None))
    top.children += _undrawn(graph, set(top.pages()))
    parts = list(top.walk())
    nodes = {part: node for node, part in enumerate(parts)}
    rows: dict[int | None, int] = {page: row for row, page in enumerate(graph.pages)}
    usual = dict(zip(rows, page_names, strict=True))
    spans = [1] * len(parts)
    for part in reversed(parts):
        spans[nodes[part]] += sum(spans[nodes[child]] for child in part.children)

    marks = Marks(graph, audit, set(top.pages()), top.page)
    node_of = {part.page: node for node, part in enumerate(parts) if part.page is not None or part is top}
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    sets: dict[tuple[int, ...], int] = defaultdict(lambda: len(sets))
    broken = {node_of[page]: sets[tuple(numbers[url] for url in sorted(urls))] for page, urls in marks.broken.items()}
    strays = [part for part in top.children if part.page is None and part.name == OTHERS]
    return Tree(
        pages=[rows.get(part.page) for part in parts],
        names=["" if part.name == usual.get(part.page) else shown(part.name) for part in parts],
        spans=spans,
        hues=SECTIONS,
        asides=[nodes[part] for part in parts if part.role is not Role.BRANCH or part in strays],
        broken=broken,
        broken_sets=list(sets),
        orphans=sorted(node_of[page] for page in marks.orphans & node_of.keys()),
        unread={node_of[page]: unread for page, unread in marks.unread.items()},
    )


def _undrawn(graph: SiteGraph, drawn: set[int]) -> list[Part]:
    """The picture only counts these pages. Here each can be searched for, so each needs a place."""
    kinds = kinds_of(graph)
    groups: dict[str, list[Part]] = defaultdict(list)
    for page in graph.pages:
        if page not in drawn:
            groups[_UNDRAWN.get(kinds.of(page), OTHERS)].append(Part("", page))
    return [Part(name, None, parts, role=Role.ARCHIVES) for name, parts in sorted(groups.items())]
