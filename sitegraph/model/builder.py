"""The one way to make a Crawl that no crawler made, or to edit one. It keeps a record's columns in step."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Self

from msgspec import structs

from sitegraph.model.crawl import Crawl, Listing, ListKind, UrlTable
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.link_columns import Links, add_links
from sitegraph.model.links import Link
from sitegraph.model.packing import pack, unpack
from sitegraph.model.record import Record, State, judge_status
from sitegraph.model.signposts import renumbered
from sitegraph.options.table import Options
from sitegraph.urls import Place, Scope, canonical, origin_of, spellings_of

_NO_LINKS = pack(([], [], [], [], []))  # unlike b"", this says that they were looked for
_canonical = lru_cache(maxsize=1 << 16)(canonical)


class CrawlBuilder:
    def __init__(self, original: Crawl) -> None:
        """The original is never changed."""
        tables = ("records", "skipped", "known", "other_listings", "listed")
        copies = {name: dict(getattr(original, name)) for name in tables}
        self.crawl = replace(original, urls=UrlTable(original.urls), **copies)  # type: ignore[arg-type]

    @classmethod
    def starting_at(cls, url: str, lands_on: str = "") -> Self:
        """The site is where its start page lands."""
        origin = origin_of(lands_on or url)
        scope = Scope(origin + "/", frozenset(spellings_of(origin)))
        began = datetime.now(UTC).isoformat(timespec="seconds")
        return cls(Crawl(url, scope, Options(), began, stopped=None, urls=UrlTable([url])))

    def add_page(self, url: str, hrefs: Iterable[str] = (), title: str | None = None, status: int | None = None) -> int:
        """Each href resolves from the page. The status is judged as the crawler judges it."""
        number = self.crawl.urls.add(url)
        state, problem = judge_status(status or 200, self.crawl.scope.place(url) is not Place.EXTERNAL)
        record = self.crawl.records[number] = Record(state, status, problem)
        if state is State.OK:
            record.content_type, record.is_html, record.is_read, record.title = "text/html", True, True, title
            root = origin_of(url) + "/"  # which the hrefs of a whole site share, and so the cache serves
            targets = ((href, _canonical(href, root if href.startswith("/") else url)) for href in hrefs)
            if links := [_hyperlink(href, target) for href, target in targets if target]:
                self.set_links(number, links)
        return number

    def add_redirect(self, url: str, target: str, status: int | None = 301) -> None:
        urls = self.crawl.urls
        self.crawl.records[urls.add(url)] = Record(State.REDIRECT, status, redirect=urls.add(target))

    def add_link(self, page: int, target: int) -> None:
        url = self.crawl.urls[target]
        self.set_links(page, [*self.crawl.links_on(page), _hyperlink(url, url)], written=url)

    def remove_links(self, page: int, targets: set[int]) -> None:
        self.set_links(page, self.crawl.links_on(page, set(self.crawl.records[page].target_ids) - targets))

    def remove_page(self, page: int) -> None:
        """Links to it break."""
        self.crawl.records[page] = Record(State.BROKEN, 404)

    def make_known(self, page: int, evidence: str) -> None:
        """It is then an orphan if no path leads to it."""
        self.crawl.known.setdefault(page, Listing(evidence, ListKind.GIVEN))

    def keep_only(self, folder: str, urls: set[int]) -> None:
        """These URLs stay. Of the pages among them, those outside the folder count as only checked."""
        crawl = self.crawl
        crawl.section, crawl.notes, crawl.traps = folder, [], {}
        crawl.hosting = crawl.hosting and crawl.hosting.only_for(urls)
        crawl.records = {
            url: record.only_checked() if record.is_page and not crawl.is_in_section(url) else record
            for url, record in crawl.records.items()
            if url in urls
        }
        crawl.skipped = {url: reason for url, reason in crawl.skipped.items() if url in urls}
        self.forget({url for url in crawl.known if not crawl.is_in_section(url)})

    def forget(self, urls: set[int]) -> None:
        """Nothing lists these any more."""
        for url in urls:
            self.crawl.known.pop(url, None)
            self.crawl.listed.pop(url, None)

    def set_links(self, page: int, links: list[Link], written: str = "") -> None:
        """`written` is the target of a link that is now in the HTML, whatever scripts did before."""
        crawl, old = self.crawl, self.crawl.records[page]
        columns, target_of = Links(), dict[str, str]()
        for link in links:
            # Masking may have made one href of two.
            is_distinct = target_of.setdefault(link.href.partition("#")[0].strip(), link.target) == link.target
            target_of[link.target] = link.target
            columns.add(link.href if is_distinct else link.target, link.kind, link.line, link.text, link.rel)
        record = crawl.records[page] = structs.replace(old, roles=b"", links=_NO_LINKS, fragments=b"")
        targets = add_links(
            record,
            columns,
            lambda addresses: (target_of[address.rstrip("#").strip()] for address in addresses),
            crawl.urls[page],
            set(unpack(old.anchors or b"[]")),
        )
        record.targets, record.unusable_links = crawl.urls.add_all(targets), old.unusable_links
        record.signposts = renumbered(old.signposts, old.target_ids, record.target_ids)
        if old.signs:
            record.signs = _with_new_places(old, record)
        if old.scripted:
            made = {crawl.urls[url] for url, flag in zip(old.target_ids, old.scripted, strict=True) if flag}
            record.scripted = bytes(target in made and target != written for target in targets)


def _with_new_places(old: Record, new: Record) -> bytes:
    """Signs name links by their places among the targets."""
    signs, targets, place_of = signs_of(old), old.target_ids, {url: at for at, url in enumerate(new.target_ids)}

    def moved(places: list[int]) -> list[int]:
        return [place_of[targets[at]] for at in places if targets[at] in place_of]

    return pack(structs.replace(signs, missing=moved(signs.missing), invited=moved(signs.invited)))


def _hyperlink(href: str, target: str) -> Link:
    return Link("", target, href, "hyperlink", "", "", "", None)
