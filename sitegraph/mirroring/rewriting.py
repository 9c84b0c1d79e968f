"""A page or a stylesheet as it must be to work from disk. Every byte that need not change is kept."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache
from html import escape
from itertools import compress, product, repeat
from typing import NamedTuple

import turbohtml
from msgspec.structs import replace
from turbohtml import Element, Node, Text

from sitegraph.mirroring.addresses import Address, Addresses
from sitegraph.mirroring.encodings import PRESCAN, Source
from sitegraph.parse.css import resolved_elsewhere
from sitegraph.parse.document import SVG
from sitegraph.parse.html import SELF_CLOSED, base_of, html_elements
from sitegraph.parse.link_rules import KINDS, holds_css, is_address, is_share_image, selector_of
from sitegraph.parse.types import Document, Rules

_XHTML = "application/xhtml+xml"
REWRITTEN_TYPES = ("text/html", _XHTML, "text/css", SVG)
# The crawler follows none of these, but they too would lead nowhere from a file.
_NOT_CRAWLED = (("form", "action"), ("button", "formaction"), ("input", "formaction"))
# A file has no origin, so a browser refuses whatever must pass a check of one.
_ORIGIN_CHECKS = ("integrity", "crossorigin")
_OPENING = re.compile(r"(?:\s|<[!?][^>]*>|<html\b[^>]*>)*+(?:<head\b[^>]*>)?", re.I)

AddressesFor = Callable[[str, str], Addresses]  # given a base URL and an encoding


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def rewritten(document: Document, rules: Rules, addresses_for: AddressesFor) -> bytes:
    if document.content_type == "text/css":
        return _stylesheet(document, addresses_for)
    if document.content_type == SVG:
        return _drawing(document, rules, addresses_for)
    return _page(document, rules, addresses_for)


def _drawing(document: Document, rules: Rules, addresses_for: AddressesFor) -> bytes:
    try:
        text = document.body.decode()
    except UnicodeDecodeError:  # compressed, or in a rare encoding
        return document.body
    return _edited(text, _link_edits(_located(text), rules, addresses_for(document.url, "utf-8"))).encode()


def _stylesheet(document: Document, addresses_for: AddressesFor) -> bytes:
    source = Source(document)
    css = _css(source.text, addresses_for(document.url, source.encoding))
    return source.encode(f'@charset "{source.encoding}";{css}' if source.needs_charset else css)


def _page(document: Document, rules: Rules, addresses_for: AddressesFor) -> bytes:
    if document.content_type == _XHTML:
        document = replace(document, body=SELF_CLOSED.sub(rb"<\1\2></\1>", document.body))
    source = Source(document)
    text = source.text
    tree = _located(text)
    addresses = addresses_for(base_of(tree, document.url), source.encoding)

    edits = {*_link_edits(tree, rules, addresses), *_style_edits(tree, text, addresses)}
    for base in html_elements(tree, "base"):
        edits.update(_change(base, "href", None))
    for policy in tree.select('meta[http-equiv="content-security-policy" i]'):  # it names origins that are gone
        edits.update(_change(policy, "http-equiv", None))
    if metas := "".join(_metas_for_headers(document, source, addresses)):
        opening = _OPENING.match(text, 0, PRESCAN // 2)
        at = opening.end() if opening else 0
        edits.add(_Edit(at, at, metas))
    return source.encode(_edited(text, edits))


def _located(text: str) -> Node:
    # The parser's offsets would count CR LF as one character.
    return turbohtml.parse(text.replace("\r", "\n"), source_locations=True, allow_declarative_shadow_roots=False)


def _edited(text: str, edits: Iterable[_Edit]) -> str:
    pieces: list[str] = []
    position = 0
    for edit in sorted(edits):
        if edit.start >= position:
            pieces += text[position : edit.start], edit.text
            position = edit.end
    return "".join([*pieces, text[position:]])


def _metas_for_headers(document: Document, source: Source, addresses: Addresses) -> Iterator[str]:
    """What only the server's headers said."""
    if source.needs_charset:
        yield f'<meta charset="{source.encoding}"/>'
    if document.refresh:
        yield f'<meta http-equiv="refresh" content="{escape(_refresh(document.refresh, addresses))}"/>'


@cache
def _attributes(link_changes: tuple[tuple[str, str, str | None], ...]) -> dict[str, list[str]]:
    """Those that hold links, by tag. A link that the crawl is told to ignore must still lead somewhere."""
    by_tag: dict[str, list[str]] = {}
    for tag, attribute in dict.fromkeys([*KINDS, *_NOT_CRAWLED, *(change[:2] for change in link_changes)]):
        by_tag.setdefault(tag, []).append(attribute)
    return by_tag


def _link_places(tree: Node, rules: Rules, addresses: Addresses) -> Iterator[tuple[Element, str]]:
    attributes = _attributes(rules.link_changes)
    # Nearly every link is an <a href> that can stay as it is, and those are sifted out together.
    anchors = tree.select("a[href]")
    targets = [(anchor.attr("href") or "").partition("#")[0] for anchor in anchors]
    changing = addresses.changing(set(targets))
    yield from zip(compress(anchors, map(changing.__contains__, targets)), repeat("href"))
    for element in tree.iter_elements(attributes.keys() - {"*", "a", "style"}):
        yield from zip(repeat(element), attributes[element.tag])
    for tag in ("a", "*"):
        names = [name for name in attributes[tag] if (tag, name) != ("a", "href")]
        yield from product(tree.select(", ".join(tag + selector_of(name) for name in names)), names)


def _link_edits(tree: Node, rules: Rules, addresses: Addresses) -> Iterator[_Edit]:
    for element, attribute in _link_places(tree, rules, addresses):
        if (old := element.attr(attribute)) is not None:
            new, is_local = _new_value(element, attribute, old, addresses)
            if new != old:
                yield from _change(element, attribute, new)
            for check in filter(element.attrs.__contains__, _ORIGIN_CHECKS) if is_local else ():
                yield from _change(element, check, None)


def _new_value(element: Element, attribute: str, value: str, addresses: Addresses) -> Address:
    if attribute == "href" and element.tag in ("a", "area"):
        return addresses.nearest(value)
    if holds_css(attribute, value):
        return Address(_css(value, addresses), False)
    if (element.tag, attribute) == ("meta", "content") and not is_share_image(element):
        is_refresh = (element.attr("http-equiv") or "").lower() == "refresh"
        return Address(_refresh(value, addresses) if is_refresh else value, False)
    if attribute.endswith("srcset"):
        return Address(_relinked(Element("img", {"srcset": value}), addresses).attr("srcset") or "", True)
    if not is_address(attribute, "share" if element.tag == "meta" else "", value):
        return Address(value, False)
    is_for_server = attribute == "formaction" or (element.attr("method") or "").lower() == "post"
    if is_for_server or "canonical" in (element.attr("rel") or "").lower().split():
        return addresses.live(value)
    return addresses.nearest(value) if _names_a_file(value) else Address(value, False)


def _style_edits(tree: Node, text: str, addresses: Addresses) -> Iterator[_Edit]:
    for style in tree.iter_elements("style"):
        if (place := style.source_location) and place.end_tag:
            start, end = place.start_tag.end_offset, place.end_tag.start_offset
            yield _Edit(start, end, _css(text[start:end], addresses))


def _change(element: Element, attribute: str, value: str | None) -> Iterator[_Edit]:
    """None removes the attribute. An element that the parser made up, as a clone, has no place to edit."""
    if (place := element.source_location) and (span := place.attrs.get(attribute)):
        yield _Edit(span.start_offset, span.end_offset, "" if value is None else f'{attribute}="{escape(value)}"')


def _css(css: str, addresses: Addresses) -> str:
    return _relinked(Element("style", children=[Text(css)]), addresses, resolved_elsewhere(css)).text


def _refresh(content: str, addresses: Addresses) -> str:
    return _relinked(Element("meta", {"http-equiv": "refresh", "content": content}), addresses).attr("content") or ""


def _relinked(element: Element, addresses: Addresses, kept: Container[str] = ()) -> Element:
    def relink(href: str) -> str | None:
        if href in kept:
            return None
        return new if _names_a_file(href) and (new := addresses.nearest(href).href) != href else None

    element.rewrite_links(relink)
    return element


def _names_a_file(href: str) -> bool:
    """Outside a hyperlink, "#id" is a part of this very document, whatever its base."""
    return href.strip()[:1] not in ("", "#")
