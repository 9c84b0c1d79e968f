"""What a folder's files said beyond its pages. It is saved, so a report needs none of them."""

from enum import StrEnum
from functools import cached_property

from msgspec import Struct


class RuleFault(StrEnum):
    DEAD = "dead"
    LOOP = "loop"
    CHAIN = "chain"


class Answerer(Struct, array_like=True):
    """What answers a URL, where that is not the file that its path names."""

    url: int
    file: str  # from the folder
    line: int | None = None  # of a rule; None if the file is the page
    is_own_url: bool = False  # the URL is the rule's source as written, and not one more that it matches
    fault: RuleFault | None = None
    detail: str = ""


class Hosting(Struct, dict=True):
    answerers: list[Answerer] = []
    #: Pages that visitors come to by no link: other versions and languages, and those that rules serve.
    entrances: list[int] = []
    #: A URL that starts with one of these may be redirected or proxied, though nothing asked for it.
    moved: list[str] = []

    @cached_property
    def by_url(self) -> dict[int, Answerer]:
        return {each.url: each for each in self.answerers}

    def only_for(self, urls: set[int]) -> Hosting:
        return Hosting([each for each in self.answerers if each.url in urls], self.entrances, self.moved)

    def is_by_rule(self, url: int) -> bool:
        return url in self.by_url and self.by_url[url].line is not None
