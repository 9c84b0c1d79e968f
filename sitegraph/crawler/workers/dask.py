"""Workers that are not ours: the caller's Executor, or a Dask cluster that has shown that it can run our tasks."""

import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple
lazy import logging

lazy import dask.config

import sitegraph
from sitegraph.errors import OptionError
from sitegraph.options.table import Options

_USUAL_SIZE = 4  # an Executor does not tell its own
_CONNECT_SECONDS = 4
_FIRST_WORKER_SECONDS = 15  # it may be starting
_LOGS = ("distributed", "distributed.client", "tornado.application", "concurrent.futures")


class Cluster(NamedTuple):
    executor: Executor
    size: int  # tasks that it runs at once
    client: Any = None  # Dask's, if the connection is ours

    @property
    def is_connected(self) -> bool:
        return self.client is None or self.client.status == "running"

    def has_workers(self) -> bool:
        """Without any, Dask keeps its tasks waiting for ever. Other executors fail theirs."""
        try:
            return self.client is None or (self.is_connected and bool(self.client.nthreads()))
        except Exception:  # the scheduler went while we asked
            return False


def cluster_for(options: Options, executor: Executor | None, cleanup: ExitStack) -> Cluster | None:
    if executor is None:
        cluster = cleanup.enter_context(_connect(options.scheduler)) if options.scheduler else None
    elif options.scheduler:
        raise OptionError("executor and scheduler each say where tasks run. Drop one of them.")
    elif not isinstance(executor, Executor):
        remedy = " For Dask, give client.get_executor(pure=False)." if hasattr(executor, "get_executor") else ""
        raise OptionError(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}.{remedy}")
    else:
        cluster = Cluster(executor, _USUAL_SIZE)
    return cluster and cluster._replace(size=options.workers or cluster.size)


@contextmanager
def _connect(address: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise OptionError("--scheduler needs Dask. Install sitegraph with its `cluster` extra.") from None

    with _dask_silenced():
        client = _client_of(address, distributed.Client)
        try:
            yield Cluster(client.get_executor(pure=False), _checked_size(client, address), client)
        finally:
            with suppress(OSError):  # a scheduler that has gone cannot be told
                client.close()


def _client_of(address: str, connect: Any) -> Any:
    """Dask's time-out does not cover a port that accepts and then says nothing, as a web server's does."""
    clients = []

    def try_to_connect() -> None:
        with suppress(Exception):  # it has no error of its own for a bad address, certificate or answer
            clients.append(connect(address, timeout=_CONNECT_SECONDS, set_as_default=False))

    with warnings.catch_warnings(action="ignore"):  # a table of library versions; ours is checked later
        (attempt := threading.Thread(target=try_to_connect, daemon=True)).start()
        attempt.join(2 * _CONNECT_SECONDS)
    if not clients:
        raise OptionError(_no_answer(address))
    return clients[0]


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """It would log each lost worker and dropped task with a traceback, and warn of every large page."""
    with ExitStack() as cleanup:
        for log in map(logging.getLogger, _LOGS):
            cleanup.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        cleanup.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}))
        yield


def _no_answer(address: str) -> str:
    if address.startswith("tls://"):
        remedy = "Check the address, and the certificates under distributed.comm.tls in Dask's configuration."
    else:
        remedy = "Start one with `dask scheduler`, and give the address that it prints."
    return f"No Dask scheduler answers at {address}. {remedy}"


def _checked_size(client: Any, address: str) -> int:
    """None of this waits in the queue of tasks, which another job may have filled."""
    remedy = f"Install sitegraph {sitegraph.__version__} on the scheduler and on each worker."
    try:
        client.wait_for_workers(1, _FIRST_WORKER_SECONDS)
        versions = {client.run_on_scheduler(_version), *client.run(_version).values()}
        size = sum(client.nthreads().values())
    except TimeoutError:
        raise OptionError(f"The cluster at {address} has no worker. Start one with `dask worker {address}`.") from None
    except OSError:
        raise OptionError(f"Part of the cluster at {address} does not answer. See the scheduler's log.") from None
    except Exception:  # whatever the other machine raised
        raise OptionError(f"The cluster at {address} cannot run our tasks. {remedy}") from None
    if others := versions - {sitegraph.__version__}:
        raise OptionError(f"The cluster at {address} has sitegraph {min(others)}. {remedy}")
    return max(1, size)


def _version() -> str:
    return sitegraph.__version__
