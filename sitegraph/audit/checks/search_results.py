"""What search engines leave out though it matters, and what they list though it is clutter."""

import re
from collections.abc import Iterator

from sitegraph.audit.check import Check
from sitegraph.audit.checks.indexing import why_not_indexable
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.waste import may_be_listed, wasteful_families
from sitegraph.audit.witness import Witness
from sitegraph.graph.main_menu import main_menu
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role

# Sites hide these on purpose, and in some countries put them in the main menu by law.
_SMALL_PRINT = re.compile(
    r"/(?:[\w-]+-)?(?:imprint|impressum|privacy|datenschutz\w*|terms|legal\w*|agb|cookies?|disclaimer|confidentialite"
    r"|privacidad|cgv|cgu|widerruf\w*)(?:-[\w-]+)?(?:/|\.\w+)?$",
    re.I,
)


def _has_seen_menus(site: Context) -> bool:
    start = site.crawl.records[site.graph.start] if site.has_indexable_pages else None
    return start is not None and start.signposts is not None and not site.crawl.signed_in


def _is_indexable(now: Witness, old: Sighting) -> bool:
    return now.read_page_is(old, now.graph.is_indexable)


@Check("menu-not-indexable", Severity.WARNING, order=15, noun="unindexable menu page",
       edit="Let search engines index {}, which the main menu links to",
       why="The main menu says that the page matters, and yet it asks search engines to leave it out.",
       remedy="Take noindex off it, or have its canonical link name the page itself.", is_fixed=_is_indexable,
       can_pass=_has_seen_menus)  # fmt: skip
def unindexable_menu_pages(site: Context) -> Iterator[Finding]:
    graph = site.graph
    if site.is_site_noindex or site.crawl.signed_in:  # a member's menu is not for search engines
        return
    linked = (page for page in graph.successors(graph.start, Role.CLICK) if site.kinds.of(page) is Kind.CONTENT)
    for page in linked:
        if (reason := why_not_indexable(graph, page)) and not _is_meant(site, page) and page in main_menu(graph):
            yield Finding(site.urls[page], reason[0])


def _is_meant(site: Context, page: int) -> bool:
    """Error pages and small print are rightly hidden. So is a mirror, whose start page names another as canonical."""
    if page in site.missing or _SMALL_PRINT.search(site.urls[page]):
        return True
    return not site.crawl.records[page].noindex and not site.graph.is_indexable(site.graph.start)


def _is_unlisted(now: Witness, old: Sighting) -> bool:
    url = now.side.ids.get(old.url, -1)
    return now.read_page_is(old, lambda _: not may_be_listed(now.graph, url))


def _is_open_to_all(site: Context) -> bool:
    """Otherwise the crawl saw pages that search engines may not."""
    return site.has_read_pages and not site.crawl.signed_in and not site.crawl.options.ignore_robots


@Check("indexable-clutter", Severity.INFO, order=202, noun="clutter URL",
       edit="Keep {} out of search results",
       why="Search engines may list such URLs in place of the content, and spend their visits on them.",
       remedy="Give a URL variant a canonical link to its original, and mark a utility page noindex.", is_advice=True,
       can_pass=lambda _: False,  # of a sampled family, most were not seen
       is_fixed=_is_unlisted)  # fmt: skip
def indexable_clutter(site: Context) -> Iterator[Finding]:
    for family, pages in wasteful_families(site.graph).items() if _is_open_to_all(site) else ():
        detail = f"indexable, and one of {family.name}"
        yield from (Finding(site.urls[page], detail) for page in pages if may_be_listed(site.graph, page))
