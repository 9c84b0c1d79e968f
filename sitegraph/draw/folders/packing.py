"""Where the folder map puts each page, for that picture and for the report's explorer.

Neighbouring dots are about 1 apart, y grows downward, and the top left corner is 0, 0.
"""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from sitegraph.draw.common.groups import Group, Groups
from sitegraph.draw.common.names import Names, counted
from sitegraph.draw.common.text_width import cut_title, width_of
from sitegraph.draw.folders.circles import Bubble, Points, arrange, enclose, sunflower, sunflower_radius
from sitegraph.draw.folders.groups import Nest, nests
from sitegraph.graph.site_graph import SiteGraph

DOT_RADIUS = 0.42
LINE_HEIGHT = 1.35  # of a label, in font sizes
_LONGEST_LABEL = 20  # likewise
_ASPECT = 1.35


class Circle(NamedTuple):
    """A section, or a group inside one. Its caption has room just above it, centred, where there are no dots."""

    x: float
    y: float
    radius: float
    level: int  # 0 for a section, 1 inside one
    label: str  # whole; empty for the pages that are left over in a section
    url: str  # of the page at its head, if it has one
    pages: int
    caption: str  # the label, cut to fit and with the count of a section's pages; empty if it has no room
    font_size: float  # a section's caption is bold


class Packing(NamedTuple):
    positions: dict[int, tuple[float, float]]  # by URL number
    circles: list[Circle]  # each section, followed by the groups inside it
    width: float
    height: float


class _Cluster(NamedTuple):
    """A group laid out round 0, 0."""

    bubble: Bubble
    circles: list[Circle]
    pages: list[int]
    dots: Points


def pack(graph: SiteGraph) -> Packing:
    """The layout of all the site's pages."""
    return pack_groups(graph, nests(Groups(graph, graph.pages, Names(graph))))


def pack_groups(graph: SiteGraph, groups: list[Nest]) -> Packing:
    if not groups:
        return Packing({}, [], 1, 1)
    total = sum(len(nest.group.pages) for nest in groups)
    em = max(0.55, 0.025 * sqrt(total))  # the map grows with the root of its pages, and is shown at one size
    clusters = [_cluster(graph, nest, 0, em, total) for nest in groups]
    bubbles = [cluster.bubble for cluster in clusters]
    centres = arrange(bubbles, 0.7 * em, _ASPECT)
    reach = np.array([(max(radius, width / 2), radius + height, radius) for radius, width, height in bubbles])
    centres -= (centres - reach[:, :2]).min(axis=0)
    width, height = (centres + reach[:, ::2]).max(axis=0).tolist()
    circles, pages, dots = _moved(clusters, centres)
    return Packing(dict(zip(pages, map(tuple, dots.tolist()), strict=True)), circles, width, height)


def _cluster(graph: SiteGraph, nest: Nest, level: int, em: float, total: int) -> _Cluster:
    group, urls, depths = nest.group, graph.crawl.urls, graph.depths
    if nest.parts:
        parts = [_cluster(graph, Nest(part, []), level + 1, em, total) for part in nest.parts]
        bubbles = [part.bubble for part in parts]
        centres = arrange(bubbles, 0.2 * em)
        middle, radius = enclose(bubbles, centres)
        radius += 0.35 * em
        inner, pages, dots = _moved(parts, centres - middle)
    else:
        inner, pages = [], sorted(group.pages, key=lambda page: (depths.get(page, inf), urls[page]))
        dots, radius = sunflower(len(pages)), sunflower_radius(len(pages))
    size = em if level else em * (1.05 + 1.1 * sqrt(len(pages) / total))
    caption = _inner_caption(group, size, radius) if level else _section_caption(group, size, radius)
    bubble = Bubble(radius, width_of(caption, size, bold=not level), LINE_HEIGHT * size if caption else 0.0)
    url = "" if group.head is None else urls[group.head]
    circle = Circle(0, 0, radius, level, label=group.label, url=url, pages=len(pages), caption=caption, font_size=size)
    return _Cluster(bubble, [circle, *inner], pages, dots)


def _section_caption(group: Group, size: float, radius: float) -> str:
    label = cut_title(group.label, max(2 * radius, _LONGEST_LABEL * size), size, bold=True)
    return counted(label, len(group.pages))


def _inner_caption(group: Group, size: float, radius: float) -> str:
    width = max(2.3 * radius, 10 * size)
    is_too_long = width_of(group.label, size) > width and " " not in group.label
    return cut_title(group.label.rpartition("/")[2] if is_too_long else group.label, width, size)


def _moved(clusters: list[_Cluster], centres: Points) -> tuple[list[Circle], list[int], Points]:
    circles = [
        circle._replace(x=circle.x + x, y=circle.y + y)
        for cluster, (x, y) in zip(clusters, centres.tolist(), strict=True)
        for circle in cluster.circles
    ]
    dots = np.vstack([cluster.dots + centre for cluster, centre in zip(clusters, centres, strict=True)])
    return circles, [page for cluster in clusters for page in cluster.pages], dots
