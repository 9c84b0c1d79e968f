"""Worker processes that never import the user's `__main__`, leave Ctrl-C to us, and end when we do."""

import gc
import os
import signal
import stat
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from importlib import import_module
lazy import fcntl
lazy from concurrent.futures import ProcessPoolExecutor
lazy from multiprocessing import get_context

lazy import loky

from sitegraph.fetch import descriptors

_PIPE_SIZE = 1 << 20  # the most that Linux allows by default
_STARTING = threading.Lock()  # so that two pools do not count on the same spare descriptors


def spare_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores - 1, 4)  # the one process that fetches cannot feed more


def descriptors_for(count: int) -> int:
    """A pool's pipes, those of each of its workers, and those that are open only while one starts."""
    return 16 + 2 * count


def start_workers(count: int) -> tuple[Executor, Future[int]]:
    """A pool, and a task that ends when a worker is ready."""
    with _STARTING:
        # A pool that runs out halfway leaves workers that nothing stops, and the program would wait for them.
        if descriptors.spare() < descriptors_for(count):
            raise descriptors.OutOfDescriptorsError
        return _start(count)


def can_fork() -> bool:
    """It is only safe with a single thread, which Linux lets us confirm."""
    return _list("/proc/self/task") == [str(os.getpid())]


def _start(count: int) -> tuple[Executor, Future[int]]:
    pool: Executor
    if can_fork():  # a fork is ready at once, where a new interpreter takes as long as 200 pages
        pool = ProcessPoolExecutor(count, get_context("fork"), _become_forked_worker, (os.getpid(),))
    else:
        pool = loky.ProcessPoolExecutor(count, initializer=_become_worker, initargs=(os.getpid(),))
    with _interrupts_held():
        return pool, pool.submit(os.getpid)


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208
    except OSError:
        return []


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C reaches the whole process group, and a worker that is starting has inherited this mask."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_forked_worker(parent: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in map(int, _list("/proc/self/fd")):
        with suppress(OSError):
            mode = os.fstat(descriptor).st_mode
            if stat.S_ISSOCK(mode):  # a connection stays open for as long as any process holds it
                os.dup2(nowhere, descriptor)
            elif stat.S_ISFIFO(mode) and descriptor > 2:  # else each 64 kB waits for a busy process to take it
                fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
    _become_worker(parent)


def _become_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(100_000)  # the fast parser makes no cycles, and html5lib's can wait
    import_module("sitegraph.parse.document")
    if os.name == "posix":  # a crawl that is killed outright cannot stop its workers
        threading.Thread(target=end_with_parent, daemon=True).start()
