"""The sheets of an Excel or OpenDocument workbook, as rows of text."""

from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from sitegraph.parse.url_lists import archives
from sitegraph.parse.url_lists.facts import UnreadableError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # .xls, and any encrypted Office file
_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_workbook(stream: IO[bytes], head: bytes) -> bool:
    if not head.startswith(archives.ZIP):
        return head.startswith(_COMPOUND_FILE)
    with archives.open_zip(stream) as archive:
        names = set(archive.namelist())
    if names & {"word/document.xml", "Index/Document.iwa"}:
        raise UnreadableError("is a Word, Pages or Numbers document. Export it as plain text, CSV or Excel")
    return bool(names & _MAIN_PARTS)


def sheets(stream: IO[bytes]) -> Iterator[tuple[str, Iterator[list[str]]]]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

    stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
    except PasswordError:
        raise UnreadableError("is encrypted. Save a copy with no password") from None
    with workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                yield sheet.name, _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))


def _rows(sheet: "CalamineSheet") -> Iterator[list[str]]:
    return ([_text(cell) for cell in row] for row in sheet.iter_rows())


def _text(cell: object) -> str:
    # Never three decimals, which would read as thousands.
    return f"{cell:.2f}".removesuffix(".00") if isinstance(cell, float) else str(cell)
