"""The public way to open another crawler's exports."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sitegraph.api import arguments
from sitegraph.api.sitemap import File, Sitemap
from sitegraph.errors import OptionError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.importers.crawls.assembly import Assembly
from sitegraph.importers.crawls.reading import Reading
from sitegraph.importers.crawls.tables import Table, table_of, tables_in
from sitegraph.importers.files import frames
from sitegraph.importers.files.opening import opened
from sitegraph.importers.url_lists.types import UnreadableError
from sitegraph.model.crawl import Crawl
from sitegraph.model.imported import Told
from sitegraph.model.skips import Skip
from sitegraph.urls import canonical, could_be_page
from sitegraph.words import count, printable, some

if TYPE_CHECKING:
    import pandas as pd

_NO_TABLE = (
    "holds no links or pages. Give Screaming Frog's all_inlinks or internal_all, advertools' .jl, "
    "or a table with the columns source and target"
)
# Any site has a few pages without links. More than this share shows that the other crawler stopped early.
_MOST_WITHOUT_LINKS = 0.25


@arguments.checked
def import_crawl(*files: File | pd.DataFrame | Iterable[File], start: str | None = None) -> Sitemap:
    """Open Screaming Frog's exports of links and pages, advertools' output, or a table of sources and targets.

    Several files of one crawl add up, and a DataFrame will do for any. `start` names the start page, if that is
    not the home page; as a whole URL it also gives bare paths their site. No request is made.

    >>> _ = Path("links.csv").write_text("source,target,status\\n/,/about,200\\n/about,/,200\\n/about,/gone,404")
    >>> import_crawl("links.csv").audit()
    <Audit: 1 broken link>
    """
    sources = [each for given in files for each in (given if isinstance(given, list | tuple) else [given])]
    if not sources:
        raise OptionError('import_crawl takes the files to read, as in import_crawl("all_inlinks.csv").')
    if start is not None and not canonical(start, "http://host/"):
        raise arguments.wrong("start", "a URL or a path", start)
    reading = Reading()
    notes = [_read(source, reading) for source in sources]
    assembly = Assembly(reading, start)
    crawl = assembly.finish()
    _judge_extent(crawl, assembly.unlinked())
    if hosts := assembly.other_hosts:
        named = some((host for host, _ in hosts.most_common()), len(hosts))
        notes.append(f"Left out {count(hosts.total(), 'page')} of {named}. --start chooses the site.")
    crawl.notes = list(map(printable, notes))
    return Sitemap(crawl)._made_from(Path(each) for each in sources if isinstance(each, str | os.PathLike))


def _read(source: object, reading: Reading) -> str:
    """Returns a sentence on what it gave."""
    reading.left_out.clear()
    is_frame = frames.is_frame(source)
    name = "The DataFrame" if is_frame else str(arguments.path("import_crawl", source))
    taken = {"link": 0, "URL": 0}
    try:
        if is_frame:
            _add(filter(None, [table_of(frames.rows_of(source))]), reading, taken)
        else:
            with opened(Path(name)) as stream:
                _add(tables_in(stream), reading, taken)
        if not any(taken.values()):
            raise UnreadableError(_NO_TABLE)
    except UnreadableError as error:
        raise OptionError(printable(f"{name} {error}.")) from None
    words = " and ".join(count(rows, noun) for noun, rows in taken.items() if rows)
    left_out = ", ".join(f"{count(rows, 'row')} {why}" for why, rows in reading.left_out.items())
    return f"{Path(name).name}: {words}; left out {left_out}." if left_out else f"{Path(name).name}: {words}."


def _add(tables: Iterator[Table], reading: Reading, taken: dict[str, int]) -> None:
    for table in tables:
        taken["link" if table.is_of_links else "URL"] += reading.add(table)


def _judge_extent(crawl: Crawl, unlinked: set[int]) -> None:
    """A crawler finds its pages by links. So unless it says otherwise, a page with no path shows a missing link."""
    graph, told = SiteGraph(crawl), crawl.told or []
    lost = set(graph.pages) - graph.reached
    unread = [u for u in graph.reached if crawl.skipped.get(u) is Skip.IMPORT and could_be_page(crawl.urls[u])]
    is_cut_short = Told.STATUSES in told and len(unread) > _MOST_WITHOUT_LINKS * len(graph.pages)
    if Told.LINKS not in told or is_cut_short or not lost <= unlinked | _behind(graph, lost & unlinked):
        crawl.stopped = Skip.IMPORT
    if not lost or Told.LINKS not in told:
        crawl.known = {}  # a list of the pages that links led to says nothing of any others
    elif lost & unlinked:
        crawl.told = [*told, Told.ORPHANS]


def _behind(graph: SiteGraph, pages: set[int]) -> set[int]:
    found, newest = set[int](), pages
    while newest := set().union(*map(graph.successor_set, newest)) - found:
        found |= newest
    return found
