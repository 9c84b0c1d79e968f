"""A site's machinery: the copies and forms that its software makes, and that nobody wrote."""

from collections import defaultdict

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.kinds.url_conventions import plainer_urls
from sitegraph.kinds.utility import is_error_page
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.model.skips import Skip


@per_graph
def machinery_of(graph: SiteGraph) -> set[int]:
    """Not the error page, which the owner wrote and many visitors see."""
    made = (page for page, verdict in kinds_of(graph).others.items() if verdict.kind in (Kind.VARIANT, Kind.UTILITY))
    return {page for page in made if not is_error_page(graph.crawl, page)}


@per_graph
def least_depths(graph: SiteGraph) -> dict[int, int]:
    """The fewest clicks that each page could take: a view that was left unread may show anything on its list."""
    crawl, kinds = graph.crawl, kinds_of(graph)
    spared = {url for url, reason in crawl.skipped.items() if reason is Skip.VARIANT}
    if not spared:
        return graph.depths
    later_pages = defaultdict(list)
    for page in kinds.others:
        if kinds.of(page) is Kind.PAGINATION:
            later_pages[kinds.original(page)].append(page)

    def clicked(url: int) -> list[int]:
        if url not in spared:
            return graph.linked(url, Role.CLICK)
        plainer = (graph.landing(crawl.urls.ids.get(each, -1)) for each in plainer_urls(crawl.urls[url]))
        shown = next((page for page in plainer if graph.is_page(page)), url)
        first = shown if (original := kinds.original(shown)) is None else original
        # Nearer URLs come first, so a list's first view speaks for the rest.
        return [target for page in (shown, *later_pages.pop(first, ())) for target in graph.linked(page, Role.CLICK)]

    return graph.depths_by(clicked)
