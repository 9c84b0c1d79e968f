"""Text that people typed or exported: a delimited table, or else lines with URLs in them."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from operator import itemgetter

from sitegraph.importers.files.cells import address_in, ends_a_url, is_bare_host, is_file_name, number_in, trimmed
from sitegraph.importers.url_lists import columns
from sitegraph.importers.url_lists.types import NO_URL, Entry, LeftOut, UnreadableError, UrlList, Wanted

_DELIMITERS = "\t;,|"
_MARKER = re.compile(r"(?:[-*+•>–]\s+(?:\[[ xX]\]\s+)?|\d+[.):]?\s+|Redirect(?:Permanent)?\s+(?:\w+\s+)?)*")
_TALLY = re.compile(r"\s*(\d+) (\S+)\s*")  # as `uniq -c` writes
_MEASURE = re.compile(r'[\t;,]"?\d[\d.,]*%?"?$')  # a last cell that is a number
_PAIR = re.compile(r"(\S+)\s+(?:[-=]+>\s*|→\s*)?(?:https?:/)?/\S*(?:\s+\d+!?)?;?")  # an old URL and its new one
_MARKDOWN_LINK = re.compile(r"(!?)\[[^\[\]]*\]\(((?:[^\s()]|\([^\s()]*\))++)[^()]*\)")
_URL = re.compile(r"https?://(?:(?![,;|]https?://)[^\s<>\"`“”])+", re.I)
_LOGGED = re.compile(  # a request, or a time and a client's address
    r"\b(?:GET|POST)\W{1,3}(?:/|http)|^(?=.*\d\d:\d\d:\d\d).*(?:\bGET\b|(?<![/\d.])(?:\d{1,3}\.){3}\d)"
)


def first_lines(lines: Iterable[str], most_characters: int) -> list[str]:
    taken = []
    for line in lines:
        taken.append(line)
        most_characters -= len(line)
        if most_characters < 0:
            break
    return taken


def read(sample: list[str], lines: Iterator[str], wanted: Wanted) -> UrlList | None:
    """`lines` are all of them, and `sample` the first."""
    content = [line for line in map(trimmed, sample) if line and not line.startswith("#")]
    # csv.Sniffer is misled by preambles, and by commas in URLs.
    (parted, has_header), delimiter = max(((_score(sample, each), each) for each in _DELIMITERS), key=itemgetter(0))
    if not has_header and 2 * sum(bool(_LOGGED.search(line[:1000])) for line in content) > len(content):
        # Its URLs may be failures, or other sites' referrers, with visitors' tokens in them.
        raise UnreadableError("looks like a log, but not in a common, combined, W3C or JSON format. List its URLs")
    if parted:
        return columns.read(_rows(lines, delimiter), wanted, delimiter)
    with_urls = sum(not all(map(is_bare_host, _addresses(line))) for line in content)
    # In a report on titles or sources, the odd row that mentions a URL lists no page.
    is_report = 2 * sum(bool(_MEASURE.search(line[-40:])) for line in content) > len(content)
    if not with_urls or (is_report and 2 * with_urls < len(content)):
        return None
    tallies = [int(match[1][:12]) for line in content if (match := _TALLY.fullmatch(line))]
    if len(tallies) == len(content) and tallies != list(range(tallies[0], tallies[0] + len(tallies))):
        return columns.read((line.split(None, 1) for line in lines), wanted)
    return UrlList(_entries(lines))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    # A quote in a comment would swallow the rows below it.
    plain = (line.replace('"', "") if line.startswith("# ") else line for line in lines)
    return csv.reader(plain, delimiter=delimiter, skipinitialspace=True)


def _score(sample: list[str], delimiter: str) -> tuple[int, bool]:
    """How many rows have an address and other cells, and whether a header agrees. 0 if this is no table."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(row for row in _rows(sample, delimiter) if row)
    listed = [at for at, row in enumerate(rows) if any(map(address_in, row))]
    parted = [rows[at] for at in listed if len(rows[at]) > 1]
    if not parted:
        return 0, False
    header_widths = {len(row) for row in rows[: listed[0]] if not row[0].startswith("# ") and "://" not in row[0]} - {1}
    truly_parted = sum(delimiter == "\t" or not _is_one_url(row, delimiter) for row in parted)
    if header_widths and (2 * truly_parted >= len(listed) or {len(rows[at]) for at in listed} <= header_widths):
        return len(parted), True
    url_lines = max(len(listed), sum("://" in line for line in sample if not line.startswith("#")))
    is_one_line_of_urls = len(rows) == 1 and sum(map(bool, map(address_in, rows[0]))) > 2
    return len(parted) if truly_parted > 0.6 * url_lines and not is_one_line_of_urls else 0, False


def _is_one_url(row: list[str], delimiter: str) -> bool:
    """Whether the delimiter is only in a URL, such as /sizes/s,m,l.html or /?size=s,m,l."""
    pieces = (_addresses(delimiter.join(row)) or [""])[0].split(delimiter)
    is_query = "=" in pieces[0] and len(pieces) > 2 and number_in(pieces[-1]) is None
    return len(pieces) == len(row) and (ends_a_url(pieces[-1]) or is_query)


def _entries(lines: Iterable[str]) -> Iterator[Entry | LeftOut]:
    for line in map(trimmed, lines):
        if line and not line.startswith("#"):
            addresses = _addresses(line)
            yield from map(Entry, addresses) if addresses else [LeftOut(NO_URL)]


def _addresses(line: str) -> list[str]:
    """Whole URLs count anywhere in a line, and paths at its start or as Markdown links."""
    line = _MARKER.sub("", line, count=1)
    if links := _MARKDOWN_LINK.findall(line):
        return [address for image, href in links if not image and (address := address_in(href))]
    if (pair := _PAIR.fullmatch(line)) and (old := address_in(pair[1])):
        return [old]
    urls = _URL.findall(line)
    if len(urls) < 2 and line.strip():
        has_spaces_in_name = is_file_name(line) and not re.search(r"\s[-–#(]|\.\w+\s", line)
        address = address_in((line if has_spaces_in_name else line.split()[0]).rstrip(",;"))
        if address and not (is_bare_host(address) and " " in line):
            return [address]
    return [_without_punctuation(url) for url in urls]


def _without_punctuation(url: str) -> str:
    """Less what belongs to the sentence around it. A bracket stays if the URL opened it."""
    url = url.rstrip(".,;:!?'*|]")
    return url[:-1].rstrip(".") if url.endswith(")") and url.count(")") > url.count("(") else url
