"""Reads a page's Signs, and the gist of its prose."""

import re
from array import array
from urllib.parse import unquote
from zlib import crc32

from turbohtml import Element, Node

from sitegraph.model.kind_signs import Signs
from sitegraph.parse.resolver import Resolver

_MOST_NAMES = 12
_HEAD = 4000  # bytes in which a wiki names its software
_PLAIN_NAME = re.compile(r"(?<!\S)[^\s\d]{1,40}(?!\S)")
# MediaWiki, DokuWiki, Redmine, Trac, MoinMoin, PmWiki, Confluence, XWiki, Gollum and Tiki.
_RED_LINKS = (
    "a.new[href*='redlink=1'], a.wikilink2, a.wiki-page.new, a.missing.wiki, a.nonexistent, a.createlinktext, "
    "a.createlink, .wikicreatelink a, a.internal.absent, a.wikinew"
)
_TABS_AND_TRAILS = "nav, header, [role=navigation], [rel~=discussion], [class*=breadcrumb]"
_PLAIN_HEADING = ":is(h1, h2):not(:has(a))"
_WORD = re.compile(r"[^\W\d_]+")
_PASSAGES, _SHORTEST_PASSAGE = 8, 30


def read(
    tree: Node,
    source: bytes,
    metas: list[Element],
    schema_types: list[str],
    targets: tuple[str, ...],
    resolve: Resolver,
) -> Signs:
    """A look at the `source` spares most pages a search of the tree."""
    types = [(meta.attr("content") or "")[:40] for meta in metas if meta.attr("property") == "og:type"]
    types += schema_types
    body = tree.find("body")
    classes = _PLAIN_NAME.findall(body.attr("class") or "") if body else []
    forms = sorted(set(filter(None, map(_fingerprint, tree.select("form")))))
    signs = Signs(list(dict.fromkeys(types))[:_MOST_NAMES], classes[:_MOST_NAMES], forms)
    addresses = "".join(targets)
    own_wiki = resolve("/wiki") or ""
    may_be_wiki = b"iki" in source[:_HEAD] or "redlink" in addresses or "doku" in addresses or own_wiki in addresses
    if may_be_wiki and (red_links := tree.select(_RED_LINKS)):
        place_of = {target: place for place, target in enumerate(targets)}
        for link in red_links:
            if (place := place_of.get(resolve(link.attr("href") or "") or "")) is not None:
                (signs.invited if link.closest(_TABS_AND_TRAILS) else signs.missing).append(place)
    return signs


def _fingerprint(form: Element) -> int:
    """0 for a form with nothing to fill in."""
    fields = [
        field for field in form.select("input, textarea, select") if field.attr("type") not in ("hidden", "submit")
    ]
    if not fields:
        return 0
    names = {word for field in fields for word in _WORD.findall(field.attr("name") or field.tag)}
    has_password = any((field.attr("type") or "").lower() == "password" for field in fields)
    return crc32(" ".join(sorted(names)).encode()) * 2 + has_password


def gist(tree: Node, url: str, resolve: Resolver) -> bytes:
    """Hashes of the longest passages of its own prose, without numbers and the words of the URL. It prunes the tree."""
    # What follows a linked heading is a teaser, and so another page's prose.
    for link in tree.select(":is(h1, h2, h3, h4) a[href]:not([href*='#'])"):
        teaser = link.closest("article, li") or link.closest("div, section")
        if teaser and resolve(link.attr("href") or "") != url and not teaser.select_one(_PLAIN_HEADING):
            teaser.attrs["hidden"] = ""
    echoed = set(_WORD.findall(unquote(re.sub(r"[?&][^=&]*=", " ", url)).lower()))
    texts = sorted(tree.remove("a, script, style, title, select, [hidden]").stripped_strings, key=len)[-_PASSAGES:]
    passages = (" ".join(word for word in _WORD.findall(text.lower()) if word not in echoed) for text in texts)
    return array("I", (crc32(passage.encode()) for passage in passages if len(passage) > _SHORTEST_PASSAGE)).tobytes()
