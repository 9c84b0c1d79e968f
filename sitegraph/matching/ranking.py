"""The live pages that each lost one is most like: by itself, and then with where its neighbours went."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain
from math import sqrt
from typing import NamedTuple

from sitegraph.matching.folder_moves import FolderMoves
from sitegraph.matching.index import Index
from sitegraph.matching.likeness import SAME, Scales
from sitegraph.matching.spelling import Path
from sitegraph.matching.terms import Terms, terms_of
from sitegraph.matching.types import Match, Page, Reason

_FEWEST, _MOST = 5, 30  # candidates for each page: as many as make about this many pairs in all
_PAIRS = 300_000
# On the scale of `likeness`, where 1 is a name with the same words.
_MOVE = 0.6  # added where all of its folder went
_SURE = 0.5  # added for a sure match
_HUB = 0.1  # added for a page with others under it, which is the likelier of two namesakes
_EDITION = 1.0  # taken off for a page of another language or version
STRONG = 0.8  # a name, a title or a text that is this alike is evidence by itself
CLEAR_LEAD = 0.15


class Candidate(NamedTuple):
    score: float
    page: int
    strongest: float
    reason: Reason
    is_with_folder: bool = False


class Ranking:
    def __init__(
        self, lost: Sequence[Page], pages: Sequence[Page], sure: Mapping[str, Match], known: Mapping[Path, Path]
    ) -> None:
        self.new = list(terms_of(pages))
        self.old = list(terms_of(lost, known=set(chain.from_iterable(page.name | page.title for page in self.new))))
        self._scales = Scales(self.old, self.new)
        self._at = {page.path: number for number, page in enumerate(self.new)}
        self._hubs, self._editions = {path[:-1] for path in self._at}, _editions(self._at.keys())
        index = Index(map(self._scales.keys, self.new))
        numbers = {page.url: number for number, page in enumerate(pages)}
        many = max(_FEWEST, min(_MOST, _PAIRS // (len(lost) + 1)))
        self._by_likeness = []
        pairs = dict(known)
        for page, old in zip(lost, self.old, strict=True):
            found = {each: self._candidate(old, each) for each in index.nearest(self._scales.keys(old), many)}
            if match := sure.get(page.url):
                plain = self._candidate(old, numbers[match.url])
                found[plain.page] = Candidate(
                    plain.score - plain.strongest + SAME + _SURE, plain.page, SAME, match.reason
                )
            self._by_likeness.append(ranked := _in_order(found.values()))
            if ranked and has_clear_lead(ranked) and ranked[0].strongest >= STRONG:
                pairs[old.path] = self.new[ranked[0].page].path
        self.moves = FolderMoves(pairs, unpaired={old.path for old in self.old} - pairs.keys())

    def best_two(self, number: int) -> list[Candidate]:
        """For the lost page of this number."""
        path, ranked = self.old[number].path, self._by_likeness[number]
        beside = self.moves.of(path)
        # A folder's own page follows the pages under it, and may have absorbed one of them.
        hubs = beside | self.moves.under(path)
        places = chain((folder + path[-1:] for folder in beside), hubs)
        further = {self._at[place] for place in places if place in self._at} - {each.page for each in ranked}

        def with_moves(each: Candidate) -> Candidate:
            place = self.new[each.page].path
            share = max(beside.get(place[:-1], 0), hubs.get(place, 0))
            return each._replace(score=each.score + _MOVE * sqrt(share), is_with_folder=True) if share else each

        candidates = chain(ranked, (self._candidate(self.old[number], page) for page in further))
        return _in_order(map(with_moves, candidates))[:2]

    def _candidate(self, old: Terms, page: int) -> Candidate:
        total, strongest, reason = self._scales.likeness(old, self.new[page])
        path = self.new[page].path
        if path in self._hubs:
            total += _HUB
        if path[0] in self._editions and path[0] not in old.path:
            total -= _EDITION
        return Candidate(total, page, strongest, reason)


def _editions(paths: Set[Path]) -> set[str]:
    """Top folders such as /de/ and /v1/, many of whose pages are also at the same path outside them."""
    pages = Counter(path[0] for path in paths)
    twins = Counter(path[0] for path in paths if path[1:] in paths)
    return {folder for folder, number in twins.items() if number >= max(3, pages[folder] / 3)}


def has_clear_lead(ranked: list[Candidate]) -> bool:
    return len(ranked) == 1 or ranked[0].score - ranked[1].score >= CLEAR_LEAD


def _in_order(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: (-each.score, each.page))
