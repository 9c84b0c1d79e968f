"""The sheets of an Excel or OpenDocument workbook, as rows of text."""

from collections.abc import Iterator
from typing import IO

lazy from python_calamine import CalamineError, CalamineWorkbook, HyperlinksNotSupported, SheetTypeEnum

from sitegraph.importers.files import archives, binary_sheets, sparse_sheets
from sitegraph.importers.files.cells import address_in
from sitegraph.importers.url_lists.types import UnreadableError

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
    stream.seek(0)
    if stream.read(len(archives.ZIP)) == archives.ZIP:
        stream = sparse_sheets.closed(stream)
    else:
        sparse_sheets.refuse_far_cells(binary_sheets.cells_of_xls(stream))
    stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
    except CalamineError:  # given a stream, it does not say which
        raise UnreadableError("is encrypted, damaged or no workbook. Save a copy with no password, or as CSV") from None
    with workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                yield sheet.name, _rows(workbook, sheet.name)


def _rows(workbook: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    """A cell that shows a label and links to a URL gives the URL."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False, load_hyperlinks=True)
        targets = {link.range[0]: link.target for link in sheet.hyperlinks if link.target}
    except HyperlinksNotSupported:
        sheet, targets = workbook.get_sheet_by_name(name, load_merged_cells=False), {}
    first_column = sheet.start[1] if sheet.start else 0
    for number, row in enumerate(sheet.iter_rows() if sheet.start else ()):
        cells = enumerate(map(_text, row), first_column)
        yield [targets[number, at] if (number, at) in targets and not address_in(cell) else cell for at, cell in cells]


def _text(cell: object) -> str:
    # Never three decimals, which would read as thousands.
    return f"{cell:.2f}".removesuffix(".00") if isinstance(cell, float) else str(cell)
