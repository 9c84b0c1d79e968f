"""Access logs, streamed. Only the host, method, target and status of a request are looked at."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, starmap
from typing import NamedTuple

from sitegraph.importers.files import json_rows
from sitegraph.importers.url_lists.types import LONGEST_URL, Entry, LeftOut, UrlList
from sitegraph.urls import could_be_page

Hit = tuple[str, str]  # the host, if it was logged, and the target of a GET that succeeded

# No redirects: a server that sends all of http to https answers every scanner's guess with 301.
_SUCCESS = ("200", "304")
_NO_EVIDENCE = "with no successful GET of a page"
_STEP = 1000  # lines
_MOST_HELD = 100_000  # distinct hits
_VIRTUAL_HOST = r"(?:([\w.-]++)(?::\d+)?+ (?=[\w.:-]{3,}+ \S++ \S++ \[))?"  # before the usual three fields
# Each gives the host and the target.
_LINE_FORMATS = (
    _VIRTUAL_HOST + r'[^"]*+(?:"[^"]*+"[^"]*+)??"METHOD (TARGET)(?: HTTP/[\d.]+)?" "?(?:STATUS)\b',  # common, combined
    r'()[^"]*? (?:STATUS) (?:\d{3}|-) \d+ \d+ "METHOD (TARGET) HTTP/',  # Amazon's load balancers
)
_ESCAPED = re.compile(r"\\x(?=[\da-fA-F]{2})|%25(?=[\dA-F]{2})")  # by Apache and nginx; once more by CloudFront
_FOR_PROGRAMS = re.compile(
    r"\.(?:map|[mc]js|wasm|[ot]tf|eot|webmanifest|atom|m3u8|m4[asv]|og[gv]|bmp|tiff?)$"
    r"|/\.|/wp-(?:admin|json|cron|login)|/xmlrpc\.php"
)
_NAMES = {  # in lower case, letters only; the best comes first
    "target": "csuristem requesturi clientrequesturi requesturl httprequestrequesturl urloriginal csuri request uri "
    "url requestpath clientrequestpath urlpath path",
    "status": "scstatus edgeresponsestatus downstreamstatus responsestatus httprequeststatus httpresponsestatuscode "
    "status statuscode responsecode",
    "method": "csmethod requestmethod clientrequestmethod httprequestrequestmethod httprequestmethod httpmethod method",
    "host": "xhostheader cshost requesthost clientrequesthost httphost vhost urldomain host servername",
    "query": "csuriquery querystring args urlquery",
    "client": "cip clientip remoteaddr remoteip request requesturi",
}


class _Fields(NamedTuple):
    """Where each is in a row. One that is missing is at -1, where rows get an empty cell."""

    target: int
    status: int
    method: int
    host: int
    query: int


def read(sample: list[str], lines: Iterator[str]) -> UrlList | None:
    """None, with no line taken, unless the sample is the start of a log."""
    if any(line.startswith("#Fields:") for line in sample[:50]):
        return _log(_w3c_hits(lines))
    paths = json_rows.paths_in(map(json_rows.decoded, sample[:200]))
    if fields := _find_fields([json_rows.name_of(path) for path in paths]):
        return _log(_json_hits(lines, [paths[at] if at >= 0 else ("",) for at in fields]))
    for line_format in _LINE_FORMATS:
        if any(map(_pattern(line_format, "[A-Z]+", r"\d{3}").match, sample)):
            matches = map(_pattern(line_format, "GET", "|".join(_SUCCESS)).match, lines)
            return _log(match and (match[1] or "", match[2]) for match in matches)
    return None


def _pattern(line_format: str, method: str, status: str) -> re.Pattern[str]:
    target = rf"\S{{1,{LONGEST_URL}}}"
    return re.compile(line_format.replace("METHOD", method).replace("TARGET", target).replace("STATUS", status))


def read_table(header: Sequence[str], rows: Iterable[list[str]]) -> UrlList | None:
    """A log that was exported as a table. None, with no row taken, if the header is not a log's."""
    fields = _find_fields(header)
    return fields and _log(_hit_in(row, fields) for row in rows)


def _find_fields(names: Sequence[str]) -> _Fields | None:
    plain = [re.sub("[^a-z]", "", name.lower()) for name in names]
    found = {
        field: next((plain.index(name) for name in choices.split() if name in plain), -1)
        for field, choices in _NAMES.items()
    }
    # A crawler's export has URLs and statuses too, but no methods or clients.
    is_log = min(found["target"], found["status"], max(found["method"], found.pop("client"))) >= 0
    return _Fields(**found) if is_log else None


def _w3c_hits(lines: Iterable[str]) -> Iterator[Hit | None]:
    fields = None
    for line in lines:
        if line.startswith("#Fields:"):  # again after each restart, and perhaps with other fields
            fields = _find_fields(line.split()[1:])
        elif not line.startswith("#"):
            yield fields and _hit_in(line.rstrip("\n").split("\t") if "\t" in line else line.split(), fields)


def _json_hits(lines: Iterable[str], paths: list[json_rows.Path]) -> Iterator[Hit | None]:
    for record in map(json_rows.decoded, lines):
        yield _hit(*[json_rows.text_at(record, path) for path in paths])


def _hit_in(row: list[str], fields: _Fields) -> Hit | None:
    if len(row) <= max(fields):
        return None
    row.append("")
    return _hit(row[fields.target], row[fields.status], row[fields.method], row[fields.host], row[fields.query])


def _hit(target: str, status: str, method: str, host: str, query: str) -> Hit | None:
    if request_line := " HTTP/" in target and target.split():
        method, target = request_line[0], request_line[len(request_line) > 1]
    if status not in _SUCCESS or method not in ("GET", "") or len(host + target + query) > LONGEST_URL:
        return None
    return host, target if query in ("", "-") or "?" in target else f"{target}?{query.removeprefix('?')}"


def _log(hits: Iterable[Hit | None]) -> UrlList:
    return UrlList(_entries(hits), unit="hits", is_log=True, is_from_visitors=True)


def _entries(hits: Iterable[Hit | None]) -> Iterator[Entry | LeftOut]:
    """Counted in batches, so that a page with a million hits is judged only a few times."""
    hits, steps = iter(hits), 1  # they start small, for a caller who only wants to see that there is a hit
    while True:
        batch: Counter[Hit | None] = Counter()
        try:
            for _ in range(steps):
                batch.update(islice(hits, _STEP))
                if len(batch) >= _MOST_HELD:
                    break
        except Exception:
            yield from starmap(_entry, batch.items())  # a log that is cut short gives what it had
            raise
        if not batch:
            return
        yield from starmap(_entry, batch.items())
        steps = min(4 * steps, 1000)


def _entry(hit: Hit | None, times: int) -> Entry | LeftOut:
    host, target = hit or ("", "")
    path = target.partition("?")[0]
    if not path.startswith(("/", "http://", "https://")) or not could_be_page(path) or _FOR_PROGRAMS.search(path):
        return LeftOut(_NO_EVIDENCE, times)
    target = _ESCAPED.sub("%", target)
    # Always with `//`, so that the path //xmlrpc is not taken for a host.
    return Entry(f"//{host.strip('-_')}{target}" if target[0] == "/" else target, times, times)
