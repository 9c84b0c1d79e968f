"""The live progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sitegraph.crawler.run import Progress

_OPENING = "opening the start page"


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """A bar on standard error that vanishes when the crawl ends."""
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.SpinnerColumn(), rich.BarColumn(24), "{task.description}", rich.TimeElapsedColumn())
    # It is redrawn from the crawl's own loop: with a second thread, workers could not be forked.
    console = Console(stderr=True)
    with rich.Progress(*columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task = bar.add_task(_OPENING, total=None)
        bar.refresh()

        def show(now: Progress) -> None:
            text = f"{now.done:,} checked · {now.waiting:,} to go" if now.changed is not None else _OPENING
            text += f" · [red]{now.broken:,} broken[/]" if now.broken else ""
            text += " · [yellow]slowed by the site[/]" if now.is_slowed else ""
            bar.update(task, completed=now.done, total=now.done + now.waiting + 1, description=text, refresh=True)

        yield show
