"""Gets documents parsed: here while the site is small, and also in worker processes once they would pay."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor

from sitegraph.crawler.workers.dask import Cluster
from sitegraph.crawler.workers.pending import PendingTasks
from sitegraph.fetch import descriptors
from sitegraph.parse.document import read_all
from sitegraph.parse.types import Document, Reading, Rules
from sitegraph.processes import descriptors_for, spare_cores, start_workers

_Task = tuple[Document, Callable[[Reading], None]]

_WORTH_WORKERS = 4_000_000  # bytes of HTML still to come
_COST_OF_A_PAGE = 10_000  # what a page costs besides its bytes, as bytes
_BATCH = 700_000
_BATCHES_A_WORKER = 4  # so that none runs dry while this process is busy
_MOST_WAITING = 4 * _BATCH
_LONGEST_SILENCE = 20  # seconds; a cluster that has lost every worker keeps its tasks for ever


class Readers:
    def __init__(self, rules: Rules, workers: int | None, cluster: Cluster | None) -> None:
        self.rules = rules
        self._workers = cluster.size if cluster else spare_cores() if workers is None else workers
        self._threshold = _WORTH_WORKERS if workers is None else 0
        # Most descriptors are for connections. With few, this process parses everything.
        has_room = descriptors.spare() > 4 * descriptors_for(self._workers)
        self.may_start_workers = self._workers > 0 and not cluster and has_room
        self._own_pool: Executor | None = None
        self._waiting: deque[_Task] = deque()
        self._waiting_cost = 0
        self._sent: PendingTasks[list[_Task], list[Reading]] = PendingTasks(cluster.executor if cluster else None)
        self._pages = self._cost = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or self._sent)

    @property
    def has_work_here(self) -> bool:
        return bool(self._waiting)

    @property
    def is_behind(self) -> bool:
        return self._waiting_cost > _MOST_WAITING

    def add(self, document: Document, done: Callable[[Reading], None]) -> None:
        self._waiting.append((document, done))
        self._waiting_cost += _cost(document)
        self._pages, self._cost = self._pages + 1, self._cost + _cost(document)

    def expect(self, pages: float) -> None:
        """Start the workers if this many more pages would keep them busy."""
        if pages * self._cost >= self._threshold * max(1, self._pages):
            self.may_start_workers = False
            self._own_pool, first_task = start_workers(self._workers)
            first_task.add_done_callback(lambda _: setattr(self._sent, "executor", self._own_pool))

    def work(self, is_idle: bool) -> None:
        """Hand over finished work and give out more. This process parses what the workers have no room for."""
        for tasks, results in self._sent.collect(math.inf if self._own_pool else _LONGEST_SILENCE):
            if results is None:
                self._read_here(tasks)
            else:
                self._deliver(tasks, results)
        while self._sent.executor and self._waiting and len(self._sent) < self._workers * _BATCHES_A_WORKER:
            if self._waiting_cost < _BATCH and len(self._sent) >= self._workers and not is_idle:
                return
            tasks = self._batch(_BATCH)
            if not self._sent.send(tasks, read_all, [document for document, _ in tasks], self.rules):
                self._read_here(tasks)
        if self._waiting and (not self._sent.executor or is_idle or self._waiting_cost >= _BATCH):
            self._read_here(self._batch(_BATCH // 2))

    def close(self) -> None:
        self._sent.cancel()
        if self._own_pool:
            self._own_pool.shutdown()  # without the wait, it races with the interpreter's exit

    def _batch(self, cost: int) -> list[_Task]:
        tasks, goal = [], self._waiting_cost - cost
        while self._waiting and self._waiting_cost > goal:
            tasks.append(self._waiting.popleft())
            self._waiting_cost -= _cost(tasks[-1][0])
        return tasks

    def _read_here(self, tasks: list[_Task]) -> None:
        self._deliver(tasks, read_all([document for document, _ in tasks], self.rules))

    @staticmethod
    def _deliver(tasks: list[_Task], results: list[Reading]) -> None:
        for (_, done), facts in zip(tasks, results, strict=True):
            done(facts)


def _cost(document: Document) -> int:
    return len(document.body) + _COST_OF_A_PAGE
