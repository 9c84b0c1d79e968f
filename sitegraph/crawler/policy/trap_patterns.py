"""The forms of URL with which sites go on for ever. A form alone proves nothing; traps.py weighs it."""

import re
from collections.abc import Container
from functools import lru_cache
from urllib.parse import unquote

from sitegraph.urls import path_of

DATE, NUMBER = "{date}", "{n}"

_YEAR = r"(?:1[5-9]|2\d)\d\d"
_MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?<!\d){_YEAR}(?:[-/_.]W?[01]?\d(?:[-/_.][0-3]?\d)?|[-/]W\d\d|[-/]{_MONTH}|(?:0[1-9]|1[012])(?:[0-3]\d)?)"
    r"(?![\da-z])"
    rf"|(?<!\d)[0-3]?\d[-.][0-3]?\d[-.]{_YEAR}(?!\d)"
    r"|(?<=[?&])(?:[ymdw]|yr|mo|ym|ts|\w*(?:year|month|week|day|date|time|cal)\w*)=[^&]*"
    r"|(?<=calendar/)-?\d+(?=/|$)",
    re.I,
)
_PAGE_NUMBER = re.compile(r"(?:(?<=[?&])(?:\w*page\w*|pg|offset|\w*start|skip)=|(?<=/)page[/-]?)-?\d+", re.I)
_NUMBER = re.compile(r"-?\d+")
_COULD_BE_SERIES = re.compile(r"\d{4}|[=/-]\d|page\d")
_REPEATED_RUN = re.compile(r"((?:/[^/]*){1,6}?)\1{4}/")
_QUERY_START = re.compile(r"(?:\?|%(?:25)*3F)[\w-]+(?:=|%(?:25)*3D)")
_FILTER_SEPARATOR = re.compile(r"[&,|+/ ?]")
_LONGEST_URL = 8192  # what servers commonly refuse
_MOST_SEGMENTS = 40


def runaway(url: str) -> str | None:
    """The pattern of a URL that can only have come from links that feed on themselves."""
    path, _, query = path_of(url).partition("?")
    names = path.split("/")
    if len(names) - len(set(names)) > 3 and (repeat := _REPEATED_RUN.search(path)) and not repeat[1][1:].isdecimal():
        return f"{path[: repeat.start()]}{repeat[1] * 2}/... (a path that repeats itself)"
    if len(url) > _LONGEST_URL or len(names) > _MOST_SEGMENTS:
        return f"{path[:40]}... (ever longer URLs)"
    if query and len(_QUERY_START.findall(query)) > 1:
        return f"{path}?...?...? (URLs nested in queries)"
    if query.count("&") > 20 and len(set(query.split("&"))) * 2 < query.count("&"):
        return f"{path}?*&*&* (a query that repeats itself)"
    return None


@lru_cache(maxsize=4096)  # it is asked before a page is requested, and again once it is read
def series_of(url: str, *, any_number: bool = False) -> str | None:
    """The path with its dates and page numbers masked, or failing those `any_number`. None if it has none."""
    path = path_of(url)
    if not (any_number or _COULD_BE_SERIES.search(path)):
        return None
    if "%" in path:
        path = unquote(path)  # a page's own URL often returns in its links, as in /login?next=...
    masked = _masked(_PAGE_NUMBER, NUMBER, _masked(_DATE, DATE, path))
    if any_number and masked == path:
        masked = _NUMBER.sub(NUMBER, path)
    return masked if masked != path else None


def _masked(pattern: re.Pattern[str], placeholder: str, path: str) -> str:
    """The path with each match replaced, apart from the name that leads it."""
    return pattern.sub(lambda match: re.sub(r"(?<==).*|-?\d[^=]*$", placeholder, match[0], count=1), path)


def filters_of(url: str) -> tuple[str, list[str]]:
    """A URL as a listing's address and the filters on it: its query's values, or a last segment like a+b+c."""
    address, _, query = url.partition("?")
    if "+" in address or "," in address:
        folder, _, last = address.rstrip("/").rpartition("/")
        if ("+" in last or "," in last) and folder.count("/") > 1:  # else it is the host
            address, query = folder + "/", f"{last}&{query}"
    if not query:
        return address, []
    return address, [part for part in _FILTER_SEPARATOR.split(unquote(_PAGE_NUMBER.sub("", query))) if part]


def is_shuffled_path(url: str, seen: Container[str], inner_names: Container[str]) -> bool:
    """Whether its folders look like filters or stray relative links, rather than places in a tree."""
    parts = url.partition("?")[0].split("/")
    ending = [parts.pop()] if "." in parts[-1] or not parts[-1] else []
    names = [name for name in parts[3:] if not name.isdecimal()]
    if len(names) - len(set(names)) > 1:
        return True
    if len(names) < 3:
        return False

    def is_seen_without(start: int, width: int) -> bool:
        return "/".join(parts[:start] + parts[start + width :] + ending) in seen

    # Any filter can be left out, be it one segment or a name and a value. In a tree, only a language or a
    # version can, so a name that is always last needs one more proof.
    steps = (2, 3, 1) if parts[-1] in inner_names else (2, 3, 4, 1)
    widths = (width for width in (1, 2) if len(parts) - len(steps) * width >= 3)
    return any(all(is_seen_without(len(parts) - step * width, width) for step in steps) for width in widths)
