"""A table as data, which the template shows the top of and the scripts sort and filter."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from sitegraph.words import clip, printable

MOST_ROWS = 100_000
_LONGEST_TEXT = 300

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


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def shown(text: str) -> str:
    return printable(clip(text, _LONGEST_TEXT))
