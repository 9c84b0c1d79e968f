"""What a site's lists do for its content: categories that hold none, and pages that only lesser lists lead to."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.witness import Witness
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.machinery import machinery_of
from sitegraph.graph.menus import menus_of
from sitegraph.graph.segment_names import CATEGORIES
from sitegraph.graph.segments import segments_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.skips import SAMPLED


def _is_linked_by_content(now: Witness, old: Sighting) -> bool:
    return now.page_is(old, lambda page: now.is_alike and now.graph.inlinks[page] > now.site.lesser_inlinks[page])


@Check("archive-only-page", Severity.INFO, order=275, noun="archive-only page",
       edit="Link from related content to {}",
       why="Only archives and paginated pages link to it, so it sinks further as they grow.",
       remedy="Link to it from a related page.", is_advice=True, is_fixed=_is_linked_by_content)  # fmt: skip
def archive_only_pages(site: Context) -> Iterator[Finding]:
    graph, kinds = site.graph, site.kinds
    if not kinds.others or not site.coverage.is_whole:  # a page that was not read may link to it
        return
    lists = (page for page in kinds.others if page not in site.machinery)
    for page in set().union(*map(graph.successor_set, lists)) & site.public.keys() & graph.depths.keys():
        if graph.depths[page] > 1 and graph.inlinks[page] == site.lesser_inlinks[page]:
            yield Finding(site.urls[page], "only archives or paginated pages link to it")


@per_graph
def _bare_categories(graph: SiteGraph) -> tuple[list[int], int]:
    """Those that list nothing, and how many categories there are."""
    categories = segments_of(graph).pages.get(CATEGORIES, [])
    own = {page: menus_of(graph).content_successors(page) for page in categories}
    # A side bar that only categories have is no menu of the site's.
    shared = {url for url, pages in Counter(chain.from_iterable(own.values())).items() if 2 * pages > len(own)}
    side_bar = shared.intersection(categories)
    bare = [page for page in categories if not _has_members(graph, page, set(own[page]) - side_bar)]
    return bare, len(categories)


def _has_members(graph: SiteGraph, category: int, linked: set[int]) -> bool:
    """Whether anything lies under it, or it links to what may be content, other than back up the site."""
    hierarchy = hierarchy_of(graph)
    if (branch := hierarchy.branch(category)) is None or branch.children:
        return True
    above = hierarchy.parent(category)
    while above is not None:
        linked.discard(above)
        above = hierarchy.parent(above)
    others = filter(graph.is_internal, linked - machinery_of(graph))
    return any(graph.crawl.skipped.get(url) not in SAMPLED for url in others)


def _is_filled_or_withdrawn(now: Witness, old: Sighting) -> bool:
    return now.read_page_is(old, lambda page: now.is_withdrawn(page) or page not in _bare_categories(now.graph)[0])


@Check("empty-category", Severity.INFO, order=245, noun="empty category page",
       edit="Add content to, or else hide, {}",
       why="Visitors who open it find nothing, and search engines may take it for a missing page.",
       remedy="Put something in it, or take it out of the menu and mark it noindex.", is_advice=True,
       can_pass=lambda _: False, is_fixed=_is_filled_or_withdrawn)  # fmt: skip
def empty_categories(site: Context) -> Iterator[Finding]:
    bare, categories = _bare_categories(site.graph) if site.has_read_pages else ([], 0)
    if 2 * len(bare) <= categories:  # else scripts fill them, or their members are in every menu
        yield from (Finding(site.urls[page], "a category that lists nothing") for page in bare if page in site.public)
