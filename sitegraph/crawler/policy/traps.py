"""Guards against sites without end.

Size is never a trap, and neither is the form of a URL. Pages with a suspect form are read until a good
many have brought nothing new: no new prose, and no link to anything that their kind had not linked to.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from sitegraph.crawler.policy import trap_patterns as shapes
from sitegraph.model.crawl import Crawl
from sitegraph.urls import could_be_page, path_of

# How many pages with nothing new are read before a guard acts.
_COMBINATIONS = 1000
_DATES = 500
_PAGE_NUMBERS = 2500
_FAIR_TRIAL = 20  # of one family, however many its siblings have used up
_ENDLESS_CLICKS = 500  # at this depth, any number in a URL may be a counter


@dataclass(eq=False, slots=True)
class _Family:
    """Suspect URLs of one form."""

    pattern: str
    allowance: int
    read: int = 0
    stale: int = 0  # pages with nothing new
    blank: int = 0  # stale pages that are also just like an earlier one
    filters: set[str] = field(default_factory=set)  # of a listing
    constant: set[str] = field(default_factory=set)  # those that every one of its URLs has


class Traps:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._runaways: dict[int, str] = {}
        self._listings: dict[str, _Family] = {}
        self._series: dict[str, _Family] = {}
        self._combinations: dict[int, _Family] = {}  # URLs made only of filters that were seen before
        self._next_steps: dict[int, _Family] = {}  # URLs that only stale pages of a series link to
        self._inner_names: set[str] = set()  # of folders that hold folders
        self._ordinary = 0
        self._judged: set[int] = set()
        self._seen: set[int] = set()  # hashes of all that suspect pages have held
        # Families share these, so that ten endless pagers cost little more than one.
        self._stale_combinations = 0
        self._blanks: Counter[int] = Counter()  # by allowance

    def found(self, url: int) -> None:
        """Look at a URL that has been linked for the first time."""
        address = self._crawl.urls[url]
        if pattern := shapes.runaway(address):
            self._runaways[url] = pattern
        elif family := self._recombines(address):
            self._combinations[url] = family
        else:
            self._ordinary += 1

    def _recombines(self, url: str) -> _Family | None:
        if url.count("/") > 4:
            self._inner_names.update(url.partition("?")[0].rstrip("/").split("/")[4:-1])
            if shapes.is_shuffled_path(url, self._crawl.urls.ids, self._inner_names):
                return self._listing(f"/{url.split('/')[3]}/*/*/... (the same folders in ever new combinations)")
        address, filters = shapes.filters_of(url)
        if len(filters) < 2:
            return None
        family = self._listing(f"{path_of(address)}{'?' if '?' in url else ''}*&*&* (filters in ever new combinations)")
        family.constant = family.constant.intersection(filters) if family.filters else set(filters)
        is_combination = len(filters) - len(family.constant) > 2 and family.filters.issuperset(filters)
        family.filters.update(filters)
        return family if is_combination else None

    def _listing(self, pattern: str) -> _Family:
        return self._listings.get(pattern) or self._listings.setdefault(pattern, _Family(pattern, _COMBINATIONS))

    def is_suspect(self, url: int, clicks: int) -> bool:
        return url in self._combinations or self._series_of(url, clicks) is not None

    def _series_of(self, url: int, clicks: int) -> str | None:
        return shapes.series_of(self._crawl.urls[url], any_number=clicks > _ENDLESS_CLICKS)

    def read(self, page: int, clicks: int, first_linked: list[int]) -> list[int]:
        """Weigh a page that has been read. Returns the URLs that it clears of doubt."""
        record = self._crawl.records[page]
        if page in self._judged:
            return []
        if family := self._combinations.get(page):
            self._judged.add(page)
            is_stale = not self._is_new([*memoryview(record.gist or b"").cast("I"), *self._marks(record.target_ids)])
            family.read, family.stale = family.read + 1, family.stale + is_stale
            self._stale_combinations += is_stale
        if (pattern := self._series_of(page, clicks)) and (family := self._stale_series(page, clicks, pattern)):
            self._next_steps.update((url, family) for url in first_linked if self._series_of(url, clicks))
            return []
        cleared = list(self._next_steps.keys() & record.target_ids) if self._next_steps else []
        for url in cleared:
            del self._next_steps[url]
        return cleared

    def _stale_series(self, page: int, clicks: int, pattern: str) -> _Family | None:
        """The page's family, if the page adds nothing to it."""
        self._judged.add(page)
        record = self._crawl.records[page]
        marks = self._marks(record.target_ids, pattern if clicks > _ENDLESS_CLICKS else None)
        content = {re.sub(r"\d+", "", record.title or ""), *memoryview(record.gist or b"").cast("I"), *marks}
        is_new, is_blank = self._is_new(content), not self._is_new([(pattern, frozenset(content))])
        if is_new:
            return None
        if pattern not in self._series:
            is_calendar = shapes.DATE in pattern
            name = f"{pattern} ({'an endless calendar' if is_calendar else 'endless numbering'})"
            self._series[pattern] = _Family(name, _DATES if is_calendar else _PAGE_NUMBERS)
        family = self._series[pattern]
        family.stale += 1
        family.blank += is_blank
        self._blanks[family.allowance] += is_blank
        return family

    def _marks(self, targets: Iterable[int], counter: str | None = None) -> Iterable[str]:
        """What a page links to, with the endless variations of suspect URLs taken out."""
        for target in targets:
            url = self._crawl.urls[target]
            if target in self._combinations or target in self._runaways:
                continue
            if not could_be_page(url) and ".ics" not in url:  # each day's picture is new; its export is not
                yield url
            elif series := shapes.series_of(url):
                yield series
            elif counter and shapes.series_of(url, any_number=True) == counter:
                yield counter
            else:
                address, filters = shapes.filters_of(url)
                yield from (address, *filters)

    def _is_new(self, marks: Iterable[object]) -> bool:
        before = len(self._seen)
        self._seen.update(map(hash, marks))
        return len(self._seen) > before

    def bars(self, url: int) -> str | None:
        """The pattern of the trap that a URL is in, by all that is known now."""
        if family := self._combinations.get(url):
            # A listing earns more by its many ids; folders, which have no filters, by the size of the site.
            allowance = family.allowance + (10 * len(family.filters) if family.filters else self._ordinary)
            is_barren = family.stale > max(_FAIR_TRIAL, 0.9 * family.read) and self._stale_combinations > allowance
            if is_barren or family.read > 20 * allowance:
                return family.pattern
        if family := self._next_steps.get(url):
            are_blanks_spent = family.blank > _FAIR_TRIAL and self._blanks[family.allowance] > family.allowance
            if are_blanks_spent or family.stale > family.allowance:
                return family.pattern
        return self._runaways.get(url)
