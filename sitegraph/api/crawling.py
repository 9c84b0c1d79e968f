"""The public way to crawl."""

import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sitegraph.api import arguments
from sitegraph.api.config import open_config
from sitegraph.api.loading import prepare_audit, sitemap_of, with_fields_if_possible
from sitegraph.api.sitemap import File, Sitemap
from sitegraph.audit.baseline import Baseline
from sitegraph.crawler.crawler import Crawler
from sitegraph.crawler.hooks import Hook, Hooks
from sitegraph.crawler.setup.plan import Order, Plan, make_plan
from sitegraph.crawler.visitor import type_test
from sitegraph.errors import OptionError, StartError
from sitegraph.graph.details import unread_selectors
from sitegraph.model.progress import Progress
from sitegraph.options import values
from sitegraph.options.config import Config, files_named_by
from sitegraph.report.files import check_no_input
from sitegraph.report.progress import progress_bar
from sitegraph.store import history
lazy from sitegraph.api import own_data

if TYPE_CHECKING:
    from requests import Session


@arguments.checked
def crawl(
    source: File | None = None,
    *,
    save: File | bool | None = None,
    overwrite: bool = False,
    resume: File | bool | None = None,
    refresh: File | bool | None = None,
    config: File | Config | None = None,
    baseline: File | Sitemap | None = None,
    progress: bool | None = None,
    on_headers: Hook | None = None,
    on_page: Hook | None = None,
    to_file: str | Iterable[str] = (),
    stop: threading.Event | None = None,
    session: Session | None = None,
    executor: Executor | None = None,
    **controls: Any,
) -> Sitemap:
    """Crawl a URL or a built site's folder. Ctrl-C returns what has been crawled so far.

    Each flag of `sitegraph crawl` is a keyword, as in `depth=3` or `exclude="/tag/*"`; `config` names a TOML
    file of them and of the `source`. `save` writes the crawl to a file as it runs (True: one in `.sitegraph`),
    `resume` continues a saved crawl, and `refresh` reuses what has not changed since one (True: the newest).
    Findings that the `baseline` lacks are marked as new: it is a Sitemap, a saved crawl or a JSON report.
    `progress` shows a bar; by default only on a terminal or in a notebook.

    `on_headers` and `on_page` each get every `Response`. By returning False, the first declines its body
    and the second ends the crawl, as setting the event `stop` does. `to_file` names the content types
    that `on_page` gets as temporary files, of any size. `session` sends the site's requests, and
    `executor` runs the tasks that parse and render.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "index.html").write_text('<a href="prices.pdf">Prices</a>')
    ...     _ = Path(folder, "prices.pdf").write_text("%PDF")
    ...     site = crawl(folder, to_file="application/pdf", on_page=lambda r: print(r.body or r.file.read_bytes()))
    b'<a href="prices.pdf">Prices</a>'
    b'%PDF'
    """
    opened = open_config(config) if config else None
    settings = opened.settings() if opened else {}
    save_to, resume_from, earlier = map(_path_or_switch, (save, resume, refresh))
    names_a_crawl = any(isinstance(each, Path) for each in (resume_from, earlier, resume_from and save_to))
    if source is None and opened and not names_a_crawl:
        source = opened.source
    inputs = [*(opened.files if opened else ()), *files_named_by(controls)]
    if isinstance(baseline, str | os.PathLike):
        inputs.append(Path(baseline))
    hooks = _hooks(on_headers, on_page, to_file)
    with ExitStack() as cleanup:
        temporary = None
        if controls.get("urls") is not None:
            files, temporary = own_data.as_files(controls["urls"], cleanup)
            controls["urls"] = [*files, temporary] if temporary else files
            inputs += files_named_by({"urls": files})
        if overwrite and isinstance(save_to, Path):
            check_no_input(save_to, inputs, "save to another file")
        order = Order(
            source,
            controls,
            settings,
            save=save_to,
            overwrite=overwrite,
            resume=resume_from,
            refresh=earlier,
            session=session,
            executor=executor,
        )
        if save_to or resume_from:  # a crawl that is not saved leaves no file unasked
            order = order._replace(link_cache=history.LINK_CACHE)
        plan = make_plan(order, cleanup)
        if temporary:  # which a later run must not look for
            lasting = tuple(file for file in plan.crawl.options.urls if file != str(temporary))
            plan.crawl.options = replace(plan.crawl.options, urls=lasting)
        site = carry_out(plan, hooks, stop, progress, prepare_audit(plan.crawl.options, baseline))
    if unread_selectors(plan.crawl, plan.crawl.options):  # a field that was added on resuming
        site = sitemap_of(with_fields_if_possible(plan.crawl, plan.crawl.options), site.path, site._baseline)
    return site._made_from(inputs)


def carry_out(
    plan: Plan, hooks: Hooks, stop: threading.Event | None, progress: bool | None, baseline: Baseline | None = None
) -> Sitemap:
    """Run a crawl, saving it as it goes, until it ends or is stopped."""
    writer = plan.writer
    if baseline:
        plan = plan._replace(former=baseline.pages_to_ask_for(plan.crawl))
    if plan.is_finished:
        return sitemap_of(plan.crawl, writer.path if writer else None, baseline)
    if stop is not None and not hasattr(stop, "is_set"):
        raise OptionError(f"stop must be a threading.Event, not {type(stop).__name__}.")
    with hooks.in_force(), interruption() as interrupted, progress_bar(progress) as show:

        def observe(now: Progress) -> None:
            if writer and now.changed is not None:
                writer.mark(now.changed)
                writer.commit_if_due()
            show(now)

        try:
            Crawler(plan, hooks, observe, lambda: interrupted.is_set() or bool(stop and stop.is_set())).run()
        except StartError:
            if interrupted.is_set():
                raise KeyboardInterrupt from None  # there is nothing yet to return
            raise
        site = sitemap_of(plan.crawl, writer.path if writer else None, baseline)
        if writer:
            writer.finish(site._graph.depths)
        return site


def _hooks(on_headers: Hook | None, on_page: Hook | None, to_file: str | Iterable[str]) -> Hooks:
    if not all(hook is None or callable(hook) for hook in (on_headers, on_page)):
        raise OptionError("on_headers and on_page each take a function of one argument, the Response.")
    to_file = to_file if isinstance(to_file, str) else [] if to_file is None else list(to_file)
    if to_file and not on_page:
        raise OptionError("to_file names the files that on_page gets. Add on_page, or use sitegraph.mirror.")
    try:
        return Hooks(on_headers, on_page, type_test(values.content_types(to_file) if to_file else ()))
    except ValueError as error:
        raise OptionError(f"to_file {error}.") from None


def _path_or_switch(value: File | bool | None) -> Path | bool:
    return bool(value) if value is None or isinstance(value, bool) else Path(value)


@contextmanager
def interruption() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into a flag, so that the crawl stops between steps and not inside one."""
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
