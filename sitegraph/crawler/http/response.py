"""What a response means: ok, a redirect, broken or unverified."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

from ada_url import URL

from sitegraph.fetch import Exchange, Sink
from sitegraph.model.record import REDIRECTS, Failure, Record, State, judge_status
from sitegraph.urls import escape_bytes

_CHALLENGE_HEADERS = frozenset(("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha"))
_CHALLENGE_TITLE = re.compile(
    rb"<title>\s*(?:just a moment|attention required|one moment, please|checking your browser|ddos-guard"
    rb"|pardon our interruption|client challenge|human verification|making sure you(?:'|&#39;)re not a bot)",
    re.I,
)
_CHALLENGE_MARK = re.compile(rb"captcha|challenge|_cf_chl|cloudflare|incapsula|ddos-guard|enable javascript", re.I)
_ERROR_PAGE_SIZE = 64 * 1024  # enough to recognise a challenge by
_CHALLENGE_SCRIPT = re.compile(rb"_Incapsula_Resource|captcha-delivery\.com|\.awswaf\.com|_cf_chl_opt|px-captcha")
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*(?=<!doctype html|<html))?<(?!svg)[!a-z]", re.I)


@dataclass(slots=True)
class Answer:
    """A response with as much of its body as was wanted."""

    wanted: Callable[[str], bool]  # given a content type
    limit: int
    exchange: Exchange = field(init=False)
    content_type: str = ""
    charset: str = ""
    body: bytes = b""
    has_body: bool = False  # it was wanted, though it may be empty
    is_cut: bool = False
    _pieces: list[bytes] = field(default_factory=list)

    def open_body(self, exchange: Exchange) -> Sink | None:
        media_type, _, parameters = exchange.header("content-type").lower().partition(";")
        self.content_type = sys.intern(media_type.partition(",")[0].strip())
        self.charset = parameters.partition("charset=")[2].partition(";")[0].strip("\"' ")
        if (exchange.status or 0) >= 400 and self.content_type == "text/html":
            self.limit = _ERROR_PAGE_SIZE
            return self._take
        self.has_body = self.is_success and self.wanted(self.content_type)
        return self._take if self.has_body else None

    def _take(self, piece: bytes) -> bool:
        if not self.content_type:
            self.sniff(piece)
            if not self.has_body:
                return False
        self._pieces.append(piece)
        self.is_cut = self.exchange.received > self.limit
        return not self.is_cut

    def sniff(self, piece: bytes) -> None:
        """A browser looks at the first bytes of what has no type."""
        self.content_type = "text/html" if _HTML_START.match(piece) else "application/octet-stream"
        self.has_body = self.wanted(self.content_type)

    def close(self) -> None:
        self.body = b"".join(self._pieces)[: self.limit]
        self._pieces.clear()
        # Else the two would hold each other, and the body, until the garbage collector came by.
        self.exchange.sink, self.exchange.open_body = None, _decline
        if self.exchange.status and not self.has_body:
            self.exchange.failure = None  # the status is the answer, whatever became of the body

    @property
    def is_success(self) -> bool:
        """Whether the status promises the very thing that was asked for."""
        return 200 <= (status := self.exchange.status or 0) < 300 and status not in (204, 205)

    @property
    def location(self) -> str | None:
        """Where it redirects, as written."""
        if self.exchange.status not in REDIRECTS or "location" not in self.exchange.headers:
            return None
        return self.url_header("location")

    def url_header(self, name: str) -> str:
        return escape_bytes(self.exchange.header(name).encode("latin-1"))

    @property
    def is_challenge(self) -> bool:
        """Whether a bot check answered in the page's place."""
        if not _CHALLENGE_HEADERS.isdisjoint(self.exchange.headers):
            return True
        if len(self.body) < 4096 and b"<a " not in self.body and _CHALLENGE_SCRIPT.search(self.body):
            return self.content_type == "text/html"
        if not _CHALLENGE_TITLE.search(self.body, 0, 2048):
            return False
        # An article may have such a title too, but it has links.
        is_bare = self.exchange.status != 200 or self.body.count(b"<a ") < 4
        return is_bare and bool(_CHALLENGE_MARK.search(self.body))

    def verdict(self, on_site: bool) -> Record:
        """What the answer's head makes of its URL."""
        status, failure = self.exchange.status or 0, self.exchange.failure
        if failure:
            # Other hosts' firewalls hang up on robots; a refusal or a dead name is the same for everyone.
            is_definite = failure in (Failure.NO_HOST, Failure.REFUSED) or (on_site and failure is Failure.RESET)
            state, detail = State.BROKEN if is_definite else State.UNVERIFIED, self.exchange.failure_detail
            problem = f"{failure}: {detail}" if detail else failure.value
        elif self.is_challenge:
            state, failure, problem = State.UNVERIFIED, Failure.CHALLENGE, f"{Failure.CHALLENGE} ({status})"
        elif (location := self.location) is None:
            state, problem = judge_status(status, on_site)
        elif URL.can_parse(location, self.exchange.url):
            state, problem = State.REDIRECT, ""
        else:
            state, problem = State.BROKEN, f"{status} to a malformed URL"
        return Record(state, self.exchange.status, problem, self.content_type, failure=failure)


def _decline(_exchange: Exchange) -> None:
    return None
