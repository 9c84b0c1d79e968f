"""How hard one host may be asked: a limit that shrinks when it struggles, and grows back."""

import time
from contextlib import suppress
lazy from email.utils import mktime_tz, parsedate_tz

LONGEST_WAIT = 60.0  # a server that asks for more is not waited for
_PATIENCE = 6  # pauses in a row, after which a host's refusals are taken as its answer
_HOPELESS = 40  # URLs in a row that were refused or got no answer
_WINDOW = 16  # responses over which latency is judged


class Throttle:
    def __init__(self, concurrency: int, interval: float) -> None:
        self.most = self.limit = self.lowest = concurrency
        self.interval = interval  # seconds from one request to the next
        self.active = 0
        self.ready_at = 0.0
        self.refusals = 0
        self.successes = 0
        self._pauses_in_a_row = 0
        self._failures_in_a_row = 0
        self._shrunk_at = 0.0
        self._latencies: list[float] = []
        self._usual_latency = float("inf")

    def start(self, now: float) -> None:
        self.active += 1
        self.ready_at = now + self.interval

    def space_out(self, interval: float, now: float) -> None:
        if interval > self.interval:
            self.interval, self.ready_at = interval, max(self.ready_at, now + interval)

    def pushed_back(self, started: float, now: float, pause: bool, retry_after: float | None) -> None:
        """The host answered 429 or 503."""
        self.refusals += 1
        # Requests that were already on their way when we last backed off say nothing new.
        if started >= self._shrunk_at:
            self._shrink(now)
            self._pauses_in_a_row += pause
        if pause and self.is_worth_waiting_for and (retry_after or 0) <= LONGEST_WAIT:
            wait = 2.0 ** (self._pauses_in_a_row - 1) if retry_after is None else retry_after
            self.ready_at = max(self.ready_at, now + wait)

    def answered(self, latency: float, now: float) -> None:
        self.successes += 1
        self._pauses_in_a_row = self._failures_in_a_row = 0
        self._latencies.append(latency)
        if len(self._latencies) < _WINDOW:
            return
        median = sorted(self._latencies)[_WINDOW // 2]
        self._latencies.clear()
        if median > 2 * self._usual_latency + 0.1:
            self._shrink(now)
        else:
            self.limit = min(self.most, self.limit + 1 + self.limit // 4)
        # The norm drifts up, so that a part of the site that is slow by nature is not crawled singly for ever.
        self._usual_latency = min(median, self._usual_latency * 1.5 + 0.01)

    def failed(self) -> None:
        """A URL has had its last try, and was refused or got no answer."""
        self._failures_in_a_row += 1

    @property
    def is_worth_waiting_for(self) -> bool:
        return self._pauses_in_a_row <= _PATIENCE

    @property
    def is_hopeless(self) -> bool:
        return self._failures_in_a_row >= _HOPELESS

    def _shrink(self, now: float) -> None:
        self.limit = max(1, self.limit // 2)
        self.lowest, self._shrunk_at = min(self.lowest, self.limit), now


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if not header:
        return None
    with suppress(ValueError, TypeError, OverflowError):
        if header.replace(".", "", 1).isdecimal():
            return float(header)
        if parsed := parsedate_tz(header):
            return max(0.0, mktime_tz((*parsed[:9], parsed[9] or 0)) - time.time())
    return None
