"""What the explorer's search needs to find a page by any of its addresses, as `graph.lookup` does."""

from msgspec import Struct

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import root_of
from sitegraph.urls import path_of
from sitegraph.words import printable


class Spellings(Struct):
    base: str  # the path that a relative address starts from
    hosts: list[str]  # of the site; none if its address is unknown
    folder: str  # the name, and no more, of the folder that holds the site's files
    aliases: dict[str, int]  # the page that a redirect or an alias lands on


def spellings_of(graph: SiteGraph) -> Spellings:
    crawl, scope = graph.crawl, graph.crawl.scope
    rows = {page: row for row, page in enumerate(graph.pages)}
    others = (url for url in crawl.records if url not in rows and graph.landing(url) in rows)
    return Spellings(
        base=path_of(scope.prefix),
        hosts=sorted({origin.partition("//")[2] for origin in scope.spellings}) if crawl.has_address else [],
        folder=printable(root_of(graph).name) if crawl.is_folder else "",
        aliases={
            printable(scope.short(crawl.urls[url])): rows[graph.landing(url)]
            for url in sorted(others, key=crawl.urls.__getitem__)
        },
    )
