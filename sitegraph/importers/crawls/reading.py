"""What the rows of some tables say of each address, before anything is judged."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from operator import itemgetter

from msgspec import Struct

from sitegraph.importers.crawls.names import NO_LINK, REDIRECT, kind_named
from sitegraph.importers.crawls.tables import Row, Table
from sitegraph.importers.files.cells import address_in, trimmed
from sitegraph.importers.url_lists.types import NO_URL
from sitegraph.model.imported import Told

_JOINER = "@@"  # of advertools' lists
_WHOLE_NUMBER = re.compile(r"\s*(\d{1,6})(?:[.,]0*)?(?:\s.*)?")  # pandas makes 200 into 200.0
_NOINDEX = re.compile(r"(?:^|[,;@])\s*(?:noindex|none)\b", re.I)
_OF_A_LINK = ("source", "target", "kind", "text", "alt", "rel", "status", "problem")


class Said(Struct, gc=False):
    """Of one address. None is what no file says."""

    status: int | None = None  # 0 if the request failed, or was never made
    problem: str = ""
    redirect: int | None = None
    content_type: str = ""
    title: str | None = None
    description: str | None = None
    h1: str | None = None
    noindex: bool = False
    canonical: int | None = None
    depth: int | None = None  # -1 if the crawler knew of no path
    has_row: bool = False  # in a table of pages
    has_all_links: bool = False  # so that having none means something


class _Numbered[Key](dict[Key, int]):
    def __missing__(self, key: Key) -> int:
        self[key] = number = len(self)
        return number


class _Addresses(dict[str, int]):
    """Numbers each cell that is an address; any other is -1."""

    def __init__(self) -> None:
        self.written: list[str] = []

    def __missing__(self, cell: str) -> int:
        is_plain = cell.startswith(("http://", "https://")) and "\n" not in cell
        address = trimmed(cell) if is_plain else address_in(cell)
        self[cell] = number = len(self.written) if address else -1
        if address:
            self.written.append(address)
        return number


class Reading:
    """A million links must fit in memory, so addresses and wordings are numbered."""

    def __init__(self) -> None:
        self.addresses = _Addresses()
        self.wordings = _Numbered[tuple[str, str, str]]()  # a link's kind, text and rel
        #: For each source: the target and the wording of one link after another.
        self.links: dict[int, array[int]] = defaultdict(partial(array, "I"))
        self.said: dict[int, Said] = defaultdict(Said)
        self.told: set[Told] = set()
        self.left_out: Counter[str] = Counter()

    def add(self, table: Table) -> int:
        """Returns how many of its rows were of use."""
        return self._add_links(table) if table.is_of_links else self._add_pages(table)

    def _add_links(self, table: Table) -> int:
        addresses, taken, has_statuses = self.addresses, 0, set[int]()
        earlier = set(self.links)  # all_inlinks and all_outlinks hold the same links, which must not count twice
        had: dict[int, set[tuple[int, int]]] = {}
        cells_of = itemgetter(*(table.columns.get(name, -1) for name in _OF_A_LINK))
        for start, end, type, text, alt, rel, status, problem in map(cells_of, _padded(table)):
            source, target, kind = addresses[start], addresses[end], kind_named(type)
            if source < 0 or target < 0 or kind == NO_LINK:
                self.left_out[NO_URL if kind else "of other types"] += 1
                continue
            taken += 1
            if status and target not in has_statuses:
                has_statuses.add(target)
                self._set_status(self.said[target], status, problem)
            if kind == REDIRECT:
                self.said[source].redirect = target
                continue
            link = target, self.wordings[kind, text or alt, rel]
            if source in earlier:
                if source not in had:
                    had = {source: set(zip(self.links[source][::2], self.links[source][1::2], strict=True))}
                if link in had[source]:
                    continue
            self.links[source].extend(link)
        return taken

    def _add_pages(self, table: Table) -> int:
        taken = 0
        for row in _padded(table):
            cells = {name: trimmed(row[at]) for name, at in table.columns.items()}
            if (page := self.addresses[cells["url"]]) < 0:
                self.left_out[NO_URL] += 1
                continue
            taken += 1
            self._add_facts(self.said[page], cells)
            if "links" in cells and not self.said[page].has_all_links:
                self._add_lists(page, cells)
            if cells.get("hops"):
                self._add_hops(page, cells)
        return taken

    def _add_facts(self, said: Said, cells: dict[str, str]) -> None:
        said.has_row = True
        self._set_status(said, cells.get("status", ""), cells.get("problem", ""))
        said.content_type = cells.get("type", "").partition(";")[0].strip().lower() or said.content_type
        for fact, told in ("title", Told.TITLES), ("description", Told.DESCRIPTIONS), ("h1", Told.HEADINGS):
            if fact in cells and not getattr(said, fact):
                # Only advertools gives several, as when an SVG has a title too.
                values = cells[fact].split(_JOINER) if "links" in cells else [cells[fact]]
                words = " ".join(next(filter(str.strip, values), "").split())
                setattr(said, fact, words)
                if words:  # a column that is empty throughout may have been switched off
                    self.told.add(told)
        said.noindex |= any(_NOINDEX.search(cells.get(name, "")) for name in ("robots", "robots_header"))
        if "robots" in cells:
            self.told.add(Told.NOINDEX)
        if (named := self.addresses[cells.get("canonical", "").partition(_JOINER)[0]]) >= 0:
            said.canonical = named
        if (target := self.addresses[cells.get("redirect", "")]) >= 0:
            said.redirect = target
        if "depth" in cells:
            said.depth = -1 if (depth := _number(cells["depth"])) is None else depth
        said.has_all_links |= _number(cells.get("outlinks", "")) == 0

    def _set_status(self, said: Said, cell: str, problem: str) -> None:
        status = _number(cell)
        if status is None and problem != cell and problem.startswith(("<", "Blocked")):
            status = 0  # advertools gives the exception, and no status
        if status is not None and (status == 0 or 100 <= status < 1000) and not said.status:
            said.status, said.problem = status, "" if status else problem
            self.told.add(Told.STATUSES)

    def _add_lists(self, page: int, cells: dict[str, str]) -> None:
        self.said[page].has_all_links = True
        hrefs, texts, marks = (cells.get(name, "").split(_JOINER) for name in ("links", "link_texts", "nofollows"))
        if len(texts) != len(hrefs):  # a text held the joiner
            texts = []
        links = [
            (href, ("hyperlink", text.strip(), "nofollow" if mark == "True" else ""))
            for href, text, mark in zip_longest(hrefs, texts, marks, fillvalue="")
        ]
        links += ((src, ("image", "", "")) for src in cells.get("images", "").split(_JOINER))
        for href, wording in links:
            if (target := self.addresses[href]) >= 0:
                self.links[page].extend((target, self.wordings[wording]))

    def _add_hops(self, page: int, cells: dict[str, str]) -> None:
        """The URLs that redirected, one to the next, until this page answered."""
        hops = [self.addresses[hop] for hop in cells["hops"].split(_JOINER)]
        statuses = cells.get("hop_statuses", "").split(_JOINER)
        for hop, target, status in zip(hops, [*hops[1:], page], statuses, strict=False):
            if min(hop, target) >= 0 and hop != page:  # one may come back with a cookie
                # Scrapy's reason is a status, or "meta refresh".
                self.said[hop].status, self.said[hop].redirect = _number(status) or 200, target


def _padded(table: Table) -> Iterator[Row]:
    """Each row with a cell for every column, and an empty one at its end. Blank rows are passed over."""
    width = max(table.columns.values()) + 1
    for row in table.rows:
        if any(row):
            row += [""] * max(1, width + 1 - len(row))
            yield row


def _number(cell: str) -> int | None:
    return int(match[1]) if (match := _WHOLE_NUMBER.fullmatch(cell)) else None
