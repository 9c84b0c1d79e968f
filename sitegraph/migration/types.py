"""The rows of a redirect map."""

from typing import NamedTuple


class Redirect(NamedTuple):
    """An old URL, and where it should lead."""

    old: str
    new: str | None  # None if nothing is like it
    confident: bool  # only these rows become rules
    reason: str
    visits: int = 0
    old_title: str = ""
    new_title: str = ""


class Rows(NamedTuple):
    redirects: list[Redirect]
    origin: str  # of the old site
    notes: list[str]  # sentences for the summary
