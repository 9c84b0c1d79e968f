"""Where the CPU time of a page goes, and so the most that workers or a Dask cluster can gain."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil
from arguments import add_runs_option
from cache import add_cache_option
from measure import unwind_on_termination
from nginx import serve
from sites import PACKAGES, fetch_site
from tables import hardware, table

import sitegraph
from sitegraph.crawler.workers.dask import cluster_for
from sitegraph.options.table import Options

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
MODES: dict[str, dict[str, Any]] = {"default": {}, "--markup": {"markup": True, "max_pages": 100}}
IN_FLIGHT = 6  # tasks
ROUTES = 60
APPLICATION = """<!DOCTYPE html><title>App</title><body><script>
fetch("/menu.json").then((answer) => answer.json()).then((menu) => {
  document.body.innerHTML = menu.map((n) => `<p><a href="/${n}.html">From ${location.pathname} to ${n}</a>`).join("");
});
</script>"""


class Dask(NamedTuple):
    address: str
    scheduler: psutil.Process
    worker: psutil.Process


class Recorder(Executor):
    """Runs each task on the spot, to take its time out of the crawl's, and keeps it to send to Dask later."""

    def __init__(self) -> None:
        self.tasks: list[tuple[Any, ...]] = []
        self.cpu = 0.0

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        self.tasks.append((function, *arguments))
        future: Future[Any] = Future()
        began = time.process_time()
        future.set_result(function(*arguments))
        self.cpu += time.process_time() - began
        return future


@contextmanager
def dask_cluster() -> Iterator[Dask]:
    with TemporaryDirectory() as folder, ExitStack() as cleanup:
        file = Path(folder, "scheduler.json")

        def start(*arguments: str) -> psutil.Process:
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", str(file)]
            process = cleanup.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
            cleanup.callback(process.kill)
            return psutil.Process(process.pid)

        processes = start("scheduler", "--port", "0"), start("worker", "--nthreads", "1", "--no-nanny")
        for _ in range(300):
            if file.exists() and file.read_text().endswith("}"):
                yield Dask(json.loads(file.read_text())["address"], *processes)
                return
            time.sleep(0.1)
        sys.exit('error: the Dask scheduler did not start. Install it with: pip install ".[cluster]"')


def cpu_of(process: psutil.Process) -> float:
    """With its children's, such as a browser's."""
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True)))


def cpu_of_browser(dask: Dask) -> float:
    """Of this process's own browser, if it has one, and of the children that have ended."""
    me = psutil.Process()
    live = (child for child in me.children() if child not in dask and child.name() != "nginx")
    return sum(me.cpu_times()[2:4]) + sum(map(cpu_of, live))


@contextmanager
def application() -> Iterator[Path]:
    """Pages whose links come from fetch(). The real sites would not do: their scripts call other hosts."""
    with TemporaryDirectory() as folder:
        Path(folder, "menu.json").write_text(json.dumps(list(range(1, ROUTES))))
        for name in ("index", *range(1, ROUTES)):
            Path(folder, f"{name}.html").write_text(APPLICATION)
        yield Path(folder)


def clocks(dask: Dask) -> list[float]:
    return [time.process_time(), cpu_of(dask.scheduler), cpu_of(dask.worker)]


def since(before: list[float], dask: Dask) -> list[float]:
    return [now - then for now, then in zip(clocks(dask), before, strict=True)]


def one_crawl(url: str, controls: dict[str, Any], dask: Dask) -> list[float]:
    """Seconds a page: fetching, tasks, sending them, the scheduler, the worker."""
    recorder, browser, began = Recorder(), cpu_of_browser(dask), time.process_time()
    pages = len(sitegraph.crawl(url, executor=recorder, progress=False, **controls))
    fetching = time.process_time() - began - recorder.cpu
    tasks = recorder.cpu + cpu_of_browser(dask) - browser
    with ExitStack() as cleanup:
        executor = cluster_for(Options(scheduler=dask.address), None, cleanup).executor
        executor.submit(*recorder.tasks[0]).result()  # the worker's imports
        before, sent = clocks(dask), []
        for task in recorder.tasks:
            sent.append(executor.submit(*task))
            if len(sent) == IN_FLIGHT:
                sent.pop(0).result()
        for future in sent:
            future.result()
        return [seconds / pages for seconds in (fetching, tasks, *since(before, dask))]


def as_one_task(url: str, dask: Dask) -> list[float]:
    """Seconds a page with --sites: this process, the scheduler, the worker."""
    with TemporaryDirectory() as folder:
        before = clocks(dask)
        [result] = sitegraph.crawl_sites([url], folder, scheduler=dask.address)
        if result.failure:
            sys.exit(f"error: {result.failure}")
        return [seconds / result.pages for seconds in since(before, dask)]


def medians(runs: int, measure: Callable[..., list[float]], *arguments: Any) -> list[float]:
    return [median(column) for column in zip(*(measure(*arguments) for _ in range(runs)), strict=True)]


def milliseconds(*seconds: float) -> list[str]:
    return [f"{each * 1000:.{2 if each < 0.01 else 0}f}" for each in seconds]


def crawl_row(name: str, url: str, controls: dict[str, Any], dask: Dask, runs: int) -> list[str]:
    fetching, tasks, sending, scheduler, _ = costs = medians(runs, one_crawl, url, controls, dask)
    limits = (fetching + tasks) / fetching, (fetching + tasks) / max(fetching + sending, scheduler)
    return [name, *milliseconds(*costs), *(f"{limit:.1f}x" for limit in limits)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="*", choices=PACKAGES, default=["postgresql", "python"])
    add_runs_option(parser)
    add_cache_option(parser)
    options = parser.parse_args()

    crawls, whole_sites = [], []
    with dask_cluster() as dask:
        for site in (fetch_site(name, options.cache) for name in options.sites):
            with serve(site.root) as server:
                for mode, controls in MODES.items():
                    crawls.append(crawl_row(f"{site.name}, {mode}", server.url, controls, dask, options.runs))
                home, scheduler, worker = costs = medians(options.runs, as_one_task, server.url, dask)
                whole_sites.append([site.name, *milliseconds(*costs), f"{(home + worker) / max(home, scheduler):.1f}x"])
        with application() as root, serve(root) as server:
            crawls.append(crawl_row("application, --render", server.url, {"render": True}, dask, options.runs))
    print(f"{hardware()}\nCPU milliseconds a page, median of {options.runs} runs.\n")
    print(table(["Crawl", "Fetching", "Tasks", "Sending", "Scheduler", "Worker", "Limit", "With Dask"], crawls), "\n")
    print(table(["--sites", "This machine", "Scheduler", "Worker", "Limit"], whole_sites))


if __name__ == "__main__":
    unwind_on_termination()
    main()
