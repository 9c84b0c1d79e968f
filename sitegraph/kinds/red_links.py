"""A wiki's links to pages that do not exist. They lead to an edit form, or a notice, that may answer 200."""

from collections.abc import Iterator

from sitegraph.model.crawl import Crawl
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.record import Failure, Record, State


def red_links_on(record: Record) -> list[int]:
    places = signs_of(record).missing
    return list(map(record.target_ids.__getitem__, places)) if places else places


def mark_missing_pages(crawl: Crawl) -> Iterator[int]:
    """Make each that answered like a page broken, and yield it."""
    for url in {url for record in crawl.records.values() for url in red_links_on(record)}:
        if (record := crawl.records.get(url)) and record.is_page:
            problem = Failure.MISSING_PAGE
            crawl.records[url] = Record(State.BROKEN, record.status, problem.value, record.content_type, 0, problem)
            yield url
