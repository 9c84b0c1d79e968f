"""What the explorer knows: every page, its place on the map, its links and its findings."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.draw.common.names import Names
from sitegraph.graph.paths import click_parents
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.titles import whole_title
from sitegraph.report.html.map import Map, map_of
from sitegraph.report.html.problems import PageSets, Problem, problems_of
from sitegraph.report.html.table import Table, numbers, shown, table, texts, urls


class Contents(NamedTuple):
    """A page goes by its place in `graph.pages`, which is also its row in the table "pages"."""

    origin: str  # what makes a path a link; empty if nothing is to be clickable
    map: Map
    names: list[str]  # titles less what the whole site repeats; empty where only the path tells a page apart
    parents: list[int | None]  # the page before each on a shortest path
    links: Sequence[Sequence[int]]  # for each page, the pages that it links to
    problems: list[Problem]
    page_sets: Sequence[Sequence[int]]
    tables: dict[str, Table]


def contents_of(graph: SiteGraph, audit: Audit) -> Contents:
    rows = {page: row for row, page in enumerate(graph.pages)}
    links = [array("I", sorted(rows[to] for to in graph.successors(page) if to in rows)) for page in graph.pages]
    before = click_parents(graph)
    parents = [rows.get(before.get(page, -1)) for page in graph.pages]
    titles = Names(graph).labels(graph.pages)
    names = [shown(titles.get(page, "")) for page in graph.pages]
    page_sets = PageSets(graph)
    problems, tables = problems_of(graph, audit, page_sets)
    tables["pages"] = _pages(graph, audit, links)
    origin = graph.crawl.scope.origin if graph.crawl.has_address else ""
    return Contents(origin, map_of(graph), names, parents, links, problems, page_sets.lists, tables)


def _pages(graph: SiteGraph, audit: Audit, links: Sequence[Sequence[int]]) -> Table:
    crawl, pages = graph.crawl, graph.pages
    addresses = [crawl.urls[page] for page in pages]
    return table(
        len(pages),
        url=urls("Page", map(crawl.scope.short, addresses)),
        title=texts("Title", (whole_title(graph, page) for page in pages)),
        depth=numbers("Clicks", map(graph.depths.get, pages)),
        links_in=numbers("Links in", map(graph.inlinks.__getitem__, pages)),
        links_out=numbers("Links out", map(len, links)),
        score=numbers("Link score", (round(audit.link_scores.get(url, 0)) for url in addresses)),
    )
