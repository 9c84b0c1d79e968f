"""The public way to crawl."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from sitegraph.crawler.config import read_config
from sitegraph.crawler.plan import Order, make_plan
from sitegraph.crawler.run import Crawler, Progress
from sitegraph.report.progress import progress_bar
from sitegraph.sitemap import Sitemap

_File = str | os.PathLike[str]


def crawl(
    source: _File | None = None,
    *,
    save: _File | bool | None = None,
    overwrite: bool = False,
    resume: _File | bool | None = None,
    refresh: _File | bool | None = None,
    config: _File | None = None,
    progress: bool | None = None,
    **controls: Any,
) -> Sitemap:
    """Crawl a URL or a built site's folder. Ctrl-C returns what has been crawled so far.

    Each flag of `sitegraph crawl` is a keyword, as in `depth=3` or `exclude="/tag/*"`; `config` names a
    TOML file of them. `save` writes the crawl to a file as it runs (True: one in `.sitegraph`), `resume`
    continues a saved crawl, and `refresh` reuses what has not changed since one (True: the newest).
    `progress` shows a bar; by default only on a terminal.
    """
    settings = read_config(Path(config)) if config else {}
    save_to, resume_from, earlier = map(_path_or_switch, (save, resume, refresh))
    order = Order(source, controls, settings, save_to, overwrite, resume_from, earlier)
    with ExitStack() as cleanup:
        plan = make_plan(order, cleanup)
        writer = plan.writer
        if plan.is_finished:
            return Sitemap(plan.crawl, writer.path if writer else None)
        interrupted = cleanup.enter_context(_interruption())
        has_bar = sys.stderr is not None and sys.stderr.isatty() if progress is None else progress
        show = cleanup.enter_context(progress_bar()) if has_bar else None

        def observe(now: Progress) -> None:
            if writer and now.changed is not None:
                writer.mark(now.changed)
                writer.commit_if_due()
            if show:
                show(now)

        Crawler(plan, observe, interrupted.is_set).run()
        site = Sitemap(plan.crawl, writer.path if writer else None)
        if writer:
            writer.finish(site._graph.depths)
        return site


def _path_or_switch(value: _File | bool | None) -> Path | bool:
    return bool(value) if value is None or isinstance(value, bool) else Path(value)


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """Turns the first Ctrl-C into a flag, so that the crawl stops between steps and not inside one."""
    interrupted = threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield interrupted
        return

    def on_interrupt(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
