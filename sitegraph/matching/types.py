"""What the matcher is given, and what it answers."""

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sitegraph.graph.similarity import Hashes


class Page(NamedTuple):
    """As much as is known of a page, lost or live."""

    url: str
    title: str = ""
    sketch: Hashes | None = None  # of its text


class Reason(StrEnum):
    SPELLING = "same path"
    TITLE = "same title"
    NAME = "same name"
    SLIP = "name spelt otherwise"
    TEXT = "similar text"
    WORDS = "similar words"
    PLACE = "nearest in its folder"


class Match(NamedTuple):
    url: str
    reason: Reason
    is_with_folder: bool = False  # others of its folder went there too
    doubt: str = ""  # why it is not confident
