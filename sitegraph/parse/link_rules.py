"""Which tags and attributes are links, and of what kind. Both parsers' trees go through this table."""

from collections.abc import Callable, Iterator
from functools import cache

from turbohtml import Element, Node

from sitegraph.parse.css import without_namespaces
from sitegraph.parse.facts import RawLink, Rules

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


def links_in(tree: Node, rules: Rules, line_of: Callable[[Element], int | None]) -> Iterator[RawLink]:
    kinds = _kinds(rules.link_changes)
    found: list[tuple[Element, str | None, str]] = tree.links()  # type: ignore[assignment]
    for tag, attribute, kind in rules.link_changes:
        if kind and not any(a == attribute and tag in ("*", e.tag) for e, a, _ in found):
            found += _unusual_links(tree, tag, attribute)
    for element, name, href in found:
        kind = kinds.get((element.tag, name)) or kinds.get(("*", name))
        if kind == "hyperlink":
            text = element.text.strip() or _label(element)
            yield href, kind, text[:_MAX_TEXT], element.attr("rel") or "", line_of(element)
            continue
        if kind is _BY_REL:
            kind = _kind_of_link_element(element)
        elif name is None and "@namespace" in element.text and href not in without_namespaces(element.text):
            continue
        if kind:
            yield href, kind, _label(element)[:_MAX_TEXT], element.attr("rel") or "", line_of(element)


@cache
def _kinds(changes: tuple[tuple[str, str, str | None], ...]) -> dict[tuple[str, str | None], str | None]:
    kinds: dict[tuple[str, str | None], str | None] = dict(KINDS)
    for tag, attribute, kind in changes:
        kinds |= {key: kind for key in kinds if tag in ("*", key[0]) and key[1] == attribute}
        kinds[tag, attribute] = kind
    return kinds


def _unusual_links(tree: Node, tag: str, attribute: str) -> Iterator[tuple[Element, str, str]]:
    """Links in an attribute that the user named, and that HTML itself gives no meaning."""
    for element in tree.iter_elements(None if tag == "*" else tag):
        if value := (element.attr(attribute) or "").strip():
            # The parser knows a srcset's grammar only under that name.
            as_standard = Element("img", {"srcset" if attribute.endswith("srcset") else "src": value})
            yield from ((element, attribute, link.url) for link in as_standard.links())


def _kind_of_link_element(element: Element) -> str | None:
    rels = (element.attr("rel") or "").lower().split()
    if "alternate" in rels and element.attr("hreflang"):
        return "hreflang"
    return next((_KIND_OF_REL[rel] for rel in rels if rel in _KIND_OF_REL), None)


def _label(element: Element) -> str:
    """What stands for a link that has no text."""
    image = element.find("img") if element.tag == "a" else None
    return (image or element).attr("alt") or element.attr("aria-label") or element.attr("hreflang") or ""
