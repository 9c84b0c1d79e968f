"""Workers that are not ours: the caller's Executor, or a Dask cluster that has shown that it can run our tasks."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import sitegraph
from sitegraph.crawler.options import Options
from sitegraph.errors import OptionError

_USUAL_SIZE = 4  # an Executor does not tell its own
_CONNECT_SECONDS = 4
_FIRST_TASK_SECONDS = 30  # the workers may be starting, or busy with another job


class Cluster(NamedTuple):
    executor: Executor
    size: int  # tasks that it runs at once


def cluster_for(options: Options, executor: Executor | None, cleanup: ExitStack) -> Cluster | None:
    if executor is None:
        cluster = cleanup.enter_context(_connect(options.scheduler)) if options.scheduler else None
    elif options.scheduler:
        raise OptionError("executor and scheduler each say where tasks run. Drop one of them.")
    elif not hasattr(executor, "submit"):
        raise OptionError(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}.")
    else:
        cluster = Cluster(executor, _USUAL_SIZE)
    return cluster and cluster._replace(size=options.workers or cluster.size)


@contextmanager
def _connect(address: str) -> Iterator[Cluster]:
    import logging

    try:
        import dask.config
        import distributed
    except ImportError:
        raise OptionError("--scheduler needs Dask. Install sitegraph with its `cluster` extra.") from None

    with ExitStack() as cleanup:
        # Dask would log each lost worker with a traceback, and warn of every large page. Neither harms a crawl.
        log = logging.getLogger("distributed")
        cleanup.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        cleanup.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}))
        client: Any
        try:
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError, RuntimeError):
            raise OptionError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address that "
                "it prints."
            ) from None
        cleanup.callback(client.close)
        _try_out(client, address)
        yield Cluster(client.get_executor(pure=False), max(1, sum(client.nthreads().values())))


def _try_out(client: Any, address: str) -> None:
    remedy = f"Install sitegraph {sitegraph.__version__} on the scheduler and on each worker."
    try:
        client.submit(_version, pure=False).result(_FIRST_TASK_SECONDS)
        versions = set(client.run(_version).values())
    except TimeoutError:
        raise OptionError(f"No worker of {address} took a task. Start one with `dask worker {address}`.") from None
    except Exception as error:  # whatever the other machine raised
        raise OptionError(f"The cluster at {address} cannot run our tasks ({type(error).__name__}). {remedy}") from None
    if others := versions - {sitegraph.__version__}:
        raise OptionError(f"The cluster at {address} has sitegraph {min(others)}. {remedy}")


def _version() -> str:
    return sitegraph.__version__
