"""Which tags and attributes are links, and of what kind. Both parsers' trees go through this table."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import compress, count, repeat
from operator import attrgetter, not_

from turbohtml import Element, Node

from sitegraph.parse.css import without_namespaces
from sitegraph.parse.facts import Rules
from sitegraph.parse.links import Links

_BY_REL = "by rel"
KINDS: dict[tuple[str, str | None], str] = {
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
    ("*", "background"): "image",
    ("*", "style"): "image",
    ("script", "src"): "script",
    ("audio", "src"): "media",
    ("video", "src"): "media",
    ("source", "src"): "media",
    ("track", "src"): "media",
    ("embed", "src"): "media",
    ("object", "data"): "media",
    ("style", None): "resource",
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


def links_in(tree: Node, rules: Rules, line_of: Callable[[Element], int | None]) -> Links:
    found: list[tuple[Element, str | None, str]] = tree.links()  # type: ignore[assignment]
    for tag, attribute, kind in rules.link_changes:
        if kind and not any(a == attribute and tag in ("*", e.tag) for e, a, _ in found):
            found += _unusual_links(tree, tag, attribute)
    if not found:
        return Links.none()
    elements, attributes, hrefs = zip(*found, strict=True)
    places = zip(map(attrgetter("tag"), elements), attributes, strict=True)
    kinds = list(map(_kinds(rules.link_changes).__getitem__, places))
    texts = list(map(str.strip, map(attrgetter("text"), elements)))
    for at in compress(count(), map("hyperlink".__ne__, kinds)):
        if kinds[at] == _BY_REL:
            kinds[at] = _kind_of_link_element(elements[at])
        elif attributes[at] is None and "@namespace" in texts[at] and hrefs[at] not in without_namespaces(texts[at]):
            kinds[at] = ""
        texts[at] = ""
    for at in compress(count(), map(not_, texts)):
        texts[at] = _label(elements[at])
    if max(map(len, texts)) > _MAX_TEXT:
        texts = [" ".join(text.split())[:_MAX_TEXT] if len(text) > _MAX_TEXT else text for text in texts]
    rels = list(map(Element.attr, elements, repeat("rel")))
    links = Links(list(hrefs), kinds, texts, rels, list(map(line_of, elements)))
    return links if all(kinds) else links.where(list(map(bool, kinds)))


class _Kinds(dict[tuple[str, str | None], str]):
    """The kind for any tag and attribute; empty if it is no link."""

    def __missing__(self, place: tuple[str, str | None]) -> str:
        return self.get(("*", place[1]), "")


@cache
def _kinds(changes: tuple[tuple[str, str, str | None], ...]) -> _Kinds:
    kinds = _Kinds(KINDS)
    for tag, attribute, kind in changes:
        for place in [(tag, attribute), *(place for place in kinds if tag == "*" and place[1] == attribute)]:
            kinds[place] = kind or ""
    return kinds


def _unusual_links(tree: Node, tag: str, attribute: str) -> Iterator[tuple[Element, str, str]]:
    """Links in an attribute that the user named, and that HTML itself gives no meaning."""
    for element in tree.iter_elements(None if tag == "*" else tag):
        if value := (element.attr(attribute) or "").strip():
            # The parser knows a srcset's grammar only under that name.
            as_standard = Element("img", {"srcset" if attribute.endswith("srcset") else "src": value})
            yield from ((element, attribute, link.url) for link in as_standard.links())


def _kind_of_link_element(element: Element) -> str:
    rels = (element.attr("rel") or "").lower().split()
    if "alternate" in rels and element.attr("hreflang"):
        return "hreflang"
    return next((_KIND_OF_REL[rel] for rel in rels if rel in _KIND_OF_REL), "")


def _label(element: Element) -> str:
    """What stands for a link that has no text."""
    image = element.find("img") if element.tag == "a" else None
    return (image or element).attr("alt") or element.attr("aria-label") or element.attr("hreflang") or ""
