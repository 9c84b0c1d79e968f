"""Pages with too little text of their own."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from sitegraph.audit.finding import Finding
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import PageText
from sitegraph.model.links import Role
from sitegraph.words import count

_FEWEST_WORDS = 30
_FEWEST_LISTED = 3  # links that make a page a listing


def thin_pages(graph: SiteGraph, text: PageText) -> Iterator[Finding]:
    """Indexable pages with few words of their own, and nothing else to offer: no list, picture, form or script."""
    crawl = graph.crawl
    if not crawl.options.keep_text:
        return
    users = Counter(chain.from_iterable(graph.successors(page, Role.PAGE | Role.ASSET) for page in graph.pages))
    for page in graph.pages:
        if page == graph.start or text.has_words(page, _FEWEST_WORDS) or not graph.is_indexable(page):
            continue
        if crawl.records[page].is_partial or text.has_more_than_prose(page) or not crawl.records[page].text:
            continue
        links, files = (
            [target for target in graph.successors(page, roles) if 2 * users[target] <= len(graph.pages)]
            for roles in (Role.CLICK, Role.ASSET | Role.FREE)
        )
        if len(links) < _FEWEST_LISTED and not files and not _is_filled_by_scripts(graph, text, page):
            yield Finding("thin-page", crawl.urls[page], f"{count(text.words(page), 'word')} of its own")


def _is_filled_by_scripts(graph: SiteGraph, text: PageText, page: int) -> bool:
    """An empty shell, or one that says no more than "Loading"."""
    return text.words(page) < 2 and any(link.kind == "script" for link in graph.crawl.links_on(page))
