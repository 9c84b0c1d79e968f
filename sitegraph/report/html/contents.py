"""What the explorer knows: every page, its place on the map, its links and its findings."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sitegraph.audit import Audit
from sitegraph.draw.common.names import Names
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.paths import click_parents
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.columns import COLUMNS, Row, Site, own_columns
from sitegraph.report.columns import Column as PageColumn
from sitegraph.report.html.map import Map, map_of
from sitegraph.report.html.problems import PageSets, Problem, problems_of
from sitegraph.report.html.spellings import Spellings, spellings_of
from sitegraph.report.html.table import Column, Table, numbers, shown, table, texts, urls
from sitegraph.report.html.tree import Tree, tree_of

_SAID = {"h1": "Heading", "description": "Description", "language": "Language", "schema_types": "Structured data"}
_MOST_DESCRIBED = 20_000  # pages; prose compresses badly


class Contents(NamedTuple):
    """A page goes by its place in `graph.pages`, which is also its row in the table "pages"."""

    origin: str  # what makes a path a link; empty if nothing is to be clickable
    tree: Tree
    map: Map
    spellings: Spellings
    names: list[str]  # titles less what the whole site repeats; empty where only the path tells a page apart
    before: list[int | None]  # the page before each on a shortest path
    parents: list[int | None]  # in the hierarchy
    links: Sequence[Sequence[int]]  # for each page, the pages that it links to
    problems: list[Problem]
    page_sets: Sequence[Sequence[int]]
    tables: dict[str, Table]
    said: dict[str, list[str]]  # by its label, a fact of each page for the panel


def contents_of(graph: SiteGraph, audit: Audit) -> Contents:
    rows: dict[int | None, int] = {page: row for row, page in enumerate(graph.pages)}
    links = [array("I", sorted(rows[to] for to in graph.successors(page) if to in rows)) for page in graph.pages]
    before = [rows.get(page) for page in map(click_parents(graph).get, graph.pages)]
    parents = [rows.get(page) for page in map(hierarchy_of(graph).parent, graph.pages)]
    titles = Names(graph).labels(graph.pages)
    names = [shown(titles.get(page, "")) for page in graph.pages]
    page_sets = PageSets(graph)
    problems, tables = problems_of(graph, audit, page_sets)
    tables["pages"] = _pages(graph, audit)
    origin = graph.crawl.scope.origin if graph.crawl.has_address else ""
    return Contents(
        origin=origin,
        tree=tree_of(graph, audit, names),
        map=map_of(graph),
        spellings=spellings_of(graph),
        names=names,
        before=before,
        parents=parents,
        links=links,
        problems=problems,
        page_sets=page_sets.lists,
        tables=tables,
        said=_said(graph),
    )


def _pages(graph: SiteGraph, audit: Audit) -> Table:
    site, crawl = Site(graph, audit), graph.crawl
    rows = [Row(site, page) for page in graph.pages]
    columns = {name: _column(column, map(column.value, rows)) for name, column in COLUMNS.items() if column.label}
    columns["unindexable"] = texts("Not indexable", (_why_unindexable(graph, page) for page in graph.pages))
    for name, column in own_columns(graph).items():
        cells: list[Any] = [round(x, 6) if isinstance(x, float) else x for x in map(column.value, rows)]
        is_number = column.type in (int, float)
        words = ("" if cell is None else str(cell) for cell in cells)
        columns[f"fields.{name}"] = numbers(name, cells) if is_number else texts(name, words)
    return table(len(rows), url=urls("Page", (crawl.scope.short(row.url) for row in rows)), **columns)


def _why_unindexable(graph: SiteGraph, page: int) -> str:
    if graph.is_indexable(page):
        return ""
    return "noindex" if graph.crawl.records[page].noindex else "canonical elsewhere"


def _said(graph: SiteGraph) -> dict[str, list[str]]:
    site = Site(graph)
    rows = [Row(site, page) for page in graph.pages] if len(graph.pages) <= _MOST_DESCRIBED else []
    return {label: [shown(getattr(row, name) or "") for row in rows] for name, label in _SAID.items()}


def _column(column: PageColumn[Any], cells: Iterable[Any]) -> Column:
    if column.type is str:
        return texts(column.label, (cell or "" for cell in cells))
    return numbers(column.label, (None if cell is None else round(cell) for cell in cells))
