"""Work on a finished crawl, shared between the cores and handed back in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import partial
from itertools import batched, islice
from typing import Any

from sitegraph.fetch.descriptors import OutOfDescriptorsError
from sitegraph.model.crawl import Crawl
from sitegraph.processes import can_fork, spare_cores, start_workers

_WORTH_WORKERS = 8_000_000  # bytes of HTML
_BATCH = 40  # pages
_inherited: dict[int, Callable[[Any], Any]] = {}


def workers_for(crawl: Crawl) -> int:
    """This process has nothing to fetch, so one more worker takes its core."""
    spare = spare_cores() if crawl.options.workers is None else min(crawl.options.workers, spare_cores())
    is_large = sum(record.size for record in crawl.records.values() if record.is_page) > _WORTH_WORKERS
    return spare + 1 if spare and is_large else 0


def in_batches[T](pages: Iterable[T]) -> Iterator[list[T]]:
    return map(list, batched(pages, _BATCH, strict=False))


def in_workers[T, R](work: Callable[[T], R], tasks: Iterable[T], workers: int) -> Iterator[R]:
    """As `map`, with only a few tasks in memory at once. `work` is pickled."""
    waiting = iter(tasks)
    taken: deque[T] = deque()
    if workers:
        with suppress(BrokenExecutor, OutOfDescriptorsError), start_workers(workers)[0] as pool:
            sent: deque[Future[R]] = deque()
            while True:
                for task in islice(waiting, 3 * workers - len(sent)):
                    taken.append(task)
                    sent.append(pool.submit(work, task))
                if not sent:
                    break
                yield sent.popleft().result()
                taken.popleft()
    for rest in (taken, waiting):  # all, or what a broken pool left
        yield from map(work, rest)


def in_forks[T, R](work: Callable[[T], R], tasks: Iterable[T], workers: int) -> Generator[R]:
    """The same for `work` that needs too much of the crawl to be pickled. Where no fork is safe, it is done here.

    What it changes or caches in a fork is lost.
    """
    _inherited[id(work)] = work
    try:
        yield from in_workers(partial(_call_inherited, id(work)), tasks, workers if can_fork() else 0)
    finally:
        del _inherited[id(work)]


def _call_inherited(key: int, task: object) -> Any:
    return _inherited[key](task)
