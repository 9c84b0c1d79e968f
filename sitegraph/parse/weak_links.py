"""Finds a page's weak links to its own site, so that the audit need not unpack every page's links to find them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import compress, count

from turbohtml import Node

from sitegraph.masking import masked, may_hold_secret
from sitegraph.model.link_columns import Links
from sitegraph.model.packing import pack
from sitegraph.model.weak_links import TRACKING, VAGUE_TEXTS, Weakness, is_nofollow
from sitegraph.parse.resolver import Resolver
from sitegraph.urls import origin_of, spellings_of

_SAYS_NOTHING = VAGUE_TEXTS | {""}
_TEASER = 6  # links from its title to its "Read more", past its date, author and category
_NAMED_OR_HIDDEN = "a:is([aria-labelledby], [aria-hidden=true], [hidden]), a :is([aria-label], [title], [alt])"


def read(tree: Node, url: str, links: Links, resolve: Resolver) -> bytes:
    """Empty if it has none."""
    page = _Page(tree, url, links, resolve)
    found = dict.fromkeys((*page.wordless(), *page.nofollow(), *page.tracked()))
    return pack(list(found)) if found else b""


class _Page:
    def __init__(self, tree: Node, url: str, links: Links, resolve: Resolver) -> None:
        self._tree, self._url, self._links, self._resolve = tree, url, links, resolve

    def wordless(self) -> Iterator[tuple[Weakness, str]]:
        """A teaser's picture and its "Read more" need no words, since its title is a link too."""
        texts = self._links.texts
        for at in compress(count(), map(_SAYS_NOTHING.__contains__, texts)):
            if (target := self._target(at)) and not self._has_worded_neighbour(at, target):
                if texts[at]:
                    yield Weakness.VAGUE, target
                elif self._links.hrefs[at] not in self._named_otherwise:
                    yield Weakness.NO_TEXT, target

    def nofollow(self) -> Iterator[tuple[Weakness, str]]:
        """Nothing is lost while another link on the page leads there."""
        links = self._links
        barred = {at for at, (_, rel) in enumerate(links.others, links.plain) if rel and is_nofollow(rel)}
        if targets := dict.fromkeys(filter(None, map(self._target, sorted(barred)))):
            followed = (href for at, href in enumerate(links.hrefs) if at not in barred and self._is_hyperlink(at))
            reached = set(self._resolve.all([href.partition("#")[0] for href in followed]))
            yield from ((Weakness.NOFOLLOW, target) for target in targets if target not in reached)

    def tracked(self) -> Iterator[tuple[Weakness, str]]:
        hrefs = self._links.hrefs
        if "=" in (joined := "".join(hrefs)) and TRACKING.search(joined):
            targets = map(self._target, compress(count(), map(TRACKING.search, hrefs)))
            yield from ((Weakness.TRACKED, target) for target in targets if target)

    def _is_hyperlink(self, at: int) -> bool:
        links = self._links
        return at < links.plain or links.others[at - links.plain][0] == "hyperlink"

    def _target(self, at: int) -> str | None:
        """None unless it is a hyperlink to another URL of the page's site."""
        target = self._resolve(self._links.hrefs[at].partition("#")[0]) if self._is_hyperlink(at) else None
        if not target or target == self._url or (may_hold_secret(target) and masked(target) != target):
            return None
        return target if origin_of(target) in spellings_of(origin_of(self._url)) else None

    def _has_worded_neighbour(self, at: int, target: str) -> bool:
        """Links with a `rel` are kept apart from the rest, so any link may be their neighbour."""
        plain = self._links.plain
        if at >= plain:
            return target in self._worded_plain or target in self._worded_others
        near = range(max(0, at - _TEASER), min(plain, at + _TEASER + 1))
        return target in self._worded(near) or target in self._worded_others

    def _worded(self, places: range) -> Iterator[str | None]:
        return (self._target(at) for at in places if self._links.texts[at] not in _SAYS_NOTHING)

    @cached_property
    def _worded_plain(self) -> set[str | None]:
        return set(self._worded(range(self._links.plain)))

    @cached_property
    def _worded_others(self) -> set[str | None]:
        return set(self._worded(range(self._links.plain, len(self._links.texts))))

    @cached_property
    def _named_otherwise(self) -> set[str | None]:
        """The hrefs of links that are hidden, or that have a name which is not their text."""
        elements = self._tree.select(_NAMED_OR_HIDDEN)
        named = (each for each in elements if each.tag == "a" or any(map(each.attr, ("aria-label", "title", "alt"))))
        return {link.attr("href") for each in named if (link := each.closest("a"))}
