"""What each earlier format left unsaid. A file is migrated in memory as it is read, and is not changed."""

from sitegraph.model.crawl import Crawl, ListKind
from sitegraph.model.record import Failure

RENAMED = {"heading": "h1"}  # columns of version 1
_KIND_OF_NAME = {"the folder": ListKind.FOLDER, "the links given": ListKind.GIVEN, "the crawl": ListKind.GIVEN}


def from_version_1(crawl: Crawl, known: list[tuple[int, str]]) -> list[tuple[int, str, str]]:
    """It had only words for a problem and for a listing. Returns the rows of `known`, each with its kind."""
    for record in crawl.records.values():
        record.h1 = record.h1 or None  # it was read only of rendered pages
        if record.problem:
            record.failure = next((failure for failure in Failure if record.problem.startswith(failure)), None)
    # XML sitemaps went by their URLs, and lists by their files' names.
    return [
        (url, name, ListKind.XML_SITEMAP if "/" in name else _KIND_OF_NAME.get(name, ListKind.URL_LIST))
        for url, name in known
    ]
