"""Guards against sites without end. Each looks for URLs that multiply while nothing new turns up.

Size alone is never a trap: every product of a shop has an id of its own, and every page of an archive
has its own posts.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sitegraph.model import Crawl
from sitegraph.urls import path_of

_LONGEST_URL = 2048
_MOST_SEGMENTS = 40
_REPEATED_RUN = re.compile(r"((?:/[^/]*){1,6}?)\1{4}/")
_RECOMBINATIONS = 1000  # allowed before a site's own size earns it more
_EMPTY_DATES = 400
_EMPTY_NUMBERS = 2500
_ENDLESS_CLICKS = 500  # at this depth, any number in a URL may be a counter

_YEAR = r"(?:1[5-9]|2\d)\d\d"
_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?<!\d){_YEAR}(?:[-/_.]W?[01]?\d(?:[-/_.][0-3]?\d)?|[-/]W\d\d|[-/]{_MONTH})(?![\da-z])"
    rf"|(?<!\d)[0-3]?\d[-.][0-3]?\d[-.]{_YEAR}(?!\d)"
    r"|(?<=[?&])(?:[ymdw]|yr|mo|ym|ts|\w*(?:year|month|week|day|date|time|cal)\w*)=[^&]*"
    r"|(?:(?<=calendar/)|(?<=events/)|(?<=agenda/))-?\d+(?=/|$)",
    re.I,
)
_PAGE_NUMBER = re.compile(r"(?:(?<=[?&])(?:\w*page\w*|pg|offset|start|skip)=|(?<=/)page[/-]?)-?\d+", re.I)
_NUMBER = re.compile(r"-?\d+")


@dataclass
class _Series:
    """Pages whose URLs differ only by a date or a number."""

    pages: int = 0
    looks: set[int] = field(default_factory=set)


class Traps:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._filters: dict[str, set[str]] = defaultdict(set)
        self._recombined: Counter[str] = Counter()
        self._places: dict[str, int] = defaultdict(int)  # folder name -> a bit for each level it was seen at
        self._ordinary = 0
        self._series: dict[str, _Series] = defaultdict(_Series)
        self._is_barren: dict[int, bool] = {}

    def in_url(self, url: str) -> str | None:
        """The pattern of the trap that a newly found URL belongs to, if any. Asked once a URL."""
        path, _, query = path_of(url).partition("?")
        if len(url) > _LONGEST_URL or path.count("/") > _MOST_SEGMENTS:
            return f"{path[:40]}... (ever longer URLs)"
        if path.count("/") > 3 and (pattern := self._growing_path(path)):
            return pattern
        if query and (pattern := self._combined_filters(url.partition("?")[0], query)):
            return pattern
        self._ordinary += 1
        return None

    def _growing_path(self, path: str) -> str | None:
        if (repeat := _REPEATED_RUN.search(path)) and not repeat[1][1:].isdecimal():
            return f"{path[: repeat.start()]}{repeat[1] * 2}/... (a path that repeats itself)"
        # In a real tree a folder keeps its level. Filters and stray relative links turn up at any.
        folders = path.split("/")[1:-1]
        places = self._places
        for level, name in enumerate(folders):
            places[name] |= 1 << level
        if all(places[name].bit_count() > 1 and not name.isdecimal() for name in folders[-2:]) and (
            places[folders[-1]].bit_count() > 2
        ):
            self._recombined["/"] += 1
            self._ordinary -= 1
            if self._recombined["/"] > _RECOMBINATIONS + self._ordinary:
                self._ordinary += 1
                return f"/{folders[0]}/*/*/... (the same folders in ever new combinations)"
        return None

    def _combined_filters(self, address: str, query: str) -> str | None:
        filters, seen = re.split(r"[&,|]|%2C|%7C", query), self._filters[address]
        is_repeating = len(filters) > 20 and len(set(filters)) * 2 < len(filters)
        if not is_repeating and (len(filters) < 3 or not seen.issuperset(filters)):
            seen.update(filters)
            return None
        self._recombined[address] += 1
        if is_repeating or self._recombined[address] > _RECOMBINATIONS + 10 * len(seen):
            return f"{path_of(address)}?*&*&* (filters in ever new combinations)"
        return None

    def in_series(self, page: int, clicks: int) -> str | None:
        """The pattern of the series that this page shows to be endless, if it does."""
        url = path_of(self._crawl.urls[page])
        pattern = self.series_of(url, clicks)
        if pattern is None:
            return None
        series = self._series[pattern]
        if page not in self._is_barren:
            look = self._look(page, clicks)
            self._is_barren[page] = look in series.looks
            series.looks.add(look)
            series.pages += 1
        barren, is_calendar = series.pages - len(series.looks), "{date}" in pattern
        is_spent = barren > (_EMPTY_DATES if is_calendar else _EMPTY_NUMBERS) and barren > 2 * len(series.looks)
        if is_spent and self._is_barren[page]:
            return f"{pattern} ({'an endless calendar' if is_calendar else 'endless numbering'})"
        return None

    @staticmethod
    def series_of(url: str, clicks: int) -> str | None:
        """The URL with its dates and page numbers masked; None if it has none."""
        if not _NUMBER.search(url):
            return None
        masked = _masked(_PAGE_NUMBER, "{n}", _masked(_DATE, "{date}", url))
        if clicks > _ENDLESS_CLICKS and masked == url:
            masked = _NUMBER.sub("{n}", url)
        return masked if masked != url else None

    def _look(self, page: int, clicks: int) -> int:
        """What is left of a page without its dates and numbers. Empty months all look alike."""
        record, urls = self._crawl.records[page], self._crawl.urls
        own = self.series_of(path_of(urls[page]), clicks)
        paths = (path_of(urls[target]) for target in record.target_ids)
        targets = frozenset(own if self.series_of(p, clicks) == own else self.series_of(p, 0) or p for p in paths)
        return hash((_NUMBER.sub("", record.title or ""), record.size // 16, targets))


def _masked(pattern: re.Pattern[str], placeholder: str, url: str) -> str:
    """The URL with each match replaced, apart from the name that leads it."""
    return pattern.sub(lambda match: re.sub(r"(?<==).*|-?\d[^=]*$", placeholder, match[0], count=1), url)
