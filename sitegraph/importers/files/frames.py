"""A pandas DataFrame as rows of text, like any other table. pandas is not imported for it."""

from collections.abc import Iterator
from typing import Any


def is_frame(value: object) -> bool:
    return hasattr(value, "itertuples") and hasattr(value, "columns")


def is_missing(value: object) -> bool:
    """As an empty cell of a table is."""
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>", "NaT")


def rows_of(frame: Any) -> Iterator[list[str]]:
    """The header first. An index is a column, unless it only numbers the rows."""
    has_index = frame.index.dtype.kind not in "iu"
    yield ["" if name is None else str(name) for name in (*(frame.index.names if has_index else ()), *frame.columns)]
    for index, *cells in frame.itertuples(name=None):
        keys = () if not has_index else index if isinstance(index, tuple) else (index,)
        yield list(map(text_of, (*keys, *cells)))


def text_of(value: object) -> str:
    # Never three decimals, which would read as thousands.
    return "" if is_missing(value) else f"{value:.2f}".removesuffix(".00") if isinstance(value, float) else str(value)
