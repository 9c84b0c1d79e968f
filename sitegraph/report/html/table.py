"""A table as data, which the template shows the top of and the scripts sort and filter."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from sitegraph.words import clip, printable

MOST_ROWS = 100_000
_LONGEST_TEXT = 300
_LINES_ON_PAPER = 400  # of one column: some ten sheets
_MOST_LINES_ON_PAPER = 100  # of one cell

Line = tuple[str, str, str]  # words, then a path or a URL, then more words


class Column(Struct):
    title: str
    kind: Literal["text", "url", "number", "lines"]
    cells: list[str] | list[int | None] | list[list[Line]]


class Table(Struct):
    columns: dict[str, Column]
    cut: str = ""  # what was left out to keep the file small

    @property
    def size(self) -> int:
        return max((len(column.cells) for column in self.columns.values()), default=0)

    def lines_on_paper(self, rows: int) -> int:
        """How many lines of each cell are printed, or written for a reader without scripts."""
        listing = (column.cells[:rows] for column in self.columns.values() if column.kind == "lines")
        sizes = [len(cell) for cells in listing for cell in cells if isinstance(cell, list) and len(cell) > 1]
        return fair_share(sizes, _LINES_ON_PAPER, _MOST_LINES_ON_PAPER)


def fair_share(sizes: Sequence[int], in_all: int, most: int) -> int:
    """The most that each list may keep, so that together they keep no more than `in_all`. At least one.

    >>> fair_share([2, 3, 900], in_all=100, most=500), fair_share([2, 3], in_all=100, most=500)
    (95, 500)
    """
    return max(1, bisect_right(range(1, most + 1), in_all, key=lambda share: sum(min(size, share) for size in sizes)))


def table(total: int, **columns: Column) -> Table:
    """Of `total` rows, those that the columns hold. A column with nothing in it is left out."""
    filled = Table({name: column for name, column in columns.items() if not _is_blank(column)})
    if filled.size < total:
        filled.cut = f"To keep this file small, it holds the first {filled.size:,} of {total:,} rows."
    return filled


def _is_blank(column: Column) -> bool:
    return not any(cell or cell == 0 for cell in column.cells)


def texts(title: str, cells: Iterable[str]) -> Column:
    return Column(title, "text", list(map(shown, cells)))


def urls(title: str, cells: Iterable[str]) -> Column:
    """Of URLs as `Scope.short` gives them."""
    return Column(title, "url", list(map(printable, cells)))


def numbers(title: str, cells: Iterable[int | None]) -> Column:
    return Column(title, "number", list(cells))


def lines(title: str, cells: Iterable[Iterable[Line]]) -> Column:
    return Column(title, "lines", list(map(list, cells)))


def line(before: str = "", url: str = "", after: str = "") -> Line:
    return shown(before), printable(url), shown(after)


def shown(text: str) -> str:
    return printable(clip(text, _LONGEST_TEXT))
