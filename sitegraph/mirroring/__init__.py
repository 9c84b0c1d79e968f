"""A copy of a site for offline browsing: the crawl fills a ledger, from which the files are then published."""

import os
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from sitegraph.api import arguments
from sitegraph.api.config import open_config
from sitegraph.api.crawling import carry_out, interruption
from sitegraph.crawler.hooks import Hook, Hooks
from sitegraph.crawler.setup.plan import Order
from sitegraph.crawler.visitor import type_test
from sitegraph.errors import OptionError, OutputError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.mirroring.ledger import HOME, Ledger
from sitegraph.mirroring.publishing import publish
from sitegraph.mirroring.result import Mirror, describe
from sitegraph.mirroring.rewriting import REWRITTEN_TYPES
from sitegraph.mirroring.runs import plan_run
from sitegraph.options.config import Config
from sitegraph.options.location import locate
from sitegraph.options.table import Options
from sitegraph.parse.types import Rules

if TYPE_CHECKING:
    from requests import Session


@arguments.checked
def mirror(
    url: str,
    folder: str | os.PathLike[str],
    *,
    config: str | os.PathLike[str] | Config | None = None,
    progress: bool | None = None,
    on_headers: Hook | None = None,
    stop: threading.Event | None = None,
    session: Session | None = None,
    **controls: Any,
) -> Mirror:
    """Copy a site into a folder, with its links rewritten so that it browses from disk.

    The keywords are those of `crawl`. Ctrl-C leaves a smaller copy that works. The same call again goes on
    from there, or brings a finished copy up to date.
    """
    if isinstance(locate(url), Path):
        raise OptionError(f"{url} is already on disk. Give the URL first and then the folder to copy it into.")
    controls["keep_pages"] = False  # the copy itself has them
    settings = open_config(config).settings() if config else {}
    order = Order(url, controls, settings, save=False, overwrite=False, resume=False, refresh=False, session=session)
    root = Path(folder).expanduser()
    with ExitStack() as cleanup:
        with _disk_errors(root):
            ledger = cleanup.enter_context(_opened(root))
            plan = cleanup.enter_context(plan_run(order, ledger))
        hooks = Hooks(
            on_headers, _disk_errors(root)(ledger.keep), _goes_to_file(plan.options), ledger.home, wants_every_url=True
        )
        site = carry_out(plan, hooks, stop, progress)
        with _disk_errors(root), interruption():  # it takes a second Ctrl-C to leave the copy half written
            return describe(site, ledger, publish(ledger, SiteGraph(site._crawl), Rules.of(plan.options)))


def _goes_to_file(options: Options) -> Callable[[str], bool]:
    """All that is wanted, apart from the pages and styles that the crawl holds in memory to read them."""
    is_wanted, is_searched = type_test(options.download_types or ("*",)), type_test(options.search_types)
    return lambda kind: is_wanted(kind) and not (kind in REWRITTEN_TYPES and is_searched(kind))


@contextmanager
def _opened(folder: Path) -> Iterator[Ledger]:
    """The folder's ledger. A mirror that never began leaves nothing behind."""
    if not folder.is_dir() and (folder.exists() or folder.is_symlink()):
        raise OutputError(f"{folder} is not a folder. Name a folder, or a place for a new one.")
    new_folders = [path for path in (folder, *folder.parents) if not path.exists()]
    is_new, ledger = not (folder / HOME).exists(), Ledger(folder)
    try:
        yield ledger
    finally:
        ledger.close()
        if is_new and not ledger.entries:
            with suppress(OSError):
                shutil.rmtree(ledger.home)
                for path in new_folders:
                    path.rmdir()


@contextmanager
def _disk_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            raise OutputError(f"{folder} is in use by another mirror. Wait for it to end, or stop it.") from None
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or isinstance(error, msgspec.DecodeError):
            raise OutputError(f"{folder / HOME} is damaged. Mirror into a new folder.") from None
        cause = error.strerror if isinstance(error, OSError) else error
        raise OutputError(f"Cannot write in {folder}: {cause}. Put that right, or name another folder.") from None
