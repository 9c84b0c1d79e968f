"""The sites that a list names: one a line, or one a row of a table."""

import re
from collections.abc import Callable, Iterable
from io import BytesIO

from sitegraph.parse.url_lists import encoding_of, workbooks

_CELL_BREAK = re.compile(r"[\t,;|]|\s+#.*")
_URL = re.compile(r"https?://\S+", re.I)
_HOST = re.compile(r"(?:localhost|[\d.]{7,15}|(?:[\w-]+\.)+[^\W\d_][\w-]+)(?::\d+)?(?:/\S*)?")


def sites_in(content: bytes, is_folder: Callable[[str], bool]) -> list[str]:
    """What stands above the first site is a title. Below it, a row with no site is kept, so that it is missed aloud."""
    sites: list[str] = []
    for row in _rows(content):
        cells = [cell for cell in (cell.strip().strip("\"'") for cell in row) if cell]
        if not cells or cells[0].startswith("#"):
            continue
        words = [word for cell in cells for word in cell.split()]
        found = [*filter(_URL.fullmatch, words), *filter(_HOST.fullmatch, cells), *filter(is_folder, cells)]
        if found or sites:
            sites.append((found or list(filter(_HOST.fullmatch, words)) or cells)[0])
    return sites


def _rows(content: bytes) -> Iterable[list[str]]:
    if workbooks.is_workbook(stream := BytesIO(content), content):
        return next((list(rows) for _, rows in workbooks.sheets(stream)), [])
    text = content.decode(encoding_of(content), "replace").lstrip("\ufeff")
    return map(_CELL_BREAK.split, text.splitlines())
