"""Many sites in one run, each with a folder of its own."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sitegraph import history
from sitegraph.crawler.cluster import cluster_for
from sitegraph.crawler.config import read_config
from sitegraph.crawler.options import Options
from sitegraph.crawling import crawl, interruption
from sitegraph.errors import OptionError, OutputError, SitegraphError
from sitegraph.loading import prepare_audit
from sitegraph.model import Crawl
from sitegraph.portfolio.clients import Client, check_shared, clients_of, read_list
from sitegraph.portfolio.results import Portfolio, SiteResult
from sitegraph.report import csv_export, files
from sitegraph.sitemap import Sitemap

_File = str | os.PathLike[str]
_AT_ONCE = 4  # sites; most of a crawl's time is spent waiting for its server


def crawl_sites(
    sites: _File | Iterable[_File],
    into: _File = "sites",
    *,
    deliver: Callable[[Sitemap, Path], object] | None = None,
    save: bool = True,
    refresh: bool = False,
    config: _File | None = None,
    executor: Executor | None = None,
    on_result: Callable[[SiteResult], object] | None = None,
    **controls: Any,
) -> Portfolio:
    """Crawl each site of a list, or of a file that holds one. One site's failure stops no other.

    Each gets a folder in `into`, with its summary and its saved crawl; `deliver` is given the Sitemap and that
    folder, to write more. `refresh` reuses what has not changed since the folder's last crawl. With an
    `executor`, each site is one of its tasks. The controls are those of `crawl`.

    >>> Path("shop").mkdir(exist_ok=True)
    >>> _ = Path("shop/index.html").write_text('<title>Shop</title><a href="sale.html">Sale</a>')
    >>> [result] = crawl_sites(["shop"], deliver=lambda site, folder: site.write(folder / "edits.md"))
    >>> result.pages, result.broken_links, result.folder.as_posix()
    (1, 1, 'sites/shop')
    """
    controls = (read_config(Path(config)) if config else {}) | controls
    check_shared(controls)
    options = Options.read(controls)
    controls.pop("scheduler", None)
    prepare_audit(options.to_save(), None)
    if refresh and (executor or options.scheduler):
        raise OptionError("--refresh needs the earlier crawls, which a cluster's workers lack. Drop one of them.")
    sources = read_list(Path(sites)) if isinstance(sites, str | os.PathLike) else map(str, sites)
    clients, results = clients_of(sources, Path(into)), {}
    _make(Path(into))
    files.check_writable(table := Path(into, "sites.csv"))

    with ExitStack() as cleanup:
        stop = cleanup.enter_context(interruption())
        cluster = cluster_for(options, executor, cleanup)
        executor = cluster.executor if cluster else None
        pool = executor or cleanup.enter_context(ThreadPoolExecutor(_AT_ONCE))

        def start(client: Client) -> Future[tuple[Crawl, Path | None]]:
            if executor:
                return pool.submit(_crawl_there, client.source, controls)
            return pool.submit(_crawl_here, client, controls, save, refresh, stop)

        for client, done in _in_turns(clients, start, stop, must_wait=not executor):
            results[client] = _result(client, done, save, deliver)
            if on_result:
                on_result(results[client])
    portfolio = Portfolio(results.get(each) or SiteResult(each.name, stopped_by="interrupted") for each in clients)
    files.write(table, csv_export.table_chunks(portfolio.as_table()))
    return portfolio


def _in_turns(
    clients: list[Client], start: Callable[[Client], Future[Any]], stop: threading.Event, must_wait: bool
) -> Iterator[tuple[Client, Future[Any]]]:
    """Each client as it ends. Two crawls of one host at once would double its load, so the second waits."""
    waiting: dict[str, list[Client]] = defaultdict(list)
    for client in reversed(clients):
        waiting[client.host].append(client)
    running = {start(first): first for first in (queue.pop() for queue in reversed(waiting.values()))}
    while running:
        for future in wait(running, 0.1, FIRST_COMPLETED).done:
            client = running.pop(future)
            if waiting[client.host] and not stop.is_set():
                successor = waiting[client.host].pop()
                running[start(successor)] = successor
            yield client, future
        if stop.is_set():
            running = {future: client for future, client in running.items() if not future.cancel() and must_wait}


def _crawl_here(
    client: Client, controls: Mapping[str, Any], save: bool, refresh: bool, stop: threading.Event
) -> tuple[Crawl, Path | None]:
    """Saved as it runs, and stopped by Ctrl-C with what it has."""
    crawls = client.folder / history.FOLDER
    earlier = next(history.saved(client.name, crawls), None) if refresh else None
    path = history.new_path(client.name, crawls) if save else None
    site = crawl(client.source, save=path, refresh=earlier, stop=stop, progress=False, **controls)
    return site._crawl, site.path


def _crawl_there(source: str, controls: Mapping[str, Any]) -> tuple[Crawl, None]:
    """A worker may share no disk with us, and has cores only for its own task."""
    return crawl(source, progress=False, **{"workers": 0, **controls})._crawl, None


def _result(
    client: Client, done: Future[Any], save: bool, deliver: Callable[[Sitemap, Path], object] | None
) -> SiteResult:
    try:
        site, failure = Sitemap(*done.result()), ""
    except Exception as error:  # a lost worker too
        failure = str(error) if isinstance(error, SitegraphError) else f"the crawl was lost ({type(error).__name__})"
        return SiteResult(client.name, failure=failure)
    try:
        _make(client.folder)
        if save and not site.path:
            site.save(path := history.new_path(client.name, client.folder / history.FOLDER))
            site.path = path
        files.write(client.folder / "summary.txt", [site.summary().encode()])
        if deliver:
            deliver(site, client.folder)
    except SitegraphError as error:
        failure = str(error)
    return SiteResult.of(client.name, client.folder, site, failure)


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"Cannot make the folder {folder}: {error.strerror}. Name another with --into.") from None
