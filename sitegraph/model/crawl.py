"""A crawl as plain data. URLs are numbered once, and each page's links are packed."""

from array import array
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import compress, count, repeat
from operator import not_
from typing import NamedTuple

from msgspec import Struct

from sitegraph.masking import masked, may_hold_secret
from sitegraph.model.hosting import Hosting
from sitegraph.model.imported import Told
from sitegraph.model.kept_pages import KeptPages
from sitegraph.model.links import Link
from sitegraph.model.packing import unpack
from sitegraph.model.record import Record
from sitegraph.model.skips import Skip
from sitegraph.options.table import Options
from sitegraph.urls import NO_BASE_URL, Place, Scope, own_folder, stem_of
from sitegraph.words import with_and

Cell = bool | int | float | str | None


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
        numbers = list(map(self.ids.get, urls, repeat(0)))
        for at in compress(count(), map(not_, numbers)):  # the new ones, and the very first
            numbers[at] = self.add(urls[at])
        return array("I", numbers).tobytes()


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


class ListKind(StrEnum):
    XML_SITEMAP = "xml-sitemap"
    FOLDER = "folder"
    URL_LIST = "urls"
    GIVEN = "given"  # the pages of a crawl that no crawler made


class Listing(NamedTuple):
    """The evidence, apart from links, that a URL exists."""

    name: str
    kind: ListKind


#: URLs that were given in Python, and so are in no file that a later run could read again.
LIST_GIVEN = Listing("the list given", ListKind.URL_LIST)


@dataclass
class Crawl:
    """All that a crawl learned. Every output is a function of this."""

    source: str  # the start URL without credentials, or the folder's path
    scope: Scope
    options: Options  # with no secret among them
    began: str  # ISO 8601, UTC
    signed_in: bool = False
    #: For each cookie of the site, the URL that first set it. A later run must get them again.
    cookie_sources: dict[str, str] = field(default_factory=dict)
    start: int = 0  # the URL that was asked for first
    stopped: Skip | None = Skip.INTERRUPTED  # what ended it early; a killed crawl never gets to say
    urls: UrlTable = field(default_factory=UrlTable)
    records: dict[int, Record] = field(default_factory=dict)
    skipped: dict[int, Skip] = field(default_factory=dict)
    known: dict[int, Listing] = field(default_factory=dict)
    other_listings: dict[int, list[Listing]] = field(default_factory=dict)  # of a known URL that has several
    has_whole_xml_sitemap: bool = False  # some list this site's pages, and none was left unread
    has_unread_listings: bool = False  # an XML sitemap or a --urls list could not be read to its end
    listed: dict[int, int] = field(default_factory=dict)  # URL from a --urls list -> its visits, or 0
    visits_unit: str = ""  # clicks, views or hits
    columns: dict[str, list[Cell]] = field(default_factory=dict)  # the user's own, with a cell for each URL
    probe: Probe | None = None
    hosting: Hosting | None = None  # of a folder
    section: str = ""  # the folder that it was cut down to afterwards
    traps: dict[str, int] = field(default_factory=dict)  # pattern -> URLs cut
    sampled: dict[str, int] = field(default_factory=dict)  # family of variants or utility pages -> URLs left unread
    notes: list[str] = field(default_factory=list)  # sentences for the summary
    told: list[Told] | None = None  # if it was imported, what its files tell
    stats: Stats = field(default_factory=Stats)
    kept: KeptPages | None = field(default=None, compare=False)  # None if it keeps no pages

    @property
    def is_folder(self) -> bool:
        return self.scope.reach == "folder"

    @property
    def has_address(self) -> bool:
        """False for a folder whose base URL is unknown."""
        return not self.scope.prefix.startswith(NO_BASE_URL)

    def tells(self, fact: Told) -> bool:
        return self.told is None or fact in self.told

    def is_on_disk(self, url: str) -> bool:
        return self.is_folder and self.scope.place(url) is not Place.EXTERNAL

    def is_in_section(self, url: int) -> bool:
        return self.urls[url].startswith(self.section) or own_folder(self.urls[url]) == self.section

    def add_listing(self, url: int, listing: Listing) -> None:
        """In whatever order they are added, an XML sitemap comes first."""
        if self.known.setdefault(url, listing) != listing:
            every = {listing, *self.listings(url)}
            first, *others = sorted(every, key=lambda each: (each.kind is not ListKind.XML_SITEMAP, each.name))
            self.known[url], self.other_listings[url] = first, others

    def listings(self, url: int) -> list[Listing]:
        return [self.known[url], *self.other_listings.get(url, ())] if url in self.known else []

    def listed_in(self, *urls: int) -> str:
        """All that lists any of these URLs, as in "/sitemap.xml and clicks.csv". Empty if nothing does."""
        return with_and(list(dict.fromkeys(listing.name for url in urls for listing in self.listings(url))))

    def is_in_xml_sitemap(self, url: int) -> bool:
        return url in self.known and self.known[url].kind is ListKind.XML_SITEMAP

    def why_skipped(self, url: int) -> Skip:
        """The reason why a linked URL has no record."""
        # A killed crawl saves no reasons, but this one is plain.
        if self.scope.place(self.urls[url]) is Place.EXTERNAL and not self.options.external:
            return Skip.EXTERNAL
        return self.skipped.get(url) or self.stopped or Skip.INTERRUPTED

    def identity(self, url: int) -> tuple[str, int]:
        """What a page shares with its aliases, and with no other page."""
        stem = stem_of(self.urls[url])
        return stem.removesuffix(".html").removesuffix("/") if self.is_folder else stem, self.records[url].digest

    def chain(self, url: int) -> list[int]:
        """The URL and each that it redirects to. In a loop, the last is there twice."""
        hops = [url]
        while (record := self.records.get(hops[-1])) and record.redirect is not None:
            hops.append(record.redirect)
            if record.redirect in hops[:-1] or len(hops) > self.options.max_redirects + 1:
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
        for place, link in enumerate(links if may_hold_secret("".join(hrefs + texts)) else ()):
            if may_hold_secret(link.href) or may_hold_secret(link.text):
                href = masked(link.href)
                links[place] = link._replace(href=href, text=masked(link.text), fragment=href.partition("#")[2])
        return sorted(links, key=lambda link: link.line or 0)
