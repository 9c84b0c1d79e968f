"""A redirect map, and its outputs."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import overload

from sitegraph.api.sitemap import File, Sitemap
from sitegraph.errors import OutputError
from sitegraph.migration import rules
from sitegraph.migration.new_site import NewSite
from sitegraph.migration.types import Redirect, Rows
from sitegraph.report import csv, files
from sitegraph.report.tables import Table
from sitegraph.words import count, printable

_COLUMNS: dict[str, type] = {field: int if field == "visits" else str for field in Redirect._fields}


class RedirectMap(Sequence[Redirect]):
    """A row for each old URL that has gone. `pandas.DataFrame(list(rows))` makes a frame of it."""

    def __init__(self, rows: Rows, site: NewSite, crawls: list[Sitemap], file: Path | None) -> None:
        self._rows, self._site, self._crawls = rows, site, crawls
        self._inputs = [each.absolute() for each in (file, *(crawl.path for crawl in crawls)) if each]
        self._rule_files: dict[str, rules.RuleFile] = {}

    @overload
    def __getitem__(self, at: int) -> Redirect: ...
    @overload
    def __getitem__(self, at: slice) -> list[Redirect]: ...
    def __getitem__(self, at: int | slice) -> Redirect | list[Redirect]:
        return self._rows.redirects[at]

    def __len__(self) -> int:
        return len(self._rows.redirects)

    def __repr__(self) -> str:
        return f"<RedirectMap: {self._tally()}>"

    def _tally(self) -> str:
        confident, blank = sum(row.confident for row in self), sum(row.new is None for row in self)
        parts = f"{confident:,} confident, {len(self) - confident - blank:,} to review, {blank:,} with no guess"
        return f"{count(len(self), 'URL')} gone: {parts}" if self else "No URL has gone"

    def summary(self) -> str:
        """How many rows there are of each sort, and what was left out."""
        return "".join(f"{printable(line)}\n" for line in (f"{self._tally()}.", *self._rows.notes))

    def left_out(self, server: str) -> dict[str, str]:
        """The confident old URLs that this server's rules cannot express, each with the reason."""
        return self._rules(server).left_out

    def render(self, format: str) -> bytes:
        """As "json" or "csv", or the confident rows as rules for "nginx", "apache", "netlify" or "cloudflare"."""
        if format == "json":
            return json.dumps({"redirects": [row._asdict() for row in self]}, indent=1).encode() + b"\n"
        if format == "csv":
            return b"".join(csv.table_chunks(Table(_COLUMNS, self._cells)))
        return self._rules(format).text

    def write(self, path: File, format: str | None = None) -> None:
        """A format is one of `render`'s; by default, the suffix. An input is never replaced."""
        file = Path(path)
        data = self.render(format or file.suffix.lower()[1:])
        self._check(file)
        files.write([(file, [data])])

    def _check(self, file: Path) -> None:
        files.check_writable(file)
        files.check_no_input(file, self._inputs)
        for crawl in self._crawls:
            crawl._check_no_input(file)

    def _cells(self) -> Iterator[tuple[str | int | None, ...]]:
        # A spreadsheet would translate TRUE and FALSE.
        return ((row.old, row.new, "yes" if row.confident else "no", *row[3:]) for row in self)

    def _rules(self, server: str) -> rules.RuleFile:
        if server not in rules.WRITERS:
            raise OutputError(f"There is no format {server!r}. Choose json, csv, {', '.join(rules.WRITERS)}.")
        if server not in self._rule_files:
            self._rule_files[server] = rules.rule_file(server, self._rows, self._site)
        return self._rule_files[server]
