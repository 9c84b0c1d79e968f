"""The matches that need no review. No match is better than a bad one, so each must be the only one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from sitegraph.matching.spelling import SLIP_STEPS, Path, letter_sum, loose_path, shared_start, slips
from sitegraph.matching.types import Match, Page, Reason
from sitegraph.urls import origin_of, stem_of

_MOST_NAMESAKES = 200
_NAME = re.compile(r"([a-z][\w-]*)(?:/|\.\w+)?$", re.I)


class _Move(NamedTuple):
    left: Path  # the folder that it is no longer in
    to: str


def sure_matches(
    lost: Sequence[Page], live: Mapping[str, Page], rules_out: Callable[[str, str], bool] = lambda _lost, _page: False
) -> dict[str, Match]:
    """By lost URL: the page with its title, else another spelling of it, its name elsewhere, or that without a slip.

    `live` has each URL that works, with the page that it lands on. `rules_out` can veto the last two.
    """
    matches = _by_title(lost, live)
    rest = [page.url for page in lost if page.url not in matches and "?" not in page.url]
    return matches | _ByPath(rest, live, rules_out).matches() if rest else matches


def _by_title(lost: Sequence[Page], live: Mapping[str, Page]) -> dict[str, Match]:
    """One lost page alone had it, and one live page alone has it."""
    titles = Counter(page.title for page in lost if page.title)
    bearers = defaultdict(list)
    for page in live.values() if titles else ():
        if titles[page.title] == 1:
            bearers[page.title].append(page.url)
    return {page.url: Match(url, Reason.TITLE) for page in lost if (url := only(bearers.get(page.title, ())))}


class _ByPath:
    def __init__(self, lost: list[str], live: Mapping[str, Page], rules_out: Callable[[str, str], bool]) -> None:
        self._live, self._rules_out = live, rules_out
        self._paths = {url: loose_path(url) for url in lost}
        self._spelt: dict[Path, list[str]] = {}
        self._named: dict[str, list[tuple[Path, str]]] = {}
        self._sums: dict[str, set[int]] = {_folder(url): set() for url in lost}
        self._shared: dict[tuple[Path, Path], int] = {}  # how many names two folders both have
        # Only namesakes and neighbours of what is lost are kept, so a big site costs time but little memory.
        names = {path[-1] for path in self._paths.values()}
        for url, page in live.items():
            if "?" in url:
                continue
            if (path := loose_path(url))[-1] in names:
                self._spelt.setdefault(path, []).append(page.url)
                self._named.setdefault(path[-1], []).append((path, page.url))
            if (folder := _folder(url)) in self._sums:
                self._sums[folder].add(letter_sum(url[len(folder) :]))

    def matches(self) -> dict[str, Match]:
        matches, moves = {}, {}
        for url, path in self._paths.items():
            if path in self._spelt:
                if same := only(self._spelt[path]):
                    matches[url] = Match(same, Reason.SPELLING)
            elif (move := self._move(url, path)) and not self._rules_out(url, move.to):
                moves[url] = move
            elif (near := self._mistyped(url)) and not self._rules_out(url, near):
                matches[url] = Match(near, Reason.SLIP)
        return matches | self._borne_out(moves)

    def _borne_out(self, moves: dict[str, _Move]) -> dict[str, Match]:
        """Where a whole folder is gone, most of its URLs must have turned up, or a short name matches by chance."""
        lost = Counter(path[:end] for path in self._paths.values() for end in range(len(path))) if moves else Counter()
        found = Counter(move.left for move in moves.values())
        return {
            url: Match(to, Reason.NAME)
            for url, (left, to) in moves.items()
            if 2 * found[left] > lost[left] or left in self._names_in or _name(url).count("-") > 1
        }

    def _move(self, url: str, path: Path) -> _Move | None:
        """The same name in another folder. Of several, the one that shares the most of the path's end."""
        namesakes = self._named.get(path[-1])
        if not namesakes or len(namesakes) > _MOST_NAMESAKES or sum(map(str.isalpha, path[-1])) < 3:
            return None
        shared = {each: len(shared_start(each[::-1], path[::-1])) for each, _ in namesakes}
        most = max(shared.values())
        nearest = [(each, live) for each, live in namesakes if shared[each] == most]
        old, new, to = path[:-most], nearest[0][0][:-most], only(live for _, live in nearest)
        steps = len(set(old) ^ set(new))
        # Many pages are called "glossary", so a plain name must be spelt the same, and not have gone far.
        is_near = steps <= 5 if most > 1 or "-" in path[-1] else steps <= 2 and _name(url) == _name(to)
        return _Move(old, to) if to and is_near and not self._are_parallel(old, new) else None

    def _are_parallel(self, one: Path, other: Path) -> bool:
        """Like two languages, versions or products, whose pages share names and are not the same."""
        if (one, other) not in self._shared:
            self._shared[one, other] = len(self._names_in.get(one, set()) & self._names_in.get(other, set()))
        shared = self._shared[one, other]
        if one == other[: len(one)] or other == one[: len(other)]:
            return shared > 1  # a link that lacks a step up is common enough to outweigh one namesake
        are_numbered = len(one) == len(other) and re.sub(r"\d+", "", str(one)) == re.sub(r"\d+", "", str(other))
        is_dated = any(re.fullmatch(r"(?:19|20)\d\d", name) for name in one)
        return (are_numbered and not is_dated) or shared > 0

    @cached_property
    def _names_in(self) -> dict[Path, set[str]]:
        names: dict[Path, set[str]] = defaultdict(set)
        for url, page in self._live.items():
            # A redirect is no sign that its folder lives on: it is what a move leaves behind.
            path = loose_path(url) if url == page.url and "?" not in url else ()
            for end in range(len(path)):
                names[path[:end]].add(path[end])
        return names

    def _mistyped(self, url: str) -> str:
        # A name has hundreds of slips, so they are spelt out only if some neighbour has the right letters.
        folder = _folder(url)
        if self._sums[folder].isdisjoint(map(letter_sum(url[len(folder) :]).__add__, SLIP_STEPS)):
            return ""
        name = _NAME.search(url)
        if not name or name.start() < len(origin_of(url)):
            return ""
        near = (url[: name.start(1)] + slip + url[name.end(1) :] for slip in slips(name[1]))
        return only(self._live[each].url for each in near if each in self._live)


def _folder(url: str) -> str:
    """Of `/a/b/` it is `/a/`."""
    return url[: url.rfind("/", 0, -1) + 1]


def _name(url: str) -> str:
    return stem_of(url).removesuffix("/").rpartition("/")[2]


def only(urls: Iterable[str]) -> str:
    distinct = set(urls)
    return distinct.pop() if len(distinct) == 1 else ""
