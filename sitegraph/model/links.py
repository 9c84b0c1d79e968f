"""A link, and the roles that its kind gives its target."""

from typing import NamedTuple


class Role:
    """Bits for the ways in which a page links to a target. Plain ints, since they are in hot loops."""

    CLICK = 1
    FREE = 2  # a frame or a refresh: leads to a page at no click
    ASSET = 4
    CANONICAL = 8
    ALTERNATE = 16
    GUESS = 32
    FOLLOW = 64  # at least one of the links is not nofollow
    NEXT = 128  # <link rel=next> or prev: scripts and search engines follow it, but nobody clicks it

    PAGE = CLICK | FREE
    ANY = 255


ROLE_OF_KIND = {
    "hyperlink": Role.CLICK,
    "button": Role.CLICK,  # its script takes the click, so its fragment is never looked for
    "action": Role.CLICK,  # it asks for confirmation, or names a method
    "frame": Role.FREE,
    "drawing": Role.FREE | Role.ASSET,  # an SVG shown as a document, whose links work
    "refresh": Role.FREE,
    "image": Role.ASSET,
    "script": Role.ASSET,
    "style": Role.ASSET,
    "media": Role.ASSET,
    "resource": Role.ASSET,
    "share": Role.ASSET,  # the picture that other sites show for the page
    "feed": Role.ASSET,
    "sitemap": 0,  # read with the other XML sitemaps
    "next": Role.NEXT,
    "canonical": Role.CANONICAL,
    "hreflang": Role.ALTERNATE,
    "guess": Role.GUESS,
    "exempt": Role.GUESS,  # its author asks that it be not judged, but it may be the way to a page
}


class Link(NamedTuple):
    """One occurrence of a link in a page or a stylesheet."""

    source: str  # canonical URL of the page that holds it
    target: str  # canonical URL that it leads to
    href: str  # as written
    kind: str  # hyperlink, frame, image, script, style, media, canonical, ...
    text: str  # its text, or the alt text of its image
    rel: str
    fragment: str  # what follows the `#`
    line: int | None
