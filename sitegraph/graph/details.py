"""Reads more of a finished crawl from the pages that it kept, with no request."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import structs

from sitegraph.errors import OptionError, StoreError
from sitegraph.model.crawl import Crawl
from sitegraph.model.packing import pack
from sitegraph.model.record import Record
from sitegraph.options.table import Options
lazy from sitegraph.fetch.descriptors import OutOfDescriptorsError
lazy from sitegraph.parse.document import read_kept
lazy from sitegraph.parse.types import Rules
lazy from sitegraph.processes import spare_cores, start_workers

if TYPE_CHECKING:
    from sitegraph.parse.types import Reading

_WORTH_WORKERS = 8_000_000  # bytes of HTML
_BATCH = 40  # pages


def holds_pages(crawl: Crawl) -> bool:
    """Whether it kept every page that it parsed."""
    return crawl.kept is not None and all(record.kept is not None for record in _parsed(crawl).values())


def no_pages(wanted: str) -> str:
    return f"This crawl did not keep its pages, so {wanted} cannot be read from it. Crawl again with --keep-pages."


def with_details(crawl: Crawl, options: Options) -> Crawl:
    """The crawl as if it had been made with the `keep_text`, `markup` and `field` of these options."""
    text, markup = options.keep_text and not crawl.options.keep_text, options.markup and not crawl.options.markup
    selectors = unread_selectors(crawl, options)
    if not (text or markup or selectors):
        return replace(crawl, options=options)
    if not holds_pages(crawl):
        raise OptionError(no_pages("their text" if text else "their markup" if markup else "a new field"))
    records = dict(crawl.records)
    for url, reading in readings(crawl, text=text, markup=markup, selectors=selectors):
        if reading.failed_selector:
            raise OptionError(f"{options.failure_of(reading.failed_selector, crawl.urls[url])} Simplify it.")
        record = records[url] = structs.replace(records[url])
        record.text, record.markup = reading.text or record.text, reading.markup or record.markup
        record.fields = pack(list((record.field_values() | reading.field_values()).items()))
    return replace(crawl, options=options, records=records)


def unread_selectors(crawl: Crawl, options: Options) -> tuple[str, ...]:
    unread: set[str] = set()
    for record in _parsed(crawl).values() if options.field else ():
        unread.update(options.selectors - record.field_values().keys())
    return tuple(sorted(unread))


def readings(
    crawl: Crawl, *, text: bool = False, markup: bool = False, selectors: tuple[str, ...] = ()
) -> Iterator[tuple[int, Reading]]:
    """Those details of each kept page. Only a few pages are in memory at once."""
    if not (kept := crawl.kept):
        return
    rules = Rules(crawl.options.parser, markup=markup, keep_text=text, selectors=selectors, dictionary=kept.dictionary)
    pages = _parsed(crawl)
    is_large = sum(record.size for record in pages.values()) > _WORTH_WORKERS
    workers = spare_cores() if crawl.options.workers is None else min(crawl.options.workers, spare_cores())
    bodies = (kept.get(url, record.kept or 0) for url, record in pages.items())
    batches = iter(lambda: list(islice(bodies, _BATCH)), [])
    with closing(kept):
        for url, reading in zip(pages, _read(batches, rules, workers if is_large else 0), strict=True):
            if reading.problem:
                raise StoreError(f"The kept page {crawl.urls[url]} {reading.problem}. Crawl again.")
            yield url, reading


def _read(batches: Iterator[list[bytes]], rules: Rules, workers: int) -> Iterator[Reading]:
    """In order. This process has nothing to fetch, so one more worker takes its core."""
    taken: deque[list[bytes]] = deque()
    if workers:
        with suppress(BrokenExecutor, OutOfDescriptorsError), start_workers(workers + 1)[0] as pool:
            sent: deque[Future[list[Reading]]] = deque()
            while True:
                for batch in islice(batches, 2 * (workers + 1) - len(sent)):
                    taken.append(batch)
                    sent.append(pool.submit(read_kept, batch, rules))
                if not sent:
                    break
                yield from sent.popleft().result()
                taken.popleft()
    for rest in (taken, batches):  # all, or what a broken pool left
        for batch in rest:
            yield from read_kept(batch, rules)


def _parsed(crawl: Crawl) -> dict[int, Record]:
    return {
        url: record for url, record in crawl.records.items() if record.is_page and record.is_read and record.anchors
    }
