"""How alike a lost page and a live one are. A term weighs more the fewer pages have it."""

from collections import Counter
from collections.abc import Sequence, Set
from itertools import chain
from math import cbrt, fsum, hypot, log
from typing import NamedTuple

from sitegraph.graph import similarity
from sitegraph.matching.terms import Terms
from sitegraph.matching.types import Reason

SAME = 1.2  # for equal names, titles or texts. The same words in another order are worth 1
_IN_FOLDER = 0.7  # for a word of one page's name that the other has only in its folders
_LESSER = 0.5  # for folders' words, and for any sign but the strongest
_SAME_TEXT = 0.6  # the share of pairs of words that a lightly edited text keeps
_TEXT_KEYS = 8  # hashes. Texts that are half alike share one of these 99 times in 100


class Likeness(NamedTuple):
    total: float
    strongest: float  # of the name, the title and the text
    reason: Reason


class Scales:
    def __init__(self, old: Sequence[Terms], new: Sequence[Terms]) -> None:
        bearers = Counter(chain.from_iterable(page.name | page.folders | page.title for page in (*old, *new)))
        self._weights = {term: log(1 + (len(old) + len(new)) / pages) for term, pages in bearers.items()}
        self._heaviest = log(1 + len(old) + len(new))

    def keys(self, page: Terms) -> dict[str, float]:
        """What an index finds the page by, as a vector of length 1."""
        keys = {term: self._weights[term] * _LESSER for term in page.folders}
        keys |= {term: self._weights[term] for term in page.name | page.title}
        keys |= {f"={whole}": self._heaviest for whole in (*page.whole_names, page.whole_title) if whole}
        if page.sketch is not None:
            keys |= {f"#{hashed}": self._heaviest for hashed in page.sketch[:_TEXT_KEYS].tolist()}
        length = hypot(*sorted(keys.values()))
        return {key: weight / length for key, weight in keys.items()}

    def likeness(self, old: Terms, new: Terms) -> Likeness:
        """The strongest sign counts in full; the others, and the words of the folders, for half."""
        signs = [self._of_names(old, new)]
        if old.title:
            is_same = old.whole_title == new.whole_title
            signs.append((SAME, Reason.TITLE) if is_same else (self._overlap(old.title, new.title), Reason.WORDS))
        if old.sketch is not None and new.sketch is not None:
            signs.append((SAME * min(1, similarity.likeness(old.sketch, new.sketch) / _SAME_TEXT), Reason.TEXT))
        strongest, reason = max(signs, key=lambda sign: sign[0])
        others = sum(strength for strength, _ in signs) - strongest + self._of_places(old, new)
        return Likeness(strongest + _LESSER * others, strongest, reason if strongest else Reason.PLACE)

    def _of_names(self, old: Terms, new: Terms) -> tuple[float, Reason]:
        if any(name in new.whole_names for name in old.whole_names):
            return SAME, Reason.NAME
        if new.whole_title in old.whole_names:
            return 1, Reason.WORDS
        kept = self._share(old.name, new.name | new.title, new.folders)
        foreseen = kept and max(self._share(terms, old.name, old.folders) for terms in (new.name, new.title))
        return cbrt(kept * kept * foreseen), Reason.WORDS  # a word that was lost tells more than one that was added

    def _of_places(self, old: Terms, new: Terms) -> float:
        if not (old.folders or new.folders):
            return 1
        kept = self._share(old.folders, new.folders | new.name | new.title)
        return (kept + self._share(new.folders, old.folders | old.name)) / 2

    def _share(self, terms: Set[str], named: Set[str], in_folders: Set[str] = frozenset()) -> float:
        found = self._weight(terms & named)
        if not terms.isdisjoint(in_folders):
            found += _IN_FOLDER * self._weight((terms & in_folders) - named)
        return found / self._weight(terms) if found else 0

    def _overlap(self, one: Set[str], other: Set[str]) -> float:
        return 2 * self._weight(one & other) / (self._weight(one) + self._weight(other))

    def _weight(self, terms: Set[str]) -> float:
        return fsum(map(self._weights.__getitem__, terms))  # a set's order must not show in the last digit
