"""Which of a page's requests are worth answering, and whether any that could bring links is under way."""

import asyncio
import re
import time
from base64 import b64decode
from typing import Any

from sitegraph.browser import Ask

_DATA = ("XHR", "Fetch")
_CODE = ("Script", "Stylesheet")
_WORKER = re.compile(r"\.m?js(?:\?|$)")  # whose script has the type "Other"
# These are the crawler's to set, or would keep pages from sharing an answer.
_OWN_HEADERS = re.compile(r"cookie|user-agent|referer|accept-encoding|content-length|host|connection|sec-.*|if-.*")
_LONG_NUMBER = re.compile(r"(?<=[=?])[\d.]{10,}(?=&|$)")
_MOST_REPEATS = 2  # beyond which it is a poll. A framework may start a request, drop it and start it again
_GRACE = 1.0  # seconds; the browser reports no end for some requests, such as a worker's


def ask_of(request: dict[str, Any], kind: str) -> Ask | None:
    """None for images, fonts, media, frames, beacons, prefetches and event streams."""
    headers = {name.lower(): value for name, value in request["headers"].items()}
    is_wanted = kind in _DATA or kind in _CODE or (kind == "Other" and _WORKER.search(request["url"]))
    is_prefetch = any(
        "prefetch" in name or (name.endswith("purpose") and "prefetch" in value) for name, value in headers.items()
    )
    if not is_wanted or is_prefetch or headers.get("accept") == "text/event-stream":
        return None
    body = b"".join(b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
    passed = sorted((name.title(), value) for name, value in headers.items() if not _OWN_HEADERS.fullmatch(name))
    return Ask(request["url"], request["method"], tuple(passed), body or None, kind in _DATA)


def _unless_cache_buster(number: re.Match[str]) -> str:
    """A random fraction or the time, in seconds or less, tells no two requests apart. An id does."""
    return "" if "." in number[0] or abs(int(number[0][:10]) - time.time()) < 3600 else number[0]


class Traffic:
    """A request is under way from when the page makes it until the page has had its answer. Polls do not count."""

    def __init__(self) -> None:
        self.is_quiet = asyncio.Event()
        self.is_quiet.set()
        self.changed_at = time.monotonic()
        self._alike: dict[tuple[str, str], set[str]] = {}
        self._open: dict[str, asyncio.TimerHandle | None] = {}

    def made(self, number: str, request: dict[str, Any], kind: str) -> None:
        if number not in self._open and (kind in _DATA or kind in _CODE):
            self.intercepted(number, request)
            self.answered(number)

    def intercepted(self, number: str, request: dict[str, Any]) -> None:
        what = _LONG_NUMBER.sub(_unless_cache_buster, request["url"]), request.get("postData", "")
        alike = self._alike.setdefault(what, set())
        if number in alike or len(alike) < _MOST_REPEATS:
            alike.add(number)
            self._hold(number, None)

    def answered(self, number: str) -> None:
        if number in self._open:
            self._hold(number, asyncio.get_running_loop().call_later(_GRACE, self.ended, number))

    def ended(self, number: str) -> None:
        if number in self._open:
            self._hold(number, None)
            del self._open[number]
            if not self._open:
                self.is_quiet.set()

    def _hold(self, number: str, timer: asyncio.TimerHandle | None) -> None:
        if earlier := self._open.get(number):
            earlier.cancel()
        self._open[number] = timer
        self.changed_at = time.monotonic()
        self.is_quiet.clear()
