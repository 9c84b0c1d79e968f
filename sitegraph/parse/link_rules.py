"""Which tags and attributes are links, and of what kind. Both parsers' trees go through this table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import compress, count, repeat
from operator import attrgetter, not_

from turbohtml import Element, Node

from sitegraph.model.link_columns import Links
from sitegraph.model.links import ROLE_OF_KIND, Role
from sitegraph.parse import css, link_header
from sitegraph.parse.types import Document, Rules
from sitegraph.urls import canonical

_BY_REL = "by rel"
_BY_NAME = "by name"
_IN_TABLES = "in tables"
_TEXT = "#text"  # in place of an attribute
_LAZY = ("data-src", "data-srcset", "data-lazy-src", "data-lazy-srcset")
KINDS = {
    ("a", "href"): "hyperlink",
    ("a", "xlink:href"): "hyperlink",
    ("area", "href"): "hyperlink",
    ("frame", "src"): "frame",
    ("iframe", "src"): "frame",
    ("img", "src"): "image",
    ("img", "srcset"): "image",
    ("source", "srcset"): "image",
    ("input", "src"): "image",
    ("video", "poster"): "image",
    ("image", "href"): "image",
    ("image", "xlink:href"): "image",
    ("use", "href"): "image",
    ("use", "xlink:href"): "image",
    ("link", "imagesrcset"): "image",
    ("body", "background"): "image",
    ("*", "background"): _IN_TABLES,
    ("*", "style"): "image",
    # Where lazy loaders keep what they will load.
    **{(tag, attribute): "image" for tag in ("img", "source") for attribute in _LAZY},
    ("img", "data-original"): "image",
    ("img", "data-lazy"): "image",
    ("video", "data-poster"): "image",
    ("video", "data-src"): "media",
    ("iframe", "data-src"): "frame",
    ("iframe", "data-lazy-src"): "frame",
    ("*", "data-bg"): "image",
    ("*", "data-background-image"): "image",
    ("script", "src"): "script",
    ("audio", "src"): "media",
    ("video", "src"): "media",
    ("source", "src"): "media",
    ("track", "src"): "media",
    ("embed", "src"): "media",
    ("object", "data"): "media",
    ("style", _TEXT): "resource",
    ("link", "href"): _BY_REL,
    ("meta", "content"): _BY_NAME,
}
# Other relations name hosts (preconnect) or services (pingback), not files that could be missing.
_KIND_OF_REL = {
    "stylesheet": "style",
    "canonical": "canonical",
    "icon": "image",
    "apple-touch-icon": "image",
    "mask-icon": "image",
    "modulepreload": "script",
    "preload": "resource",
    "manifest": "resource",
    "apple-touch-icon-precomposed": "image",
    "image_src": "share",
    "next": "next",
    "prev": "next",
    "sitemap": "sitemap",
}
# Taken from the start page alone: WordPress offers a feed for every post, tag and author.
_OF_THE_SITE = ("feed", "sitemap")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_SHARE_IMAGES = ("og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src")
_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th")
_LAZY_ATTRIBUTES = {attribute for _, attribute in KINDS if attribute.startswith("data-")}
_IS_ADDRESS = re.compile(r"\s*(?:https?://|\.{0,2}/)|[^?#]*\.[a-z]\w{1,4}(?:[?#]|\s*$)", re.I)
_PLACEHOLDER = re.compile(r"[{}<>\[\]]|%7B|__\w+__|holder\.js", re.I)  # as in Shopify's "photo_{width}x.jpg"
_CANCELS_CLICK = re.compile(r"preventDefault|\breturn\b(?!\s+true)")
_ACTING_ATTRIBUTE = re.compile(r"confirm|hx-(?:post|put|patch|delete)$")
_EXEMPT = "[data-sitegraph-ignore], [data-proofer-ignore]"  # the second is html-proofer's and htmltest's
# These say what a page is, or that a link must not be followed.
_NEVER_EXEMPT = ("canonical", "hreflang", "sitemap", "action")
_MAX_TEXT = 200  # an unclosed <a> can hold the rest of the page

LineOf = Callable[[Element], int | None]


def links_in(tree: Node, document: Document, rules: Rules, line_of: LineOf) -> Links:
    kinds = _kinds(rules.link_changes)
    tags = kinds.keys() - {"*"}
    links, elements = Links(), []
    of_any_tag = tree.select(", ".join([*map(selector_of, kinds["*"]), _EXEMPT]))  # one walk of the tree for both
    has_exempt = any(element.matches(_EXEMPT) for element in of_any_tag)
    if kinds["a"] == _USUAL_ANCHOR and not (document.signed_in or has_exempt):
        # Nearly every link is an <a href> with no rel, and these are taken together.
        links = _plain_hyperlinks(tree.select("a[href]:not([rel], [onclick])"), line_of)
        elements, tags = tree.select("a:is([rel], [onclick], :not([href]))"), tags - {"a"}
    elements += tree.iter_elements(tags)
    places = [(element, kinds[element.tag]) for element in elements]
    places += zip(of_any_tag, repeat(kinds["*"]))
    if document.link and "href" in kinds["link"]:
        places += zip(_header_elements(tree, document), repeat(kinds["link"]))
    for element, kind_of_attribute in places:
        for attribute, kind in kind_of_attribute.items():
            value = element.text if attribute == _TEXT else element.attr(attribute)
            if value and (kind := _exact_kind(element, attribute, kind, document)):
                if kind == "next" and value in links.hrefs:  # it only repeats a hyperlink
                    continue
                text = (ROLE_OF_KIND[kind] == Role.CLICK and element.text.strip()) or _label(element)
                line = line_of(element) if element.parent else None
                is_exempt = has_exempt and kind not in _NEVER_EXEMPT and element.closest(_EXEMPT)
                for href in _hrefs_in(attribute, value):
                    if is_address(attribute, kind, href):
                        links.add(href, "exempt" if is_exempt else kind, line, _clip(text), element.attr("rel") or "")
    return links


def _header_elements(tree: Node, document: Document) -> Iterator[Element]:
    for element in link_header.elements_in(document.link):
        if tree.select("base"):  # which has no say in a header
            element.attrs["href"] = canonical(element.attr("href") or "", document.url) or ""
        yield element


def _exact_kind(element: Element, attribute: str, kind: str, document: Document) -> str:
    """What the rest of an element makes of the kind in the table. Empty if it is no link after all."""
    if kind == _BY_NAME:
        return "share" if is_share_image(element) else ""
    if kind == _IN_TABLES:
        return "image" if element.tag in _TABLE_PARTS else ""
    if kind == _BY_REL:
        kind = _kind_of_link_element(element)
        return kind if document.is_start or kind not in _OF_THE_SITE else ""
    if kind == "hyperlink":
        if document.signed_in and _acts(element):
            return "action"
        if "#" in (element.attr(attribute) or "") and _CANCELS_CLICK.search(element.attr("onclick") or ""):
            return "button"
    elif kind == "media" and element.tag in ("object", "embed"):
        path = re.split("[?#]", element.attr(attribute) or "")[0]
        if element.attr("type") == "image/svg+xml" or path.lower().endswith(".svg"):
            return "drawing"
    return kind


def is_share_image(meta: Element) -> bool:
    return (meta.attr("property") or meta.attr("name") or "").lower() in _SHARE_IMAGES


def is_address(attribute: str, kind: str, href: str) -> bool:
    """Where no browser reads it, a site may keep an id, a colour or a pattern that its script fills in."""
    if kind == "share" or attribute == "background" or attribute in _LAZY_ATTRIBUTES:
        return bool(_IS_ADDRESS.match(href)) and not _PLACEHOLDER.search(href)
    return True


def _acts(element: Element) -> bool:
    """Whether a link asks for confirmation, or has Rails, Turbo, htmx or the like send it by another method."""
    for name in element.attrs:
        value = (element.attr(name) or "").lower()
        if _ACTING_ATTRIBUTE.search(name) or ("click" in name and ("confirm" in value or "submit(" in value)):
            return True
        if name.endswith("method") and value in ("post", "put", "patch", "delete"):
            return True
    return False


def _plain_hyperlinks(elements: list[Element], line_of: LineOf) -> Links:
    hrefs: list[str] = list(map(Element.attr, elements, repeat("href")))  # type: ignore[arg-type]
    texts = list(map(str.strip, map(attrgetter("text"), elements)))
    for at in compress(count(), map(not_, texts)):
        texts[at] = _label(elements[at])
    if max(map(len, texts), default=0) > _MAX_TEXT:
        texts = list(map(_clip, texts))
    return Links(hrefs, texts, list(map(line_of, elements)))


@cache
def _kinds(changes: tuple[tuple[str, str, str | None], ...]) -> dict[str, dict[str, str]]:
    """By tag, then by attribute."""
    kinds = dict(KINDS)
    for tag, attribute, kind in changes:
        kinds = {(t, a): k for (t, a), k in kinds.items() if a != attribute or tag not in ("*", t)}
        if kind:
            kinds[tag, attribute] = kind
    by_tag: dict[str, dict[str, str]] = defaultdict(dict)
    for (tag, attribute), kind in kinds.items():
        by_tag[tag][attribute] = kind
    return by_tag


_USUAL_ANCHOR = _kinds(())["a"]


def selector_of(attribute: str) -> str:
    escaped = attribute.replace(":", "\\:")
    return '[style*="url(" i]' if attribute == "style" else f"[{escaped}]"


def holds_css(attribute: str, value: str) -> bool:
    return attribute in ("style", _TEXT) or (attribute in _LAZY_ATTRIBUTES and "url(" in value)


def _hrefs_in(attribute: str, value: str) -> list[str]:
    if holds_css(attribute, value):
        return css.links_in(value).hrefs
    if attribute.endswith("srcset"):
        return [link.url for link in Element("img", {"srcset": value}).links()]
    return [value] if value.strip() else []


def _kind_of_link_element(element: Element) -> str:
    kind = _kind_of_relation(element.attr("rel") or "", element.attr("type") or "", bool(element.attr("hreflang")))
    return "" if kind == "canonical" and _is_in_body(element) else kind


@lru_cache(maxsize=256)  # every page of a site has the same few
def _kind_of_relation(rel: str, content_type: str, has_language: bool) -> str:
    rels = rel.lower().split()
    if "alternate" in rels and content_type.lower() in _FEED_TYPES:
        return "feed"
    if "alternate" in rels and has_language:
        return "hreflang"
    return next((_KIND_OF_REL[each] for each in rels if each in _KIND_OF_REL), "")


def _is_in_body(element: Element) -> bool:
    """Where search engines ignore it. A tracking pixel in <noscript> ends the head only if scripts are off."""
    body = element.closest("body")
    return bool(body and body.parent and not body.parent.select("head > noscript:last-child"))


def _label(element: Element) -> str:
    """What stands for a link that has no text."""
    image = element.find("img") if element.tag == "a" else None
    alt = (image or element).attr("alt")
    return alt or element.attr("aria-label") or element.attr("title") or element.attr("hreflang") or ""


def _clip(text: str) -> str:
    return text if len(text) <= _MAX_TEXT else " ".join(text.split())[:_MAX_TEXT]
