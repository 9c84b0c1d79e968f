"""What a broken link was probably meant to be. No guess is better than a bad one, so each must be the only match."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from string import ascii_lowercase
from typing import NamedTuple
from urllib.parse import unquote

from sitegraph.audit.finding import Finding
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import Failure, State
from sitegraph.urls import canonical, host_of, path_of, stem_of

_PAGE_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:[sx]?html?|php|aspx?|jsp|md|rst)$|/index$")
_IMAGE_ENDING = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)$")
_SEPARATORS = re.compile(r"[\s_+-]+")
_STRAY = " .,;:)]\"'>/"  # what comes along when a URL is copied from a sentence
_HOST = r"(?:www\.[\w-]+(?:\.[\w-]+)+|[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|edu|gov|io|dev|co\.uk|de|fr|nl|eu|example))"
_NO_SCHEME = re.compile(rf"\s*(?:https?:?/+|ttps?://)?({_HOST}(?:[/?#].*)?)", re.I)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.(?!png|jpe?g|gif|svg|webp|avif|html?|css|js)[a-z]{2,}", re.I)
_WORD = re.compile(r"[A-Za-z][a-z]{5,}")  # long enough to have a slip; a capital starts another
_LONG_WORD = 9  # letters. With one more or fewer, a shorter word is often another: poll and epoll
_LONGEST_WITH_SLIP = 80

_Path = tuple[str, ...]  # segments, with case, separators and endings evened out


class _Move(NamedTuple):
    left: _Path  # the folder that it is no longer in
    to: str


def with_probable_fixes(graph: SiteGraph, findings: list[Finding]) -> list[Finding]:
    missing = [each for each in findings if not each.fix and _is_missing(each)]
    if not missing:
        return findings
    guesses = _Guesser(graph, missing).guesses()
    fixes = {id(each): _with_scheme(graph, each) or guesses.get(each.url) for each in missing}
    return [replace(each, fix=fix) if (fix := fixes.get(id(each))) else each for each in findings]


def _is_missing(finding: Finding) -> bool:
    return finding.status in (404, 410) or finding.failure in (Failure.NO_HOST, Failure.MISSING_PAGE)


def probable_anchors(fragments: list[str], anchors: set[str]) -> dict[str, str]:
    """Each fragment with the anchor that differs only by case, punctuation or a slip, or else with ""."""
    by_letters = defaultdict(list)
    for anchor in anchors:
        by_letters[_letters(anchor)].append(anchor)

    def meant(name: str) -> str:
        near = (anchor for slip in _slips(name) for anchor in by_letters.get(_letters(slip), ()))
        return _only(by_letters.get(_letters(name)) or near) if _letters(name) else ""

    return {fragment: meant(unquote(fragment)) for fragment in fragments}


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
    def __init__(self, graph: SiteGraph, missing: list[Finding]) -> None:
        self._graph, self._crawl, self._menus = graph, graph.crawl, menus_of(graph)
        ids = graph.crawl.urls.ids
        self._missing = [each for each in missing if graph.is_internal(ids[each.url]) and "?" not in each.url]
        self._paths = {finding.url: _loosely(finding.url) for finding in self._missing}
        # Only namesakes of what is missing are kept, so a big site costs time but no memory.
        self._named: dict[str, list[tuple[_Path, str]]] = {path[-1]: [] for path in self._paths.values()}
        for path, url in self._live() if self._named else ():
            if path[-1] in self._named:
                self._named[path[-1]].append((path, url))

    def guesses(self) -> dict[str, str]:
        """By missing URL: another spelling of it, else where it has moved, else the name without a slip."""
        guesses, moves = {}, {}
        for finding in self._missing:
            url, path = finding.url, self._paths[finding.url]
            if same := [live for each, live in self._named[path[-1]] if each == path]:
                guesses[url] = _only(same)
            elif (move := self._move(url, path)) and not self._links_to_it(move.to, finding):
                moves[url] = move
            elif (near := self._mistyped(url)) and not self._links_to_it(near, finding):
                guesses[url] = near
        return guesses | self._borne_out(moves)

    def _links_to_it(self, page: str, finding: Finding) -> bool:
        """Outside its menus a page seldom links to itself, so it is not what its own link means."""
        return page in finding.sources and not self._menus.holding(finding.sources)

    def _borne_out(self, moves: dict[str, _Move]) -> dict[str, str]:
        """Where a whole folder is gone, most of its URLs must have turned up, or a short name matches by chance."""
        lost = Counter(path[:end] for path in self._paths.values() for end in range(len(path))) if moves else Counter()
        found = Counter(move.left for move in moves.values())
        return {
            url: to
            for url, (left, to) in moves.items()
            if 2 * found[left] > lost[left] or left in self._names_in or _name(url).count("-") > 1
        }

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

    def _move(self, url: str, path: _Path) -> _Move | None:
        """The same name in another folder. Of several, the one that shares the most of the path's end."""
        namesakes = self._named[path[-1]]
        if not namesakes or len(namesakes) > 200 or sum(map(str.isalpha, path[-1])) < 3:
            return None
        shared = {each: len(shared_start(each[::-1], path[::-1])) for each, _ in namesakes}
        most = max(shared.values())
        nearest = [(each, live) for each, live in namesakes if shared[each] == most]
        old, new, to = path[:-most], nearest[0][0][:-most], _only(live for _, live in nearest)
        steps = len(set(old) ^ set(new))
        # Many pages are called "glossary", so a plain name must be spelt the same, and not have gone far.
        is_near = steps <= 5 if most > 1 or "-" in path[-1] else steps <= 2 and _name(url) == _name(to)
        return _Move(old, to) if to and is_near and not self._are_parallel(old, new) else None

    def _are_parallel(self, one: _Path, other: _Path) -> bool:
        """Like two languages, versions or products, whose pages share names and are not the same."""
        shared = len(self._names_in.get(one, set()) & self._names_in.get(other, set()))
        if one == other[: len(one)] or other == one[: len(other)]:
            return shared > 1  # a link that lacks a step up is common enough to outweigh one namesake
        are_numbered = len(one) == len(other) and re.sub(r"\d+", "", str(one)) == re.sub(r"\d+", "", str(other))
        is_dated = any(re.fullmatch(r"(?:19|20)\d\d", name) for name in one)
        return (are_numbered and not is_dated) or shared > 0

    @cached_property
    def _names_in(self) -> dict[_Path, set[str]]:
        names: dict[_Path, set[str]] = defaultdict(set)
        for url in self._graph.requested:
            # A redirect is no sign that its folder lives on: it is what a move leaves behind.
            is_there = self._crawl.records[url].state is State.OK and "?" not in self._crawl.urls[url]
            path = _loosely(self._crawl.urls[url]) if is_there else ()
            for end in range(len(path)):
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


def _name(url: str) -> str:
    return stem_of(url).removesuffix("/").rpartition("/")[2]


def _slips(name: str) -> set[str]:
    """The name with a slip in one word, or in the plural or singular. In code those are other names."""
    words = list(_WORD.finditer(name)) if len(name) <= _LONGEST_WITH_SLIP else []
    slips = {name[: word.start()] + slip + name[word.end() :] for word in words for slip in _slips_of_word(word[0])}
    # A last letter tells things apart, as in strtol and strtoll.
    slips = {slip for slip in slips if slip[:-1] != name and name[:-1] != slip}
    plurals = {name + "s", name.removesuffix("s")} if re.fullmatch(r"[A-Za-z-]{6,}", name) else set()
    return (slips | plurals) - {name}


def _slips_of_word(word: str) -> Iterator[str]:
    """Two letters swapped, or one too many or too few. One letter changed is too often another word."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        is_free = len(word) >= _LONG_WORD and tail
        yield head + tail[:1] + letter + tail[1:]
        yield from (head + extra + letter + tail for extra in (ascii_lowercase if is_free else letter))
        if is_free or letter == head[-1]:
            yield head + tail


def shared_start(one: Sequence[str], other: Sequence[str]) -> list[str]:
    return [part for part, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))]


def _only(urls: Iterable[str]) -> str:
    distinct = set(urls)
    return distinct.pop() if len(distinct) == 1 else ""
