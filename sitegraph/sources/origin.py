"""Where a link was written. It has a module to itself, so that a report can name it without loading the rest."""

from typing import NamedTuple


class Origin(NamedTuple):
    file: str  # from the working directory
    line: int
    name: str  # the same, or from the project's folder if that is elsewhere: it tells nothing of this machine
