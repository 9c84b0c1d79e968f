"""A document's links as columns, resolved and packed.

A large site has millions of links, so whatever is done for each is done by `map`, a column at a time.
Python's own loops are left for each distinct address and for links other than plain hyperlinks.
"""

from collections.abc import Callable, Collection, Container, Iterable
from dataclasses import dataclass, field
from itertools import compress, count, repeat
from operator import itemgetter, not_

from sitegraph.model.links import ROLE_OF_KIND, Role
from sitegraph.model.packing import pack
from sitegraph.model.page_facts import PageFacts
from sitegraph.model.unusable_links import find_unusable
from sitegraph.urls import without_secrets

_FOLLOWED = Role.PAGE | Role.GUESS | Role.NEXT
_CLICKED_OR_NEXT = (Role.CLICK, Role.NEXT)
_NOWHERE = -1  # the place of what is no web address


@dataclass(slots=True)
class Links:
    hrefs: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    lines: list[int | None] = field(default_factory=list)
    #: The kind and rel of the last so many. Those before them are hyperlinks with no rel.
    others: list[tuple[str, str]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # of each among the targets, once `add_links` has resolved them

    def add(self, href: str, kind: str, line: int | None = None, text: str = "", rel: str = "") -> None:
        self.hrefs.append(href)
        self.texts.append(text)
        self.lines.append(line)
        self.others.append((kind, rel))

    @property
    def plain(self) -> int:
        """How many plain hyperlinks lead the columns."""
        return len(self.hrefs) - len(self.others)

    def clicks(self) -> list[str]:
        """The href of each hyperlink."""
        others = zip(self.hrefs[self.plain :], self.others, strict=True)
        return self.hrefs[: self.plain] + [href for href, (kind, _) in others if ROLE_OF_KIND[kind] == Role.CLICK]


def add_links(
    facts: PageFacts,
    links: Links,
    resolve_all: Callable[[Collection[str]], Iterable[str | None]],
    url: str = "",
    anchors: Container[str] = (),
    *,
    follow: bool = True,
    obey_rel: bool = False,
) -> tuple[str, ...]:
    """Put the links among the facts, and return their distinct targets.

    `anchors` are those of the document at `url`. Without `follow`, its hyperlinks are all nofollow.
    """
    addresses, fragments = _split(links.hrefs)
    distinct = dict.fromkeys(addresses)
    targets = list(resolve_all(distinct))
    place_of_target = dict(zip(dict.fromkeys([None, *targets]), count(_NOWHERE)))
    unresolved = compress(distinct, map(not_, targets)) if None in targets else ()
    facts.unusable_links = find_unusable(links, addresses, unresolved)
    if len(place_of_target) == 1:
        return ()
    place_of_address = dict(zip(distinct, map(place_of_target.__getitem__, targets), strict=True))
    places = links.places = list(map(place_of_address.__getitem__, addresses))
    facts.roles = _roles(links, places, len(place_of_target) - 1, follow, obey_rel)
    hrefs = _fit_to_save(links.hrefs, addresses, place_of_address)
    facts.links = pack((places, hrefs, links.texts, links.lines, links.others))

    # Only a hyperlink's fragment names an anchor; an image's may name a part of a sprite.
    for at, (kind, _) in enumerate(links.others, links.plain):
        if kind != "hyperlink":
            fragments[at] = ""
    here = place_of_target.get(url)
    wanted: dict[int, list[str]] = {}
    for at, fragment in dict.fromkeys(compress(zip(places, fragments, strict=True), fragments)):
        if at != here or fragment not in anchors:  # most lead within their own page, and are settled here
            wanted.setdefault(at, []).append(fragment)
    wanted.pop(_NOWHERE, None)
    facts.fragments = pack(list(wanted.items())) if wanted else b""
    return tuple(filter(None, place_of_target))


def _split(hrefs: list[str]) -> tuple[list[str], list[str]]:
    """The addresses, and the fragments."""
    parts = list(map(str.partition, hrefs, repeat("#")))
    addresses = list(map(itemgetter(0), parts))
    if " " in "".join(addresses):  # a browser drops a final space, but not one before the fragment
        addresses = [address + mark if address.endswith(" ") else address for address, mark, _ in parts]
    return addresses, list(map(itemgetter(2), parts))


def _roles(links: Links, places: list[int], targets: int, follow: bool, obey_rel: bool) -> bytes:
    """Targets are numbered as they are met, so those of the plain hyperlinks come first."""
    clicked = max(places[: links.plain], default=_NOWHERE) + 1
    roles = bytearray([Role.CLICK | Role.FOLLOW if follow else Role.CLICK]) * clicked + bytes(targets - clicked)
    for at, (kind, rel) in zip(places[links.plain :], links.others, strict=True):
        if at != _NOWHERE:
            role = ROLE_OF_KIND[kind]
            is_nofollow = role in _CLICKED_OR_NEXT and (not follow or (obey_rel and "nofollow" in rel.lower().split()))
            roles[at] |= role | Role.FOLLOW if role & _FOLLOWED and not is_nofollow else role
    return bytes(roles)


def _fit_to_save(hrefs: list[str], addresses: list[str], place_of: dict[str, int]) -> list[str]:
    """As written, less any secret, and less the whole of an inline image or script."""
    changed = set(compress(place_of, map(_NOWHERE.__eq__, place_of.values())))
    if "@" in (written := "".join(place_of)) or "=" in written:
        changed.update(a for a in place_of if ("@" in a or "=" in a) and without_secrets(a) != a)
    kept = hrefs.copy() if changed else hrefs
    for at in compress(count(), map(changed.__contains__, addresses)) if changed else ():
        kept[at] = "" if place_of[addresses[at]] == _NOWHERE else without_secrets(hrefs[at])
    return kept
