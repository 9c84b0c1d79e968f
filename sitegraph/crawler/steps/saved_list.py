"""A saved crawl as a list of URLs: those that a visitor or another site may still ask for."""

from pathlib import Path

from sitegraph.errors import StoreError
from sitegraph.importers.url_lists.types import Entry, UnreadableError, UrlList, Wanted
from sitegraph.masking import is_masked
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Role
from sitegraph.model.record import State
from sitegraph.store import database
from sitegraph.urls import NO_BASE_URL, origin_of, path_of


def read(file: Path, wanted: Wanted) -> UrlList:
    """A crawl is of one site, so one made elsewhere gives its paths, unless other hosts are to be checked."""
    try:
        crawl = database.load(file)
    except StoreError as error:
        raise UnreadableError(f"cannot be used: {str(error).removesuffix('.')}") from None
    can_be_asked = wanted.is_on_site(crawl.scope.prefix) or (wanted.other_hosts and crawl.has_address)
    urls = {crawl.urls[url]: crawl.listed.get(url, 0) for url in _published(crawl)}
    rows = (
        Entry(url if can_be_asked else path_of(url), visits)
        for url, visits in urls.items()
        if origin_of(url) in crawl.scope.spellings and not is_masked(url)
    )
    is_elsewhere = not can_be_asked and not crawl.scope.prefix.startswith(NO_BASE_URL)
    part = f"a crawl of {crawl.scope.origin}, taken as this site's" if is_elsewhere else "a crawl"
    return UrlList(rows, part=part, unit=crawl.visits_unit)


def _published(crawl: Crawl) -> list[int]:
    """Its own lists, its pages and downloads, and what redirected to those. Not its assets, or links that were dead."""
    records = crawl.records
    clicked = {url for record in records.values() for url in record.targets_in(Role.CLICK)}

    def is_published(url: int) -> bool:
        end = records.get(crawl.chain(url)[-1])
        return end is not None and end.state is State.OK and (end.is_page or url in clicked)

    return sorted({*crawl.listed, *filter(is_published, records)})
