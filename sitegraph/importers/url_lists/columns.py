"""The URLs of a table. Their column is found by its values, since every vendor and language names it differently."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from sitegraph.importers.files.cells import (
    address_in,
    ends_a_url,
    host_in,
    is_bare_host,
    is_file_name,
    number_in,
    trimmed,
)
from sitegraph.importers.url_lists import logs, visits
from sitegraph.importers.url_lists.types import NO_URL, Entry, LeftOut, UrlList, Wanted
from sitegraph.urls import could_be_page

_SAMPLE_ROWS = 1000
_LONGEST_NAME = 40
_BANNER = re.compile(r"\s*# ?---")  # Google Analytics begins each file so
_REFERRER = re.compile("referr?er", re.I)
# What people searched for, as Search Console heads it. A search may look like a path.
_SEARCHES = re.compile(
    r"(?:top |search )?(?:quer(?:y|ies)|keywords?|terms?)$|.*(?:suchanfragen|requêtes|consultas|zoekopdrachten)", re.I
)
_OF_A_VISITOR = re.compile(r"referr?er|user.?agent|(?:client|remote|visitor).?(?:ip|id|addr)|^method$", re.I)
# What a table of links says of each, and a redirect map does not.
_OF_A_LINK = re.compile(
    r"(?:link.)?anchor(?:.?text)?|ancrage|anker(?:text)?|(?:texto.)?ancla|(?:is.)?(?:no|do)?follow|rel|hyperlink|a?href"
    r"|link.?(?:text|position|path)|broken.link.*|found.on.*|linked.from",
    re.I,
)
# Analytics' other dimensions. A title such as "index.php" or a source such as "t.co/x" is no page of the site.
_NO_PAGES = re.compile(
    r"(?:page |screen )?title(?: and screen .*)?|seitentitel.*|titre de la page.*|t[ií]tulo d[ae] (?:la )?página.*"
    r"|(?:session|first user) .*|source ?/ ?medium|(?:event|item) name|campaign",
    re.I,
)

Row = list[str]
Column = dict[int, str]  # the number of a row -> the address in it


class _Layout(NamedTuple):
    urls: int
    hosts: int | None
    visits: visits.Visits | None
    width: int
    delimiter: str
    header: Row
    more_urls: int | None = None  # a second column of the site's pages, to which the visits do not belong


def read(rows: Iterable[Row], wanted: Wanted, delimiter: str = "") -> UrlList | None:
    """None if no column holds URLs. The `delimiter` is the one that parted the cells, if any did."""
    rows = (row for row in rows if any(map(trimmed, row)))
    sample = list(islice(rows, _SAMPLE_ROWS))
    if sample and (log := logs.read_table(sample[0], chain(sample[1:], rows))):
        return log
    columns = _columns_of_urls(sample)
    if not columns:
        return None
    leftmost = min(columns)
    header_at = _header_row(sample, leftmost, min(min(column) for column in columns.values()))
    header = [trimmed(cell) for cell in sample[header_at]] if header_at >= 0 else []
    foreign = {at for at, name in enumerate(header) if _is_foreign(name)}
    if not (columns := {at: column for at, column in columns.items() if at not in foreign}):
        return None
    if ends := _ends_of_links(columns, [*header, *sample[header_at + 1]], wanted):
        layout = _Layout(ends[0], None, None, len(header), delimiter="", header=header, more_urls=ends[1])
        names = " and ".join(_name(header, at) for at in ends)
        return UrlList(_entries(chain(sample[header_at + 1 :], rows), layout), column=names)
    earlier = _column_of_earlier_urls(columns, header)
    at = _choose({at: column for at, column in columns.items() if at != earlier}, wanted, len(header))
    width = len(header) or Counter(len(sample[row]) for row in columns[at]).most_common(1)[0][0]
    layout = _Layout(at, None, None, width, delimiter, header, more_urls=earlier)
    cells = list(zip_longest(*(_mended(sample[row], layout) for row in columns[at]), fillvalue=""))
    has_hosts = any(map(host_in, columns[at].values()))
    counted = visits.find(header, cells, at, has_hosts)
    layout = layout._replace(visits=counted, hosts=None if has_hosts else _column_of_hosts(cells, wanted))
    is_analytics = visits.is_analytics(header, cells, at, has_hosts)
    return UrlList(
        _entries(chain(sample[header_at + 1 :], rows), layout),
        column=_name(header, at) if header or width > 1 else "",
        visits_column=_name(header, counted.column) if counted else "",
        unit=counted.unit if counted else "",
        is_from_visitors=is_analytics or any(map(_OF_A_VISITOR.search, header)),
    )


def _is_foreign(name: str) -> bool:
    return bool(_REFERRER.search(name) or _SEARCHES.match(name) or _NO_PAGES.fullmatch(name))


def _is_comment(row: Sequence[str]) -> bool:
    return bool(re.match(r"\s*#(?![\dA-Z/]+[!?]?$)", row[0]))  # #1 and #N/A are values


def _columns_of_urls(sample: list[Row]) -> dict[int, Column]:
    """Those with a run of rows that is mostly addresses. Other tables may come before it and after."""
    found: dict[int, Column] = {}
    filled: dict[int, list[int]] = {}
    for number, row in enumerate(sample):
        for at, cell in enumerate(row):
            if cell and not _is_comment(row):
                filled.setdefault(at, []).append(number)
                if (address := address_in(cell)) and not is_bare_host(address):
                    found.setdefault(at, {})[number] = address

    def is_dense(at: int) -> bool:
        run = filled[at].index(max(found[at])) - filled[at].index(min(found[at])) + 1
        return 2 * len(found[at]) >= run and (run > 1 or len(filled[at]) <= 5)

    return {at: found[at] for at in sorted(found) if is_dense(at)}


def _header_row(sample: list[Row], column: int, first_url: int) -> int:
    """The nearest of the fullest rows of words above the first URL, or -1. Titles, totals and notes are passed over."""

    def words(number: int) -> int:
        row = sample[number]
        cells = [cell for cell in row if any(map(str.isalnum, cell))]
        is_data = any(number_in(cell) is not None and not re.fullmatch(r"20\d\d", cell) for cell in cells)
        is_note = _is_comment(row) and len(cells) < 2
        return 0 if is_data or is_note or column >= len(row) else len(cells)

    above = range(first_url - 1, max(-1, first_url - 20), -1)
    best = max(above, key=lambda number: min(words(number), len(sample[first_url])), default=-1)
    return best if best >= 0 and words(best) >= min(2, len(sample[first_url]) - sample[first_url].count("")) else -1


def _ends_of_links(columns: dict[int, Column], first_cells: Row, wanted: Wanted) -> list[int]:
    """The columns of sources and targets, if each row is a link within the site."""
    ends = list(columns)[:2]
    if len(ends) < 2 or not all(any(map(wanted.is_on_site, columns[at].values())) for at in ends):
        return []
    sources, targets = (columns[at] for at in ends)
    links = {(source, targets[row]) for row, source in sources.items() if row in targets}
    # A page has many links, but only one redirect, canonical URL or successor.
    fans_out = bool(links) and len(links) >= 1.5 * len({source for source, _ in links})
    is_comparison = any(map(visits.is_earlier, first_cells[: ends[1] + 1]))
    return ends if (fans_out and not is_comparison) or any(map(_OF_A_LINK.fullmatch, first_cells)) else []


def _column_of_earlier_urls(columns: dict[int, Column], header: Row) -> int | None:
    """In a comparison of two periods. A redirect map has earlier URLs too, but no earlier measure."""
    earlier = {at for at, name in enumerate(header) if visits.is_earlier(name)}
    is_comparison = earlier - columns.keys() and columns.keys() - earlier
    return min(earlier & columns.keys(), default=None) if is_comparison else None


def _choose(columns: dict[int, Column], wanted: Wanted, width: int) -> int:
    """The first that has many of the site's pages: the old URLs of a redirect map, the targets of backlinks."""

    def pages(column: Column) -> int:
        addresses = set(column.values())
        is_old_domain = wanted.other_hosts and len({host_in(each).removeprefix("www.") for each in addresses}) == 1
        return sum(could_be_page(each) and (is_old_domain or wanted.is_on_site(each)) for each in addresses)

    def is_label(column: Column) -> bool:
        """Wide reports show the end of a path, and have the whole URL further on."""
        return width > 4 and any(
            2 * sum(other.get(row, "").endswith(path) and other[row] != path for row, path in column.items())
            >= len(column)
            for other in columns.values()
        )

    scores = {at: 0 if is_label(column) else pages(column) for at, column in columns.items()}
    return next(at for at, score in scores.items() if 2 * score >= max(scores.values()))


def _column_of_hosts(columns: Sequence[Sequence[str]], wanted: Wanted) -> int | None:
    """Analytics that span hosts give each path's host beside it."""
    for at, cells in enumerate(columns):
        hosts = [address for cell in cells if (address := address_in(cell)) and is_bare_host(address)]
        if len(hosts) >= 0.9 * len(cells) and any(map(wanted.is_on_site, hosts)):
            return at
    return None


def _name(header: Row, at: int) -> str:
    name = " ".join(header[at].split()) if at < len(header) else ""
    return f'"{name[:_LONGEST_NAME]}"' if name and not address_in(name) else str(at + 1)


def _mended(row: Row, layout: _Layout) -> Row:
    """A row with too many cells had a delimiter that nobody quoted: in its URL, or in text before it."""
    at, surplus = layout.urls, len(row) - layout.width
    while surplus > 0 and not trimmed(row[layout.width + surplus - 1]):
        surplus -= 1
    if surplus <= 0 or not layout.delimiter or at >= layout.width:
        return row
    if not address_in(row[at]):
        return row[surplus:]
    end = at + surplus + 1
    whole = layout.delimiter.join(row[at:end])
    is_finished = "?" not in row[at] and (row[at].endswith("/") or is_file_name(row[at]))
    numbers_resume = all(number_in(cell) is not None for cell in row[end : end + 1]) and number_in(row[end - 1]) is None
    is_one = not is_finished and address_in(whole) and " " not in whole and (numbers_resume or ends_a_url(row[end - 1]))
    return [*row[:at], whole, *row[end:]] if is_one and not row[at + 1].startswith(("/", "http")) else row


def _address_at(row: Row, column: int | None) -> str | None:
    return address_in(row[column]) if column is not None and column < len(row) else None


def _entries(rows: Iterable[Row], layout: _Layout) -> Iterator[Entry | LeftOut]:
    counted, follows_comment, follows_banner = layout.visits, False, False
    for row in rows:
        if _is_comment(row):
            follows_comment = True
            follows_banner |= bool(_BANNER.match(row[0]))
            continue
        if (
            follows_comment
            and len(row) > 1
            and not any(address_in(cell) or number_in(cell) is not None for cell in row)
        ):
            # An export's later tables count other things, another period, or some of the same visitors again.
            is_next_export = follows_banner and [trimmed(cell) for cell in row] == layout.header
            counted = layout.visits if is_next_export else None
        follows_comment = follows_banner = False
        row = _mended(row, layout) if len(row) > layout.width else row
        address, other = _address_at(row, layout.urls), _address_at(row, layout.more_urls)
        if other:
            yield Entry(other)
        elif not address:
            yield LeftOut(NO_URL)
        if not address:
            continue
        if layout.hosts is not None and layout.hosts < len(row) and address.startswith("/") and not host_in(address):
            address = (address_in(row[layout.hosts]) or "") + address
        yield Entry(address, counted.of(row) if counted else 0)
