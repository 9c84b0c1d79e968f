"""The few live pages that are worth comparing with a lost one, in a time that does not grow with the site."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

_MOST_POSTINGS = 4000  # looked at for one page. The commonest terms are the ones left out


class Index[Term]:
    def __init__(self, pages: Iterable[Mapping[Term, float]]) -> None:
        """Each page is its terms, with their weights."""
        numbers, weights, total = defaultdict[Term, list[int]](list), defaultdict[Term, list[float]](list), 0
        for total, terms in enumerate(pages, 1):
            for term, weight in terms.items():
                numbers[term].append(total - 1)
                weights[term].append(weight)
        self._postings = {term: (np.array(numbers[term]), np.array(weights[term])) for term in numbers}
        self._scores = np.zeros(total)

    def nearest(self, terms: Mapping[Term, float], most: int) -> list[int]:
        """The pages whose weights give the largest sum of products with these."""
        known = sorted((len(self._postings[term][0]), term) for term in terms if term in self._postings)
        touched: list[NDArray[np.int_]] = []
        looked_at = 0
        for size, term in known:
            if touched and looked_at + size > _MOST_POSTINGS:
                break
            numbers, weights = self._postings[term]
            numbers, weights = numbers[:_MOST_POSTINGS], weights[:_MOST_POSTINGS]
            touched.append(numbers[self._scores[numbers] == 0])
            self._scores[numbers] += terms[term] * weights
            looked_at += size
        if not touched:
            return []
        pages = np.concatenate(touched)
        scores = self._scores[pages]
        self._scores[pages] = 0
        nearest: list[int] = (pages[np.argpartition(-scores, most)[:most]] if len(pages) > most else pages).tolist()
        return nearest
