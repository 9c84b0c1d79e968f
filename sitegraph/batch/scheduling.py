"""Which site is crawled when, and where."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress

from sitegraph.batch.cancellation import LockStop, file_stop
from sitegraph.batch.sites import SiteEntry
from sitegraph.batch.tasks import Outcome, SharedSettings, crawl_here, crawl_there
from sitegraph.crawler.workers.dask import Cluster
from sitegraph.errors import SitegraphError
from sitegraph.fetch import descriptors

_FEWEST_AT_ONCE = 4  # most of a crawl's time is spent waiting for its server
_LONGEST_WITHOUT_WORKERS = 20  # seconds; Dask restarts a worker that dies
_DESCRIPTORS_A_SITE = 24
_TICK = 0.2
_LOST = Outcome(failure="The cluster stopped taking tasks. Check its scheduler and workers, and run again.")


class Scheduler:
    """However the run ends, `cleanup` stops the crawls that are still going."""

    def __init__(self, job: SharedSettings, cluster: Cluster | None, cleanup: ExitStack) -> None:
        self._job, self._cluster = job, cluster
        self._files = job.files() if cluster else {}
        self._stop_here = cleanup.enter_context(file_stop())
        self._stop_there = LockStop.held_by(cluster.client) if cluster and cluster.client else self._stop_here
        self._most = None if job.options.workers is None else max(1, job.options.workers)
        at_once = min(
            self._most or max(_FEWEST_AT_ONCE, os.cpu_count() or 1), descriptors.spare() // _DESCRIPTORS_A_SITE
        )
        self._here = cleanup.enter_context(ThreadPoolExecutor(max(1, at_once)))
        self._running: dict[Future[Outcome], SiteEntry] = {}
        self._workers_seen, self._is_cluster_lost = time.monotonic(), False
        cleanup.callback(self._stop)

    def take(self, entries: Iterable[SiteEntry], interrupted: threading.Event) -> Iterator[tuple[SiteEntry, Outcome]]:
        """Each client as it ends. After Ctrl-C, those that are running end with what they have."""
        waiting = self._start_some(entries)
        while self._running:
            if not wait(self._running, _TICK, FIRST_COMPLETED).done:
                self._watch_cluster()
            if interrupted.is_set():
                waiting = []
                self._stop()
            ended = [future for future in self._running if future.done() or self._is_stranded(future)]
            outcomes = [(self._running.pop(future), self._outcome_of(future)) for future in ended]
            if ended:
                waiting = self._start_some(waiting)
            yield from outcomes

    def _start_some(self, entries: Iterable[SiteEntry]) -> list[SiteEntry]:
        """Returns the rest. Two crawls of one host at once would double its load, so the second waits."""
        hosts, waiting = {entry.host for entry in self._running.values()}, []
        for entry in entries:
            if entry.host in hosts or len(self._running) == self._most:
                waiting.append(entry)
            else:
                hosts.add(entry.host)
                self._running[self._start(entry)] = entry
        return waiting

    def _start(self, entry: SiteEntry) -> Future[Outcome]:
        if entry.problem:
            return _settled(Outcome(failure=entry.problem))
        if not self._cluster or not entry.is_url:  # a folder is on our disk
            return self._here.submit(crawl_here, entry, self._job, self._stop_here)
        if not self._is_cluster_lost:
            task = (entry.source, self._job.controls_for(entry), self._stop_there, self._files)
            with suppress(Exception):  # each kind of Executor has its own way to be broken
                return self._cluster.executor.submit(crawl_there, *task)
        return _settled(_LOST)

    def _watch_cluster(self) -> None:
        if self._cluster and not self._is_cluster_lost:
            if self._cluster.has_workers():
                self._workers_seen = time.monotonic()
            self._is_cluster_lost = time.monotonic() > self._workers_seen + _LONGEST_WITHOUT_WORKERS

    def _is_stranded(self, future: Future[Outcome]) -> bool:
        return self._is_cluster_lost and self._running[future].is_url

    def _outcome_of(self, future: Future[Outcome]) -> Outcome:
        if future.cancelled() or not future.done():
            return Outcome() if self._stop_here.is_set() else _LOST
        try:
            return future.result()
        except SitegraphError as error:
            return Outcome(failure=str(error))
        except Exception as error:  # such as a process that was killed
            return Outcome(failure=f"The crawl was lost ({type(error).__name__}). Crawl this site alone to see why.")

    def _stop(self) -> None:
        self._stop_here.set()
        if self._cluster and self._cluster.is_connected:
            self._stop_there.set()
        for future, entry in self._running.items():
            # Dask would cancel even a running task, and lose what it has. Its waiting ones see the stop at once.
            if self._stop_there is self._stop_here or not entry.is_url:
                future.cancel()


def _settled(outcome: Outcome) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    future.set_result(outcome)
    return future
