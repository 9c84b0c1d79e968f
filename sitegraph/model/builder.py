"""The one way to make a Crawl that no crawler made, or to edit one. It keeps a record's columns in step."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Self

from msgspec import structs

from sitegraph.model.crawl import Crawl, Listing, ListKind, UrlTable
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.link_columns import Links, add_links
from sitegraph.model.links import Link, Role
from sitegraph.model.packing import pack, unpack
from sitegraph.model.record import Record, State, judge_status
from sitegraph.model.signposts import NOWHERE, Signposts, renumbered
from sitegraph.model.weak_links import weak_links_of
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

    def add_links(self, page: int, texts: Mapping[int, str]) -> None:
        """One to each of these targets, with its text."""
        urls = self.crawl.urls
        added = [_hyperlink(urls[target], urls[target])._replace(text=text) for target, text in texts.items()]
        self.set_links(page, [*self.crawl.links_on(page), *added], written={link.target for link in added})

    def add_to_list(self, page: int, is_meant: Callable[[set[int]], bool], targets: Iterable[int]) -> None:
        """Put some of a page's links at the end of each of its lists whose targets are those meant."""
        record = self.crawl.records[page]
        if record.signposts:
            own, signposts = record.target_ids, Signposts.unpacked(record.signposts)
            places = tuple(map(own.index, targets))
            lists = tuple(
                each.extended(places) if is_meant({own[at] for at in each.places if at != NOWHERE}) else each
                for each in signposts.lists
            )
            self.crawl.records[page] = structs.replace(record, signposts=Signposts(signposts.trails, lists).packed())

    def move(self, moves: Mapping[str, str]) -> None:
        """Each old URL redirects to its new one, and links are updated. No new one may be a page already.

        A page keeps its number, and with it its text, its visits and its place in other pages' menus.
        """
        crawl, urls = self.crawl, self.crawl.urls
        numbers = {urls.ids[old]: urls.add(new) for old, new in moves.items()}
        touched = {*numbers, *numbers.values()}
        pages = (page for page, each in crawl.records.items() if each.links)
        holders = [page for page in pages if page in numbers or not touched.isdisjoint(crawl.records[page].target_ids)]
        before = replace(crawl, urls=UrlTable(urls), records=dict(crawl.records))
        page_for = {spare: page for page, spare in numbers.items()}
        for url, record in crawl.records.items():
            if record.redirect in page_for:
                crawl.records[url] = structs.replace(record, redirect=page_for[record.redirect])
        for page, spare in numbers.items():
            urls[page], urls[spare] = urls[spare], urls[page]
            urls.ids[urls[page]], urls.ids[urls[spare]] = page, spare
            crawl.records[spare] = Record(State.REDIRECT, 301, redirect=page)
            crawl.skipped.pop(spare, None)
        for page in (page for page in holders if page not in page_for):
            if weak := [(weakness, moves.get(url, url)) for weakness, url in weak_links_of(crawl.records[page])]:
                crawl.records[page] = structs.replace(crawl.records[page], weak_links=pack(weak))
            self.set_links(page, [_after(link, moves, has_moved=page in numbers) for link in before.links_on(page)])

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

    def set_links(self, page: int, links: list[Link], written: Container[str] = ()) -> None:
        """`written` are the targets of links that are now in the HTML, whatever scripts did before."""
        crawl, old = self.crawl, self.crawl.records[page]
        columns, target_of = Links(), dict[str, str]()
        links = sorted(links, key=lambda link: link.kind != "hyperlink" or bool(link.rel))  # as the parser has them
        for link in links:
            # Masking may have made one href of two.
            is_distinct = target_of.setdefault(link.href.partition("#")[0].strip(), link.target) == link.target
            target_of[link.target] = link.target
            columns.add(link.href if is_distinct else link.target, link.kind, link.line, link.text, link.rel)
        del columns.others[: columns.others.count(("hyperlink", ""))]
        # It is no longer what the server sent, so no refresh may take it for unchanged.
        record = structs.replace(old, roles=b"", links=_NO_LINKS, fragments=b"", etag="", modified="")
        crawl.records[page] = record
        targets = add_links(
            record,
            columns,
            lambda addresses: (target_of[address.rstrip("#").strip()] for address in addresses),
            crawl.urls[page],
            set(unpack(old.anchors or b"[]")),
        )
        record.targets, record.unusable_links = crawl.urls.add_all(targets), old.unusable_links
        if barred := {url for url, role in old.edges() if not role & Role.FOLLOW and crawl.urls[url] not in written}:
            record.roles = bytes(role & ~Role.FOLLOW if url in barred else role for url, role in record.edges())
        if old.weak_links:
            weak = [(weakness, url) for weakness, url in weak_links_of(old) if url in targets and url not in written]
            record.weak_links = pack(weak) if weak else b""
        record.signposts = renumbered(old.signposts, old.target_ids, record.target_ids)
        if old.signs:
            record.signs = _with_new_places(old, record)
        if old.scripted:
            made = {crawl.urls[url] for url, flag in zip(old.target_ids, old.scripted, strict=True) if flag}
            record.scripted = bytes(target in made and target not in written for target in targets)


def _with_new_places(old: Record, new: Record) -> bytes:
    """Signs name links by their places among the targets."""
    signs, targets, place_of = signs_of(old), old.target_ids, {url: at for at, url in enumerate(new.target_ids)}

    def moved(places: list[int]) -> list[int]:
        return [place_of[targets[at]] for at in places if targets[at] in place_of]

    return pack(structs.replace(signs, missing=moved(signs.missing), invited=moved(signs.invited)))


def _after(link: Link, moves: Mapping[str, str], has_moved: bool) -> Link:
    """A relative href on a page that has moved would lead elsewhere."""
    is_relative = not link.href.startswith(("/", "#", "http:", "https:"))
    if link.target not in moves and not (has_moved and is_relative):
        return link
    target = moves.get(link.target, link.target)
    # Tracking parameters are no part of a target, and stay as they were written.
    marks = "#" if "?" in target or "?" in link.target else "?#"
    ending = link.href[min((link.href.index(mark) for mark in marks if mark in link.href), default=len(link.href)) :]
    return link._replace(target=target, href=target + ending)


def _hyperlink(href: str, target: str) -> Link:
    return Link(source="", target=target, href=href, kind="hyperlink", text="", rel="", fragment="", line=None)
