"""The live pages that each lost one is most like: by itself, and then by what the clear pairs teach."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import chain
from math import sqrt, sumprod
from typing import NamedTuple

from sitegraph.matching.folder_moves import FolderMoves
from sitegraph.matching.index import Index
from sitegraph.matching.likeness import SAME, Scales
from sitegraph.matching.spelling import Path
from sitegraph.matching.terms import terms_of
from sitegraph.matching.types import Match, Page, Reason

_FEWEST, _MOST = 4, 30  # candidates for each page: as many as make about this many pairs in all
_PAIRS = 200_000
_ALIKE, _LEAD = 0.4, 0.5  # a pair is clear if its strongest sign and its lead in score are these or more
_OUT_OF_REACH = 5  # behind the best, in score: such a page is not weighed again
_EDITION_DEPTHS = (1, 2)


class Signs(NamedTuple):
    """That a lost page is a live one, each from 0 to about 1. The first four are those of `Likeness`."""

    strongest: float
    content: float
    kept: float
    foreseen: float
    sure: float  # it is the sure match
    same_folder: float  # other than the root
    other_edition: float  # it is in another language or version
    beside: float  # it is alike, and is where the pages beside the lost one went
    under: float  # the pages under the lost one went under it
    arrivals: float  # its folder is made of pages that have moved


# A score is the log of the odds, so one point makes a page 2.7 times as likely. All but `content` are rounded from a
# logistic regression on the paths of nine sites' moved pages, with and without their true targets.
_WEIGHTS = Signs(
    strongest=2,
    content=4,
    kept=3,
    foreseen=3,
    sure=1.7,
    same_folder=1,
    other_edition=-3,
    beside=1.8,
    under=3,
    arrivals=3,
)
NO_PAGE = 8.6  # the score of having no new page at all


class Candidate(NamedTuple):
    score: float
    page: int
    reason: Reason
    signs: Signs


class Ranking:
    def __init__(
        self, lost: Sequence[Page], pages: Sequence[Page], sure: Mapping[str, Match], known: Mapping[Path, Path]
    ) -> None:
        self.new = list(terms_of(pages))
        self.old = list(terms_of(lost, known=set(chain.from_iterable(page.name | page.title for page in self.new))))
        self._scales = Scales(self.old, self.new)
        self._at = {page.path: number for number, page in enumerate(self.new)}
        self._sizes, self._editions = Counter(path[:-1] for path in self._at), _editions(self._at.keys())
        numbers = {page.url: number for number, page in enumerate(pages)}
        self._sure = [{numbers[match.url]: match.reason} if (match := sure.get(page.url)) else {} for page in lost]
        index = Index(map(self._scales.keys, self.new))
        many = max(_FEWEST, min(_MOST, _PAIRS // (len(lost) + 1)))
        self._nearest = [index.nearest(self._scales.keys(old), many) for old in self.old]
        self._learn({}, known={})
        clear = {}
        for number, ranked in enumerate(map(self.of, range(len(lost)))):
            self._nearest[number] = [each.page for each in ranked if each.score > ranked[0].score - _OUT_OF_REACH]
            if _is_clear(ranked):
                clear[number] = ranked[0].page
        self._learn(clear, known)

    def _learn(self, clear: Mapping[int, int], known: Mapping[Path, Path]) -> None:
        self._scales.learn((self.old[old], self.new[new]) for old, new in clear.items())
        moved = {self.old[old].path: self.new[new].path for old, new in clear.items()}
        pairs = {**known, **moved}
        self.moves = FolderMoves(pairs, unpaired={old.path for old in self.old} - pairs.keys())
        self._arrived = set(moved.values())
        self._arrivals = Counter(path[:-1] for path in self._arrived)

    def of(self, number: int) -> list[Candidate]:
        """For the lost page of this number, the likeliest first."""
        old, sure = self.old[number], self._sure[number]
        beside, under = self.moves.of(old.path), self.moves.under(old.path)
        # A folder's own page follows the pages under it, and may have absorbed one of them.
        places = chain((folder + old.path[-1:] for folder in beside), beside, under)
        candidates = []
        for page in {*self._nearest[number], *sure, *(self._at[place] for place in places if place in self._at)}:
            path, like = self.new[page].path, self._scales.likeness(old, self.new[page])
            folder, strongest = path[:-1], SAME if page in sure else like.strongest
            # It counts once in its own folder whether it has moved or not, being no witness for itself.
            arrivals = self._arrivals[folder] if path in self._arrived else self._arrivals[folder] + 1
            signs = Signs(
                strongest=strongest,
                content=like.content,
                kept=like.kept,
                foreseen=like.foreseen,
                sure=page in sure,
                same_folder=bool(folder) and folder == old.path[:-1],
                other_edition=path in self._editions and old.path[: len(self._editions[path])] != self._editions[path],
                beside=strongest * sqrt(beside.get(folder, 0)),
                under=sqrt(under.get(path, 0)),
                arrivals=sqrt(arrivals / (self._sizes[folder] + 1)),
            )
            candidates.append(Candidate(sumprod(signs, _WEIGHTS), page, sure.get(page, like.reason), signs))
        return sorted(candidates, key=lambda each: (-each.score, each.page))


def _editions(paths: Set[Path]) -> dict[Path, Path]:
    """By page, its folder such as /de/ or /archive/v1/, many of whose pages are also at the same path outside."""
    above = [(path, path[:depth]) for path in paths for depth in _EDITION_DEPTHS if depth <= len(path)]
    pages = Counter(folder for _, folder in above)
    twins = Counter(folder for path, folder in above if path[len(folder) :] in paths)
    return {path: folder for path, folder in above if twins[folder] >= max(3, pages[folder] / 3)}


def _is_clear(ranked: list[Candidate]) -> bool:
    if not ranked or ranked[0].signs.strongest < _ALIKE:
        return False
    return len(ranked) == 1 or ranked[0].score - ranked[1].score >= _LEAD
