"""The tables of links or pages in a file, whatever its format. Content decides, not names."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import TextIOWrapper
from itertools import chain, islice
from typing import IO, NamedTuple

from sitegraph.importers.crawls.names import columns_named
from sitegraph.importers.files import archives, workbooks
from sitegraph.importers.files.cells import address_in, is_bare_host, trimmed
from sitegraph.importers.files.frames import text_of
from sitegraph.importers.url_lists import encoding_of
from sitegraph.importers.url_lists.types import UnreadableError

_HEAD = 1 << 20
_SAMPLE = 50  # rows, in which the header must stand
_DEEPEST = 3  # a .csv.gz in a .tar.gz
_DELIMITERS = ",;\t| "
_LONGEST_CELL = 1 << 26  # advertools has all of a page's links in one
# advertools leaves out the keys for which a page has no value, so its first lines need not have these.
_OF_ADVERTOOLS = (
    *("status", "errors", "title", "meta_desc", "h1", "canonical", "links_url", "links_text", "links_nofollow"),
    *("img_src", "redirect_urls", "redirect_reasons", "resp_headers_X-Robots-Tag"),
)

Row = list[str]


class Table(NamedTuple):
    columns: dict[str, int]  # by our name, the place of each
    rows: Iterator[Row]

    @property
    def is_of_links(self) -> bool:
        return "source" in self.columns and "target" in self.columns


def tables_in(stream: IO[bytes], depth: int = 0) -> Iterator[Table]:
    """Use up one before asking for the next."""
    head = stream.read(_HEAD)
    stream.seek(0)
    if depth > _DEEPEST:
        raise UnreadableError("holds archives within archives. Unpack it")
    if unpacked := archives.decompressed(stream, head):
        with unpacked:
            yield from tables_in(unpacked, depth + 1)
    elif workbooks.is_workbook(stream, head):
        yield from filter(None, (table_of(rows) for _, rows in workbooks.sheets(stream)))
    elif members := archives.members(stream, head):
        for _, member in members:
            yield from tables_in(member, depth + 1)
    else:
        with TextIOWrapper(stream, encoding_of(head), errors="replace", newline="") as text:
            yield from filter(None, [_table_in_text(line.lstrip("\ufeff") for line in text)])


def _table_in_text(lines: Iterator[str]) -> Table | None:
    sample = list(islice(filter(str.strip, lines), _SAMPLE))
    if sample and sample[0].lstrip().startswith("{"):
        return table_of(_json_rows(chain(sample, lines)))
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    delimiter = max(_DELIMITERS, key=lambda each: _fit(sample, each))
    return table_of(_split(chain(sample, lines), delimiter))


def _split(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _fit(sample: list[str], delimiter: str) -> tuple[bool, int]:
    """Whether the delimiter gives a header, and how many rows it gives two addresses."""
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(_split(sample, delimiter))
    return _header_in(rows) is not None, sum(len(_addresses(row)) > 1 for row in rows)


def _json_rows(lines: Iterable[str]) -> Iterator[Row]:
    """A header, and then a row for each line."""
    records = map(json.loads, filter(str.strip, lines))  # which, unlike msgspec, takes the NaN that Python writes
    first = list(islice(records, _SAMPLE))
    keys = list(dict.fromkeys(chain(*first, _OF_ADVERTOOLS if "url" in first[0] else ())))
    keys = [keys[at] for at in sorted(set(columns_named(keys).values()))]
    yield keys
    for record in chain(first, records):
        # JSON can spell half a character, which nothing could save.
        yield [text_of(value).encode(errors="replace").decode() for value in map(record.get, keys)]


def table_of(rows: Iterator[Row]) -> Table | None:
    """None if the rows are neither links nor pages."""
    sample = list(islice((row for row in rows if any(map(trimmed, row))), _SAMPLE))
    if (at := _header_in(sample)) is not None:
        return Table(columns_named(sample[at]), chain(sample[at + 1 :], rows))
    # With no names to go by, a row must be two addresses and little else.
    for at, row in enumerate(sample):
        if len(ends := _addresses(row)) == 2 and sum(map(bool, row)) <= 3:
            return Table({"source": ends[0], "target": ends[1]}, chain(sample[at:], rows))
    return None


def _header_in(sample: list[Row]) -> int | None:
    """A title may stand above it. A list of URLs with neither statuses, titles nor links is no crawl."""
    for at, row in enumerate(sample):
        if len(row) > 1 and not _addresses(row):
            named = columns_named(row).keys()
            if named >= {"source", "target"} or ("url" in named and named & {"status", "title", "links"}):
                return at
    return None


def _addresses(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row) if (address := address_in(cell)) and not is_bare_host(address)]
