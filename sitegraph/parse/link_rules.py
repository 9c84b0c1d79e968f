"""Which tags and attributes are links, and of what kind. Both parsers' trees go through this table."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import compress, count, repeat
from operator import attrgetter, not_

from turbohtml import Element, Node

from sitegraph.parse import css
from sitegraph.parse.facts import Rules
from sitegraph.parse.links import Links

_BY_REL = "by rel"
_TEXT = "#text"  # in place of an attribute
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
    ("*", "style"): "image",
    ("script", "src"): "script",
    ("audio", "src"): "media",
    ("video", "src"): "media",
    ("source", "src"): "media",
    ("track", "src"): "media",
    ("embed", "src"): "media",
    ("object", "data"): "media",
    ("style", _TEXT): "resource",
    ("link", "href"): _BY_REL,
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
}
_MAX_TEXT = 200  # an unclosed <a> can hold the rest of the page

LineOf = Callable[[Element], int | None]


def links_in(tree: Node, rules: Rules, line_of: LineOf) -> Links:
    kinds = _kinds(rules.link_changes)
    tags = kinds.keys() - {"*"}
    links, elements = Links(), []
    if kinds["a"] == _USUAL_ANCHOR:
        # Nearly every link is an <a href> with no rel, and these are taken together.
        links = _plain_hyperlinks(tree.select("a[href]:not([rel])"), line_of)
        elements, tags = tree.select("a[rel], a:not([href])"), tags - {"a"}
    elements += tree.iter_elements(tags)
    places = [(element, kinds[element.tag]) for element in elements]
    for attribute, kind in kinds["*"].items():
        places += ((element, {attribute: kind}) for element in tree.select(selector_of(attribute)))
    for element, kind_of_attribute in places:
        for attribute, kind in kind_of_attribute.items():
            value = element.text if attribute == _TEXT else element.attr(attribute)
            if value and (kind := _kind_of_link_element(element) if kind == _BY_REL else kind):
                text = (kind == "hyperlink" and element.text.strip()) or _label(element)
                for href in _hrefs_in(attribute, value):
                    links.add(href, kind, line_of(element), _clip(text), element.attr("rel") or "")
    return links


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


def _hrefs_in(attribute: str, value: str) -> Iterator[str]:
    if attribute in ("style", _TEXT):
        yield from css.links_in(value).hrefs
    elif attribute.endswith("srcset"):
        yield from (link.url for link in Element("img", {"srcset": value}).links())
    elif value.strip():
        yield value


def _kind_of_link_element(element: Element) -> str:
    rels = (element.attr("rel") or "").lower().split()
    if "alternate" in rels and element.attr("hreflang"):
        return "hreflang"
    return next((_KIND_OF_REL[rel] for rel in rels if rel in _KIND_OF_REL), "")


def _label(element: Element) -> str:
    """What stands for a link that has no text."""
    image = element.find("img") if element.tag == "a" else None
    labels = ((image or element).attr("alt"), *map(element.attr, ("aria-label", "title", "hreflang")))
    return next(filter(None, labels), "")


def _clip(text: str) -> str:
    return text if len(text) <= _MAX_TEXT else " ".join(text.split())[:_MAX_TEXT]
