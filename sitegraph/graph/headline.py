"""A site's size in one phrase: its content, and what else was read."""

from collections import Counter

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import Kind
from sitegraph.words import count

_NOUNS = {
    Kind.ARCHIVE: ("archive", "archives"),
    Kind.PAGINATION: ("later page", "later pages"),
    Kind.VARIANT: ("copy", "copies"),
    Kind.UTILITY: ("utility page", "utility pages"),
}


def headline(graph: SiteGraph, is_complete: bool) -> str:
    """As in "335 pages, none over 3 clicks deep; also 90 archives, 146 later pages and 300 copies"."""
    phrase = count(len(kinds_of(graph).content), "page")
    if not is_complete:  # what was not read may lie deeper
        phrase += " so far"
    elif deepest := max(clicks_to_content(graph), default=0):
        phrase += f", none over {count(deepest, 'click')} deep"
    others = other_pages(graph)
    return f"{phrase}; also {others}" if others else phrase


def other_pages(graph: SiteGraph, among: list[int] | None = None) -> str:
    """As in "90 archives and 1 copy". Empty if every page is content."""
    kinds = kinds_of(graph)
    counts = Counter(map(kinds.of, kinds.others if among is None else among))
    parts = [f"{n:,} {one if n == 1 else many}" for kind, (one, many) in _NOUNS.items() if (n := counts[kind])]
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def clicks_to_content(graph: SiteGraph) -> list[int]:
    """The depth of each content page that has a path."""
    return [graph.depths[page] for page in kinds_of(graph).content if page in graph.depths]
