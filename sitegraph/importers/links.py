"""A crawl from links that came from elsewhere: a dict, a networkx graph or a pandas Series."""

from collections.abc import Iterable
from typing import Any

from sitegraph.errors import OptionError
from sitegraph.importers.files.frames import is_missing
from sitegraph.model.builder import CrawlBuilder
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import REDIRECTS
from sitegraph.urls import NO_BASE_URL, Place, canonical, origin_of
from sitegraph.words import described


def from_links(given: Any, start: str | None, titles: Any, statuses: Any) -> Crawl:
    """`given`, `titles` and `statuses` each have `items()`, as a dict and a pandas Series do."""
    given = getattr(given, "adj", given)  # of a networkx graph
    links = dict(given.items()) if hasattr(given, "items") and not hasattr(given, "columns") else {}
    if not links or any(isinstance(ends, str) or not isinstance(ends, Iterable) for ends in links.values()):
        raise OptionError('from_links takes each page with a list of its links, as in {"/": ["/about"]}.')
    first = next(iter(links)) if start is None else start
    root = origin_of(canonical(str(first)) or NO_BASE_URL) + "/"

    def url_of(name: object) -> str:
        if not (url := canonical(str(name), root)):
            raise OptionError(f"{described(name)} is not an http or https URL, or a path. Leave it out of from_links.")
        return url

    title_of = {url_of(name): str(title) for name, title in _present(titles)}
    status_of = {url_of(name): _status(status) for name, status in _present(statuses)}
    hrefs_on: dict[str, list[str]] = {}
    for name, targets in links.items():
        hrefs_on.setdefault(url_of(name), []).extend(str(each) for each in targets if not is_missing(each))
    if url_of(first) not in hrefs_on:
        raise OptionError(f"The start page {described(first)} is not among the pages. Name one that is.")

    builder = CrawlBuilder.starting_at(url_of(first))
    crawl = builder.crawl
    for url, hrefs in hrefs_on.items():
        status = status_of.get(url)
        if status in REDIRECTS and len(hrefs) == 1 and (target := canonical(hrefs[0], url)):
            builder.add_redirect(url, target, status or 0)
        elif crawl.records[page := builder.add_page(url, hrefs, title_of.get(url), status)].is_page:
            builder.make_known(page, "the links given")
    for number, url in enumerate(crawl.urls):
        is_judged = crawl.scope.place(url) is not Place.EXTERNAL or status_of.get(url, 0) >= 400
        if number not in crawl.records and is_judged:
            builder.add_page(url, (), title_of.get(url), status_of.get(url))
    if not (landing := crawl.records.get(crawl.chain(crawl.start)[-1])) or not landing.is_page:
        raise OptionError(f"By its status, the start page {first} is no page. Name another with start=.")
    return crawl


def _present(column: Any) -> list[tuple[object, object]]:
    return [] if column is None else [(name, value) for name, value in column.items() if not is_missing(value)]


def _status(value: Any) -> int:
    try:
        return int(value)
    except TypeError, ValueError:
        raise OptionError(f"{described(value)} is not an HTTP status. Give from_links numbers such as 404.") from None
