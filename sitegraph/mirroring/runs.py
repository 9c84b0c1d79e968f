"""Which crawl a mirror needs next: a first one, the rest of one that was cut short, or a look for changes."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from sitegraph.crawler.setup.plan import Order, Plan, make_plan, with_earlier
from sitegraph.crawler.setup.source import source_name
from sitegraph.errors import OptionError
from sitegraph.mirroring.ledger import Ledger
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import State
from sitegraph.options.location import locate
from sitegraph.store import database
from sitegraph.urls import Place


@contextmanager
def plan_run(order: Order, ledger: Ledger) -> Iterator[Plan]:
    """The run counts as unfinished until this is left in the ordinary way, with the crawl at its end."""
    current, earlier, unfinished = (ledger.home / name for name in ("crawl.db", "earlier.db", "unfinished"))
    with ExitStack() as cleanup:
        last = next((file for file in (current, earlier) if file.exists()), None)
        order = _without_inheritance(order, last, ledger) if last else order
        plan = None
        if last == current and (unfinished.exists() or database.read_header(current).stopped):
            plan = _resumed(order._replace(resume=current), ledger, cleanup)
        if not plan:
            # The last crawl is set aside only once the new one is known to be sound.
            plan = make_plan(order._replace(refresh=last or False), cleanup)
            if last == current:
                current.replace(earlier)
            writer = cleanup.enter_context(closing(database.Writer.create(current, plan.crawl, overwrite=False)))
            plan = plan._replace(writer=writer)
        elif earlier.exists():
            plan = with_earlier(plan, database.load(earlier))
        if plan.earlier:
            _forget_what_is_missing(plan.earlier, ledger)
        unfinished.touch()
        yield plan
        if not plan.crawl.stopped:
            unfinished.unlink()
            earlier.unlink(missing_ok=True)


def _without_inheritance(order: Order, last: Path, ledger: Ledger) -> Order:
    """Each run has the controls that it is given, and none from the run before."""
    header = database.read_header(last)
    if header.source != source_name(locate(order.source or "")):
        raise OptionError(f"{ledger.folder} is a mirror of {header.source}. Give that URL, or name another folder.")
    return order._replace(controls={**dict.fromkeys(header.options.changed()), **order.config, **order.controls})


def _resumed(order: Order, ledger: Ledger, cleanup: ExitStack) -> Plan | None:
    """None if the controls have changed too much for that."""
    with suppress(OptionError), ExitStack() as attempt:
        plan = make_plan(order, attempt)
        if plan.writer and not plan.is_finished:
            plan.writer.mark(_forget_what_is_missing(plan.crawl, ledger))
        cleanup.push(attempt.pop_all())
        return plan
    return None


def _forget_what_is_missing(crawl: Crawl, ledger: Ledger) -> list[int]:
    """Drop the records of the site's pages and files whose bodies are not here, so that they are fetched whole."""
    missing = [
        number
        for number, record in crawl.records.items()
        if record.state is State.OK
        and crawl.scope.place(crawl.urls[number]) is not Place.EXTERNAL
        and not ledger.holds(crawl.urls[number])
    ]
    for number in missing:
        del crawl.records[number]
    return missing
