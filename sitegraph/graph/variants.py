"""Crawls that no crawler made: from a mapping of links, from a part of another, or from another with edits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from msgspec import structs

from sitegraph.errors import OptionError
from sitegraph.graph.lookup import find_number, find_page
from sitegraph.graph.site import SiteGraph
from sitegraph.model import Crawl, Link, Record, Role, Skip, State, UrlTable, pack, unpack
from sitegraph.parse.facts import Facts
from sitegraph.parse.links import Links, add_links
from sitegraph.urls import NO_BASE_URL, Place, Scope, canonical, origin_of, section_of, spellings_of

Edits = Iterable[Sequence[str]] | Mapping[str, str | Iterable[str]]

_PAGE = Record(State.OK, content_type="text/html", is_html=True, is_read=True)
_NO_LINKS = pack(([], [], [], [], []))


def from_links(given: Any, start: str | None, titles: Any, statuses: Any) -> Crawl:
    """`given`, `titles` and `statuses` each have `items()`, as a dict and a pandas Series do."""
    given = getattr(given, "adj", given)  # of a networkx graph
    links = dict(given.items()) if hasattr(given, "items") and not hasattr(given, "columns") else {}
    if not links or any(isinstance(ends, str) or not isinstance(ends, Iterable) for ends in links.values()):
        raise OptionError('from_links takes each page with a list of its links, as in {"/": ["/about"]}.')
    first = next(iter(links)) if start is None else start
    origin = origin_of(canonical(str(first)) or NO_BASE_URL)
    scope = Scope(origin + "/", frozenset(spellings_of(origin)))

    def url_of(name: object) -> str:
        if not (url := canonical(str(name), scope.prefix)):
            raise OptionError(f"{name!r} is not an http or https URL, or a path. Leave it out of from_links.")
        return url

    crawl = Crawl(url_of(first), scope, {}, datetime.now(UTC).isoformat(timespec="seconds"), 0, stopped=None)
    crawl.start = crawl.urls.add(crawl.source)
    title_of = {url_of(name): str(title) for name, title in _present(titles)}
    status_of = {url_of(name): _status(status) for name, status in _present(statuses)}
    hrefs_on: dict[int, list[str]] = {}
    for name, targets in links.items():
        hrefs_on.setdefault(crawl.urls.add(url_of(name)), []).extend(
            str(each) for each in targets if not _is_missing(each)
        )
    if crawl.start not in hrefs_on:
        raise OptionError(f"The start page {first} is not among the pages. Name one that is.")

    resolve = cache(lambda href: _hyperlink(href, canonical(href, scope.prefix)))
    pages = {page: _linking(crawl, page, _PAGE, list(map(resolve, hrefs))) for page, hrefs in hrefs_on.items()}
    for number, url in enumerate(crawl.urls):
        status = status_of.get(url)
        if status and status >= 400 and number != crawl.start:
            crawl.records[number] = Record(State.UNVERIFIED if status in (401, 403, 429) else State.BROKEN, status)
        elif number in pages or scope.place(url) is not Place.EXTERNAL:
            crawl.records[number] = structs.replace(pages.get(number, _PAGE), status=status, title=title_of.get(url))
    crawl.known = {page: "the links given" for page in pages if crawl.records[page].is_page}
    return crawl


def _is_missing(value: object) -> bool:
    """As an empty cell of a table is."""
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>")


def _present(column: Any) -> list[tuple[object, object]]:
    return [] if column is None else [(name, value) for name, value in column.items() if not _is_missing(value)]


def _status(value: Any) -> int:
    try:
        return int(value)
    except (TypeError, ValueError):
        raise OptionError(f"{value!r} is not an HTTP status. Give from_links numbers such as 404.") from None


def section(graph: SiteGraph, folder: str, fixes: Mapping[str, str]) -> Crawl:
    """The pages in a folder, from its own first page. What they link to elsewhere is only checked.

    So are the `fixes` of their broken links, since the section's audit can offer only URLs that it knows.
    """
    whole, urls, depths = graph.crawl, graph.crawl.urls, graph.depths
    crawl = replace(whole, section=folder, records={}, notes=[], traps={})
    inside = [page for page in graph.pages if crawl.is_in_section(page)]
    if not inside:
        raise OptionError(f"No page lies in {whole.scope.short(folder)}. Name a folder of the site, such as /docs/.")
    crawl.start = min(inside, key=lambda page: (section_of(urls[page]) != folder, depths.get(page, len(urls))))

    wanted = [name for page in inside for name in graph.names_of(page)] + list(filter(crawl.is_in_section, whole.known))
    seen = set(wanted)
    for url in wanted:
        if record := whole.records.get(url):
            if record.is_page and not crawl.is_in_section(url):
                record = structs.replace(record, is_read=False, targets=b"", roles=b"", links=b"", fragments=b"")
            crawl.records[url] = record
            fix = urls.ids.get(fixes.get(urls[url], ""), url)
            wanted += (onward := {*record.target_ids, *whole.chain(url), fix} - seen)
            seen |= onward
    limit = whole.controls.get("depth", len(urls))
    crawl.skipped = {url: Skip.DEPTH for url in seen if depths.get(url, 0) > limit and crawl.is_in_section(url)}
    crawl.skipped |= {url: reason for url, reason in whole.skipped.items() if url in seen}
    # A page that the rest of the site leads to is no orphan, though the section does not.
    only_from_outside = graph.reached - SiteGraph(crawl).reached
    known = (url for url in whole.known if crawl.is_in_section(url) and graph.landing(url) not in only_from_outside)
    crawl.known = {url: whole.known[url] for url in known}
    crawl.listed = {url: visits for url, visits in whole.listed.items() if url in crawl.known}
    return crawl


def edited(graph: SiteGraph, add: Edits, remove: Edits | str) -> Crawl:
    """With links added and removed, and pages deleted."""
    whole = graph.crawl
    (added, lone), (removed, deleted) = _read_edits(graph, add), _read_edits(graph, remove)
    if lone:
        raise OptionError('what_if adds links, each a page and a target, as in add=[("/", "/offers/")].')
    crawl = replace(whole, urls=UrlTable(whole.urls), records=dict(whole.records), known=dict(whole.known))
    ids = whole.urls.ids
    for page, target in removed:
        if graph.landing(target) not in graph.landings(graph.linked(page, Role.ANY)):
            source, end = (whole.scope.short(whole.urls[url]) for url in (page, target))
            raise OptionError(f"{source} has no link to {end} to remove. site.explain shows who links to it.")
        for name in graph.names_of(page):
            kept = [link for link in crawl.links_on(name) if graph.landing(ids[link.target]) != graph.landing(target)]
            crawl.records[name] = _linking(crawl, name, crawl.records[name], kept)
    for page, target in added:
        links = [*crawl.links_on(page), _hyperlink(whole.urls[target], whole.urls[target])]
        crawl.records[page] = _linking(crawl, page, crawl.records[page], links)
    for page in deleted:
        if page == graph.start:
            raise OptionError("The start page cannot be removed. Remove its links instead.")
        crawl.records |= dict.fromkeys(graph.names_of(page), Record(State.BROKEN, 404))
    # A page that loses its path is known to exist: it was crawled.
    for page in (graph.reached - SiteGraph(crawl).reached).intersection(graph.pages):
        crawl.known.setdefault(page, "the crawl")
    return crawl


def _read_edits(graph: SiteGraph, edits: Edits | str) -> tuple[list[tuple[int, int]], list[int]]:
    """The links, and the pages that are named alone."""
    items: Iterable[Sequence[str]]
    if isinstance(edits, Mapping):
        items = [(page, end) for page, ends in edits.items() for end in ([ends] if isinstance(ends, str) else ends)]
    else:
        is_one = isinstance(edits, str | tuple) and edits and isinstance(edits[0], str)
        items = [edits] if is_one else list(edits)  # type: ignore[list-item]
    for item in items:
        if not isinstance(item, str) and not (isinstance(item, Sequence) and len(item) >= 2):
            raise OptionError(f'{item!r} is no link. Give a page and a target, as in [("/", "/offers/")].')
    links = [(find_page(graph, item[0]), find_number(graph, item[1])) for item in items if not isinstance(item, str)]
    return links, [find_page(graph, item) for item in items if isinstance(item, str)]


def _hyperlink(href: str, target: str | None) -> Link:
    return Link("", target or "", href, "hyperlink", "", "", "", None)


def _linking(crawl: Crawl, url: int, record: Record, links: list[Link]) -> Record:
    """The record with these links in place of its own."""
    columns, facts, targets = Links(), Facts(), {}
    for link in filter(lambda link: link.target, links):
        columns.add(link.href, link.kind, link.line, link.text, link.rel)
        targets[link.href] = targets[link.href.partition("#")[0]] = link.target
    add_links(
        facts,
        columns,
        lambda hrefs: (targets.get(href.rstrip("#")) for href in hrefs),
        crawl.urls[url],
        set(unpack(record.anchors or b"[]")),
    )
    packed = {"roles": facts.roles, "links": facts.links or _NO_LINKS, "fragments": facts.fragments}
    return structs.replace(record, targets=crawl.urls.add_all(facts.targets), **packed)
