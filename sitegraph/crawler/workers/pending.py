"""Tasks that an Executor has taken. Any may fail or never be answered, and is then handed back to be done here."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future


class PendingTasks[Work, Result]:
    def __init__(self, executor: Executor | None) -> None:
        self.executor = executor  # None once it has failed
        self._sent: dict[Future[Result], Work] = {}
        self._last_heard = 0.0

    def __len__(self) -> int:
        return len(self._sent)

    def send(self, work: Work, task: Callable[..., Result], *arguments: object) -> bool:
        """False if the executor would not take it."""
        if not self._sent:
            self._last_heard = time.monotonic()
        try:
            if self.executor:
                self._sent[self.executor.submit(task, *arguments)] = work
        except Exception:  # each kind of Executor has its own way to be broken
            self.executor = None
        return self.executor is not None

    def collect(self, patience: float) -> Iterator[tuple[Work, Result | None]]:
        """The work that has ended, with None for what failed. After `patience` seconds of silence, all has failed."""
        ended = [future for future in self._sent if future.done()]
        if ended:
            self._last_heard = time.monotonic()
        elif self._sent and time.monotonic() > self._last_heard + patience:
            ended, self.executor = list(self._sent), None
        for future in ended:
            has_failed = future.cancel() or not future.done() or future.exception()
            yield self._sent.pop(future), None if has_failed else future.result()

    def cancel(self) -> None:
        for future in self._sent:
            future.cancel()
