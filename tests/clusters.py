"""`dask scheduler`, `dask worker` and `sitegraph` as processes on loopback, forked so that Dask is imported once."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from processes import wait_until

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_SHORTER = {
    "sitegraph.crawler.workers.dask": {"_CONNECT_SECONDS": 0.7, "_FIRST_WORKER_SECONDS": 0.2},
    "sitegraph.crawler.workers.parsing": {"_LONGEST_SILENCE": 0.2},
    "sitegraph.batch.scheduling": {"_LONGEST_WITHOUT_WORKERS": 0.2},
}
_forks = get_context("forkserver")
_forks.set_forkserver_preload(
    ["distributed.cli.dask_scheduler", "distributed.cli.dask_worker", "sitegraph.cli.sites", "pytest", *_SHORTER]
)


class Dask:
    """A worker notes each page that it parses. The first to meet `/fatal` kills whoever is doomed."""

    def __init__(self, folder):
        self._folder, self._processes, self.workers = folder, [], []
        self._last_straw = folder  # the file whose coming means that no worker will answer
        folder.mkdir()

    def start(self, workers=2, version=None):
        file = self._folder / "scheduler.json"
        self.scheduler = self._fork("scheduler", _scheduler, file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.workers = [self._fork(f"worker-{n}", _worker, self._folder, self.address, version) for n in range(workers)]
        wait_until(lambda: self.log.count("Starting worker compute stream") == workers)
        if workers:
            self._last_straw = None
        return self.address

    def doom(self, victims):
        pids = {"worker": ["self"], "workers": [w.pid for w in self.workers], "scheduler": [self.scheduler.pid]}
        (self._folder / "doomed").write_text(json.dumps(pids[victims]))
        if victims != "worker":
            self._last_straw = self._folder / "dead"

    @property
    def parsed(self):
        return {url for file in self._folder.glob("parsed-*") for url in file.read_text().split()}

    @property
    def log(self):
        return "".join(file.read_text() for file in self._folder.glob("*.err"))

    def sitegraph(self, *arguments):
        """Start the command. Its waits become short once nothing can come of them."""
        return self._fork("sitegraph", _sitegraph, list(map(str, arguments)), dict(os.environ), self._last_straw)

    def outcome(self, process):
        process.join(60)
        return process.exitcode, *((self._folder / f"sitegraph.{end}").read_text() for end in ("out", "err"))

    def close(self):
        for process in self._processes:
            process.kill()
            process.join()

    def _fork(self, name, *task):
        self._processes.append(process := _forks.Process(target=_with_log, args=(self._folder / name, *task)))
        process.start()
        return process


def _with_log(name, function, *arguments):
    for number, end in ((1, "out"), (2, "err")):
        os.dup2(os.open(f"{name}.{end}", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    function(*arguments)


def _scheduler(file):
    from distributed.cli.dask_scheduler import main

    main([*_LOOPBACK, "--port", "0", "--scheduler-file", str(file)])


def _worker(folder, address, version):
    from distributed.cli.dask_worker import main

    import sitegraph
    from sitegraph.parse import document as reader

    def read(document, *rest, read=reader.read):
        if document.url.endswith("/fatal"):
            _kill_the_doomed(folder)
        with (folder / f"parsed-{os.getpid()}").open("a") as file:
            print(document.url, file=file)
        return read(document, *rest)

    reader.read, sitegraph.__version__ = read, version or sitegraph.__version__
    os.chdir(folder)
    os.environ.pop("PASSWORD", None)
    main([address, *_LOOPBACK, "--no-nanny", "--nthreads", "1", "--local-directory", str(folder)])


def _kill_the_doomed(folder):
    with suppress(FileNotFoundError):
        pids = json.loads(Path(folder, "doomed").rename(folder / "dead").read_text())
        for pid in sorted((os.getpid() if pid == "self" else pid for pid in pids), key=os.getpid().__eq__):
            os.kill(pid, signal.SIGKILL)
        time.sleep(60)  # so that the task is still open


def _sitegraph(arguments, environment, last_straw):
    from sitegraph.cli import main

    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if last_straw and last_straw.exists():
        _shorten_waits(last_straw)
    elif last_straw:
        threading.Thread(target=_shorten_waits, args=(last_straw,), daemon=True).start()
    sys.exit(main(arguments))


def _shorten_waits(last_straw):
    wait_until(last_straw.exists)
    for module, constants in _SHORTER.items():
        for name, seconds in constants.items():
            assert hasattr(import_module(module), name)
            setattr(import_module(module), name, seconds)
