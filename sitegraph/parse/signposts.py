"""A page's trails and lists of links, with each link turned into its place among the page's targets."""

from collections.abc import Container, Sequence
from itertools import count, repeat

from turbohtml import Element, Node

from sitegraph.model.signposts import NOWHERE, LinkList, Mark, Signposts, Trail
from sitegraph.parse.link_lists import lists_in
from sitegraph.parse.resolver import Resolver
from sitegraph.parse.trails import trails_in

# Sphinx links the current page as "#". On other sites that is a button, which opens a menu.
_CURRENT = ".current, [aria-current=page]"


def read(tree: Node, source: bytes, ids: Container[str], resolve: Resolver, targets: Sequence[str]) -> bytes:
    place_of: dict[str | None, int] = dict(zip(targets, count()))
    trails = []
    for style, hrefs in trails_in(tree, source, ids):
        urls = resolve.all([href.partition("#")[0] for href in hrefs])
        trails.append(Trail(style, tuple([place_of.get(url, url) for url in urls if url])))
    breadcrumbs = next((trail.steps for trail in trails if trail.style == Mark.BREADCRUMBS), None)
    lists = []
    for outline, anchors in lists_in(tree):
        places = _places(anchors, resolve, place_of)
        if len(places) - places.count(NOWHERE) > 1 and places != breadcrumbs:
            lists.append(LinkList(outline.shape, outline.labels, places))
    return Signposts(tuple(trails), tuple(lists)).packed()


def _places(anchors: list[Element], resolve: Resolver, place_of: dict[str | None, int]) -> tuple[int, ...]:
    """A link to a part of a page, as in an index, says nothing of where that page lies."""
    hrefs = list(map(Element.attr, anchors, repeat("href")))
    whole = [href for href in hrefs if href is not None and "#" not in href]
    found: dict[str | None, int] = dict(zip(whole, map(place_of.get, resolve.all(whole), repeat(NOWHERE)), strict=True))
    places = list(map(found.get, hrefs, repeat(NOWHERE)))
    if "#" in hrefs:
        for at, href in enumerate(hrefs):
            if href == "#" and anchors[at].matches(_CURRENT):
                places[at] = place_of.get(resolve(""), NOWHERE)
    return tuple(places)
