"""A page's trails and lists of links, with each link turned into its place among the page's targets."""

from functools import cached_property
from itertools import compress, repeat
from operator import contains, itemgetter

from turbohtml import Element, Node

from sitegraph.model.link_columns import Links
from sitegraph.model.signposts import NO_SIGNPOSTS, NOWHERE, Mark, Signposts, Trail
from sitegraph.parse.breadcrumbs import trails_in
from sitegraph.parse.link_lists import lists_in
from sitegraph.parse.resolver import Resolver
from sitegraph.urls import could_be_page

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
    places = _Places(resolve, targets, links)
    rels = " ".join(map(itemgetter(1), links.others))
    trails = [Trail(style, places.of_steps(hrefs)) for style, hrefs in trails_in(tree, source, ids, rels) if hrefs]
    breadcrumbs = [trail.steps for trail in trails if trail.style == Mark.BREADCRUMBS]
    # Lists cost far more to read than trails. Those of the heads of folders, and of pages with no trail, are enough.
    may_be_head = is_start or (resolve("") or "").endswith(("/", "/index.html"))
    found = lists_in(tree, places.of_links, is_start) if may_be_head or not any(map(places.lies_deep, trails)) else ()
    lists = [each for each in found if each.places not in breadcrumbs]
    return Signposts(tuple(trails), tuple(lists)).packed() if trails or lists else NO_SIGNPOSTS


class _Places:
    def __init__(self, resolve: Resolver, targets: tuple[str, ...], links: Links) -> None:
        self._resolve, self._targets, self._links = resolve, targets, links

    @cached_property
    def _of_href(self) -> dict[str | None, int]:
        hrefs, places = self._links.hrefs, self._links.places  # no places if it has no target
        found: dict[str | None, int] = dict(zip(hrefs, places, strict=False))
        found.update(zip(compress(hrefs, map(contains, hrefs, repeat("#"))), repeat(NOWHERE)))
        return found

    def of_steps(self, hrefs: list[str]) -> tuple[int | str, ...]:
        urls = self._resolve.all([href.partition("#")[0] for href in hrefs])
        return tuple([self._targets.index(url) if url in self._targets else url for url in urls if url])

    def lies_deep(self, trail: Trail) -> bool:
        """Whether a marked trail puts the page under another than the top one."""
        if trail.style in (Mark.BREADCRUMBS, Mark.DATA):
            urls = {step if isinstance(step, str) else self._targets[step] for step in trail.steps}
            return sum(map(could_be_page, urls - {self._resolve("")})) > 1
        return trail.style == Mark.UP

    def of_links(self, anchors: list[Element]) -> tuple[int, ...]:
        """A link to a part of a page, as in an index, says nothing of where that page lies."""
        hrefs = list(map(Element.attr, anchors, repeat("href")))
        places = list(map(self._of_href.get, hrefs, repeat(NOWHERE)))
        if "#" in hrefs and anchors[at := hrefs.index("#")].matches(_CURRENT):
            own = self._resolve("")
            places[at] = self._targets.index(own) if own in self._targets else NOWHERE
        return tuple(places)
