"""A document's links as columns, resolved and packed.

A large site has millions of links, so whatever is done for each is done by `map` and `zip`, a column
at a time. Python's own loops are left for each distinct href and for the odd link.
"""

from collections.abc import Container, Iterable
from itertools import compress, repeat
from operator import ne
from typing import NamedTuple, Self

from sitegraph.model import ROLE_OF_KIND, Role, pack
from sitegraph.parse.facts import Facts
from sitegraph.parse.resolver import Resolver
from sitegraph.urls import fragment_of, without_secrets

_NOT_WEB = -1
_ROLES = {
    kind: role | Role.FOLLOW if role & (Role.PAGE | Role.GUESS) else role for kind, role in ROLE_OF_KIND.items()
}


class Links(NamedTuple):
    hrefs: list[str]
    kinds: list[str]
    texts: list[str]
    rels: list[str | None]
    lines: list[int | None]

    @classmethod
    def none(cls) -> Self:
        return cls([], [], [], [], [])

    def add(self, href: str, kind: str, line: int | None = None) -> None:
        for column, value in zip(self, (href, kind, "", None, line), strict=True):
            column.append(value)  # type: ignore[attr-defined]

    def where(self, wanted: list[bool]) -> "Links":
        return Links._make(list(compress(column, wanted)) for column in self)  # type: ignore[call-overload]


def add_links(
    facts: Facts,
    links: Links,
    resolve: Resolver,
    url: str = "",
    anchors: Container[str] = (),
    unfollowed: Iterable[bool] | None = None,
) -> None:
    """`anchors` are those of the document at `url`. `unfollowed` marks the links to leave as nofollow."""
    place_of_target: dict[str, int] = {}
    place_of_address: dict[str, int] = {}
    place_of_href = dict.fromkeys(links.hrefs, _NOT_WEB)
    fragments: dict[int, list[str]] = {}
    has_secrets = False
    for href in place_of_href:
        address, _, fragment = href.partition("#")
        at = place_of_address.get(address)
        if at is None:
            target = resolve(address + "#" if address[-1:] == " " else address)  # that space is not at the end
            at = place_of_target.setdefault(target, len(place_of_target)) if target else _NOT_WEB
            place_of_address[address] = at
            has_secrets = has_secrets or "@" in address or "=" in address
        place_of_href[href] = at
        # Most fragments lead within their own page, and are settled here.
        if fragment and not (fragment in anchors and at == place_of_target.get(url)) and at != _NOT_WEB:
            fragments.setdefault(at, []).append(href)
    if not place_of_target:
        return

    places = list(map(place_of_href.__getitem__, links.hrefs))
    facts.targets = tuple(place_of_target)
    facts.roles = _roles(len(place_of_target), places, links.kinds, unfollowed)
    if fragments:
        facts.fragments = _pack_fragments(fragments, links)
    if _NOT_WEB in places:
        wanted = list(map(ne, places, repeat(_NOT_WEB)))
        places, links = list(compress(places, wanted)), links.where(wanted)
    if has_secrets:
        links.hrefs[:] = [without_secrets(href) if "@" in href or "=" in href else href for href in links.hrefs]
    facts.links = pack((places, *links))


def _roles(targets: int, places: list[int], kinds: list[str], unfollowed: Iterable[bool] | None) -> bytes:
    each: Iterable[int] = map(_ROLES.__getitem__, kinds)
    if unfollowed is not None:
        pairs = zip(each, unfollowed, strict=False)
        each = [Role.CLICK if role & Role.CLICK and is_unfollowed else role for role, is_unfollowed in pairs]
    roles = bytearray(targets + 1)  # the last is where _NOT_WEB lands
    for at, role in set(zip(places, each, strict=True)):
        roles[at] |= role
    return bytes(roles[:-1])


def _pack_fragments(hrefs_by_target: dict[int, list[str]], links: Links) -> bytes:
    """Only a hyperlink's fragment names an anchor; an image's may name a part of a sprite."""
    clicked = set(compress(links.hrefs, map("hyperlink".__eq__, links.kinds)))
    return pack(
        [(at, [fragment_of(href) for href in hrefs if href in clicked]) for at, hrefs in hrefs_by_target.items()]
    )
