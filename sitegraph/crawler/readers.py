"""Gets documents parsed: here while the site is small, and also in worker processes once they would pay."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future

from sitegraph.crawler.workers import spare_cores, start_workers
from sitegraph.parse.documents import read_all
from sitegraph.parse.facts import Document, Facts, Rules

_Task = tuple[Document, Callable[[Facts], None]]

_WORTH_WORKERS = 4_000_000  # bytes of HTML still to come
_COST_OF_A_PAGE = 10_000  # what a page costs besides its bytes, as bytes
_BATCH = 1_000_000
_BATCHES_A_WORKER = 3  # so that none runs dry while this process is busy
_MOST_WAITING = 4 * _BATCH


class Readers:
    def __init__(self, rules: Rules, workers: int | None) -> None:
        self._rules = rules
        self._workers = spare_cores() if workers is None else workers
        self._threshold = _WORTH_WORKERS if workers is None else 0
        self._pool: Executor | None = None
        self._first_task: Future[int] | None = None
        self._waiting: deque[_Task] = deque()
        self._waiting_cost = 0
        self._sent: deque[tuple[Future[list[Facts]], list[_Task]]] = deque()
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

    def add(self, document: Document, done: Callable[[Facts], None]) -> None:
        self._waiting.append((document, done))
        self._waiting_cost += _cost(document)
        self._pages, self._cost = self._pages + 1, self._cost + _cost(document)

    def expect(self, pages: float) -> None:
        """Start the workers if this many more pages would keep them busy."""
        if self._workers and not self._pool and pages * self._cost >= self._threshold * max(1, self._pages):
            self._pool, self._first_task = start_workers(self._workers)

    def work(self, is_idle: bool) -> None:
        """Hand over finished work and give out more. This process parses what the workers have no room for."""
        for future, tasks in [sent for sent in self._sent if sent[0].done()]:
            self._sent.remove((future, tasks))
            # If a worker died, its documents are read here.
            self._deliver(tasks, self._read(tasks) if future.exception() else future.result())
        pool = self._pool if self._first_task and self._first_task.done() else None
        while pool and self._waiting and len(self._sent) < self._workers * _BATCHES_A_WORKER:
            if self._waiting_cost < _BATCH and len(self._sent) >= self._workers and not is_idle:
                return
            tasks = self._batch(_BATCH)
            try:
                self._sent.append((pool.submit(read_all, [document for document, _ in tasks], self._rules), tasks))
            except RuntimeError:  # the pool is broken
                pool = self._first_task = None
                self._deliver(tasks, self._read(tasks))
        if self._waiting and (not pool or is_idle or self._waiting_cost >= _BATCH):
            tasks = self._batch(_BATCH // 2)
            self._deliver(tasks, self._read(tasks))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()  # without the wait, it races with the interpreter's exit

    def _batch(self, cost: int) -> list[_Task]:
        tasks, goal = [], self._waiting_cost - cost
        while self._waiting and self._waiting_cost > goal:
            tasks.append(self._waiting.popleft())
            self._waiting_cost -= _cost(tasks[-1][0])
        return tasks

    def _read(self, tasks: list[_Task]) -> list[Facts]:
        return read_all([document for document, _ in tasks], self._rules)

    @staticmethod
    def _deliver(tasks: list[_Task], results: list[Facts]) -> None:
        for (_, done), facts in zip(tasks, results, strict=True):
            done(facts)


def _cost(document: Document) -> int:
    return len(document.body) + _COST_OF_A_PAGE
