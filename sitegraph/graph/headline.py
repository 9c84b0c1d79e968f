"""A site's size in one phrase: its content, and what else was read."""

from collections import Counter

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import KIND_NOUNS
from sitegraph.words import count, with_and


def headline(graph: SiteGraph, is_complete: bool) -> str:
    """As in "335 pages, none over 3 clicks deep; also 90 archives, 146 paginated pages and 300 URL variants"."""
    phrase = count(len(kinds_of(graph).content), "page")
    if not is_complete:  # what was not read may lie deeper
        phrase += " so far"
    elif deepest := max(clicks_to_content(graph), default=0):
        phrase += f", none over {count(deepest, 'click')} deep"
    others = other_pages(graph)
    return f"{phrase}; also {others}" if others else phrase


def other_pages(graph: SiteGraph, among: list[int] | None = None) -> str:
    """As in "90 archives and 1 URL variant". Empty if every page is content."""
    kinds = kinds_of(graph)
    counts = Counter(map(kinds.of, kinds.others if among is None else among))
    return with_and([count(counts[kind], noun) for kind, noun in KIND_NOUNS.items() if counts[kind]])


def clicks_to_content(graph: SiteGraph) -> list[int]:
    """The depth of each content page that has a path."""
    return [graph.depths[page] for page in kinds_of(graph).content if page in graph.depths]
