"""What goes into a parser and what comes out, in forms that are cheap to send between processes."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

import webencodings
from msgspec import Struct

from sitegraph.model import ROLE_OF_KIND, Role, pack
from sitegraph.urls import QueryRule, canonical, folder_of, fragment_of, without_secrets

# Href, kind, text, rel and line.
RawLink = tuple[str, str, str, str, int | None]

_FOLLOWED_CLICK = Role.CLICK | Role.FOLLOW


class Rules(NamedTuple):
    """The controls that decide what a parser finds."""

    parser: str = "turbohtml"
    query: QueryRule = QueryRule()
    link_changes: tuple[tuple[str, str, str | None], ...] = ()  # tag, attribute, kind or None to ignore
    obey_nofollow: bool = False
    guess_urls: bool = False
    robot: str = "sitegraph"  # the name that robots directives call us by


class Document(Struct, gc=False):
    url: str
    body: bytes
    content_type: str
    charset: str = ""
    refresh: str = ""  # the Refresh header
    robots: str = ""  # the X-Robots-Tag headers, one a line
    take_links: bool = True


class Facts(Struct, gc=False):
    """The part of a Record that a body decides. Its URLs are not yet numbered."""

    digest: int = 0
    title: str | None = None
    noindex: bool = False
    redirect: str | None = None
    problem: str = ""
    targets: tuple[str, ...] = ()
    roles: bytes = b""
    links: bytes = b""
    anchors: bytes = b""
    fragments: bytes = b""


class Resolver:
    """Turns the hrefs of one document into canonical URLs."""

    def __init__(self, base: str, encoding: str, rule: QueryRule) -> None:
        self.base, self.rule = base, rule
        self.folder = folder_of(base)
        self.codec = None if encoding.lower().startswith("utf-") else webencodings.lookup(encoding)

    def __call__(self, href: str) -> str | None:
        if self.codec and "?" in href and not href.isascii():
            # WHATWG URL, query state: a query is in the page's encoding, a path always in UTF-8.
            path, _, query = href.partition("?")
            encoded = self.codec.codec_info.encode(query, "xmlcharrefreplace")[0]
            href = f"{path}?{_escape_query(encoded)}"
        # Only an empty path makes the page's own name matter, so neighbours share most answers.
        has_path = href[:1] > " " and href[0] not in "?#" and not href.partition("?")[0].endswith(":")
        return _canonical(href, self.folder if has_path else self.base, self.rule)


_canonical = lru_cache(maxsize=1 << 15)(canonical)


def _escape_query(encoded: bytes) -> str:
    return re.sub(r"&#(\d+);", r"%26%23\1%3B", quote(encoded, safe=bytes(range(128))))


def add_links(
    facts: Facts,
    links: Iterable[RawLink],
    resolve: Resolver,
    *,
    url: str = "",
    anchors: frozenset[str] = frozenset(),
    follow: bool = True,
    obey_rel: bool = False,
) -> None:
    """Resolve and pack a document's links. This loop runs once for every link of a site."""
    place_of_href: dict[str, int] = {}  # -1 for what is no web address
    place_of_target: dict[str, int] = {}
    roles = bytearray()
    fragments: dict[int, dict[str, None]] = {}
    rows = []
    for href, kind, text, rel, line in links:
        address, _, fragment = href.partition("#")
        at = place_of_href.get(address)
        if at is None:
            target = resolve(address + "#" if fragment else address)
            at = place_of_target.setdefault(target, len(roles)) if target else -1
            place_of_href[address] = at
            if at == len(roles):
                roles.append(0)
        if at < 0:
            continue
        if "@" in address or "=" in address:
            href = without_secrets(href)
        rows.append((at, href, kind, text, rel, line))
        if kind != "hyperlink":
            role = ROLE_OF_KIND[kind]
            roles[at] |= role | Role.FOLLOW if role & (Role.FREE | Role.GUESS) else role
            continue
        is_barred = not follow or (obey_rel and "nofollow" in rel.lower().split())
        roles[at] |= Role.CLICK if is_barred else _FOLLOWED_CLICK
        # Most fragments lead within their own page, and are settled here.
        if fragment and not (fragment in anchors and at == place_of_target.get(url)):
            fragments.setdefault(at, {})[fragment_of(href)] = None
    if rows:
        facts.targets, facts.roles = tuple(place_of_target), bytes(roles)
        facts.links = pack(list(zip(*rows, strict=True)))
    if fragments:
        facts.fragments = pack([(at, list(names)) for at, names in fragments.items()])
