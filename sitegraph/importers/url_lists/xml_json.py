"""XML and JSON: sitemaps, feeds, WordPress exports, and other tools' results."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec

from sitegraph.importers.files import json_rows
from sitegraph.importers.url_lists.types import Entry, LeftOut, UnreadableError, UrlList
from sitegraph.parse import xml_sitemap
from sitegraph.words import byte_size, count

_LARGEST = 250_000_000  # these are read whole
_ITEM = re.compile(r"(?=<item>|</channel>)")
# WordPress exports drafts, attachments, menu items and theme parts along with its pages.
_UNPUBLISHED = re.compile(
    r"<wp:status>(?!(?:<!\[CDATA\[)?publish)"
    r"|<wp:post_type>(?:<!\[CDATA\[)?(?:nav_menu_item|wp_|wpcf7_|acf-|custom_css|oembed_cache|product_variation)"
)


def is_xml(start: str) -> bool:
    return bool(re.match(r"<(?:[?!]|(?!https?:)[\w:]+[\s>])", start))


def is_json(start: str) -> bool:
    return bool(re.match(r'\{\s*"|\[\s*["{\[]', start))


def read_xml(lines: Iterable[str]) -> UrlList:
    parts = _ITEM.split(_whole(lines))
    published = [part for part in parts if not _UNPUBLISHED.search(part)]
    # The text is decoded already, and a byte-order mark overrules the encoding that it declares.
    listing = xml_sitemap.read("".join(published).encode("utf-8-sig"))
    if listing.sitemaps and not listing.pages:
        named = count(len(listing.sitemaps), "XML sitemap")
        raise UnreadableError(f"is an index of {named}, and lists no pages. Give those files, or a ZIP of them")
    if not listing.pages:
        raise UnreadableError("is HTML or XML with no entries of an XML sitemap or a feed. Export the list as CSV")
    drafts = [LeftOut("for drafts, attachments and menus", len(parts) - len(published))]
    return UrlList(chain(map(Entry, listing.pages), drafts))


def json_tables(sample: list[str], lines: Iterable[str]) -> Iterator[Iterator[list[str]]]:
    """A record a line makes one table. So does each of a document's outermost arrays."""
    first = [line for line in sample if line.strip()][:2]
    if len(first) == 2 and all(map(json_rows.decoded, first)):
        return iter([json_rows.table(map(json_rows.decoded, filter(str.strip, lines)))])
    try:
        return map(json_rows.table, _arrays(msgspec.json.decode(_whole(lines))))
    except msgspec.DecodeError as error:
        raise UnreadableError(f"is damaged ({error}). Export it again") from None


def _arrays(value: Any) -> Iterator[list[Any]]:
    if isinstance(value, list):
        yield value
    elif isinstance(value, dict):
        for inner in value.values():
            yield from _arrays(inner)


def _whole(lines: Iterable[str]) -> str:
    pieces, size = [], 0
    for line in lines:
        pieces.append(line)
        size += len(line)
        if size > _LARGEST:
            raise UnreadableError(f"is XML or JSON of more than {byte_size(_LARGEST)}. Split it, or export it as CSV")
    return "".join(pieces)
