"""Link scores: how much of the site's linking each page receives."""

import math
from collections.abc import Callable

import networkx as nx

from sitegraph.graph.site import SiteGraph
from sitegraph.graph.view import bare_view

_DAMPING = 0.85


def link_scores(graph: SiteGraph, successors: Callable[[int], list[int]]) -> dict[int, float]:
    """PageRank on a logarithmic scale, from 0 for what no link helps to 100 for the best-linked page."""
    if not (pages := len(graph.pages)):
        return {}
    # networkx multiplies its tolerance by the number of nodes, and would stop a large site after one round.
    ranks = nx.pagerank(bare_view(graph.pages, successors), _DAMPING, max_iter=200, tol=1e-5 / pages, weight=None)
    least = (1 - _DAMPING) / pages
    span = math.log(max(ranks.values()) / least)
    return {page: round(100 * max(0, math.log(rank / least)) / span, 1) for page, rank in ranks.items()}
