"""The column that `--color` names, as the plain values that a picture takes."""

import re
from collections.abc import Iterable
from typing import Any

from sitegraph.audit import Audit
from sitegraph.draw.style import COLORS
from sitegraph.errors import OptionError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.importers.files.cells import decimal_mark_in, number_in
from sitegraph.model.crawl import Cell
from sitegraph.report.columns import COLUMNS, Row, Site, own_columns
from sitegraph.words import described, did_you_mean, some

# Their numbers are only names.
_LABELS = re.compile(r"communit|cluster|group|topic|component|category|(?:^|[_ ])id$", re.I)
_AMOUNT = re.compile(r"[^\w.,-]{0,3}(?:[A-Z]{3} ?)?(\d[\d.,\s]*)(?:[^\w]{1,3}|[A-Z]{3})?")  # £12.50, 1.299,00 €, 4%


def check_color(name: str, own: Iterable[str]) -> None:
    """`own` are the names of the user's fields and columns."""
    known = [*COLORS, *(own := list(own)), *COLUMNS]
    if name not in known:
        columns = some(["visits", *own] if own else ["visits", "words"], max(2, len(own) + 1), 30)
        hint = did_you_mean(name[:100], known) or f" Choose {', '.join(COLORS)}, or a column such as {columns}."
        raise OptionError(f"There is no color {described(name)}.{hint}")


def values_for(name: str, graph: SiteGraph, audit: Audit) -> dict[int, Cell]:
    """Those of the pages that have one."""
    own = own_columns(graph)
    check_color(name, own)
    if name == "visits" and not graph.crawl.visits_unit:
        raise OptionError("This crawl has no visits to colour by. Add --urls with a file that counts them.")
    site, column = Site(graph, audit), (COLUMNS | own)[name]
    values: dict[int, Any] = {page: column.value(Row(site, page)) for page in graph.pages}
    values = {page: value for page, value in values.items() if value not in (None, "")}
    if _LABELS.search(name):
        return {page: str(value).removesuffix(".0") for page, value in values.items()}
    return _as_amounts(values) if name in dict(graph.crawl.options.field) else values


def _as_amounts(texts: dict[int, Any]) -> dict[int, Any]:
    """A field is text, but one such as a price is numbers if all of it can be read so."""
    digits = {page: match[1].strip() for page, text in texts.items() if (match := _AMOUNT.fullmatch(text))}
    mark = next(filter(None, map(decimal_mark_in, digits.values())), "")
    amounts = {page: number for page, text in digits.items() if (number := number_in(text, mark)) is not None}
    return amounts if len(amounts) == len(texts) else texts
