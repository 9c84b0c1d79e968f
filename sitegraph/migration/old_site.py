"""The old site's URLs. A list of them becomes a crawl that has read nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from sitegraph.audit.context import context_of
from sitegraph.crawler.steps.url_lists import add_listed
from sitegraph.errors import OptionError
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.masked import masked_crawl
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.importers import url_lists
from sitegraph.importers.files.opening import opened
from sitegraph.importers.url_lists.types import Entry, UnreadableError, Wanted
from sitegraph.model.builder import CrawlBuilder
from sitegraph.model.kinds import Kind
from sitegraph.options.table import Options
from sitegraph.urls import QueryRule, canonical, could_be_page, origin_of

_MOST_URLS = 1_000_000
_SAMPLE = 10_000  # rows, by which a list's host is told


def listed(source: object, origin: str) -> SiteGraph:
    """From a file, or from URLs. The site is the host that most of them name, or else `origin`."""
    if isinstance(source, Path):
        crawl = CrawlBuilder.starting_at(commonest_origin(_first_addresses(source), origin) + "/").crawl
        add_listed(crawl, Options(urls=(str(source),), max_pages=_MOST_URLS), QueryRule())
        if not crawl.listed:
            raise OptionError(f"{crawl.notes[0]} Give a saved crawl, or a list of the old site's URLs or /paths.")
        return SiteGraph(masked_crawl(crawl))
    addresses = list(source) if isinstance(source, Iterable) and not hasattr(source, "columns") else []
    if not addresses or not all(isinstance(each, str) for each in addresses):
        raise OptionError("The old site must be a Sitemap, a file, or a list or a column of URLs.")
    root = commonest_origin(addresses, origin) + "/"
    crawl = CrawlBuilder.starting_at(root).crawl
    crawl.listed = {crawl.urls.add(url): 0 for each in addresses if (url := canonical(each, root))}
    return SiteGraph(masked_crawl(crawl))


def commonest_origin(addresses: Iterable[str], default: str) -> str:
    urls = (canonical(address, default + "/") for address in islice(addresses, _SAMPLE))
    origins = Counter(origin_of(url) for url in urls if url)
    return max(origins, key=origins.__getitem__, default=default)


def _first_addresses(file: Path) -> list[str]:
    """A log's own rule finds its host, and `add_listed` says what is wrong with a file."""
    with suppress(UnreadableError), opened(file) as stream, closing(url_lists.read(stream, Wanted())) as lists:
        rows = (row for found in lists if not found.is_log for row in found.rows)
        return [row.address for row in islice(rows, _SAMPLE) if isinstance(row, Entry)]
    return []


def pages_and_leads(graph: SiteGraph) -> Iterator[tuple[int, int]]:
    """Each URL that was a page or led to one, or is listed; with the page whose fate it shares, or else itself."""
    crawl, kinds, missing = graph.crawl, kinds_of(graph), context_of(graph).missing
    for url in dict.fromkeys((*graph.requested, *crawl.listed, *crawl.known)):
        record, page = crawl.records.get(url), graph.landing(url)
        is_page = page in crawl.records and crawl.records[page].is_page and not {url, page} & missing.keys()
        if origin_of(crawl.urls[url]) not in crawl.scope.spellings:
            continue
        if not is_page:
            if (url in crawl.listed or not record) and could_be_page(crawl.urls[url]):
                yield url, url
        elif url in crawl.listed or not _is_clutter(graph, url):
            lead = kinds.original(page)
            lead = page if lead is None else lead
            # What the old site sent home had no page left.
            yield url, url if lead == graph.start and record and record.redirect is not None else lead


def _is_clutter(graph: SiteGraph, url: int) -> bool:
    """A sort order, a reply form and the like. Its page's rule covers it, whatever the query."""
    return "?" in graph.crawl.urls[url] and kinds_of(graph).of(graph.landing(url)) in (Kind.VARIANT, Kind.UTILITY)
