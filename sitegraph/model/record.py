"""What became of one requested URL."""

from array import array
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import compress
from typing import Self

from msgspec import Raw, structs

from sitegraph.model.packing import unpack
from sitegraph.model.page_facts import FACTS, PageFacts

REDIRECTS = (301, 302, 303, 307, 308)
# These turn away the one who asks, and say nothing of the page.
_WILL_NOT_SAY = (401, 402, 403, 406, 407, 408, 418, 421, 423, 425, 426, 428, 429, 451)
# What is known of a page that was only checked.
_FACTS_OF_ANY_PAGE = ("digest", "noindex", "anchors")
_LONGEST_SHARED = 200
_Places = tuple[list[int], Raw, Raw, Raw, Raw]  # `links`, less the cost of its strings


class State(StrEnum):
    """What a site did with a request."""

    OK = "ok"
    REDIRECT = "redirect"
    BROKEN = "broken"
    UNVERIFIED = "unverified"


class Failure(StrEnum):
    """Why a response did not come, or not whole, or was not the page."""

    TIMEOUT = "timed out"
    NO_HOST = "no such host"
    NO_DNS = "the host name could not be looked up"
    REFUSED = "connection refused"
    UNREACHABLE = "host unreachable"
    RESET = "connection closed with no answer"
    CERTIFICATE = "bad certificate"
    TLS = "TLS handshake failed"
    PROXY = "the proxy failed"
    DAMAGED = "body cut short or damaged"
    PRIVATE = "private address"
    UNREADABLE = "file cannot be read"
    LEFT_TO_HOST = "only the host can tell"
    OTHER = "request failed"
    CHALLENGE = "bot challenge"
    DECLINED = "declined by on_headers"
    SHELL = "an empty application shell"
    NOT_RENDERED = "not fully rendered"
    MISSING_PAGE = "the wiki has no such page"


def judge_status(status: int, on_site: bool) -> tuple[State, str]:
    """The state of a response that is no redirect, and the problem if the status does not tell it."""
    if status < 300:
        return State.OK, ""
    if status < 400:
        return State.UNVERIFIED, f"{status} that leads nowhere"
    is_definite = status in (404, 410) or (on_site and status < 600 and status not in _WILL_NOT_SAY)
    return State.BROKEN if is_definite else State.UNVERIFIED, ""


class Record(PageFacts, gc=False):
    """The response, and the facts of its body."""

    state: State
    status: int | None = None
    problem: str = ""  # in words: why it is broken, unverified or cut short
    content_type: str = ""
    size: int = 0  # bytes of body received
    failure: Failure | None = None  # the kind of its problem, where anything depends on that
    is_html: bool = False
    is_read: bool = False  # its links were taken; otherwise it was only checked
    is_partial: bool = False  # only part of the body came
    redirect: int | None = None
    redirect_fragment: str | None = None
    etag: str = ""
    modified: str = ""
    response_time: float | None = None  # seconds from sending the request to the first byte
    kept: int | None = None  # the checksum of its kept HTML
    targets: bytes = b""  # the distinct URLs that it links to, as 32-bit numbers

    def take_facts(self, facts: PageFacts) -> None:
        for name in FACTS:
            value = getattr(facts, name)
            is_short = isinstance(value, (bytes, str)) and 0 < len(value) < _LONGEST_SHARED
            setattr(self, name, _shared(value) if is_short else value)

    def only_checked(self) -> Self:
        """As it would be had its links not been taken."""
        record = structs.replace(self, is_read=False, targets=b"", kept=None)
        record.take_facts(PageFacts(**{name: getattr(self, name) for name in _FACTS_OF_ANY_PAGE}))
        return record

    @property
    def is_page(self) -> bool:
        """Whether it is live HTML, read or not."""
        return self.is_html and self.state is State.OK

    @property
    def target_ids(self) -> Sequence[int]:
        return array("I", self.targets)

    def targets_in(self, roles: int) -> Iterator[int]:
        """The distinct targets that it links to in any of these Roles."""
        chosen = self.roles.translate(_masks[roles]).rstrip(b"\0")
        return compress(self.target_ids if chosen else (), chosen)

    def has_links_in(self, roles: int) -> bool:
        return bool(self.roles.translate(_masks[roles]).rstrip(b"\0"))

    def each_target(self) -> list[int]:
        """The target of every link, as often as it is linked."""
        targets = self.target_ids
        return [targets[at] for at in unpack(self.links, _Places)[0] if at >= 0] if self.links else []

    def edges(self) -> Iterator[tuple[int, int]]:
        """Each distinct target with its Role."""
        return zip(self.target_ids, self.roles, strict=True)


@lru_cache(maxsize=1024)
def _shared(value: object) -> object:
    """The pages of one template have many facts in common, and a million copies of each take much memory."""
    return value


class _Masks(dict[int, bytes]):
    """For `bytes.translate`: tables that keep only some bits of each Role."""

    def __missing__(self, roles: int) -> bytes:
        return self.setdefault(roles, bytes(role & roles for role in range(256)))


_masks = _Masks()
