"""What an audit reports, and the table of its checks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sitegraph.model import Link


class Check(NamedTuple):
    severity: str
    noun: str  # what one finding is called


# In the order in which findings are listed.
CHECKS = {
    "broken-link": Check("error", "broken link"),
    "redirect-loop": Check("error", "redirect loop"),
    "broken-anchor": Check("warning", "broken anchor"),
    "bad-canonical": Check("warning", "bad canonical link"),
    "bad-hreflang": Check("warning", "bad hreflang link"),
    "orphan-page": Check("warning", "orphan page"),
    "not-reached": Check("info", "not-reached page"),
    "unverified-link": Check("info", "unverified link"),
}


def _no_links(_pages: Iterable[str]) -> Iterator[Link]:
    return iter(())


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with one URL, however many pages link to it."""

    check: str  # a stable name, such as "broken-link"
    url: str
    detail: str  # what is wrong, such as "404"
    sources: tuple[str, ...] = ()  # every page that links to it
    # Unpacking a link that every page holds is slow, so it is done only for the pages asked about.
    find_links: Callable[[Iterable[str]], Iterator[Link]] = field(default=_no_links, repr=False, compare=False)

    @property
    def severity(self) -> str:
        """`error`, `warning` or `info`."""
        return CHECKS[self.check].severity

    @property
    def links(self) -> list[Link]:
        """Every link to edit, each with its page, text and line."""
        return list(self.find_links(self.sources))
