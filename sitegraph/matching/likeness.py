"""How alike a lost page and a live one are. A term weighs more the fewer pages have it."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from functools import cache, lru_cache
from itertools import chain
from math import cbrt, fsum, log
from typing import NamedTuple

from sitegraph.graph import similarity
from sitegraph.matching.terms import Terms
from sitegraph.matching.types import Reason

SAME = 1.2  # for equal names, titles or texts. The same words in another order are worth 1
_IN_FOLDER = 0.7  # for a word of one page's name that the other has only in its folders
_SAME_TEXT = 0.6  # the share of pairs of words that a lightly edited text keeps
_TEXT_KEYS = 8  # hashes. Texts that are half alike share one of these 99 times in 100
_SHORTEST_ABBREVIATION = 3


class Likeness(NamedTuple):
    reason: Reason
    strongest: float  # of the name, the title and the text
    content: float  # the title and the text together
    kept: float  # the share of the old page's words that the new one has anywhere
    foreseen: float  # the share of the new address's words that the old page has anywhere


class Scales:
    def __init__(self, old: Sequence[Terms], new: Sequence[Terms]) -> None:
        bearers = Counter(chain.from_iterable(page.terms for page in (*old, *new)))
        self._weights = {term: log(1 + (len(old) + len(new)) / pages) for term, pages in bearers.items()}
        self._heaviest = log(1 + len(old) + len(new))
        self._weight = cache(self._sum)  # for a page's own sets

    def learn(self, pairs: Iterable[tuple[Terms, Terms]]) -> None:
        """A word that pages often gained or lost as they moved, such as "blog" or "how-to", weighs less."""
        kept, changed = Counter[str](), Counter[str]()
        for old, new in pairs:
            kept.update(old.terms & new.terms)
            changed.update((old.address - new.terms) | (new.address - old.terms))
        for term, times in changed.items():
            self._weights[term] *= (kept[term] + 1) / (kept[term] + times)  # once is no habit
        self._weight.cache_clear()

    def keys(self, page: Terms) -> dict[str, float]:
        """What an index finds the page by."""
        keys = {term: self._weights[term] * _IN_FOLDER for term in page.folders}
        keys |= {term: self._weights[term] for term in page.name | page.title}
        keys |= {f"={whole}": self._heaviest for whole in (*page.whole_names, page.whole_title) if whole}
        if page.sketch is not None:
            keys |= {f"#{hashed}": self._heaviest for hashed in page.sketch[:_TEXT_KEYS].tolist()}
        return keys

    def likeness(self, old: Terms, new: Terms) -> Likeness:
        strongest, reason = self._of_names(old, new)
        content = 0.0
        for strength, why in self._of_titles_and_texts(old, new) if old.title or old.sketch is not None else ():
            content += strength**2  # pages on one subject are half alike, which says little
            if strength > strongest:
                strongest, reason = strength, why
        kept = self._share(old.terms, new.terms)
        foreseen = self._share(new.address, old.terms)
        return Likeness(reason if strongest else Reason.PLACE, strongest, content, kept, foreseen)

    def _of_names(self, old: Terms, new: Terms) -> tuple[float, Reason]:
        if not set(old.whole_names).isdisjoint(new.whole_names):
            return SAME, Reason.NAME
        if new.whole_title in old.whole_names or _abbreviates(old, new):
            return 1, Reason.WORDS
        kept = self._share(old.name, new.name | new.title, new.folders)
        foreseen = kept and max(
            self._share(new.name, old.name, old.folders), self._share(new.title, old.name, old.folders)
        )
        by_words = cbrt(kept * kept * foreseen)  # a word that was lost tells more than one that was added
        return max(by_words, _by_letters(old.path[-1], new.path[-1])), Reason.WORDS

    def _of_titles_and_texts(self, old: Terms, new: Terms) -> list[tuple[float, Reason]]:
        signs = []
        if old.title and old.whole_title == new.whole_title:
            signs.append((SAME, Reason.TITLE))
        elif shared := old.title & new.title:
            signs.append((2 * self._sum(shared) / (self._weight(old.title) + self._weight(new.title)), Reason.WORDS))
        if old.sketch is not None and new.sketch is not None:
            signs.append((SAME * min(1, similarity.likeness(old.sketch, new.sketch) / _SAME_TEXT), Reason.TEXT))
        return signs

    def _share(self, terms: frozenset[str], found: Set[str], in_folders: Set[str] = frozenset()) -> float:
        weight = self._sum(terms & found)
        if not terms.isdisjoint(in_folders):
            weight += _IN_FOLDER * self._sum((terms & in_folders) - found)
        return weight / self._weight(terms) if weight else 0

    def _sum(self, terms: frozenset[str]) -> float:
        return fsum(map(self._weights.__getitem__, terms))  # a set's order must not show in the last digit


def _abbreviates(old: Terms, new: Terms) -> bool:
    """One name is the other with its last word cut short, as config is. A name of words run together is not."""
    one, other = old.path[-1], new.path[-1]
    short, long = (one, other) if len(one) < len(other) else (other, one)
    is_cut = len(short) >= _SHORTEST_ABBREVIATION and long.startswith(short) and long[len(short) :].isalpha()
    return is_cut and long.isascii() and len(old.name) <= 2 * len(one.split("-"))  # a word is two terms


def _by_letters(one: str, other: str) -> float:
    """The share of their runs of three letters that both names have. Most survive a slip, or a word stuck on."""
    return 2 * sum(map(f"^{other}$".__contains__, _trigrams(one))) / (len(one) + len(other) or 1)


@lru_cache(maxsize=1)
def _trigrams(name: str) -> set[str]:
    padded = f"^{name}$"
    return {padded[at : at + 3] for at in range(len(name))}
