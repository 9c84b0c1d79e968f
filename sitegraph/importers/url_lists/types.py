"""What every reader of a list gives."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sitegraph.errors import SitegraphError

LONGEST_URL = 8000  # servers refuse longer ones
NO_URL = "with no URL"


class UnreadableError(SitegraphError):
    """Why a file is of no use, as the words that follow its name."""


class Entry(NamedTuple):
    """An address as listed: a URL, //host/path or a path. In a log it may stand for many rows."""

    address: str
    visits: int = 0
    rows: int = 1


class LeftOut(NamedTuple):
    why: str  # follows "3 rows"
    rows: int = 1


class UrlList(NamedTuple):
    """One table, list or log. Its rows are read as they are asked for."""

    rows: Iterator[Entry | LeftOut]
    part: str = ""  # the sheet, or the file in an archive
    column: str = ""  # of the URLs
    visits_column: str = ""
    unit: str = ""  # of the visits, if it has any
    is_log: bool = False
    is_from_visitors: bool = False  # its URLs are those that browsers asked for, private parts and all


class Wanted(NamedTuple):
    """What decides between a table's columns of URLs."""

    is_on_site: Callable[[str], bool] = lambda _address: True
    other_hosts: bool = False
