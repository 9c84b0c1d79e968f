"""Known URLs from the lists that `--urls` names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from sitegraph.crawler.steps import saved_list
from sitegraph.errors import OptionError
from sitegraph.importers import url_lists
from sitegraph.importers.files.opening import opened
from sitegraph.importers.url_lists.privacy import PublicParts
from sitegraph.importers.url_lists.tally import OTHER_HOST, Site, Tally, count_list, count_log
from sitegraph.importers.url_lists.types import Entry, UnreadableError, UrlList, Wanted
from sitegraph.importers.url_lists.visits import merit
from sitegraph.model.crawl import Crawl, Listing, ListKind
from sitegraph.options.table import Options
from sitegraph.store.database import is_database
from sitegraph.urls import Place, QueryRule, could_be_page
from sitegraph.words import count, printable

_MOST_CHECKED_ROWS = 100_000
_NO_URLS = (
    "holds no URLs. Looked for URLs or /paths in lines, in a table's column, in an XML sitemap, "
    "and in a log's successful GETs of pages. An analytics report needs a column of page paths"
)


class _Report(NamedTuple):
    """The lists of one file whose visits add up, as those of a table for each month or a log for each day do."""

    lists: list[UrlList]
    tally: Tally


def check_lists(files: Iterable[str]) -> None:
    """Refuse a file that would give nothing, reading no more of it than that takes."""
    for file in map(Path, files):
        try:
            with _lists_in(file, Wanted()) as lists:
                if not any(map(_may_have_urls, lists)):
                    raise UnreadableError(_NO_URLS)
        except UnreadableError as error:
            raise OptionError(printable(f"--urls {file} {error}.")) from None


def _may_have_urls(found: UrlList) -> bool:
    seen = 0
    for row in found.rows:
        if isinstance(row, Entry):
            return True
        seen += row.rows
        if seen > _MOST_CHECKED_ROWS:
            return True
    return False


def add_listed(crawl: Crawl, options: Options, rule: QueryRule) -> None:
    """Make the lists' URLs known. No list makes it raise, since the crawl is worth more than any list."""
    most = max(options.max_pages, Options.max_pages)
    site = Site(crawl.scope, rule, options.external, most, cache(partial(_public_parts, crawl)))
    visits: Counter[str] = Counter()
    listed_in: dict[str, list[Listing]] = defaultdict(list)
    is_cut = False
    for file in map(Path, dict.fromkeys(options.urls)):
        tally, sources, problem = _read(crawl, file, site)
        visits.update(tally.visits)
        here = Listing(printable(file.name), ListKind.URL_LIST)
        for url in tally.visits:
            listed_in[url].append(here)
        is_cut |= tally.is_cut
        crawl.has_unread_listings |= bool(problem)
        crawl.notes.append(printable(f"{file.name}: {_describe(crawl, tally, sources)}{problem}."))
    for url, number_of_visits in visits.most_common(most):
        number = crawl.urls.add(url)
        for listing in listed_in[url]:
            crawl.add_listing(number, listing)
        crawl.listed[number] = number_of_visits
    if is_cut or len(visits) > most:
        crawl.has_unread_listings = True
        crawl.notes.append(
            f"Only the {most:,} most visited of the listed URLs were kept; a higher --max-pages keeps more."
        )


@contextmanager
def _lists_in(file: Path, wanted: Wanted) -> Iterator[Iterator[UrlList]]:
    with opened(file) as stream:
        if is_database(file):
            yield iter([saved_list.read(file, wanted)])
        else:
            with closing(url_lists.read(stream, wanted)) as lists:
                yield lists


def _public_parts(crawl: Crawl) -> PublicParts:
    """From pages' links alone. A redirect's target may echo a token, and a resumed crawl holds its old lists' URLs."""
    targets = {crawl.start}.union(*(record.target_ids for record in crawl.records.values()))
    urls = map(crawl.urls.__getitem__, targets)
    return PublicParts(url for url in urls if could_be_page(url) and crawl.scope.place(url) is not Place.EXTERNAL)


def _read(crawl: Crawl, file: Path, site: Site) -> tuple[Tally, list[str], str]:
    """What a file gave, from where in it, and any words on why it gave no more."""
    reports: dict[object, _Report] = {}
    problem = ""
    try:
        with _lists_in(file, Wanted(site.has, site.other_hosts)) as lists:
            for found in lists:
                alike = (found.column, found.visits_column, found.unit and merit(found))
                report, tally = reports.setdefault(alike, _Report([], Tally())), Tally()
                try:
                    (count_log if found.is_log else count_list)(found, site, tally)
                finally:
                    report.lists.append(found._replace(rows=iter(())))
                    report.tally.add(tally)
                    report.tally.shed(site.most_urls)
    except UnreadableError as error:
        problem = f"; {'the rest of it' if reports else 'it'} {error}"
    total, sources = Tally(), list[str]()
    ranked = sorted(reports.values(), key=partial(_worth, crawl.visits_unit), reverse=True)
    for lists_of_report, tally in ranked:
        if tally.visits and not crawl.visits_unit:
            crawl.visits_unit = lists_of_report[0].unit
        # Clicks and hits make no sum, and an export's other reports count the same visits again.
        if lists_of_report[0].unit != crawl.visits_unit or tally is not ranked[0].tally:
            tally.visits = Counter(dict.fromkeys((url for url, _ in tally.visits.most_common()), 0))
        sources += (_source(found, tally, crawl.visits_unit) for found in lists_of_report)
        total.add(tally)
        total.shed(site.most_urls)
    return total, sources, problem


def _worth(unit_so_far: str, report: _Report) -> tuple[object, ...]:
    """As the one to take a file's visits from."""
    found, visits = report.lists[0], report.tally.visits
    if not (visits and found.unit):
        return False, bool(visits)
    return True, found.unit == unit_so_far, merit(found), len(visits), visits.total()


def _source(found: UrlList, tally: Tally, unit: str) -> str:
    places = [found.part, found.column and f"column {found.column}"]
    if found.is_log:
        places.append(f"a log of {tally.other_host}, taken as this site's" if tally.other_host else "a log")
    place = ", ".join(filter(None, places))
    if not found.unit or not tally.visits:
        return place
    measure = f"{found.unit} from column {found.visits_column}" if found.visits_column else found.unit
    return f"{place}, with {measure}" + ("" if found.unit == unit else f" (not added to the {unit})")


def _describe(crawl: Crawl, tally: Tally, sources: list[str]) -> str:
    words = ("over " if tally.is_cut else "") + count(len(tally.visits), "URL")
    if sources and sources[0]:
        words += f" from {sources[0]}"
        if len(sources) > 1:
            words += f", and from {len(sources) - 1:,} more"
    if not tally.visits and tally.other_host and tally.left_out[OTHER_HOST] == tally.rows:
        remedy = "--external checks them there; --map OLD=NEW checks them here"
        remedy = remedy if crawl.has_address else "if that is this site, --base-url says so"
        return f"{words}; every row is on another host, such as {tally.other_host}, and {remedy}"
    if left_out := [f"{count(rows, 'row')} {why}" for why, rows in (+tally.left_out).most_common()]:
        words += f"; left out {', '.join(left_out)}"
    if tally.shortened:
        words += f"; dropped visitors' query parameters from {count(tally.shortened, 'row')}"
    return words
