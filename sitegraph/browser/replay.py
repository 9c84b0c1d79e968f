"""The task that a cluster runs: render a page from the answers sent with it, or say which are missing.

So a worker needs no way to the site, holds no credentials, and cannot add to the site's load.
"""

import atexit
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import NamedTuple

from sitegraph.browser import Ask, Rendering, RenderJob, Reply
from sitegraph.browser.chromium import Browser

_MOST_TABS = 64  # the worker's own number of threads is the real limit
_IDLE_SECONDS = 10


class Replayed(NamedTuple):
    rendering: Rendering  # worthless if anything is missing
    missing: dict[Ask, str]  # each with its Referer
    used: set[Ask]


def replay(job: RenderJob, replies: dict[Ask, Reply]) -> Replayed:
    missing, used = {}, set()

    def fetch(ask: Ask, referer: str) -> Future[Reply] | None:
        if ask not in replies:
            missing[ask] = referer
            return None
        used.add(ask)
        future: Future[Reply] = Future()
        future.set_result(replies[ask]._replace(waited=0))
        return future

    with _shared.browser() as browser:
        return Replayed(browser.render(job, fetch).result(), missing, used)


class _Shared:
    """This process's browser. Nothing tells a worker that a crawl is over, so it is closed once it stands idle."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._browser: Browser | None = None
        self._users = 0
        self._timer: threading.Timer | None = None
        atexit.register(self.close_if_idle)

    @contextmanager
    def browser(self) -> Iterator[Browser]:
        with self._lock:
            self._browser = self._browser or Browser(None, _MOST_TABS)
            self._users += 1
        try:
            yield self._browser
        finally:
            with self._lock:
                self._users -= 1
                if self._timer:
                    self._timer.cancel()
                self._timer = threading.Timer(_IDLE_SECONDS, self.close_if_idle)
                self._timer.daemon = True
                self._timer.start()

    def close_if_idle(self) -> None:
        with self._lock:
            if self._browser and not self._users:
                self._browser.close()
                self._browser = None


_shared = _Shared()
