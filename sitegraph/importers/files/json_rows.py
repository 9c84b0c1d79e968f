"""JSON values as the rows of a table."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import msgspec

Path = tuple[str | int, ...]  # the keys that lead to a value

_SAMPLE = 200
_MOST_COLUMNS = 200
_DEEPEST = 3


def decoded(line: str) -> dict[str, Any]:
    """Empty unless the line is a JSON object."""
    try:
        record = msgspec.json.decode(line)
    except msgspec.DecodeError, RecursionError:
        return {}
    return record if isinstance(record, dict) else {}


def paths_in(sample: Iterable[Any]) -> list[Path]:
    return list(dict.fromkeys(path for record in sample for path in _paths(record, ())))[:_MOST_COLUMNS]


def _paths(value: Any, path: Path) -> Iterator[Path]:
    if not isinstance(value, dict | list):
        yield path
    elif len(path) < _DEEPEST:
        # An array in a record is one column: the first of Search Console's keys, say.
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:1] if path else value):
            yield from _paths(inner, (*path, key))


def name_of(path: Path) -> str:
    return " ".join(key for key in path if isinstance(key, str))


def text_at(record: Any, path: Path) -> str:
    try:
        for key in path:
            record = record[key]
    except LookupError, TypeError:
        return ""
    return "" if record is None else str(record)


def table(records: Iterable[Any]) -> Iterator[list[str]]:
    """A header, then a row for each record."""
    records = iter(records)
    sample = list(islice(records, _SAMPLE))
    paths = paths_in(sample)
    yield [name_of(path) for path in paths]
    for record in chain(sample, records):
        yield [text_at(record, path) for path in paths]
