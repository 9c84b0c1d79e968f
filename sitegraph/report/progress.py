"""The live progress bar, on a terminal or in a notebook. It vanishes when the crawl ends."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module

lazy from rich import progress as rich
lazy from rich.console import Console

from sitegraph.model.progress import Progress

Show = Callable[[Progress], None]

_OPENING = "opening the start page"
_NOTEBOOK_PACE = 0.25  # seconds between updates; Jupyter's server drops the output of a cell that floods it


def progress_bar(is_wanted: bool | None) -> AbstractContextManager[Show]:
    """With None, there is a bar only where someone may be watching."""
    if is_wanted in (None, True) and _is_in_kernel():
        return _notebook_bar()
    if is_wanted or (is_wanted is None and sys.stderr is not None and sys.stderr.isatty()):
        return _terminal_bar()
    return nullcontext(lambda _: None)


def _is_in_kernel() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _phrases(now: Progress) -> Iterator[tuple[str, str]]:
    """Each with its colour."""
    yield f"{now.done:,} checked · {now.waiting:,} to go" if now.changed is not None else _OPENING, "default"
    if now.broken:
        yield f"{now.broken:,} broken", "red"
    if now.is_slowed:
        yield "slowed by the site", "yellow"


@contextmanager
def _terminal_bar() -> Iterator[Show]:
    columns = (rich.SpinnerColumn(), rich.BarColumn(24), "{task.description}", rich.TimeElapsedColumn())
    # It is redrawn from the crawl's own loop: with a second thread, workers could not be forked.
    console = Console(stderr=True)
    with rich.Progress(*columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task = bar.add_task(_OPENING, total=None)
        bar.refresh()

        def show(now: Progress) -> None:
            text = " · ".join(f"[{colour}]{phrase}[/]" for phrase, colour in _phrases(now))
            bar.update(task, completed=now.done, total=now.done + now.waiting + 1, description=text, refresh=True)

        yield show


@contextmanager
def _notebook_bar() -> Iterator[Show]:
    """One output, updated in place. It first appears after a moment, so a quick crawl makes none."""
    output = import_module("IPython.display").DisplayHandle()
    began = shown = time.monotonic()

    def show(now: Progress) -> None:
        nonlocal shown
        if time.monotonic() > shown + _NOTEBOOK_PACE:
            text = " · ".join([*(phrase for phrase, _ in _phrases(now)), f"{time.monotonic() - began:.0f} s"])
            bar = f'<progress value="{now.done}" max="{now.done + now.waiting + 1}"></progress>'
            send = output.display if shown == began else output.update
            send({"text/html": f"{bar}&ensp;{text}", "text/plain": text}, raw=True)
            shown = time.monotonic()

    try:
        yield show
    finally:
        if shown > began:
            output.update({}, raw=True)  # clear_output would take the rest of the cell's output with it
