"""An XML sitemap of the indexable pages, by the protocol at sitemaps.org."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime
from pathlib import Path
from urllib.parse import quote
from xml.sax.saxutils import escape

from sitegraph.errors import OutputError
from sitegraph.graph.coverage import coverage
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.masking import is_masked
from sitegraph.model.kinds import Kind
from sitegraph.model.record import State
from sitegraph.model.skips import LIMITS
from sitegraph.parse.xml_sitemap import MAX_SIZE
from sitegraph.urls import as_uri

MOST_URLS = 50_000
_LONGEST_URL = 2047
_WRAPPING = 1000  # bytes, more than a file needs around its entries
_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"
_QUOTES = {"'": "&apos;"}
_FIRST_SITE = date(1991, 1, 1)  # reproducible builds date their files to 1970 or 1980


def files(graph: SiteGraph, path: Path) -> dict[Path, Iterator[bytes]]:
    """One file, or numbered parts beside an index at `path`."""
    crawl = graph.crawl
    if not crawl.has_address:
        raise OutputError("An XML sitemap needs whole URLs. Say where the folder is published, with --base-url.")
    covered = coverage(graph)
    if covered.has_site_failed:
        raise OutputError(f"No XML sitemap was written, since {covered.cause}. Go on with --resume.")
    pages = _pages(graph)
    if not pages:
        raise OutputError("No page is indexable, so there is no XML sitemap to write. --csv shows each page's state.")
    changed = _days_changed(graph, pages)
    parts = list(_split(_entry("url", crawl.urls[page], changed.get(page)) for page in pages))
    remark = "" if covered.complete else "<!-- Incomplete: the crawl did not read the whole site. -->\n"
    if len(parts) == 1:
        return {path: _document("urlset", parts[0], remark)}
    paths = [path.with_stem(f"{path.stem}-{number}") for number in range(1, len(parts) + 1)]
    index = [_entry("sitemap", crawl.scope.prefix + quote(part.name)) for part in paths]
    documents = {name: _document("urlset", part, remark) for name, part in zip(paths, parts, strict=True)}
    return {**documents, path: _document("sitemapindex", index, remark)}


def _pages(graph: SiteGraph) -> list[int]:
    """A page that nothing links to may be a draft, so it is announced only if the site already does so."""
    crawl = graph.crawl
    announced = {graph.landing(url) for url in crawl.known if crawl.is_in_xml_sitemap(url)}
    pages = {page for page in graph.pages if graph.is_indexable(page) and (page in graph.reached or page in announced)}
    # What the crawl could not judge, such as a PDF or a page past a limit, stays listed.
    pages.update(page for page in announced if _is_unjudged(graph, page))
    pages -= {page for page, verdict in kinds_of(graph).others.items() if verdict.kind in (Kind.VARIANT, Kind.UTILITY)}
    # It may list only what lies in or under its own folder.
    urls = sorted(url for page in pages if f"{(url := crawl.urls[page])}/".startswith(crawl.scope.prefix))
    return [crawl.urls.ids[url] for url in urls if len(as_uri(url)) <= _LONGEST_URL and not is_masked(url)]


def _is_unjudged(graph: SiteGraph, page: int) -> bool:
    record = graph.crawl.records.get(page)
    if record is None:
        return graph.crawl.why_skipped(page) in LIMITS
    return record.state in (State.OK, State.UNVERIFIED) and not record.noindex and not graph.is_page(page)


def _days_changed(graph: SiteGraph, pages: list[int]) -> dict[int, date]:
    """Last-Modified, unless it tells when the page was served, or when the whole site was built."""
    crawl, days = graph.crawl, {}
    for page in () if crawl.is_folder else filter(crawl.records.__contains__, pages):
        with suppress(ValueError, OverflowError):
            days[page] = parsedate_to_datetime(crawl.records[page].modified).date()
    shared, today = Counter(days.values()), date.fromisoformat(crawl.began[:10])
    return {page: day for page, day in days.items() if 2 * shared[day] <= len(days) and _FIRST_SITE < day < today}


def _entry(tag: str, url: str, changed: date | None = None) -> bytes:
    lastmod = f"<lastmod>{changed}</lastmod>" if changed else ""
    return f"<{tag}><loc>{escape(as_uri(url), _QUOTES)}</loc>{lastmod}</{tag}>\n".encode()


def _split(entries: Iterable[bytes]) -> Iterator[list[bytes]]:
    part: list[bytes] = []
    size = _WRAPPING
    for entry in entries:
        if len(part) == MOST_URLS or size + len(entry) > MAX_SIZE:
            yield part
            part, size = [], _WRAPPING
        part.append(entry)
        size += len(entry)
    yield part


def _document(tag: str, entries: list[bytes], remark: str) -> Iterator[bytes]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n{remark}<{tag} xmlns="{_NAMESPACE}">\n'.encode()
    yield from entries
    yield f"</{tag}>\n".encode()
