"""Closes the gaps in a workbook's sheets. Calamine holds a sheet as a full grid, so one far cell takes gigabytes."""

import re
from collections.abc import Iterable
from io import BytesIO
from typing import IO
from zipfile import ZipFile

from sitegraph.importers.files import archives, binary_sheets
from sitegraph.importers.url_lists.types import UnreadableError

_SPARE_CELLS = 3_000_000  # 100 MB of grid
_EMPTY_FOR_EACH_FILLED = 20
_NEAR_COLUMNS = 26  # these keep their numbers, which notes cite
# In xlsx, a cell or a link gives its place as B7, and a row as 7.
_PLACE = re.compile(rb"""(<(?:\w+:)?(?:c|row|hyperlink)\s(?:[^<>]*?\s)?r(?:ef)?=["'])([A-Z]{0,3})(\d{1,9})[^"']*""")
# In ods, a gap is an empty row or cell that is repeated.
_ROW_GAP = re.compile(rb"""(number-rows-repeated=["'])\d{2,}""")
_COLUMN_GAP = re.compile(rb"""(number-columns-repeated=["'])\d{3,}""")


def closed(stream: IO[bytes]) -> IO[bytes]:
    """A zipped workbook with the same cells in the same order."""
    with archives.open_zip(stream) as workbook:
        changed = {}
        for name in workbook.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.bin", name):
                refuse_far_cells([binary_sheets.cells_of_xlsb(workbook.read(name))])
            elif name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+", name):
                sheet = workbook.read(name)
                close = _closed_ods if name == "content.xml" else _closed_xlsx
                if (smaller := close(sheet)) != sheet:
                    changed[name] = smaller
        if not changed:
            return stream
        with ZipFile(buffer := BytesIO(), "w") as copy:
            for name in dict.fromkeys(workbook.namelist()):
                copy.writestr(name, changed.get(name) or workbook.read(name))
        return buffer


def refuse_far_cells(sheets: Iterable[list[binary_sheets.Cell]]) -> None:
    """For the binary formats, whose gaps are not closed. The sheets are those that are loaded together."""
    spare = _SPARE_CELLS
    for cells in filter(None, sheets):
        rows, columns = max(row for row, _ in cells) + 1, max(column for _, column in cells) + 1
        spare += _EMPTY_FOR_EACH_FILLED * len(cells) - rows * columns
        if spare < 0:
            reach = f"{rows:,} rows and {columns:,} columns"
            raise UnreadableError(f"has a nearly empty sheet of {reach}. Delete its far cells, or save it as xlsx")


def _closed_ods(content: bytes) -> bytes:
    return _COLUMN_GAP.sub(rb"\g<1>100", _ROW_GAP.sub(rb"\g<1>1", content))


def _closed_xlsx(sheet: bytes) -> bytes:
    names, rows, cells = set(), set(), 0
    for place in _PLACE.finditer(sheet):
        names.add(place[2])
        rows.add(int(place[3]))
        cells += 1
    columns = {name: _column_number(name) for name in names}
    most = _SPARE_CELLS + _EMPTY_FOR_EACH_FILLED * cells
    if max(rows, default=0) * max(columns.values(), default=0) <= most:
        return sheet
    if len(rows) * len(columns) > most:
        raise UnreadableError("has a sheet with cells strewn over too many rows and columns. Save the list as CSV")
    row_at = _ranks(rows, first=1)
    column_at = _ranks((number for number in columns.values() if number > _NEAR_COLUMNS), first=_NEAR_COLUMNS + 1)
    renamed = {name: _column_name(column_at.get(number, number)) for name, number in columns.items()}
    return _PLACE.sub(lambda place: b"%s%s%d" % (place[1], renamed[place[2]], row_at[int(place[3])]), sheet)


def _ranks(numbers: Iterable[int], first: int) -> dict[int, int]:
    return {number: rank for rank, number in enumerate(sorted(numbers), first)}


def _column_number(name: bytes) -> int:
    return 26 * _column_number(name[:-1]) + name[-1] - ord("A") + 1 if name else 0


def _column_name(number: int) -> bytes:
    before, last = divmod(number - 1, 26)
    return _column_name(before) + bytes([ord("A") + last]) if number else b""
