"""A redirect map that a person has reviewed, as their spreadsheet saved it. Nothing in it is guessed again."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from sitegraph.errors import OptionError
from sitegraph.importers.files import workbooks
from sitegraph.importers.files.cells import address_in, number_in, trimmed
from sitegraph.importers.files.opening import opened
from sitegraph.importers.url_lists import encoding_of
from sitegraph.importers.url_lists.types import UnreadableError
from sitegraph.migration.new_site import NewSite
from sitegraph.migration.old_site import commonest_origin
from sitegraph.migration.types import Redirect, Rows
from sitegraph.urls import canonical, origin_of, path_of, spellings_of
from sitegraph.words import clip, count, printable, some

_HEAD = 1 << 20
_ABOVE_HEADER = 30  # rows of titles and notes
_YES = {"yes", "y", "true", "x", "1", "ok", "✓", "✔", "wahr", "vrai", "verdadero", "ja", "oui", "sí"}
_NO = {"no", "n", "false", "0", "", "-", "falsch", "faux", "falso", "nein", "non"}
_NOTHING = {"", "-", "–", "n/a", "#n/a", "na", "none", "null", "nan"}
_FORMULA_GUARD = re.compile(r"(?<=;)'(?=[-=+@])")  # which our CSV puts in


class Table(NamedTuple):
    name: str
    rows: list[tuple[int, dict[str, str]]]  # each with its number in the sheet, and its cells by column


def read(file: Path) -> Table | None:
    """None unless the file is a table with columns named old and new."""
    try:
        with opened(file) as stream:
            for rows in _readings(stream):
                if (found := _under_header(rows)) is not None:
                    return Table(printable(file.name), found)
    except UnreadableError as error:
        raise OptionError(printable(f"{file} {error}.")) from None
    return None


def _readings(stream: IO[bytes]) -> Iterator[Iterator[list[str]]]:
    """Each sheet, or the text by each delimiter."""
    head = stream.read(_HEAD)
    stream.seek(0)
    if workbooks.is_workbook(stream, head):
        yield from (rows for _, rows in workbooks.sheets(stream))
        return
    with TextIOWrapper(stream, encoding_of(head), errors="replace", newline="") as text:
        for delimiter in ",;\t|":
            text.seek(0)
            lines = (line.lstrip("\ufeff") for line in iter(lambda: text.readline(_HEAD), ""))
            yield csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _under_header(rows: Iterator[list[str]]) -> list[tuple[int, dict[str, str]]] | None:
    filled = ((number, list(map(trimmed, row))) for number, row in enumerate(rows, 1) if any(map(trimmed, row)))
    names: list[str] = []
    with suppress(csv.Error):  # it need not be a table at all
        headers = (list(map(_column, row)) for _, row in islice(filled, _ABOVE_HEADER))
        names = next((header for header in headers if {"old", "new"} <= set(header)), [])
    if not names:
        return None
    # A header may come again, where two files were joined.
    cells = ((number, row) for number, row in filled if _column(row[0]) != names[0] or not names[0])
    return [(number, dict(zip(names, chain(row, [""] * len(names)), strict=False))) for number, row in cells]


def _column(heading: str) -> str:
    return re.sub(r"[^\w/]|_", "", heading.casefold()).removesuffix("url")


def decide(table: Table, site: NewSite) -> Rows:
    """A row counts if it says that it is confident, or there is no such column. Its target must work."""
    origin = commonest_origin(filter(None, (address_in(row["old"]) for _, row in table.rows)), site.crawl.scope.origin)
    shown_at = site.origin_for(origin)
    ours = spellings_of(origin) | spellings_of(shown_at) | site.crawl.scope.spellings
    given: dict[str, Redirect] = {}
    for number, cells in table.rows:
        try:
            row = _row(cells, origin, shown_at, ours)
        except ValueError as error:
            raise OptionError(printable(f"Row {number} of {table.name}: {error}.")) from None
        if row is None:
            continue
        earlier = given.setdefault(path_of(row.old), row)
        if row.confident and earlier.confident and row.new != earlier.new:
            raise OptionError(f"Row {number} of {table.name} sends {row.old} to a second page. Keep one of the two.")
        if row.confident:
            given[path_of(row.old)] = row
    ends = _Ends(given, site, shown_at)
    rows = [ends.checked(row) if row.confident else row for row in given.values()]
    refused = [now for was, now in zip(given.values(), rows, strict=True) if was.confident and not now.confident]
    notes = [f"{table.name}: took its {count(len(rows), 'row')} as reviewed, and guessed nothing."]
    if refused:
        notes.append(f"Refused {count(len(refused), 'row')}: {some(_faults(refused), len(refused), 150)}.")
    return Rows(sorted(rows, key=lambda row: (-row.visits, row.old)), origin, notes)


def _faults(rows: Iterable[Redirect]) -> Iterator[str]:
    return (f"{path_of(row.old)} ({row.reason})" for row in rows)


def _row(cells: dict[str, str], origin: str, shown_at: str, ours: set[str]) -> Redirect | None:
    """None for a note or a total. The new page is under `shown_at` unless it is another site's."""
    if not (address_in(cells["old"]) or address_in(cells["new"])):
        return None
    old = _url(cells["old"], origin)
    if origin_of(old) not in spellings_of(origin):
        raise ValueError(f"{old} is not on {origin}, as the others are. Give each host a file of its own")
    verdict, new = cells.get("confident", "yes").casefold(), None
    if verdict not in _YES | _NO:
        raise ValueError(f'"{clip(verdict, 40)}" is in the column confident. Write yes or no')
    if cells["new"].casefold() not in _NOTHING:
        new = _url(cells["new"], shown_at)
        new = shown_at + path_of(new) if origin_of(new) in ours else new
        new += "".join((address_in(cells["new"]) or "").partition("#")[1:])
    visits = int(min(number_in(cells.get("visits", "")) or 0, 1e15))
    titles = cells.get("oldtitle", ""), cells.get("newtitle", "")
    return Redirect(old, new, verdict in _YES and new is not None, cells.get("reason") or "reviewed", visits, *titles)


def _url(cell: str, origin: str) -> str:
    address = address_in(_FORMULA_GUARD.sub("", cell))
    if not address or "\ufffd" in address or not (url := canonical(address, origin + "/")):
        raise ValueError(f'"{clip(cell, 80)}" is no URL or /path. Correct it, or delete the row')
    return url


class _Ends:
    """Where each reviewed row leads in the end, through other rows and through the new site's own redirects."""

    def __init__(self, rows: dict[str, Redirect], site: NewSite, origin: str) -> None:
        self._site, self._origin = site, origin
        self._next = {path: row.new for path, row in rows.items() if row.confident and row.new}
        self._ends: dict[str, str | None] = {}

    def checked(self, row: Redirect) -> Redirect:
        site, path = self._site, path_of(row.old)
        if path in site.working and not site.sends_on(path) and not site.leaves(origin_of(row.old)):
            return row._replace(confident=False, reason="the old URL still works")
        if end := self._end(path):
            return row._replace(new=end)
        return row._replace(confident=False, reason="it leads to no page that works in the new crawl")

    def _end(self, path: str) -> str | None:
        trail: dict[str, None] = {}
        end = None
        while path in self._next and path not in trail and path not in self._ends:
            trail[path] = None
            target = self._next[path]
            address, mark, fragment = target.partition("#")
            path = path_of(address)
            if origin_of(address) != self._origin:
                end = target
            elif (landing := self._site.landing(path)) is not None:
                own = self._site.path(landing) if path in self._site.working else path
                end = (self._origin + own if own else self._site.crawl.urls[landing]) + mark + fragment
            if end:
                break
        end = end or self._ends.get(path)
        self._ends |= dict.fromkeys(trail, end)
        return end
