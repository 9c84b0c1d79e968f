"""Each page column, once. `Page`, the tables and every export read it here, and only when they need it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Flag
from functools import cached_property, partial
from typing import Any

from sitegraph.audit import Audit
from sitegraph.audit.context import visits_by_url
from sitegraph.graph.fields import fields_of
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.segments import segments_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import text_of
from sitegraph.model.crawl import Cell
from sitegraph.model.imported import Told
from sitegraph.model.links import Role

# The outputs that hold a column. The JSON has some only where they have a value, and some only with --structure.
In = Flag("In", "CSV JSON JSON_IF_SET JSON_STRUCTURE NETWORKX GRAPHML DOT")
_ALL = In.CSV | In.JSON | In.NETWORKX | In.GRAPHML | In.DOT
_DATA = _ALL & ~In.DOT
_RARE = In.CSV | In.JSON_IF_SET
_STRUCTURE = In.CSV | In.JSON_STRUCTURE | In.GRAPHML


@dataclass(frozen=True)
class Column[T]:
    type: type  # str, int, float or bool; any value may also be None
    value: Callable[[Row], T]
    outputs: In = _ALL
    label: str = ""  # its heading, if the report's table of pages shows it

    def __get__(self, row: Row | None, _: object) -> T:
        return self if row is None else self.value(row)  # type: ignore[return-value]


class Site:
    """What the rows of one crawl share. The audit is put off, since few columns need it."""

    def __init__(self, graph: SiteGraph, audit: Audit | Callable[[], Audit] | None = None) -> None:
        self.graph, self._audit, self.text = graph, audit or partial(Audit, graph, is_quick=True), text_of(graph)

    @cached_property
    def audit(self) -> Audit:
        return self._audit() if callable(self._audit) else self._audit

    def rows(self, columns: dict[str, Column[Any]], urls: Iterable[int]) -> Iterator[dict[str, Any]]:
        values = [(name, column.value) for name, column in columns.items()]
        return ({name: value(row) for name, value in values} for row in (Row(self, url) for url in urls))

    @cached_property
    def tabled(self) -> list[int]:
        """Each same-site URL that was requested, apart from the files that pages only embed."""
        graph, crawl = self.graph, self.graph.crawl
        visited = {crawl.start, *crawl.known, *crawl.listed}
        for page in graph.pages:
            visited.update(graph.linked(page, Role.PAGE | Role.CANONICAL | Role.ALTERNATE))
        visited.update(hop for url in list(visited) for hop in crawl.chain(url))
        return [url for url in graph.requested if url in visited or crawl.records[url].is_page]

    @cached_property
    def visits(self) -> dict[int, int]:
        """So that the column adds up, visits are shown only where they land."""
        if not self.graph.crawl.visits_unit:
            return {}
        graph, visits, tabled = self.graph, visits_by_url(self.graph), set(self.tabled)
        ends = (url for url in tabled if graph.landing(url) == url or graph.landing(url) not in tabled)
        return {url: visits.get(graph.crawl.urls[url], 0) for url in ends}


class Row:
    """One URL's columns, in the order of the CSV. A new one goes last."""

    __slots__ = ("_graph", "_id", "_is_page", "_landing", "_record", "_site", "_url")

    def __init__(self, site: Site, url: int) -> None:
        graph = site.graph
        self._site, self._graph, self._id, self._url = site, graph, url, graph.crawl.urls[url]
        self._record, self._landing = graph.crawl.records.get(url), graph.landing(url)
        self._is_page = graph.is_page(url)

    def _address(self, url: int | None) -> str | None:
        return None if url is None else self._graph.crawl.urls[url]

    def _if_page[T](self, find: Callable[[int], T]) -> T | None:
        return find(self._id) if self._is_page else None

    def _said(self, fact: str) -> str | None:
        """Of a page and its aliases, any may be the one that was read."""
        records = map(self._graph.crawl.records.get, self._graph.names_of(self._id))
        return next((words for record in records if (words := getattr(record, fact, None)) is not None), None)

    def _count_words(self) -> int | None:
        text = self._site.text
        return self._if_page(text.words) if text.is_available and self._if_page(text.was_read) else None

    def _is_indexable(self) -> bool | None:
        """An import may not know that a page is free of noindex."""
        found = self._if_page(self._graph.is_indexable)
        return None if found and not self._graph.crawl.tells(Told.NOINDEX) else found

    @property
    def fields(self) -> dict[str, Cell]:
        """What the selector of each of the user's fields found, or None; and the user's own columns."""
        added = {name: _added(cells, self) for name, cells in self._graph.crawl.columns.items()}
        return {**fields_of(self._graph, self._id), **added}

    url = Column(str, lambda p: p._url, In.CSV | In.JSON)
    status = Column(int, lambda p: p._record.status if p._record else None)
    state = Column(str, lambda p: p._record.state.value if p._record else "skipped")
    title = Column(str, lambda p: p._graph.title(p._id), _DATA, "Title")
    depth = Column(int, lambda p: p._graph.depths.get(p._landing), label="Clicks")
    content_depth = Column(int, lambda p: p._site.audit.content_depths.get(p._url), _STRUCTURE)
    link_score = Column(float, lambda p: p._site.audit.link_scores.get(p._url), _STRUCTURE, "Link score")
    content_score = Column(float, lambda p: p._site.audit.content_scores.get(p._url), _STRUCTURE)
    links_in = Column(int, lambda p: p._graph.inlinks[p._id] if p._landing == p._id else None, In.CSV, "Links in")
    links_out = Column(int, lambda p: len(p._graph.successor_set(p._id)) if p._is_page else None, In.CSV, "Links out")
    indexable = Column(bool, _is_indexable, _DATA)
    canonical = Column(str, lambda p: p._address(p._if_page(p._graph.canonical_of)), _DATA)
    visits = Column(int, lambda p: p._site.visits.get(p._id), _RARE | In.NETWORKX | In.GRAPHML, "Visits")
    words = Column(int, _count_words, In.CSV | In.JSON)
    size = Column(int, lambda p: p._record.size if p._record else 0, In.CSV)
    content_type = Column(str, lambda p: (p._record.content_type or None) if p._record else None, In.CSV | In.JSON)
    redirects_to = Column(str, lambda p: p._address(p._record.redirect) if p._record else None, _RARE)
    alias_of = Column(str, lambda p: p._address(p._graph.alias_of.get(p._id)), _RARE)
    problem = Column(str, lambda p: (p._record.problem or None) if p._record else None, _RARE)
    is_page = Column(bool, lambda p: p._is_page, In.NETWORKX | In.GRAPHML)
    kind = Column(str, lambda p: str(kinds_of(p._graph).of(p._id)) if p._is_page else None, label="Kind")
    parent = Column(str, lambda p: p._address(p._if_page(hierarchy_of(p._graph).parent)))
    section = Column(str, lambda p: p._if_page(hierarchy_of(p._graph).section), label="Section")
    segment = Column(str, lambda p: p._if_page(segments_of(p._graph).of), label="Segment")
    description = Column(str, lambda p: p._said("description"), _DATA)
    h1 = Column(str, lambda p: p._said("h1"), _DATA)
    language = Column(str, lambda p: p._said("language"), _DATA)
    schema_types = Column(str, lambda p: p._said("schema_types"), _DATA)
    # Only in tables, so that two crawls of one site still give the same JSON pages and the same graph.
    response_time = Column(float, lambda p: p._record.response_time if p._record else None, In.CSV)


COLUMNS: dict[str, Column[Any]] = {name: column for name, column in vars(Row).items() if isinstance(column, Column)}


def columns_in(outputs: In) -> dict[str, Column[Any]]:
    return {name: column for name, column in COLUMNS.items() if column.outputs & outputs}


# The user's fields go between these two, by which a table that has some is still known to be ours.
AROUND_FIELDS = ("schema_types", "response_time")


def with_fields(outputs: In, graph: SiteGraph) -> dict[str, Column[Any]]:
    """Those columns, and the user's own."""
    columns = list(columns_in(outputs).items())
    place = [name for name, _ in columns].index(AROUND_FIELDS[0]) + 1
    columns[place:place] = own_columns(graph).items()
    return dict(columns)


def own_columns(graph: SiteGraph) -> dict[str, Column[Any]]:
    """The user's: first the fields, and then those that were added to the crawl."""
    own: dict[str, Column[Any]] = {
        name: Column(str, partial(_field, name), label=name) for name, _ in graph.crawl.options.field
    }
    for name, cells in graph.crawl.columns.items():
        kind = next((type(cell) for cell in cells if cell is not None), str)
        own[name] = Column(kind, partial(_added, cells), label=name)
    return own


def is_taken(name: str) -> bool:
    """Whether one of the user's columns cannot be called so. GraphML has a few keys of its own."""
    return name in COLUMNS or name in ("label", "complete", "in_template")


def _added(cells: list[Cell], row: Row) -> Cell:
    return cells[row._id] if row._id < len(cells) else None  # a what-if may have added the URL


def _field(name: str, row: Row) -> str | None:
    return fields_of(row._graph, row._id).get(name)
