"""From what a user asks for to a crawl that is ready to run: new, resumed or refreshed."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sitegraph.crawler.http import user_session
from sitegraph.crawler.http.credentials import Access
from sitegraph.crawler.setup import untrusted_files
from sitegraph.crawler.setup.source import Source, open_source, scope_of, source_name
from sitegraph.crawler.workers.dask import Cluster, cluster_for
from sitegraph.errors import OptionError
from sitegraph.model.crawl import LIST_GIVEN, Crawl
from sitegraph.model.record import Record
from sitegraph.model.skips import Skip
from sitegraph.options.location import locate
from sitegraph.options.table import AUDIT_CONTROLS, CONTROLS, Options, flag_of, read_control
from sitegraph.parse.types import Rules
from sitegraph.processes import spare_cores
from sitegraph.store import database, history
from sitegraph.store.bodies import Bodies
from sitegraph.urls import origin_of, prefix_named_by
lazy from sitegraph.browser.chromium import Browser
lazy from sitegraph.crawler.steps.url_lists import check_lists

if TYPE_CHECKING:
    from requests import Session


# Raising a limit, or changing a switch, gives a finished crawl more to do.
_RAISABLE = ("depth", "max_pages", "max_size")
_SWITCHES = ("check_beyond", "external", "assets", "ignore_robots", "trap_guards")
# Leave to do these is asked for anew by each new crawl.
_PERMISSIONS = ("external", "ignore_robots", "insecure")


class Order(NamedTuple):
    source: str | os.PathLike[str] | None
    controls: Mapping[str, Any]
    config: Mapping[str, Any]
    save: Path | bool  # True: under a name of our choosing
    overwrite: bool
    resume: Path | bool  # True: the file to save to, else the newest
    refresh: Path | bool  # True: the newest
    session: Session | None = None
    executor: Executor | None = None
    link_cache: Path | None = None  # unless the controls name one


class Plan(NamedTuple):
    crawl: Crawl
    source: Source
    options: Options
    access: Access
    earlier: Crawl | None = None  # whose unchanged records can be reused
    writer: database.Writer | None = None
    is_finished: bool = False
    cluster: Cluster | None = None  # in place of local workers
    browser: "Browser | None" = None  # noqa: UP037  (unquoted, NamedTuple would import it)
    former: Sequence[str] = ()  # the paths of pages that the site once had, to see what has become of them
    link_cache: Path | None = None


def make_plan(order: Order, cleanup: ExitStack) -> Plan:
    """Everything that can be wrong before the first request is raised here."""
    plan = _with_files(order, cleanup)
    if plan.is_finished:
        return plan
    cluster = cluster_for(plan.options, order.executor, cleanup)
    return plan._replace(cluster=cluster, browser=_browser(plan.options, cluster, cleanup))


def _browser(options: Options, cluster: Cluster | None, cleanup: ExitStack) -> Browser | None:
    if not options.render:
        return None
    if cluster:
        with suppress(Exception):  # a pool that forks must do so first, or its workers would hold the browser's pipes
            cluster.executor.submit(int)
    # A tab spends most of a page's time waiting, so there are several for each core.
    browser = Browser(options.browser, tabs=3 * (spare_cores() + 1))
    cleanup.callback(browser.close)
    return browser


def _with_files(order: Order, cleanup: ExitStack) -> Plan:
    place = None if order.source is None else locate(order.source)
    if isinstance(order.resume, Path) and isinstance(order.save, Path) and order.resume != order.save:
        raise OptionError("A resumed crawl goes on in its own file. Drop --save.")
    if order.resume and (order.refresh or order.overwrite):
        other = "--refresh" if order.refresh else "--overwrite"
        raise OptionError(f"--resume continues a crawl, and {other} starts a new one. Drop one of them.")

    def chosen(file: Path | bool) -> Path:
        return file if isinstance(file, Path) else history.newest(source_name(place) if place else None)

    if order.resume:
        writer = database.Writer.reopen(chosen(order.resume if isinstance(order.resume, Path) else order.save))
        cleanup.callback(writer.close)
        return _resume(_plan(order, place, writer.crawl), writer)

    earlier = database.load(chosen(order.refresh)) if order.refresh else None
    plan = _plan(order, place, earlier)
    if earlier:
        plan = with_earlier(plan, earlier)
        if earlier.kept:
            cleanup.callback(earlier.kept.close)
        if earlier.kept and plan.earlier and plan.crawl.kept:  # so that unchanged pages are copied as they are
            plan.crawl.kept.dictionary = earlier.kept.dictionary
    if order.save:
        path = order.save if isinstance(order.save, Path) else history.new_path(plan.source.name)
        plan = plan._replace(writer=(writer := database.Writer.create(path, plan.crawl, order.overwrite)))
        cleanup.callback(writer.close)
    return plan


def with_earlier(plan: Plan, earlier: Crawl) -> Plan:
    """A plan that reuses the earlier crawl's unchanged records, if they were made by the same rules."""
    return plan if _changed_shape(earlier, plan.options) else plan._replace(earlier=earlier)


def _plan(order: Order, place: str | Path | None, saved: Crawl | None) -> Plan:
    given = {**order.config, **order.controls}
    if saved:
        if saved.told is not None:
            raise OptionError(f"That crawl was imported, and cannot be continued. Crawl {saved.source} afresh.")
        if place and source_name(place) != saved.source:
            raise OptionError(f"That is a crawl of {saved.source}, not of {source_name(place)}. Name another file.")
        place = place or locate(saved.source)
        given = _with_saved_controls(order, saved.options.changed())
    if given.get("browser") != order.controls.get("browser"):
        # Else to crawl in a stranger's checkout, or to resume a stranger's file, could run a program of theirs.
        raise OptionError("A file may not name the browser to run. Use --browser, or set SITEGRAPH_BROWSER.")
    if place is None:
        raise OptionError("Name a URL or a folder to crawl, as in: sitegraph crawl example.com --svg")
    options = Options.read(given)
    if order.session is not None:
        options = user_session.with_settings_of(order.session, options)
    if options.urls:
        check_lists(options.urls)
    source = open_source(place, options, Rules.of(replace(options, map=())))
    if options.map:
        options = replace(options, map=tuple(_prefixes(options.map, source.start)))
    if source.login and not options.auth:
        options = replace(options, auth=(("*", source.login),))
    access = Access(options, source.typed or source.start, order.session)
    if saved and saved.signed_in and not access.is_signed_in:
        raise OptionError("That crawl was signed in, and credentials are never saved. Give them again, as with --auth.")
    began = datetime.now(UTC).isoformat(timespec="seconds")
    scope = scope_of(source, options, [source.start])
    crawl = Crawl(source.name, scope, options.without_secrets(), began, access.is_signed_in)
    crawl.kept = Bodies() if keeps_pages(options, access.is_signed_in) else None
    link_cache = Path(options.link_cache) if options.link_cache else order.link_cache
    return Plan(crawl, source, options, access, link_cache=link_cache)


def _prefixes(pairs: Iterable[tuple[str, str]], start: str) -> Iterator[tuple[str, str]]:
    """Both sides of each `--map` as whole URLs, the longest first. The start URL, with its credentials, never moves."""
    found = {}
    for was, now in pairs:
        new = prefix_named_by(now, start)
        for base in ("http://site/", "https://site/"):  # a bare host stands for both
            old = prefix_named_by(was, start if was.startswith("/") else base)
            if not (old and new):
                raise OptionError(f"--map takes OLD=NEW, each a URL or a host, not {was}={now}.")
            found[old] = new
    for old, new in sorted(found.items(), key=lambda pair: (-len(pair[0]), pair)):
        if origin_of(old) not in (origin_of(start), origin_of(new)):
            yield old, new
        elif old != new:
            raise OptionError(f"--map leads another host's links to a preview, and {old} is none. Crawl the preview.")


def keeps_pages(options: Options, is_signed_in: bool) -> bool:
    return not is_signed_in if options.keep_pages is None else options.keep_pages


def _with_saved_controls(order: Order, saved: Mapping[str, Any]) -> dict[str, Any]:
    """What is typed now outranks what was saved, which outranks the config file."""
    chosen_anew = {*AUDIT_CONTROLS, *(() if order.resume else _PERMISSIONS)}
    saved = {name: value for name, value in saved.items() if name not in chosen_anew}
    fresh = {**order.config, **order.controls}
    had_lists, saved = "urls" in saved, untrusted_files.inherited(saved, fresh)
    if order.resume:
        free = ("Access", "Audit", "Report", "Engine")
        config = {n: v for n, v in order.config.items() if CONTROLS[n].group in free or (n == "urls" and had_lists)}
        given = {**config, **saved, **order.controls}
    else:
        given = {**order.config, **saved, **order.controls}
    # Headers were saved without those that are secret.
    given["header"] = list(dict.fromkeys([*saved.get("header", ()), *read_control("header", fresh.get("header"))]))
    return given


def _changed_shape(saved: Crawl, options: Options) -> str | None:
    """A control that would now give a page another record than it has in the saved crawl."""
    shaping = (name for name, control in CONTROLS.items() if control.shapes)
    return next((n for n in shaping if getattr(saved.options, n) != getattr(options, n)), None)


def _resume(plan: Plan, writer: database.Writer) -> Plan:
    crawl, before = writer.crawl, writer.crawl.options
    if name := _changed_shape(crawl, plan.options):
        raise OptionError(f"{flag_of(name)} differs from the saved crawl's. Drop it, or drop --resume.")
    if plan.crawl.signed_in and not crawl.signed_in:
        raise OptionError("That crawl was not signed in, so its pages may differ. Drop the credentials or --resume.")
    limits = {name: [_or_endless(getattr(each, name)) for each in (before, plan.options)] for name in _RAISABLE}
    if name := next((name for name, (old, new) in limits.items() if new < old), None):
        raise OptionError(
            f"That crawl has a higher {flag_of(name)}, and cannot be cut back. Drop it, or drop --resume."
        )
    is_wider = any(new > old for old, new in limits.values())
    is_wider |= any(getattr(before, name) != getattr(plan.options, name) for name in _SWITCHES)
    is_wider |= before.urls != plan.options.urls
    if not (is_wider or crawl.stopped or Skip.REFUSED in crawl.skipped.values()):
        crawl.options = plan.crawl.options
        return plan._replace(crawl=crawl, writer=writer, is_finished=True)

    # The frontier is not saved: it is rebuilt by walking the records again.
    may_read_more = plan.options.max_size > before.max_size
    doubtful = [u for u, record in crawl.records.items() if _may_pass(record) or (may_read_more and record.is_partial)]
    for url in doubtful:
        del crawl.records[url]
    crawl.options, crawl.notes, crawl.kept = plan.crawl.options, [], crawl.kept or plan.crawl.kept
    crawl.skipped, crawl.traps, crawl.sampled = {}, {}, {}
    crawl.listed = {url: visits for url, visits in crawl.listed.items() if LIST_GIVEN in crawl.listings(url)}
    crawl.known, crawl.other_listings = dict.fromkeys(crawl.listed, LIST_GIVEN), {}
    crawl.has_unread_listings = False
    writer.mark(doubtful)
    return plan._replace(crawl=crawl, writer=writer)


def _or_endless(limit: int | None) -> float:
    return math.inf if limit is None else limit


def _may_pass(record: Record) -> bool:
    """Whether it shows an outage, which may be what ended the crawl, rather than a fact about the page."""
    return record.status is None or record.status == 429 or 500 <= record.status < 600
