"""Titles, less what the whole site repeats in them."""

import re
from collections import Counter
from collections.abc import Container, Iterable

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.words import printable

_SEPARATOR = re.compile(r"( [-|–—·•»›:/]+ |: | ?[|｜] ?| (?=\([^()]*\)$))")
_EMPTY_OPENINGS = ("Introduction", "Overview", "Home", "Welcome", "Index")  # as in "Introduction - The Guide"
_BOILERPLATE_SHARE = 0.3
_SAMPLE = 200


def whole_title(graph: SiteGraph, page: int) -> str:
    return printable(" ".join((graph.title(page) or "").split()))


def trimmed_titles(graph: SiteGraph, pages: Iterable[int]) -> dict[int, str]:
    """Titles less the parts that much of the site repeats."""
    boilerplate = _boilerplate(graph)
    return {page: _trimmed(whole_title(graph, page), boilerplate) for page in pages}


def short_titles(graph: SiteGraph, pages: Iterable[int]) -> dict[int, str]:
    """The same, for the pages that their title tells apart."""
    titles = {page: title for page in pages if (title := graph.title(page))}
    urls = graph.crawl.urls
    bearers: dict[str, list[str]] = {title: [] for title in titles.values()}
    for url, record in graph.crawl.records.items():
        if record.title in bearers and record.is_page:
            bearers[record.title].append(urls[graph.landing(url)])
    # A listing and its further pages often share a title. It stays with the first.
    owners = {
        title: min(shared, key=lambda url: (len(url), url)) for title, shared in bearers.items() if len(set(shared)) > 2
    }
    return trimmed_titles(
        graph, (page for page, title in titles.items() if owners.get(title, urls[page]) == urls[page])
    )


def site_title(graph: SiteGraph) -> str:
    """The part of their titles that most pages share, or else the first that says anything in the start page's."""
    own = _SEPARATOR.split(whole_title(graph, graph.start))[::2]
    shared = _boilerplate(graph)
    parts = [*sorted(shared, key=lambda part: (-shared[part], part not in own, part)), *own]
    name = next((part for part in parts if any(map(str.isalpha, part)) and part not in _EMPTY_OPENINGS), "")
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name.strip(" -|–—·:")


def _boilerplate(graph: SiteGraph) -> dict[str, int]:
    """Each with how many of a sample of the pages have it."""
    sample = graph.pages[:: len(graph.pages) // _SAMPLE + 1]
    uses = Counter(part for page in sample for part in set(_SEPARATOR.split(whole_title(graph, page))[::2]))
    return {part: pages for part, pages in uses.items() if pages >= max(2, _BOILERPLATE_SHARE * len(sample))}


def _trimmed(title: str, boilerplate: Container[str]) -> str:
    """
    >>> _trimmed("Introduction - The Guide - Acme", {"Acme"}), _trimmed("Introduction - Acme", {"Acme"})
    ('The Guide', 'Introduction')
    """
    pieces = _SEPARATOR.split(title)  # parts, with a separator between each two
    while len(pieces) > 1 and pieces[-1] in boilerplate:
        del pieces[-2:]
    while len(pieces) > 1 and (pieces[0] in boilerplate or pieces[0] in _EMPTY_OPENINGS):
        del pieces[:2]
    return "".join(pieces)
