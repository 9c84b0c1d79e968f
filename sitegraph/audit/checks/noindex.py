"""A whole site that is kept out of search engines: a preview on purpose, or a launch by mistake."""

from sitegraph.audit.finding import Finding
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.words import count


def site_noindex(graph: SiteGraph, was_indexable: bool) -> Finding | None:
    """An error if the same origin `was_indexable` before."""
    records = graph.crawl.records
    if not graph.is_page(graph.start) or not records[graph.start].noindex:
        return None
    others = [records[page].noindex for page in graph.pages if page != graph.start]
    if others and 2 * sum(others) <= len(others):
        return None
    detail = f"noindex on {sum(others) + 1:,} of the {count(len(graph.pages), 'page')} read"
    return Finding("site-noindex", graph.crawl.urls[graph.start], detail, severity="error" if was_indexable else "")
