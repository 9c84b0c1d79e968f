"""The tables as CSV that a spreadsheet opens whole, and in which it finds no formula."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from io import BytesIO
from itertools import batched, chain, islice
from pathlib import Path
from typing import Any

from sitegraph.audit import Audit
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.parallel import in_forks, workers_for
from sitegraph.report import marks, tables
from sitegraph.report.columns import AROUND_FIELDS
from sitegraph.words import printable

MOST_ROWS = 1_048_575  # in a sheet of Excel, below the heading
_MOST_KNOWN = 20_000  # cells of a column
_BATCH = 1000  # rows
_FEWEST_COLUMNS = 6  # that a longer table has had in any release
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
        lines = _lines(table, workers_for(graph.crawl))
        yield first, _chunks(table.columns, islice(lines, MOST_ROWS))
        for part, line in enumerate(lines, 2):  # each turn takes a whole sheet of them
            sheet = islice(chain([line], lines), MOST_ROWS)
            yield first.with_stem(f"{first.stem}-{part}"), _chunks(table.columns, sheet)


def chunks(graph: SiteGraph, audit: Audit, name: str = "pages") -> Iterator[bytes]:
    """One table, however long."""
    return table_chunks(tables.table(graph, audit, name))


def table_chunks(table: tables.Table) -> Iterator[bytes]:
    return _chunks(table.columns, _lines(table, workers=0))


def is_table(path: Path) -> bool:
    return any(has_heading(path, columns) for columns, _ in tables._TABLES.values())


def has_heading(path: Path, columns: Collection[str]) -> bool:
    """Whether we wrote it. An earlier release had fewer columns, but one that we never had is the user's."""
    heading = re.match(rb"%s(.+?)\r?\n" % BOM_UTF8, marks.head_of(path))
    without_fields = (
        re.sub("({},).*,({})".format(*AROUND_FIELDS), r"\1\2", heading[1].decode("latin-1")) if heading else ""
    )
    names = set(without_fields.split(","))
    return len(names) >= min(_FEWEST_COLUMNS, len(columns)) and names.issubset(columns)


def _path_of(name: str, path: Path) -> Path:
    return path if name == "pages" else path.with_stem(f"{path.stem}-{name}")


def _chunks(columns: dict[str, type], lines: Iterator[bytes]) -> Iterator[bytes]:
    yield BOM_UTF8 + b",".join(map(_text, columns)) + b"\r\n"  # the mark tells Excel that it is UTF-8
    yield from map(b"".join, batched(lines, _BATCH, strict=False))


def _lines(table: tables.Table, workers: int) -> Iterator[bytes]:
    """A line for each row, since no cell keeps a line break."""
    encoders = [_number if kind is float else _Known(kind).__getitem__ for kind in table.columns.values()]
    encoded = partial(_encoded, encoders)
    blocks: Iterator[bytes]
    if table.parts:
        parts = table.parts()
        blocks = in_forks(lambda at: encoded(parts[at]), range(len(parts)), workers)
    else:
        blocks = map(encoded, batched(table.rows(), _BATCH, strict=False))
    return chain.from_iterable(map(BytesIO, blocks))


def _encoded(encoders: list[Callable[[Any], bytes]], rows: Iterable[tables.Row]) -> bytes:
    """A column at a time, since most cells recur. `csv.writer` would look at every character of each again."""
    if not (by_column := list(zip(*rows, strict=True))):
        return b""
    cells = map(map, encoders, by_column, strict=True)
    return b"\r\n".join(map(b",".join, zip(*cells, strict=True))) + b"\r\n"


class _Known(dict[Any, bytes]):
    """The cells of one column that were lately encoded. It is half as fast again as `lru_cache`."""

    def __init__(self, kind: type) -> None:
        self._encode: Callable[[Any], bytes] = _text if kind is str else _number

    def __missing__(self, cell: Any) -> bytes:
        if len(self) > _MOST_KNOWN:
            self.clear()
        return self.setdefault(cell, self._encode(cell))


def _number(cell: float | None) -> bytes:
    return b"" if cell is None else str(cell).encode()


def _text(cell: str | None) -> bytes:
    text = printable(cell or "")
    if ";" in text or not text[:1].isalnum():
        text = _BEFORE_FORMULA.sub("'", text)
    if 2 * len(text) > _LONGEST_CELL:
        text = text.encode("utf-16-le")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore")
    if "," in text or '"' in text:  # RFC 4180 §2
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()
