"""Finds a page's weak links to its own site, so that the audit need not unpack every page's links to find them."""

from collections.abc import Iterable, Iterator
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

_Found = Iterator[tuple[Weakness, str]]


def read(tree: Node, url: str, links: Links, resolve: Resolver) -> bytes:
    """Empty if it has none. A glance at whole columns tells that of most pages."""
    page = _Page(tree, url, links, resolve)
    found = [*page.wordless(), *page.nofollow(), *page.tracked()]
    return pack(list(dict.fromkeys(found))) if found else b""


class _Page:
    def __init__(self, tree: Node, url: str, links: Links, resolve: Resolver) -> None:
        self._tree, self._url, self._resolve = tree, url, resolve
        self._hrefs, self._texts, self._places, self._plain = links.hrefs, links.texts, links.places, links.plain
        # The `rel` of each hyperlink that is not plain, by its place.
        self._marked = {at: rel for at, (kind, rel) in enumerate(links.others, self._plain) if kind == "hyperlink"}

    def wordless(self) -> _Found:
        """A teaser's picture and its "Read more" need no words, since its title is a link too."""
        texts = self._texts
        places = [at for at in self._marked if texts[at] in _SAYS_NOTHING]
        if not _SAYS_NOTHING.isdisjoint(plain := texts[: self._plain]):
            places += compress(count(), map(_SAYS_NOTHING.__contains__, plain))
        for at in places:
            if (target := self._target(at)) and not self._has_worded_neighbour(at, target):
                if texts[at]:
                    yield Weakness.VAGUE, target
                elif self._hrefs[at] not in self._named_otherwise:
                    yield Weakness.NO_TEXT, target

    def nofollow(self) -> _Found:
        """Nothing is lost while another link on the page leads there."""
        barred = dict.fromkeys(at for at, rel in self._marked.items() if is_nofollow(rel))
        if own := {at: target for at in barred if (target := self._target(at))}:
            places = self._places
            reached = {*places[: self._plain], *(places[at] for at in self._marked.keys() - barred.keys())}
            yield from ((Weakness.NOFOLLOW, target) for at, target in own.items() if places[at] not in reached)

    def tracked(self) -> _Found:
        if "?" in "".join(self._hrefs):
            places = [at for at, href in enumerate(self._hrefs) if "?" in href and TRACKING.search(href)]
            yield from ((Weakness.TRACKED, target) for target in map(self._target, places) if target)

    def _target(self, at: int) -> str | None:
        """None unless it is a hyperlink to another URL of the page's site."""
        address = self._hrefs[at].partition("#")[0] if at < self._plain or at in self._marked else ""
        target = self._resolve(address) if address else None
        if not target or target == self._url or (may_hold_secret(target) and masked(target) != target):
            return None
        return target if origin_of(target) in self._origins else None

    @cached_property
    def _origins(self) -> set[str]:
        return spellings_of(origin_of(self._url))

    def _has_worded_neighbour(self, at: int, target: str) -> bool:
        """Links with a `rel` are kept apart from the rest, so any link may be their neighbour."""
        if at >= self._plain:
            return target in self._worded_plain or target in self._worded_marked
        near = range(max(0, at - _TEASER), min(self._plain, at + _TEASER + 1))
        return target in self._worded(near) or target in self._worded_marked

    def _worded(self, places: Iterable[int]) -> Iterator[str | None]:
        return (self._target(at) for at in places if self._texts[at] not in _SAYS_NOTHING)

    @cached_property
    def _worded_plain(self) -> set[str | None]:
        return set(self._worded(range(self._plain)))

    @cached_property
    def _worded_marked(self) -> set[str | None]:
        return set(self._worded(self._marked))

    @cached_property
    def _named_otherwise(self) -> set[str | None]:
        """The hrefs of links that are hidden, or that have a name which is not their text."""
        elements = self._tree.select(_NAMED_OR_HIDDEN)
        named = (each for each in elements if each.tag == "a" or any(map(each.attr, ("aria-label", "title", "alt"))))
        return {link.attr("href") for each in named if (link := each.closest("a"))}
