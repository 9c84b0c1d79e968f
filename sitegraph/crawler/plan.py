"""From what a user asks for to a crawl that is ready to run: new, resumed or refreshed."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from sitegraph import history, store
from sitegraph.crawler.access import Access
from sitegraph.crawler.options import CONTROLS, Options, flag_of, read_control
from sitegraph.crawler.source import Source, locate, open_source, scope_of, source_name
from sitegraph.crawler.visitor import parse_rules
from sitegraph.errors import OptionError
from sitegraph.model import Crawl, Record, Skip
from sitegraph.urls import origin_of

# Changing one of these gives a finished crawl more to do.
_WIDENERS = ("depth", "check_beyond", "max_pages", "external", "assets", "ignore_robots", "trap_guards")

Typed = str | os.PathLike[str]


class Order(NamedTuple):
    source: Typed | None
    controls: Mapping[str, Any]
    config: Mapping[str, Any]
    save: Path | bool  # True: under a name of our choosing
    overwrite: bool
    resume: bool
    refresh: Path | bool  # True: the newest


class Plan(NamedTuple):
    crawl: Crawl
    source: Source
    options: Options
    access: Access
    earlier: Crawl | None = None  # whose unchanged records can be reused
    writer: store.Writer | None = None
    is_finished: bool = False


def make_plan(order: Order, cleanup: ExitStack) -> Plan:
    """Everything that can be wrong before the first request is raised here."""
    place = None if order.source is None else locate(order.source)
    if order.resume and (order.refresh or order.overwrite):
        other = "--refresh" if order.refresh else "--overwrite"
        raise OptionError(f"--resume continues a crawl, and {other} starts a new one. Drop one of them.")

    def chosen(file: Path | bool) -> Path:
        return file if isinstance(file, Path) else history.newest(source_name(place) if place else None)

    if order.resume:
        writer = store.Writer.reopen(chosen(order.save))
        cleanup.callback(writer.close)
        return _resume(_plan(order, place, writer.crawl), writer)

    earlier = store.load(chosen(order.refresh)) if order.refresh else None
    plan = _plan(order, place, earlier)
    if earlier and not _changed_shape(earlier, plan.options):
        plan = plan._replace(earlier=earlier)
    if order.save:
        path = order.save if isinstance(order.save, Path) else history.new_path(plan.source.name)
        plan = plan._replace(writer=(writer := store.Writer.create(path, plan.crawl, order.overwrite)))
        cleanup.callback(writer.close)
    return plan


def _plan(order: Order, place: str | Path | None, saved: Crawl | None) -> Plan:
    given = {**order.config, **order.controls}
    if saved:
        if place and source_name(place) != saved.source:
            raise OptionError(f"That is a crawl of {saved.source}, not of {source_name(place)}. Name another file.")
        place = place or locate(saved.source)
        given = _with_saved_controls(order, saved.controls)
    if place is None:
        raise OptionError("Name a URL or a folder to crawl, as in: sitegraph crawl example.com --svg")
    options = Options.read(given)
    source = open_source(place, options, parse_rules(options))
    if source.login and not options.auth:
        options = replace(options, auth=(("*", source.login),))
    access = Access(options, origin_of(source.start))
    if saved and saved.signed_in and not access.is_signed_in:
        raise OptionError("That crawl was signed in, and credentials are never saved. Give them again, as with --auth.")
    began = datetime.now(UTC).isoformat(timespec="seconds")
    scope = scope_of(source, options, [source.start])
    crawl = Crawl(source.name, scope, options.to_save(), began, options.max_redirects, access.is_signed_in)
    return Plan(crawl, source, options, access)


def _with_saved_controls(order: Order, saved: Mapping[str, Any]) -> dict[str, Any]:
    """What is typed now outranks what was saved, which outranks the config file."""
    given = {**order.config, **saved, **order.controls}
    # These two were saved without their secrets, so a fuller value from any source is better.
    fresh = {**order.config, **order.controls}
    given["proxy"] = fresh.get("proxy", saved.get("proxy"))
    given["header"] = list(dict.fromkeys([*saved.get("header", ()), *read_control("header", fresh.get("header"))]))
    return given


def _changed_shape(saved: Crawl, options: Options) -> str | None:
    """A control that would now give a page another record than it has in the saved crawl."""
    shaping = (name for name, control in CONTROLS.items() if control.shapes)
    return next((n for n in shaping if read_control(n, saved.controls.get(n)) != getattr(options, n)), None)


def _resume(plan: Plan, writer: store.Writer) -> Plan:
    crawl, controls = writer.crawl, plan.crawl.controls
    if name := _changed_shape(crawl, plan.options):
        raise OptionError(f"{flag_of(name)} differs from the saved crawl's. Drop it, or drop --resume.")
    if plan.crawl.signed_in and not crawl.signed_in:
        raise OptionError("That crawl was not signed in, so its pages may differ. Drop the credentials or --resume.")
    if (depth := plan.options.depth) is not None and depth < crawl.controls.get("depth", depth + 1):
        raise OptionError(f"That crawl goes deeper than --depth {depth}. Raise it, or drop --resume.")
    was_cut_short = crawl.stopped or Skip.REFUSED in crawl.skipped.values()
    if not was_cut_short and all(controls.get(name) == crawl.controls.get(name) for name in _WIDENERS):
        return plan._replace(crawl=crawl, writer=writer, is_finished=True)

    # The frontier is not saved: it is rebuilt by walking the records again.
    doubtful = [url for url, record in crawl.records.items() if was_cut_short and _may_have_passed(record)]
    for url in doubtful:
        del crawl.records[url]
    crawl.controls, crawl.skipped, crawl.known, crawl.traps, crawl.notes = controls, {}, {}, {}, []
    writer.mark(doubtful)
    return plan._replace(crawl=crawl, writer=writer)


def _may_have_passed(record: Record) -> bool:
    """Whether it shows an outage, which may be what ended the crawl, rather than a fact about the page."""
    return record.status in (None, 429, 502, 503, 504)
