"""A crawl as plain data. URLs are numbered once, and each page's links are packed."""

import threading
from array import array
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import compress
from typing import Any, NamedTuple

import zstandard
from msgspec import Raw, Struct, json

from sitegraph.masking import masked, may_hold_secret
from sitegraph.urls import NO_BASE_URL, Place, Scope, section_of, stem_of


class State(StrEnum):
    """What a site did with a request."""

    OK = "ok"
    REDIRECT = "redirect"
    BROKEN = "broken"
    UNVERIFIED = "unverified"


class Skip(StrEnum):
    """Why a URL was not requested."""

    EXTERNAL = "external"
    ROBOTS = "robots.txt"
    FILTER = "filter"
    NOFOLLOW = "nofollow"
    ASSET = "no-assets"
    ACTION = "action"
    POSSIBLE_ACTION = "possible-action"
    CDN = "cdn"
    PRIVATE = "private-address"
    REDIRECTS = "max-redirects"
    TRAP = "trap"
    DEPTH = "depth"
    MAX_PAGES = "max-pages"
    MAX_TIME = "max-time"
    MAX_TRAFFIC = "max-traffic"
    REFUSED = "host-refused"
    SIGNED_OUT = "signed-out"
    INTERRUPTED = "interrupted"


# The site, or our access to it, failed part-way.
OUTAGES = (Skip.SIGNED_OUT, Skip.REFUSED)
# A page skipped for one of these reasons makes a crawl incomplete. The weightiest comes first.
LIMITS = (Skip.INTERRUPTED, *OUTAGES, Skip.MAX_TIME, Skip.MAX_TRAFFIC, Skip.MAX_PAGES, Skip.DEPTH, Skip.TRAP)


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


SHELL = "an empty application shell"  # as a Record's problem
# Marks among a Record's anchors. No id can hold a NUL.
ANY_FRAGMENT = "\0any"  # a script may take the visitor, and the fragment, elsewhere
NO_SCRIPT = "\0no script"  # nothing on the page can lead a fragment to its sanitised id
SANITISED = "user-content-"  # what Markdown sanitisers put before every id


class Record(Struct, gc=False):
    """What became of one requested URL."""

    state: State
    status: int | None = None
    problem: str = ""  # why it is broken, unverified or cut short
    content_type: str = ""
    size: int = 0  # bytes of body received
    digest: int = 0  # of a whole HTML body
    is_html: bool = False
    is_read: bool = False  # its links were taken; otherwise it was only checked
    is_partial: bool = False  # only part of the body came
    title: str | None = None
    noindex: bool = False
    redirect: int | None = None
    redirect_fragment: str | None = None
    etag: str = ""
    modified: str = ""
    targets: bytes = b""  # the distinct URLs that it links to, as 32-bit numbers
    roles: bytes = b""  # a Role for each target
    links: bytes = b""  # packed columns: place in `targets`, href, text, line; then the kind and rel of the last few
    anchors: bytes = b""  # packed: the names that a fragment can lead to
    fragments: bytes = b""  # packed pairs: a place in `targets`, and the fragments to look for there
    gist: bytes = b""  # 32-bit hashes of its longest passages, if its URL could be a trap's
    markup: bytes = b""  # packed: its parse errors, if they were asked for
    text: bytes = b""  # packed: its readable blocks, if they were asked for
    # For each target, whether its hyperlinks are all made by scripts, or whether a redirect is; empty if none.
    scripted: bytes = b""
    heading: str = ""  # its first <h1>, if it was rendered: an application often keeps one title throughout

    @property
    def is_page(self) -> bool:
        """Whether it is live HTML, read or not."""
        return self.is_html and self.state is State.OK

    @property
    def target_ids(self) -> Sequence[int]:
        return array("I", self.targets)

    def targets_in(self, roles: int) -> Iterator[int]:
        """The distinct targets that it links to in any of these Roles."""
        chosen = self.roles.translate(_masks[roles]).rstrip(b"\0")
        return compress(self.target_ids if chosen else (), chosen)

    def has_links_in(self, roles: int) -> bool:
        return bool(self.roles.translate(_masks[roles]).rstrip(b"\0"))

    def each_target(self) -> list[int]:
        """The target of every link, as often as it is linked."""
        targets = self.target_ids
        return [targets[at] for at in unpack(self.links, _Places)[0] if at >= 0] if self.links else []

    def edges(self) -> Iterator[tuple[int, int]]:
        """Each distinct target with its Role."""
        return zip(self.target_ids, self.roles, strict=True)


class _Masks(dict[int, bytes]):
    """For `bytes.translate`: tables that keep only some bits of each Role."""

    def __missing__(self, roles: int) -> bytes:
        return self.setdefault(roles, bytes(role & roles for role in range(256)))


_masks = _Masks()


class _Codecs(threading.local):
    """Making one costs more than using it, and none may be shared between threads."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


def pack(value: list[Any] | tuple[Any, ...]) -> bytes:
    """JSON, compressed unless it is too short to gain by it."""
    text = json.encode(value)
    # Copied, because the compressor's own result keeps all the memory of its worst case.
    return text if len(text) < 200 else bytes(memoryview(_codecs.compress(text)))


_Places = tuple[list[int], Raw, Raw, Raw, Raw]  # `Record.links`, less the cost of its strings


def unpack(packed: bytes, shape: Any = Any) -> Any:
    return json.decode(packed if packed.startswith(b"[") else _codecs.decompress(packed), type=shape)


class UrlTable(list[str]):
    """Numbers each canonical URL once: `table[number]` is the URL."""

    def __init__(self, urls: Sequence[str] = ()) -> None:
        super().__init__(urls)
        self.ids = {url: number for number, url in enumerate(self)}

    def add(self, url: str) -> int:
        number = self.ids.setdefault(url, len(self))
        if number == len(self):
            self.append(url)
        return number

    def add_all(self, urls: Sequence[str]) -> bytes:
        """The numbers of these URLs, as `Record.targets` holds them."""
        known = self.ids.get
        return array("I", [known(url) or self.add(url) for url in urls]).tobytes()


class Stats(Struct):
    """What a crawl cost."""

    requests: int = 0  # retries, robots.txt and XML sitemaps included
    bytes: int = 0  # of bodies, after decoding
    seconds: float = 0
    unchanged: int = 0  # answers of 304 in a refresh


class Probe(Struct):
    """What a site gave, in place of a 404, for a URL that was made up."""

    redirect: str | None = None
    digest: int = 0
    title: str | None = None
    size: int = 0


@dataclass
class Crawl:
    """All that a crawl learned. Every output is a function of this."""

    source: str  # the start URL without credentials, or the folder's path
    scope: Scope
    controls: dict[str, Any]  # those that differ from the defaults, secrets left out
    began: str  # ISO 8601, UTC
    max_redirects: int
    signed_in: bool = False
    #: For each cookie of the site, the URL that first set it. A later run must get them again.
    cookie_sources: dict[str, str] = field(default_factory=dict)
    start: int = 0  # the URL that was asked for first
    stopped: Skip | None = Skip.INTERRUPTED  # what ended it early; a killed crawl never gets to say
    urls: UrlTable = field(default_factory=UrlTable)
    records: dict[int, Record] = field(default_factory=dict)
    skipped: dict[int, Skip] = field(default_factory=dict)
    known: dict[int, str] = field(default_factory=dict)  # URL -> where it is listed
    has_whole_xml_sitemap: bool = False  # some list this site's pages, and none was left unread
    listed: dict[int, int] = field(default_factory=dict)  # URL from a --urls list -> its visits, or 0
    visits_unit: str = ""  # clicks, views or hits
    probe: Probe | None = None
    section: str = ""  # the folder that it was cut down to afterwards
    traps: dict[str, int] = field(default_factory=dict)  # pattern -> URLs cut
    notes: list[str] = field(default_factory=list)  # sentences for the summary
    stats: Stats = field(default_factory=Stats)

    @property
    def is_folder(self) -> bool:
        return self.scope.reach == "folder"

    @property
    def has_address(self) -> bool:
        """False for a folder whose base URL is unknown."""
        return self.scope.prefix != NO_BASE_URL

    def is_on_disk(self, url: str) -> bool:
        return self.is_folder and self.scope.place(url) is not Place.EXTERNAL

    def is_in_section(self, url: int) -> bool:
        return self.urls[url].startswith(self.section) or section_of(self.urls[url]) == self.section

    def is_in_xml_sitemap(self, url: int) -> bool:
        """One of the site's own, that is: they go by their URLs, and lists by their files' names."""
        return "/" in self.known.get(url, "")

    def why_skipped(self, url: int) -> Skip:
        """The reason why a linked URL has no record."""
        # A killed crawl saves no reasons, but this one is plain.
        if self.scope.place(self.urls[url]) is Place.EXTERNAL and not self.controls.get("external"):
            return Skip.EXTERNAL
        return self.skipped.get(url) or self.stopped or Skip.INTERRUPTED

    def identity(self, url: int) -> tuple[str, int]:
        """What a page shares with its aliases, and with no other page."""
        stem = stem_of(self.urls[url])
        return stem.removesuffix(".html") if self.is_folder else stem, self.records[url].digest

    def chain(self, url: int) -> list[int]:
        """The URL and each that it redirects to. In a loop, the last is there twice."""
        hops = [url]
        while (record := self.records.get(hops[-1])) and record.redirect is not None:
            hops.append(record.redirect)
            if record.redirect in hops[:-1] or len(hops) > self.max_redirects + 1:
                break
        return hops

    def links_on(self, url: int, only: Container[int] | None = None) -> list[Link]:
        """Every link in a page, by line, or `only` those to some targets."""
        record = self.records[url]
        if not record.links:
            return []
        source, targets = self.urls[url], record.target_ids
        places, hrefs, texts, lines, others = unpack(record.links)
        kinds = [("hyperlink", "")] * (len(places) - len(others)) + others
        links = [
            Link(source, self.urls[targets[at]], href, kind, " ".join(text.split()), rel, href.partition("#")[2], line)
            for at, href, text, line, (kind, rel) in zip(places, hrefs, texts, lines, kinds, strict=True)
            if at >= 0 and (only is None or targets[at] in only)
        ]
        for place, link in enumerate(links):
            if may_hold_secret(link.href) or may_hold_secret(link.text):
                href = masked(link.href)
                links[place] = link._replace(href=href, text=masked(link.text), fragment=href.partition("#")[2])
        return sorted(links, key=lambda link: link.line or 0)
