"""Reads more of a finished crawl from the pages that it kept, with no request."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from msgspec import structs

from sitegraph.errors import OptionError, StoreError
from sitegraph.model.crawl import Crawl
from sitegraph.model.packing import pack
from sitegraph.model.record import Record
from sitegraph.options.table import Options
from sitegraph.parse.words import MeasuredText, measured
lazy from sitegraph.parallel import in_batches, in_workers, workers_for
lazy from sitegraph.parse.document import read_kept
lazy from sitegraph.parse.types import Rules

if TYPE_CHECKING:
    from sitegraph.parse.types import Reading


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
    for url, reading in _from_kept_pages(crawl, Rules(markup=markup, keep_text=text, selectors=selectors), _whole):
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


def texts_of(crawl: Crawl) -> Iterator[tuple[int, MeasuredText]]:
    """From its records, or else from its kept pages."""
    if not crawl.options.keep_text:
        # One that was cut at --max-size has no true count, and its text would take many times that in memory.
        whole = {url: record for url, record in crawl.records.items() if record.size < crawl.options.max_size}
        return _from_kept_pages(replace(crawl, records=whole), Rules(keep_text=True), _text_in)
    texts = {url: record.text for url, record in crawl.records.items() if record.text}
    batches = in_workers(_measure_all, in_batches(texts.values()), workers_for(crawl))
    pairs = zip(texts, chain.from_iterable(batches), strict=True)
    return ((url, text._replace(packed=texts[url])) for url, text in pairs)  # and not the workers' copy of it


def _measure_all(texts: list[bytes]) -> list[MeasuredText]:
    return list(map(measured, texts))


def _text_in(reading: Reading) -> MeasuredText:
    return measured(reading.text)


def _whole(reading: Reading) -> Reading:
    return reading


def _from_kept_pages[T](crawl: Crawl, rules: Rules, take: Callable[[Reading], T]) -> Iterator[tuple[int, T]]:
    """What the workers `take` from each page's reading. Only a few pages are in memory at once."""
    if not (kept := crawl.kept):
        return
    rules, pages = rules._replace(parser=crawl.options.parser, dictionary=kept.dictionary), _parsed(crawl)
    bodies = (kept.get(url, record.kept or 0) for url, record in pages.items())
    with closing(kept):
        batches = in_workers(partial(_read, rules, take), in_batches(bodies), workers_for(crawl))
        for url, (problem, taken) in zip(pages, chain.from_iterable(batches), strict=True):
            if problem:
                raise StoreError(f"The kept page {crawl.urls[url]} {problem}. Crawl again.")
            yield url, taken


def _read[T](rules: Rules, take: Callable[[Reading], T], bodies: list[bytes]) -> list[tuple[str, T]]:
    return [(reading.problem, take(reading)) for reading in read_kept(bodies, rules)]


def _parsed(crawl: Crawl) -> dict[int, Record]:
    return {
        url: record for url, record in crawl.records.items() if record.is_page and record.is_read and record.anchors
    }
