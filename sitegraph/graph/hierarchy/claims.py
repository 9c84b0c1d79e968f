"""A site's word on a page's parent, and the parents that result from taking such words in order."""

from collections.abc import Iterable
from enum import StrEnum


class Evidence(StrEnum):
    """Why a page has its parent, as a clause."""

    USER = "the parents option says so"
    CONTINUES = "it continues that page"
    SHOWS = "it is another view of that page"
    UP = "its Up link leads there"
    BREADCRUMBS = "its breadcrumbs say so"
    TRAIL = "the trail of links above its heading says so"
    CATEGORY = "it names that page as its category"
    NESTED = "a menu or a table of contents nests it there"
    URL = "its URL lies under that page's"
    LISTED = "that page lists it"
    MENU = "it is at the top of a menu"
    NONE = "nothing on the site places it lower"


Claim = tuple[int, int, Evidence]  # a page, its parent, and why


class Parents:
    """The first claim for each page stands, unless it would close a cycle."""

    def __init__(self, start: int) -> None:
        self._start = start
        self.of: dict[int, int] = {}
        self.evidence: dict[int, Evidence] = {}
        self._higher: dict[int, int] = {}  # some ancestor: a short cut to the top

    def take(self, claims: Iterable[Claim]) -> None:
        for page, parent, evidence in claims:
            if page not in self.of and page != self._start and (top := self._top(parent)) != page:
                self.of[page], self.evidence[page], self._higher[page] = parent, evidence, top

    def _top(self, page: int) -> int:
        higher = self._higher
        while page in higher:
            above = higher[page]
            higher[page] = higher.get(above, above)
            page = higher[page]
        return page
