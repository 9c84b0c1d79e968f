"""A page's trails and lists of links, with each link turned into its place among the page's targets."""

from functools import cached_property
from itertools import count, repeat
from operator import itemgetter

from turbohtml import Element, Node

from sitegraph.model.link_columns import Links
from sitegraph.model.signposts import NO_SIGNPOSTS, NOWHERE, Mark, Signposts, Trail
from sitegraph.parse.link_lists import lists_in
from sitegraph.parse.resolver import Resolver
from sitegraph.parse.trails import trails_in

# Sphinx links the current page as "#". On other sites that is a button, which opens a menu.
_CURRENT = ".current, [aria-current=page]"


def read(
    tree: Node,
    source: bytes,
    ids: list[str],
    links: Links,
    resolve: Resolver,
    targets: tuple[str, ...],
    *,
    is_start: bool,
) -> bytes:
    places = _Places(resolve, targets)
    rels = " ".join(map(itemgetter(1), links.others))
    trails = [Trail(style, places.of_steps(hrefs)) for style, hrefs in trails_in(tree, source, ids, rels) if hrefs]
    breadcrumbs = [trail.steps for trail in trails if trail.style == Mark.BREADCRUMBS]
    lists = [each for each in lists_in(tree, places.of_links, is_start) if each.places not in breadcrumbs]
    return Signposts(tuple(trails), tuple(lists)).packed() if trails or lists else NO_SIGNPOSTS


class _Places:
    def __init__(self, resolve: Resolver, targets: tuple[str, ...]) -> None:
        self._resolve, self._targets = resolve, targets

    @cached_property
    def _of_url(self) -> dict[str | None, int]:
        return dict(zip(self._targets, count()))

    def of_steps(self, hrefs: list[str]) -> tuple[int | str, ...]:
        urls = self._resolve.all([href.partition("#")[0] for href in hrefs])
        return tuple([self._targets.index(url) if url in self._targets else url for url in urls if url])

    def of_links(self, anchors: list[Element]) -> tuple[int, ...]:
        """A link to a part of a page, as in an index, says nothing of where that page lies."""
        hrefs = list(map(Element.attr, anchors, repeat("href")))
        whole = [href for href in hrefs if href is not None and "#" not in href]
        found: dict[str | None, int] = dict(
            zip(whole, map(self._of_url.get, self._resolve.all(whole), repeat(NOWHERE)), strict=True)
        )
        places = list(map(found.get, hrefs, repeat(NOWHERE)))
        if "#" in hrefs and anchors[at := hrefs.index("#")].matches(_CURRENT):
            places[at] = self._of_url.get(self._resolve(""), NOWHERE)
        return tuple(places)
