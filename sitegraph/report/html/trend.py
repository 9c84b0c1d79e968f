"""The trend as a table, and as a small line for each figure."""

from datetime import datetime
from typing import NamedTuple

from sitegraph.report.html.table import Table, numbers, table, texts
from sitegraph.report.trend import Point
from sitegraph.words import capitalised

_FIGURES = {"content": "Content pages", "indexable": "Indexable", "errors": "Errors", "warnings": "Warnings"}


class Curve(NamedTuple):
    name: str
    title: str
    last: int
    since: str  # "3 more than on 4 January 2027"
    dots: list[tuple[float, float]]  # in per cent, from the top left; the foot is zero


def curves(points: list[Point]) -> list[Curve]:
    """None if the last crawl has no figures, since an earlier one's would pass for them."""
    counted = [point for point in points if point.figures]
    if len(counted) < 2 or not points[-1].figures:
        return []
    times = [datetime.fromisoformat(point.began) for point in counted]
    span = times[-1] - times[0]
    across = [(time - times[0]) / span if span else at / (len(times) - 1) for at, time in enumerate(times)]
    made = []
    for name, title in _FIGURES.items():
        values = [getattr(point.figures, name) for point in counted]
        top, gain = max(values) or 1, values[-1] - values[0]
        change = f"{abs(gain):,} {'more' if gain > 0 else 'fewer'} than" if gain else "The same as"
        dots = [(round(100 * x, 1), round(100 - 100 * y / top, 1)) for x, y in zip(across, values, strict=True)]
        made.append(Curve(name, title, values[-1], f"{change} on {times[0].day} {times[0]:%B %Y}", dots))
    return made


def trend_table(points: list[Point]) -> Table:
    rows = points[::-1]
    return table(
        len(rows),
        began=texts("Crawled (UTC)", (point.began[:16].replace("T", " ") for point in rows)),
        remark=texts("Caveat", (capitalised(point.remark) for point in rows)),
        **{
            name: numbers(title, (getattr(point.figures, name, None) for point in rows))
            for name, title in _FIGURES.items()
        },
    )
