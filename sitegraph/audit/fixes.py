"""What a broken link was probably meant to be. No guess is better than a bad one, so each must be the only match."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from string import ascii_lowercase
from urllib.parse import unquote

from sitegraph.audit.findings import Finding
from sitegraph.graph.site import SiteGraph
from sitegraph.model import State
from sitegraph.urls import canonical, host_of, path_of

_IS_MISSING = re.compile(r"4(?:04|10)\b|no such host")
_PAGE_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:[sx]?html?|php|aspx?|jsp|md|rst)$|/index$")
_IMAGE_ENDING = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)$")
_SEPARATORS = re.compile(r"[\s_+-]+")
_STRAY = " .,;:)]\"'>/"  # what comes along when a URL is copied from a sentence
_HOST = r"(?:www\.[\w-]+(?:\.[\w-]+)+|[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|edu|gov|io|dev|co\.uk|de|fr|nl|eu|example))"
_NO_SCHEME = re.compile(rf"\s*(?:https?:?/+|ttps?://)?({_HOST}(?:[/?#].*)?)", re.I)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.(?!png|jpe?g|gif|svg|webp|avif|html?|css|js)[a-z]{2,}", re.I)
_SHORTEST_WITH_TYPO = 6

_Path = tuple[str, ...]  # segments, with case, separators and endings evened out


def with_probable_fixes(graph: SiteGraph, findings: list[Finding]) -> list[Finding]:
    missing = [each for each in findings if not each.fix and _IS_MISSING.match(each.detail)]
    if not missing:
        return findings
    guesser = _Guesser(graph, [finding.url for finding in missing])
    fixes = {id(each): _with_scheme(graph, each) or guesser.guess(each.url) for each in missing}
    return [replace(each, fix=fix) if (fix := fixes.get(id(each))) else each for each in findings]


def probable_anchors(fragments: list[str], anchors: set[str]) -> dict[str, str]:
    """Each fragment with the anchor that differs only by case, punctuation or a slip, or else with ""."""
    by_letters = defaultdict(list)
    for anchor in anchors:
        by_letters[_letters(anchor)].append(anchor)

    def meant(name: str) -> list[str]:
        return by_letters.get(name) or [anchor for near in _slips(name) for anchor in by_letters.get(near, ())]

    return {fragment: _only(meant(name)) if (name := _letters(unquote(fragment))) else "" for fragment in fragments}


def _letters(name: str) -> str:
    """Separators between digits stay: section 1.11 is not 11.1."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", re.sub(r"[\W_]+", "-", name.casefold()))


def _with_scheme(graph: SiteGraph, finding: Finding) -> str:
    """`www.example.com/a` and `me@example.com` are relative paths to a browser."""
    crawl, path = graph.crawl, path_of(finding.url)
    if not ("@" in path or re.search(_HOST, path, re.I) or host_of(crawl.scope.prefix) in path):
        return ""
    href = next((link.href.strip() for link in finding.find_links(finding.sources)), "")
    if _ADDRESS.fullmatch(href):
        return f"mailto:{href}"
    own = href.startswith(host_of(crawl.scope.prefix) + "/")
    if not (own or (match := _NO_SCHEME.fullmatch(href))) or canonical(href):
        return ""
    url = crawl.scope.respell(canonical(f"https://{href if own or not match else match[1]}") or finding.url)
    record = crawl.records.get(graph.landing(crawl.urls.ids.get(url, -1)))
    return "" if record and record.state is State.BROKEN else url


class _Guesser:
    def __init__(self, graph: SiteGraph, missing: list[str]) -> None:
        self._graph, self._crawl = graph, graph.crawl
        # Only namesakes of what is missing are kept, so a big site costs time but no memory.
        self._named: dict[str, list[tuple[_Path, str]]] = {_loosely(url)[-1]: [] for url in missing}
        for path, url in self._live():
            if path[-1] in self._named:
                self._named[path[-1]].append((path, url))

    def guess(self, url: str) -> str:
        if not self._graph.is_internal(self._crawl.urls.ids[url]) or "?" in url:
            return ""
        path = _loosely(url)
        namesakes = self._named[path[-1]]
        if same := [live for each, live in namesakes if each == path]:
            return _only(same)
        return self._moved(path, namesakes) or self._mistyped(url)

    def _live(self) -> Iterator[tuple[_Path, str]]:
        """Each URL that works, with where it lands."""
        for number in self._graph.requested:
            url = self._crawl.urls[number]
            if "?" not in url and (landing := self._landing(url)):
                yield _loosely(url), landing

    def _landing(self, url: str) -> str:
        landing = self._graph.landing(self._crawl.urls.ids.get(url, -1))
        record = self._crawl.records.get(landing)
        return self._crawl.urls[landing] if record and record.state is State.OK else ""

    def _moved(self, path: _Path, namesakes: list[tuple[_Path, str]]) -> str:
        """The same name in another folder. Of several, the one that shares the most of the path's end."""
        if not namesakes or len(namesakes) > 200 or sum(map(str.isalpha, path[-1])) < 3:
            return ""
        shared = {each: len(shared_start(each[::-1], path[::-1])) for each, _ in namesakes}
        most = max(shared.values())
        nearest = [(each, live) for each, live in namesakes if shared[each] == most]
        old, new = path[:-most], nearest[0][0][:-most]
        # Many pages are called "glossary", so a plain name must not have gone far.
        is_distinctive = most > 1 or "-" in path[-1]
        if len(set(old) ^ set(new)) > (5 if is_distinctive else 2) or self._are_parallel(old, new):
            return ""
        return _only(live for _, live in nearest)

    def _are_parallel(self, one: _Path, other: _Path) -> bool:
        """Like two languages, versions or products, whose pages share names and are not the same."""
        if one == other[: len(one)] or other == one[: len(other)]:
            return False
        are_numbered = len(one) == len(other) and re.sub(r"\d+", "", str(one)) == re.sub(r"\d+", "", str(other))
        is_dated = any(re.fullmatch(r"(?:19|20)\d\d", name) for name in one)
        return (are_numbered and not is_dated) or not self._names_in[one].isdisjoint(self._names_in[other])

    @cached_property
    def _names_in(self) -> dict[_Path, set[str]]:
        names: dict[_Path, set[str]] = defaultdict(set)
        for path, _ in self._live():
            for end in range(1, len(path)):
                names[path[:end]].add(path[end])
        return names

    def _mistyped(self, url: str) -> str:
        name = re.search(r"([a-z][\w-]*)(?:/|\.\w+)?$", url, re.I)
        if not name or name.start() < len(url) - len(path_of(url)):
            return ""
        start, end = name.span(1)
        near = (url[:start] + slip + url[end:] for slip in _slips(name[1]))
        return _only(filter(None, map(self._landing, filter(self._crawl.urls.ids.__contains__, near))))


def _loosely(url: str) -> _Path:
    path = unquote(path_of(url).partition("?")[0]).casefold().rstrip(_STRAY)
    path = _SEPARATORS.sub("-", _IMAGE_ENDING.sub(".png", _PAGE_ENDING.sub("", path)))
    return tuple(filter(None, path.split("/"))) or ("",)


def _slips(name: str) -> set[str]:
    """The name with one letter more or fewer, or with two swapped. One letter changed is too often another word."""
    if not _SHORTEST_WITH_TYPO <= len(name) <= 80:
        return set()
    splits = [(name[:at], name[at:]) for at in range(1, len(name) + 1)]
    slips = {head + letter + tail for head, tail in splits for letter in ascii_lowercase}
    slips |= {head + tail[1:] for head, tail in splits if tail[:1].isalpha()}
    slips |= {head + tail[1::-1] + tail[2:] for head, tail in splits if tail[:2].isalpha()}
    # A last letter tells things apart, as in appendix-a or strtol and strtoll. A plural does not.
    inner = {slip for slip in slips if slip[:-1] != name and name[:-1] != slip}
    return (inner | {name + "s", name.removesuffix("s")}) - {name}


def shared_start(one: Sequence[str], other: Sequence[str]) -> list[str]:
    return [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))]


def _only(urls: Iterable[str]) -> str:
    distinct = set(urls)
    return distinct.pop() if len(distinct) == 1 else ""
