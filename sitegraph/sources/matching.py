"""Whether a mention in a source file could have become a link, and which of several did."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

from sitegraph.model.links import ROLE_OF_KIND, Link, Role
from sitegraph.sources.mentions import Form, Mention
from sitegraph.sources.names import address_of, ends_with, names_in, squashed, wording

_LABEL = re.compile(r"""\b(?:text|title|name|label)["']?\s*[:=]\s*["']?([^"',\n]+)""")


class Likeness(IntEnum):
    NONE = 0
    POSSIBLE = 1
    CLOSE = 2
    SAME = 3


class Grade(NamedTuple):
    text: Likeness
    address: Likeness


#: Whether the page at a URL was made from a file whose path ends in these names.
IsNamed = Callable[[str, tuple[str, ...]], bool]


def grade(link: Link, mention: Mention, is_named: IsNamed) -> Grade | None:
    """None if the mention cannot have become the link."""
    address = _by_address(link, mention, is_named)
    text = address and _by_text(link, mention, address)
    return Grade(text, address) if text else None


def _by_address(link: Link, mention: Mention, is_named: IsNamed) -> Likeness:
    written, href, target = mention.address, address_of(link.href), address_of(link.target)
    if written.plain == href.plain:
        return Likeness.SAME
    if written.fragment != href.fragment or (written.query and written.query != href.query):
        return Likeness.NONE
    if written.host:
        return Likeness.CLOSE if (written.host, written.names) == (target.host, target.names) else Likeness.NONE
    page = address_of(link.source)
    if target.host != page.host:
        return Likeness.NONE
    if not written.path:
        return Likeness.CLOSE if written.fragment and target.names == page.names else Likeness.NONE
    from_file = names_in(posixpath.normpath(posixpath.join(posixpath.dirname(mention.file), written.path)))
    if not written.path.startswith("/") and from_file and is_named(link.target, from_file):
        return Likeness.CLOSE
    if written.names and (ends_with(target.names, written.names) or is_named(link.target, written.names)):
        return Likeness.POSSIBLE
    # Only its anchor can tell a link to the home page.
    return Likeness.POSSIBLE if written.fragment and not written.names else Likeness.NONE


def _by_text(link: Link, mention: Mention, address: Likeness) -> Likeness:
    roles, text = ROLE_OF_KIND[link.kind], wording(link.text)
    if not roles & Role.CLICK:
        # What is no file, such as a canonical link, has the address of a page, which any menu mentions.
        if mention.form is Form.LINK or not (roles & Role.ASSET or address is Likeness.SAME):
            return Likeness.NONE
        if mention.form is Form.IMAGE and link.kind != "image":
            return Likeness.POSSIBLE if link.kind in ("media", "resource") else Likeness.NONE
        if mention.text and text:
            return Likeness.SAME if mention.text == text else Likeness.POSSIBLE
        return Likeness.POSSIBLE if mention.form is Form.VALUE else Likeness.CLOSE
    if mention.form is Form.IMAGE:  # a theme links a picture to itself
        return Likeness.POSSIBLE
    if mention.text:
        if text == mention.text:
            return Likeness.SAME
        return Likeness.CLOSE if text and (text in mention.text or mention.text in text) else Likeness.NONE
    if text and (text in squashed(mention.around) or text == squashed(mention.address.plain)):
        return Likeness.CLOSE
    # A theme adds words of its own, as in "Next: Deploy".
    if any(label and label in text for label in map(squashed, _LABEL.findall(mention.around))):
        return Likeness.CLOSE
    return Likeness.NONE if mention.form is Form.VALUE else Likeness.POSSIBLE


def pair(
    links: Sequence[Link], mentions: Sequence[Mention], key: str, kind: str, is_named: IsNamed
) -> dict[int, Mention | None]:
    """Give each mention that has this key to one of a page's links of this kind, by its place; the best fits first.

    Each kind is paired apart, since one image may also become a link to itself, and a preload.
    Links that are alike take their mentions in order. None stands for a link that may be any of several, or none.
    """
    alike: dict[Link, list[int]] = defaultdict(list)
    for place, link in enumerate(links):
        if link.kind == kind and address_of(link.href).key == key:
            alike[link._replace(line=None)].append(place)
    keyed = [at for at, mention in enumerate(mentions) if mention.address.key == key]
    fits: dict[Grade, dict[Link, list[int]]] = defaultdict(lambda: defaultdict(list))
    for link in alike:
        for at in keyed:
            if found := grade(link, mentions[at], is_named):
                fits[found][link].append(at)

    paired: dict[int, Mention | None] = {}
    taken: set[int] = set()
    for best in sorted(fits, reverse=True):
        rivals: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for link, fitting in fits[best].items():
            if free := tuple(at for at in fitting if at not in taken):
                rivals[free] += (place for place in alike[link] if place not in paired)
        for free, places in rivals.items():
            if not places:
                continue
            chosen = sorted(places)
            if len(chosen) > len(free):  # the others are the template's
                chosen = [place for place in chosen if _has_neighbour(links, place, mentions, free, is_named)]
            if len(chosen) == len(free) and taken.isdisjoint(free):
                paired |= {place: mentions[at] for place, at in zip(chosen, free, strict=True)}
            elif len(places) <= len(free) and len({(mentions[at].file, mentions[at].line) for at in free}) == 1:
                paired |= dict.fromkeys(places, mentions[free[0]])
            else:
                paired |= dict.fromkeys(places)
            taken.update(free)
    return paired


def _has_neighbour(
    links: Sequence[Link], place: int, mentions: Sequence[Mention], among: Sequence[int], is_named: IsNamed
) -> bool:
    """Whether the link before or after this one was written just before or after one of these mentions."""
    for step in (-1, 1):
        beside = _next_hyperlink(links, place, step)
        for at in among if beside else ():
            others = mentions[at + 1 :] if step > 0 else mentions[:at][::-1]
            written = next((each for each in others if each.form is Form.LINK), None)
            if beside and written and grade(beside, written, is_named):
                return True
    return False


def _next_hyperlink(links: Sequence[Link], place: int, step: int) -> Link | None:
    """Headings' links to themselves are passed over: nobody wrote them."""
    others = links[place + 1 :] if step > 0 else links[:place][::-1]
    return next((link for link in others if link.kind == "hyperlink" and not link.href.startswith("#")), None)
