"""The tables as CSV that a spreadsheet opens whole, and in which it finds no formula."""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from functools import lru_cache
from io import StringIO
from itertools import chain, islice
from pathlib import Path

from sitegraph.audit import Audit
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report import marks, tables
from sitegraph.report.columns import AROUND_FIELDS
from sitegraph.words import printable

MOST_ROWS = 1_048_575  # in a sheet of Excel, below the heading
_FEWEST_COLUMNS = 6  # that any table has had
_LONGEST_CELL = 32_767  # in UTF-16 units; Excel spills the rest into a row of its own
# Where the decimal mark is a comma, Excel starts a cell at each semicolon, quoted or not.
_BEFORE_FORMULA = re.compile(r'(?:^(?=\s*[-=+@＝＋－＠])|(?<=;)(?="*[-=+@＝＋－＠]))')


def siblings(path: Path) -> list[Path]:
    """The files that may be written beside `path`, apart from the further parts of a table too long for one."""
    return [_path_of(name, path) for name in ("links", "images", "findings", "listed", "anchors")]


def files(graph: SiteGraph, audit: Audit, path: Path) -> Iterator[tuple[Path, Iterator[bytes]]]:
    """The pages at `path`, and the other tables beside it. Use up one file before asking for the next."""
    for name in tables.names(graph):
        table, first = tables.table(graph, audit, name), _path_of(name, path)
        rows = table.rows()
        yield first, _chunks(table.columns, islice(rows, MOST_ROWS))
        for part, row in enumerate(rows, 2):  # each turn takes a whole sheet of them
            yield first.with_stem(f"{first.stem}-{part}"), _chunks(table.columns, islice(chain([row], rows), MOST_ROWS))


def chunks(graph: SiteGraph, audit: Audit, name: str = "pages") -> Iterator[bytes]:
    """One table, however long."""
    return table_chunks(tables.table(graph, audit, name))


def table_chunks(table: tables.Table) -> Iterator[bytes]:
    return _chunks(table.columns, table.rows())


def is_table(path: Path) -> bool:
    return any(has_heading(path, columns) for columns, _ in tables._TABLES.values())


def has_heading(path: Path, columns: Collection[str]) -> bool:
    """Whether we wrote it. An earlier release had fewer columns, but one that we never had is the user's."""
    heading = re.match(rb"%s(.+?)\r?\n" % BOM_UTF8, marks.head_of(path))
    without_fields = (
        re.sub("({},).*,({})".format(*AROUND_FIELDS), r"\1\2", heading[1].decode("latin-1")) if heading else ""
    )
    names = set(without_fields.split(","))
    return len(names) >= _FEWEST_COLUMNS and names.issubset(columns)


def _path_of(name: str, path: Path) -> Path:
    return path if name == "pages" else path.with_stem(f"{path.stem}-{name}")


def _chunks(columns: dict[str, type], rows: Iterator[tables.Row]) -> Iterator[bytes]:
    yield BOM_UTF8 + _lines(iter([tuple(columns)]))  # without the mark, Excel takes it for Windows-1252
    while batch := list(islice(rows, 1000)):
        by_column = zip(columns.values(), zip(*batch, strict=True), strict=True)
        yield _lines(zip(*(map(_inert, cells) if kind is str else cells for kind, cells in by_column), strict=True))


def _lines(rows: Iterator[tables.Row]) -> bytes:
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue().encode()


@lru_cache(maxsize=1 << 14)
def _inert(cell: str | None) -> str:
    text = _BEFORE_FORMULA.sub("'", printable(cell or ""))
    if 2 * len(text) <= _LONGEST_CELL:
        return text
    return text.encode("utf-16-le")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore")
