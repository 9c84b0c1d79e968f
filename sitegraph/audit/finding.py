"""What an audit reports."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum

from sitegraph.model.links import Link
from sitegraph.model.record import Failure


class Severity(StrEnum):
    """The worst comes first."""

    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    @property
    def noun(self) -> str:
        """What people see. Flags and data keep the value."""
        return "note" if self is Severity.INFO else self.value


def _no_links(_pages: Iterable[str]) -> Iterator[Link]:
    return iter(())


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong with one URL, however many pages link to it.

    >>> from sitegraph import Sitemap
    >>> [finding] = Sitemap.from_links({"https://example.com/": ["/gone"]}, statuses={"/gone": 404}).audit().findings
    >>> finding.check, finding.status, finding.sources
    ('broken-link', 404, ('https://example.com/',))
    """

    url: str
    detail: str  # what is wrong, such as "404"
    sources: tuple[str, ...] = ()  # every page whose link is to be edited
    # Unpacking a link that every page holds is slow, so it is done only for the pages asked about.
    find_links: Callable[[Iterable[str]], Iterator[Link]] = field(default=_no_links, repr=False, compare=False)
    _: KW_ONLY
    check: str = ""  # a stable name, such as "broken-link"
    severity: Severity = Severity.INFO
    status: int | None = None  # the status code, where that is the fault
    failure: Failure | None = None  # or else what kept the page from coming
    fix: str = ""  # the URL to use instead, where that is known or probable
    template: str = ""  # the path of the section whose template holds the link
    #: The rest of an island or of the pages that it stands for, or a few pages that it duplicates.
    related: tuple[str, ...] = ()
    share: str = ""  # how much of its segment has the fault, as in "60 of 302 posts"
    stands_for: int = 1  # pages, if one finding sums up a fault of their template
    line: int | None = None  # of a fault in the page itself
    visits: int = 0  # to the URL and its sources, by the `urls` lists
    is_new: bool | None = None  # None without a baseline

    @property
    def links(self) -> list[Link]:
        """Every link to edit, each with its page, text and line."""
        return list(self.find_links(self.sources))
