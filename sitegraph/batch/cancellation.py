"""Ctrl-C, carried to a crawl in another process. Each kind is sent with the task, and reads as a threading.Event."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from uuid import uuid4

lazy from distributed import Lock

_ASK_EVERY = 0.5  # seconds


class FileStop(NamedTuple):
    """For the processes of this machine."""

    path: Path

    def set(self) -> None:
        self.path.touch()

    def is_set(self) -> bool:
        return self.path.exists()


@contextmanager
def file_stop() -> Iterator[FileStop]:
    with TemporaryDirectory(prefix="sitegraph-") as folder:
        yield FileStop(Path(folder, "stop"))


class LockStop:
    """For Dask, which cannot end a running task. Crawls go on while we hold a lock, which lapses if we are killed."""

    def __init__(self, name: str) -> None:
        self._name, self._next_look, self._is_set = name, 0.0, False

    @classmethod
    def held_by(cls, client: Any) -> LockStop:
        stop = cls(f"sitegraph-{uuid4()}")
        with client.as_current():
            _lock(stop._name).acquire()
        return stop

    def set(self) -> None:
        if not self._is_set:
            self._is_set = True
            with suppress(OSError, RuntimeError):  # with the scheduler went the lock
                _lock(self._name).release()

    def is_set(self) -> bool:
        if not self._is_set and time.monotonic() > self._next_look:
            try:
                self._is_set = not _lock(self._name).locked()
            except OSError:  # nobody is left to take the result
                self._is_set = True
            self._next_look = time.monotonic() + _ASK_EVERY
        return self._is_set


@cache  # each one keeps a timer running
def _lock(name: str) -> Any:
    return Lock(name)  # type: ignore[no-untyped-call]


Stop = FileStop | LockStop
