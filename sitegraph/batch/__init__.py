"""Many sites in one run, each with a folder of its own."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sitegraph.api import arguments
from sitegraph.api.config import open_config
from sitegraph.api.crawling import interruption
from sitegraph.api.loading import prepare_audit
from sitegraph.api.sitemap import File, Sitemap
from sitegraph.batch.results import Batch, SiteResult
from sitegraph.batch.scheduling import Scheduler
from sitegraph.batch.sites import SUMMARY, TABLE, SiteEntry, check_shared, entries_of, is_summary, read_list
from sitegraph.batch.tasks import Outcome, SharedSettings
from sitegraph.crawler.workers.dask import cluster_for
from sitegraph.errors import OptionError, OutputError, SitegraphError
from sitegraph.options.config import Config, files_named_by
from sitegraph.options.table import Options
from sitegraph.report import csv, files
from sitegraph.report.marks import Recogniser
from sitegraph.store import history


@arguments.checked
def crawl_sites(
    sites: File | Iterable[File],
    into: File = "sites",
    *,
    deliver: Callable[[Sitemap, Path], object] | None = None,
    save: bool = True,
    refresh: bool = False,
    config: File | Config | None = None,
    executor: Executor | None = None,
    on_start: Callable[[list[Path]], object] | None = None,
    on_result: Callable[[SiteResult], object] | None = None,
    **controls: Any,
) -> Batch:
    """Crawl each site of a list, or of a file that holds one. One site's failure stops no other.

    Each gets a folder in `into`, with its summary and its saved crawl; `deliver` is given the Sitemap and that
    folder, to write more. `refresh` reuses what has not changed since the folder's last crawl. With an
    `executor`, each URL is one of its tasks. The controls are those of `crawl`, but `workers` is sites at once.
    `on_start` is given the sites' folders before any is crawled, and may refuse them by raising.

    >>> Path("shop").mkdir(exist_ok=True)
    >>> _ = Path("shop/index.html").write_text('<title>Shop</title><a href="sale.html">Sale</a>')
    >>> [result] = crawl_sites(["shop"], deliver=lambda site, folder: site.write(folder / "edits.md"))
    >>> result.pages, result.broken_links, result.folder.as_posix()
    (1, 1, 'sites/shop')
    """
    opened = open_config(config) if config else None
    settings = opened.settings() if opened else {}
    if opened and "browser" in settings.keys() - controls.keys():  # each crawl would take it for the user's own word
        raise OptionError(f"{opened.path} may not name the browser to run. Use --browser, or set SITEGRAPH_BROWSER.")
    controls = settings | controls
    options = Options.read(controls)
    check_shared(options)
    prepare_audit(options, None)
    if refresh and (executor or options.scheduler):
        raise OptionError("--refresh needs the earlier crawls, which a cluster's workers lack. Drop one of them.")
    sources = read_list(Path(sites)) if isinstance(sites, str | os.PathLike) else map(str, sites)
    entries, results = entries_of(sources, Path(into)), {}
    inputs = [*(opened.files if opened else ()), *files_named_by(controls)]
    if isinstance(sites, str | os.PathLike):
        inputs.append(Path(sites))
    table = Path(into, TABLE)
    _check(table, _is_table, inputs)
    for entry in entries:
        if not entry.problem:
            _check(entry.folder / SUMMARY, is_summary, inputs)
    if on_start:
        on_start([entry.folder for entry in entries if not entry.problem])

    with ExitStack() as cleanup:
        cluster = cluster_for(options, executor, cleanup)
        turns = Scheduler(SharedSettings(options, frozenset(controls), save, refresh), cluster, cleanup)
        _make(Path(into))
        files.check_writable(table)
        for entry, outcome in turns.take(entries, cleanup.enter_context(interruption())):
            if outcome.crawl or outcome.failure:
                results[entry] = _result(entry, outcome, save, deliver, inputs)
                if on_result:
                    on_result(results[entry])
    portfolio = Batch(results.get(each) or SiteResult(each.name, stopped_by="interrupted") for each in entries)
    files.write([(table, csv.table_chunks(portfolio.as_table()))])
    return portfolio


def _is_table(path: Path) -> bool:
    return csv.has_heading(path, SiteResult._fields)


def _check(path: Path, is_ours: Recogniser, inputs: list[Path]) -> None:
    remedy = "name another folder with --into"
    files.check_no_input(path, inputs, remedy)
    files.check_ours(path, is_ours, remedy)


def _result(
    entry: SiteEntry,
    outcome: Outcome,
    save: bool,
    deliver: Callable[[Sitemap, Path], object] | None,
    inputs: list[Path],
) -> SiteResult:
    if not outcome.crawl:
        return SiteResult(entry.name, failure=outcome.failure)
    site, failure = Sitemap(outcome.crawl, outcome.saved_as)._made_from(inputs), ""
    try:
        _make(entry.folder)
        if save and not site.path:
            path = history.new_path(entry.name, entry.folder / history.FOLDER)
            site.save(path)
            site.path = path
        files.write([(entry.folder / SUMMARY, [site.summary().encode()])])
        if deliver:
            deliver(site, entry.folder)
    except SitegraphError as error:
        failure = str(error)
    return SiteResult.of(entry.name, entry.folder, site, failure)


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"Cannot make the folder {folder}: {error.strerror}. Name another with --into.") from None
