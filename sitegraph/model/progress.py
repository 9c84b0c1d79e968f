"""How far a crawl has come, as the crawler tells it and the bar shows it."""

from typing import NamedTuple


class Progress(NamedTuple):
    done: int
    waiting: int
    broken: int
    is_slowed: bool
    #: URLs whose records are new since the last report. None until the start page has been read.
    changed: list[int] | None
