"""What every writer of rules is given."""

import re
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from sitegraph.urls import TRACKING

# Parameters that the old URLs were listed without, at the end of a query.
TRACKING_TAIL = rf"(?:(?:^|&)(?:{TRACKING})=[^&]*)*"
TOO_LONG = "it is too long for a rule"


class Rule(NamedTuple):
    old: str  # the URL
    path: str  # escaped, as a browser sends it
    query: str | None  # None if any will do
    target: str

    @property
    def keeps_query(self) -> bool:
        """Whether a visitor's own query, such as a campaign's, is passed on."""
        return self.query is None and "?" not in self.target and "#" not in self.target


class Job(NamedTuple):
    rules: list[Rule]  # the most visited first
    live: dict[str, set[str]]  # by path, the queries of the URLs that work; "" stands for none
    left_out: dict[str, str]  # a writer adds each old URL that it cannot express, with the reason


def served_path(path: str) -> bytes:
    """As nginx and Apache match it: unescaped, and with no empty segments."""
    return re.sub(b"//+", b"/", unquote_to_bytes(path))


def literal(text: bytes) -> str:
    r"""A regular expression for these bytes, with no character that a configuration file could take for its own.

    >>> print(literal(b'/a b".html'))
    /a\x20b\x22\.html
    """
    return re.sub(rb"[^\w/=&.-]", lambda byte: rb"\x%02x" % byte[0][0], text).decode().replace(".", r"\.")
