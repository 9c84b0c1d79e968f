"""Of all the pages that hold a link, those on which someone would edit it."""

from collections.abc import Callable

from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.machinery import machinery_of
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.kinds import Kind


def places_to_edit(graph: SiteGraph, holders: list[int], wording: Callable[[int], set[str]]) -> list[int]:
    """`holders` are landings in URL order, and `wording` gives the texts of the link on one.

    Copies and forms count only if nothing else holds the link. A list that shows a post's excerpt does not count.
    """
    kinds = kinds_of(graph)
    if kinds.others.keys().isdisjoint(holders):
        return holders
    own = [page for page in holders if page not in kinds.others]  # content, and stylesheets
    lists = [page for page in holders if page in kinds.others and page not in machinery_of(graph)]
    if not own or not lists:
        return own or lists or holders
    if menus_of(graph).holding([graph.crawl.urls[page] for page in own]):
        return own
    posts = set(own) - _hubs(graph) or set(own)

    def quotes_a_post(page: int) -> bool:
        return any(not wording(page).isdisjoint(wording(post)) for post in posts & graph.successor_set(page))

    repeats = set(filter(quotes_a_post, lists))
    if repeats:  # the site's lists show excerpts, so its categories and its front page do too
        repeats.update(filter(quotes_a_post, set(own) - posts))
    kept = {*own, *lists} - repeats
    return [page for page in holders if page in kept]


@per_graph
def _hubs(graph: SiteGraph) -> set[int]:
    """The pages that have content under them, or later pages."""
    kinds, hierarchy = kinds_of(graph), hierarchy_of(graph)
    above = (hierarchy.parent(page) for page in graph.pages if kinds.of(page) in (Kind.CONTENT, Kind.PAGINATION))
    return {page for page in above if page is not None}
