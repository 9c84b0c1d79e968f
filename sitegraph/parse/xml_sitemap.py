"""The URLs that an XML sitemap lists, in any of its forms: urlset, index, RSS, Atom or text."""

import re
import zlib
from contextlib import suppress
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

import webencodings
lazy from lxml import etree

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_SIZE = 52_428_800  # the protocol's limit, after gunzip
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[[^<]*?\]\]>)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")


class Entries(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


class PartialEntries(Entries):
    """Of a file that is damaged or cut short, and so may have listed more."""


def read(body: bytes, *, is_cut: bool = False) -> Entries:
    """Whatever can be made out: a damaged file gives its sound entries, and junk gives none."""
    if body.startswith(b"\x1f\x8b"):
        unpacker = zlib.decompressobj(wbits=31)
        with suppress(zlib.error):
            body = unpacker.decompress(body, MAX_SIZE)
        is_cut = not unpacker.eof
    declared = re.match(rb"\s*<\?xml[^>]*encoding=.((?!utf)[\w-]+)", body, re.I)
    text = webencodings.decode(body, (declared and webencodings.lookup(declared[1].decode())) or "utf-8")[0]
    # Blank lines or a server's warnings may come first.
    if root := re.search(r"<((?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF))\b", text[:100_000]):
        if (end := text.rfind(f"</{root[1]}")) >= 0:
            return _read_xml(f"{text[root.start() : end]}</{root[1]}>")
        # It may end in the middle of a URL, which would pass for another.
        return _read_xml(text[root.start() : text.rfind(">") + 1])
    if "<" in text[:1000]:
        return Entries([], [])
    lines = [line.strip() for line in text.splitlines()]
    pages = [line for line in (lines[:-1] if is_cut else lines) if line.lower().startswith(("http://", "https://"))]
    return PartialEntries(pages, []) if is_cut else Entries(pages, [])


def _read_xml(text: str) -> Entries:
    listing = Entries([], [])
    # A recovering parser would drop a bare "&y" from "?x=1&y=2", and so invent a URL.
    source = BytesIO(_BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text).encode())
    tags = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
    entries = etree.iterparse(source, tag=tags, recover=True, resolve_entities=False, encoding="utf-8")
    with suppress(etree.XMLSyntaxError):
        for _, entry in entries:
            with suppress(UnicodeDecodeError):  # a recovering parser lets "&#xD800;" through
                if address := _address_in(entry):
                    (listing.sitemaps if entry.tag.endswith("sitemap") else listing.pages).append(address)
            entry.clear()
    return PartialEntries(*listing) if entries.error_log.filter_from_fatals() else listing


def _address_in(entry: _Element) -> str:
    namespace = entry.tag[: entry.tag.find("}") + 1]  # <image:loc> is no page
    for child in entry:
        is_address = child.tag in (namespace + "loc", namespace + "link") and child.get("rel") in (None, "alternate")
        if is_address and (address := (child.get("href") or child.text or "").strip()):
            return address
    return (entry.text or "").strip() if entry.tag.endswith("sitemap") else ""  # some indexes leave <loc> out
