"""Where the filled cells of an xls or xlsb sheet lie, read without loading it. See [MS-XLS] and [MS-XLSB] §2.1.4."""

import struct
from collections.abc import Iterator
from typing import IO

lazy from olefile import OleFileIO

Cell = tuple[int, int]  # row and column, from 0

_XLS_VALUES = {0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}
_XLS_RUN_OF_NUMBERS, _XLS_END_OF_SHEET, _XLS_PASSWORD = 0xBD, 0x0A, 0x2F
_XLSB_ROW, _XLSB_VALUES = 0, range(2, 12)


def cells_of_xls(stream: IO[bytes]) -> Iterator[list[Cell]]:
    """Those of each sheet. None of a file that is encrypted, or no workbook."""
    try:
        with OleFileIO(stream) as file:
            book = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    except OSError, ValueError:
        return
    at, cells = 0, list[Cell]()
    while at + 4 <= len(book):
        kind, size = struct.unpack_from("<HH", book, at)
        body, at = book[at + 4 : at + 4 + size], at + 4 + size
        if kind == _XLS_PASSWORD:
            return
        if kind in _XLS_VALUES:
            cells.append(struct.unpack_from("<HH", body))
        elif kind == _XLS_RUN_OF_NUMBERS:
            row, first, last = struct.unpack("<HHH", body[:4] + body[-2:])
            cells += [(row, first), (row, last)]
        elif kind == _XLS_END_OF_SHEET:
            yield cells
            cells = []
    yield cells


def cells_of_xlsb(sheet: bytes) -> list[Cell]:
    at, row, cells = 0, 0, []
    while at < len(sheet):
        kind, at = _varying_number(sheet, at)
        size, at = _varying_number(sheet, at)
        if kind == _XLSB_ROW:
            row = int.from_bytes(sheet[at : at + 4], "little")
        elif kind in _XLSB_VALUES:
            cells.append((row, int.from_bytes(sheet[at : at + 4], "little")))
        at += size
    return cells


def _varying_number(sheet: bytes, start: int) -> tuple[int, int]:
    """Seven bits to a byte, and the eighth says that another follows. With it, the place after it."""
    number = 0
    for place, byte in enumerate(sheet[start : start + 4]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return number, start + place + 1
    raise ValueError("a record is cut short")
