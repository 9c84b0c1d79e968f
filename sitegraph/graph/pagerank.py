"""Link scores: how much of the site's linking each page receives."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sitegraph.graph.machinery import machinery_of
from sitegraph.graph.site_graph import SiteGraph

_DAMPING = 0.85
_TOLERANCE = 1e-5  # of all the ranks together


def link_scores(graph: SiteGraph, successors: Callable[[int], list[int]]) -> dict[int, float]:
    """PageRank on a logarithmic scale, from 0 for what no link helps to 100 for the best-linked page.

    Copies and forms neither have a score nor pass one on.
    """
    machinery = machinery_of(graph)
    ranked = [page for page in graph.pages if page not in machinery]
    if not (pages := len(ranked)):
        return {}
    row_of = np.full(len(graph.crawl.urls), -1, np.int32)
    row_of[ranked] = np.arange(pages)
    linked = (row_of[np.array(successors(page), np.intp)] for page in ranked)
    gains = np.log(_pagerank([rows[rows >= 0] for rows in linked]) * pages / (1 - _DAMPING)).clip(0)
    return dict(zip(ranked, (100 * gains / gains.max()).round(1).tolist(), strict=True))


def _pagerank(links: list[NDArray[np.int32]]) -> NDArray[np.float64]:
    """As `networkx.pagerank`, which takes longer to copy a big site's edges than this takes to rank them."""
    size, counts, targets = len(links), np.array(list(map(len, links))), np.concatenate(links)
    ranks, before = np.full(size, 1 / size), np.zeros(size)
    while np.abs(ranks - before).sum() > _TOLERANCE:
        passed_on = _DAMPING * np.bincount(targets, (ranks / counts.clip(1)).repeat(counts), size)
        # The rest, with the rank of pages that link nowhere, is shared by all.
        ranks, before = passed_on + (1 - passed_on.sum()) / size, ranks
    return ranks
