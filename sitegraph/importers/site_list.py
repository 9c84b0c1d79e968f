"""The sites that a list names: one a line, or one a row of a table."""

import re
from collections.abc import Callable, Iterable
from io import BytesIO

from sitegraph.importers.files import workbooks
from sitegraph.importers.files.cells import trimmed
from sitegraph.importers.url_lists import encoding_of
from sitegraph.importers.url_lists.types import UnreadableError

_LOGIN = r"https?://[^\s/@:,;|]*:(?!\d+[,;|])[^\s/]*@"  # a password may hold what parts cells
_CELL = re.compile(rf' *+(?:"((?:[^"]|"")*+)" *+|((?:{_LOGIN})?[^\t,;|]*+))(?:[\t,;|]|$)')
_QUOTED = r' *+"(?:[^"]|"")*+" *+(?![^\t,;|\n])'
_BARE = r"[^\t,;|\n]*+"
# A row ends with its line, unless a quoted cell goes on. A quote in a comment opens nothing.
_ROW = re.compile(rf"(?:(?:{_QUOTED}|(?![^\t,;|\n]*?(?<!\S)#(?![\d\t])){_BARE})(?:[\t,;|]|$))*+.*\n?", re.M)
_NOTES = re.compile(r"notes?|comments?|remarks?|description|notiz(?:en)?|bemerkung(?:en)?|competitors?|rivals?", re.I)
_COMMENT = re.compile(r"\s#(?!\d|\t).*")  # but "Shop #2" is a name
_HEADING = re.compile(r"(?:\w+[ _-])?(?:url|(?:web ?)?(?:site|seite)|domain|host|homepage)s?", re.I)
_URL = re.compile(r"https?://\S+", re.I)
_LABEL = r"(?:[\w-]|[^\0-\x7f\s])++"  # \w leaves out combining marks
_HOST = re.compile(rf"(?:localhost|(?:\d+\.){{3}}\d+|(?:{_LABEL}\.)++[^\W\d_][\w-]+)(?::\d+)?(?:/\S*)?")


def sites_in(content: bytes, is_folder: Callable[[str], bool]) -> list[str]:
    """What stands above the first site is a title. Below it, a row with no site is kept, so that it is missed aloud."""
    sites: list[str] = []
    column, notes = slice(0), set[int]()
    for row in _rows(content):
        cells = [trimmed(cell).strip("\"'") for cell in row]
        first = next(filter(None, cells), "#")
        if first.startswith(("#", "```")):  # a comment, or the fence of a list pasted from Markdown
            continue
        filled = [cell for at, cell in enumerate(cells) if cell and at not in notes and "\n" not in cell]
        # A client may be named like a host, so the column that is headed as the site's comes first.
        if site := _site_among(cells[column], is_folder) or _site_among(filled, is_folder):
            sites.append(site)
        elif sites:
            sites.append(next(filter(_HOST.fullmatch, _words(filled)), first.partition("\n")[0]))
        else:
            column = next((slice(at, at + 1) for at, cell in enumerate(cells) if _HEADING.fullmatch(cell)), column)
            notes = {at for at, cell in enumerate(cells) if at and _NOTES.fullmatch(cell)}
    return sites


def _site_among(cells: list[str], is_folder: Callable[[str], bool]) -> str | None:
    found = [*filter(_URL.fullmatch, _words(cells)), *filter(_HOST.fullmatch, cells)]
    return next(iter(found or filter(is_folder, filter(None, cells))), None)


def _words(cells: list[str]) -> list[str]:
    return " ".join(cells).split()


def _rows(content: bytes) -> Iterable[list[str]]:
    try:
        if workbooks.is_workbook(stream := BytesIO(content), content):
            return next((list(rows) for _, rows in workbooks.sheets(stream)), [])
    except UnreadableError:
        raise
    except Exception:  # each decoder has errors of its own
        raise UnreadableError("is damaged or cut short. Export or download it again") from None
    text = content.decode(encoding_of(content), "replace")
    if "\0" in text:
        raise UnreadableError("is neither text nor a workbook. Save the sites as plain text or CSV")
    rows = (row.removesuffix("\n") for row in _ROW.findall("\n".join(text.splitlines())))
    rows = (row if "\n" in row else _COMMENT.sub("", row) for row in rows)
    return ([quoted or bare for quoted, bare in _CELL.findall(row)] for row in rows)
