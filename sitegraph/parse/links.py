"""A document's links as columns, resolved and packed.

A large site has millions of links, so whatever is done for each is done by `map`, a column at a time.
Python's own loops are left for each distinct href and for links other than plain hyperlinks.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass, field

from sitegraph.model import ROLE_OF_KIND, Role, pack
from sitegraph.parse.facts import Facts
from sitegraph.urls import without_secrets

_FOLLOWED = Role.PAGE | Role.GUESS


@dataclass(slots=True)
class Links:
    hrefs: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    lines: list[int | None] = field(default_factory=list)
    #: The kind and rel of the last so many. Those before them are hyperlinks with no rel.
    others: list[tuple[str, str]] = field(default_factory=list)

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
        return self.hrefs[: self.plain] + [href for href, (kind, _) in others if kind == "hyperlink"]


def add_links(
    facts: Facts,
    links: Links,
    resolve: Callable[[str], str | None],
    url: str = "",
    anchors: Container[str] = (),
    *,
    follow: bool = True,
    obey_rel: bool = False,
) -> None:
    """`anchors` are those of the document at `url`. Without `follow`, its hyperlinks are all nofollow."""
    place_of_target: dict[str | None, int] = {None: -1}  # None stands for what is no web address
    place_of_address: dict[str, int] = {}
    place_of_href: dict[str, int] = {}
    fragments: dict[int, list[str]] = {}
    # Only a hyperlink's fragment names an anchor; an image's may name a part of a sprite.
    for hrefs, is_click in ((links.clicks(), True), (links.hrefs[links.plain :], False)):
        for href in dict.fromkeys(hrefs):
            address, _, fragment = href.partition("#")
            at = place_of_address.get(address)
            if at is None:
                target = resolve(href if address[-1:] == " " else address)  # only a final space is dropped
                at = place_of_address[address] = place_of_target.setdefault(target, len(place_of_target) - 1)
            place_of_href[href] = at
            # Most fragments lead within their own page, and are settled here.
            if fragment and is_click and not (fragment in anchors and at == place_of_target.get(url)):
                fragments.setdefault(at, []).append(fragment)
    fragments.pop(-1, None)
    facts.targets = tuple(filter(None, place_of_target))
    if not facts.targets:
        return

    places = list(map(place_of_href.__getitem__, links.hrefs))
    roles = bytearray(len(place_of_target))  # the last is where -1 lands
    plain_role = Role.CLICK | Role.FOLLOW * follow
    for at in set(places[: links.plain]):
        roles[at] = plain_role
    for at, (kind, rel) in zip(places[links.plain :], links.others, strict=True):
        role = ROLE_OF_KIND[kind]
        is_nofollow = role == Role.CLICK and (not follow or (obey_rel and "nofollow" in rel.lower().split()))
        roles[at] |= role | Role.FOLLOW if role & _FOLLOWED and not is_nofollow else role
    facts.roles = bytes(roles[:-1])

    # The saved href is as written, less any secret, and less the whole of an inline image or script.
    changed = {
        a for a, at in place_of_address.items() if at < 0 or (("@" in a or "=" in a) and without_secrets(a) != a)
    }
    if changed:
        kept = {h: without_secrets(h) * (at >= 0) for h, at in place_of_href.items() if h.partition("#")[0] in changed}
        links.hrefs = list(map(kept.get, links.hrefs, links.hrefs))
    facts.links = pack((places, links.hrefs, links.texts, links.lines, links.others))
    facts.fragments = pack(list(fragments.items())) if fragments else b""
