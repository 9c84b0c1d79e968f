"""The user's own data, joined to a finished crawl: lists of URLs with their visits, and columns."""

import csv
import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any
lazy from tempfile import TemporaryDirectory

from sitegraph.api.arguments import wrong
from sitegraph.errors import OptionError
from sitegraph.graph.lookup import find_url
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.importers.files import frames
from sitegraph.importers.files.cells import address_in, number_in
from sitegraph.model.builder import CrawlBuilder
from sitegraph.model.crawl import LIST_GIVEN, Cell, Crawl
from sitegraph.model.skips import Skip
from sitegraph.options.table import read_control
from sitegraph.report.columns import is_taken
from sitegraph.urls import QueryRule, could_be_page
from sitegraph.words import clip, count, described, printable
lazy from sitegraph.crawler.steps.url_lists import add_listed, check_lists

_LIST_ENDINGS = (".log", ".tsv", ".jsonl", ".jl", ".ods", ".tar", ".xlsb")  # besides those of downloads
_LONGEST_NAME = 60
_Pairs = Iterable[tuple[object, object]]


def as_files(urls: Any, cleanup: ExitStack) -> tuple[list[Any], Path | None]:
    """The files among `urls`, and a temporary one for the rest, so that one reader serves for all."""
    files: list[Any]
    if frames.is_frame(urls):
        files, rows = [], frames.rows_of(urls)
    elif hasattr(urls, "items") and not all(isinstance(value, str) for _, value in urls.items()):
        files, rows = [], iter([["url", "visits"], *([str(url), frames.text_of(n)] for url, n in urls.items())])
    else:
        is_many = isinstance(urls, Iterable) and not isinstance(urls, str | bytes)
        given = [each for each in (urls if is_many else [urls]) if not frames.is_missing(each)]
        files, listed = (
            [each for each in given if not _is_url(each, is_many)],
            [u for u in given if _is_url(u, is_many)],
        )
        if not listed:
            return files, None
        rows = ([url] for url in listed)
    file = Path(cleanup.enter_context(TemporaryDirectory()), LIST_GIVEN.name)
    with file.open("w", encoding="utf-8", errors="replace", newline="") as stream:
        csv.writer(stream, delimiter="\t").writerows(rows)
    try:
        check_lists([str(file)])
    except OptionError:
        raise OptionError("urls holds no URLs. Give URLs or /paths, in a list or in a column.") from None
    return files, file


def _is_url(given: object, is_among_many: bool) -> bool:
    """A path may be a page's or a file's. One that stands alone, exists or is named like a list is a file's."""
    if not isinstance(given, str):
        return False
    if given.startswith(("http://", "https://")):
        return True
    # A pipe is a file too. Unlike pathlib's tests, these never raise.
    is_on_disk = os.path.exists(given) and not os.path.isdir(given)  # noqa: PTH110, PTH112
    is_file = is_on_disk or given.lower().endswith(_LIST_ENDINGS)
    return is_among_many and given.startswith("/") and could_be_page(given) and not is_file


def with_lists(original: Crawl, urls: object) -> Crawl:
    """As `--urls` would have made it, but with nothing fetched. New visits replace any that it had."""
    crawl = CrawlBuilder(original).crawl
    crawl.listed, crawl.visits_unit, crawl.notes = {}, "", list(crawl.notes)
    with ExitStack() as cleanup:
        given, temporary = as_files(urls, cleanup)
        files = read_control("urls", given)
        check_lists(files)
        options = replace(crawl.options, urls=(*files, str(temporary)) if temporary else files)
        add_listed(crawl, options, QueryRule.of(options.query, options.drop_param))
    crawl.options = replace(options, urls=(*original.options.urls, *files))
    crawl.skipped |= dict.fromkeys(range(len(original.urls), len(crawl.urls)), Skip.LISTED_LATER)
    if not crawl.visits_unit:
        crawl.listed, crawl.visits_unit = crawl.listed | original.listed, original.visits_unit
    elif original.visits_unit:
        crawl.listed = dict.fromkeys(original.listed, 0) | crawl.listed
        crawl.notes.append(f"These {crawl.visits_unit} replace the {original.visits_unit} that the crawl had.")
    else:
        crawl.listed = original.listed | crawl.listed
    return crawl


def with_columns(original: Crawl, graph: SiteGraph, table: object, named: Mapping[str, object]) -> Crawl:
    crawl = replace(original, columns=dict(original.columns), notes=list(original.notes))
    columns = dict(_columns_of(table)) | {name: _pairs(name, values) for name, values in named.items()}
    if not columns:
        raise OptionError('with_columns takes a DataFrame or named columns, as in sales={"/shop/": 12}.')
    for name, pairs in columns.items():
        _check_name(crawl, name)
        values, unknown = _by_number(graph, name, _with_numbers_read(pairs) if name == "visits" else pairs)
        if name == "visits":
            crawl.listed = dict.fromkeys(crawl.listed, 0) | {url: _visits(value) for url, value in values.items()}
            crawl.visits_unit = "visits"
        else:
            crawl.columns[name] = _cells(graph, values)
        if unknown:
            crawl.notes.append(f"Column {name}: left out {count(unknown, 'URL')} that the crawl did not request.")
    return crawl


def _columns_of(table: Any) -> Iterator[tuple[str, _Pairs]]:
    if frames.is_frame(table):
        columns = list(table.items())
        keys = next((each for each in (table.index, *(c for _, c in columns)) if _holds_addresses(each)), None)
        if keys is None:
            raise OptionError("The DataFrame has no URLs or /paths, in its index or in a column. Add them.")
        for name, column in columns:
            if column is not keys:
                yield str(name), _pairs(name, column.set_axis(list(keys)))
    elif isinstance(name := getattr(table, "name", None), str) and hasattr(table, "items"):
        yield name, _pairs(name, table)
    elif isinstance(table, Mapping) and all(hasattr(values, "items") for values in table.values()):
        yield from ((str(name), _pairs(name, values)) for name, values in table.items())
    elif hasattr(table, "items"):
        raise OptionError("The column needs a name. Give it as a keyword, as in with_columns(sales=...).")
    elif table is not None:
        raise wrong("with_columns", "a DataFrame, a Series or a dict", table)


def _holds_addresses(column: Iterable[object]) -> bool:
    sample = [cell for cell, _ in zip(column, range(200), strict=False)]
    return 2 * sum(isinstance(cell, str) and bool(address_in(cell)) for cell in sample) > len(sample)


def _pairs(name: object, values: Any) -> _Pairs:
    if not hasattr(values, "items") or frames.is_frame(values):
        raise wrong(clip(str(name), _LONGEST_NAME), "a dict or a Series by URL or path", values)
    pairs = ((key, value) for key, value in values.items() if not frames.is_missing(value))
    return ((key, str(value)) for key, value in pairs) if str(getattr(values, "dtype", "")) == "category" else pairs


def _check_name(crawl: Crawl, name: str) -> None:
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise OptionError(f"{described(name)} cannot name a column. Give it a short name, on one line.")
    if (is_taken(name) and name != "visits") or name in dict(crawl.options.field):
        raise OptionError(f"There is already a column named {name}. Leave yours out, or call it my_{name}.")


def _by_number(graph: SiteGraph, name: str, pairs: _Pairs) -> tuple[dict[int, Cell], int]:
    """With how many keys name nothing. Counts for one URL add up, as those for `/a` and `/a?utm_source=x` should."""
    crawl, unknown = graph.crawl, 0
    found: dict[int, list[Cell]] = defaultdict(list)
    for key, value in pairs:
        try:
            url = crawl.urls.ids.get(key if key in crawl.urls.ids else find_url(graph, key))  # type: ignore[arg-type]
        except OptionError:
            url = None
        if url is None or url not in crawl.records:
            unknown += 1
        elif (cell := _cell(name, value)) is not None:
            found[url].append(cell)
    if unknown and not found:
        remedy = f"Index it by URLs or paths, such as {clip(crawl.urls[graph.start], 60)}"
        raise OptionError(printable(f"No key of {name} is a URL of this crawl. {remedy}"))
    values: dict[int, Cell] = {}
    for url, cells in found.items():
        counts = [cell for cell in cells if type(cell) is int or (type(cell) is float and cell.is_integer())]
        if len(counts) < len(cells) and len(set(cells)) > 1:
            page = clip(crawl.scope.short(crawl.urls[url]), 60)
            raise OptionError(printable(f"{name} has several values for {page}, and they are no counts. Keep one."))
        values[url] = sum(counts) if len(counts) == len(cells) else cells[0]
    return values, unknown


def _cell(name: str, value: Any) -> Cell:
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise wrong(name, "one number or word for each URL", value)
    value = value.item() if hasattr(value, "item") else value  # of numpy
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, int) and value.bit_length() < 63 else str(value)


def _with_numbers_read(pairs: _Pairs) -> _Pairs:
    """Excel saves 1204 as "1,204", and pandas then reads the whole column as text."""
    for key, value in pairs:
        number = number_in(value) if isinstance(value, str) else None
        yield key, value if number is None else round(number)


def _visits(value: Cell) -> int:
    if not isinstance(value, int | float) or value < 0:
        raise wrong("visits", "a count for each URL", value)
    return round(value)


def _cells(graph: SiteGraph, values: dict[int, Cell]) -> list[Cell]:
    """Of one type. A page that has no value takes over that of a URL which lands on it."""
    types = set(map(type, values.values()))
    convert = types.pop() if len(types) == 1 else float if types <= {int, float} else str
    cells: list[Cell] = [None] * len(graph.crawl.urls)
    for url, value in values.items():
        page = graph.landing(url)
        is_free = graph.is_page(page) and page not in values and cells[page] is None
        cells[page if is_free else url] = convert(value)
    return cells
