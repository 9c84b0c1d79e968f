"""Gets pages rendered: in this machine's browser, or on a cluster. Either way, their requests are made here."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue

import turbohtml
import webencodings

from sitegraph.browser import Ask, Rendering, RenderJob, Reply
from sitegraph.browser.chromium import Browser
from sitegraph.browser.replay import Replayed, replay
from sitegraph.crawler.workers.dask import Cluster
from sitegraph.crawler.workers.pending import PendingTasks
from sitegraph.crawler.workers.subrequests import Subrequests
from sitegraph.parse.rendered import may_run_scripts
from sitegraph.parse.types import Document
from sitegraph.urls import canonical
from sitegraph.words import count

_PAGES_A_PLACE = 3  # for each tab or worker, so that none runs dry while a page waits for its requests
_MOST_ROUNDS = 12
_LONGEST_SILENCE = 20  # seconds beyond a page's own; a cluster that has lost every worker keeps its tasks for ever


@dataclass(eq=False)
class _Page:
    job: RenderJob
    done: Callable[[Rendering], None]
    replies: dict[Ask, Reply] = field(default_factory=dict)  # those that a cluster has asked for
    awaited: set[Ask] = field(default_factory=set)
    rounds: int = 0


class Renderer:
    def __init__(self, browser: Browser, cluster: Cluster | None, subrequests: Subrequests, seconds: float) -> None:
        self._browser, self._subrequests, self._seconds = browser, subrequests, seconds
        self._room = _PAGES_A_PLACE * (cluster.size if cluster else browser.tabs)
        self._pages: set[_Page] = set()
        self._due: deque[_Page] = deque()  # for the cluster
        self._sent: PendingTasks[_Page, Replayed] = PendingTasks(cluster.executor if cluster else None)
        self._from_browser: SimpleQueue[Callable[[], None]] = SimpleQueue()  # to be done on the crawl's thread
        self._taken_back = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._pages)

    @property
    def is_behind(self) -> bool:
        return len(self._pages) >= self._room

    @property
    def notes(self) -> list[str]:
        pages = count(self._taken_back, "page")
        return [f"The cluster could not render {pages}, so this machine did."] if self._taken_back else []

    def add(self, document: Document, done: Callable[[Rendering], None]) -> None:
        # Chromium guesses an encoding otherwise than the parser, and would make other links of the same bytes.
        html, charset = _decoded(document)
        if not may_run_scripts(html):
            done(Rendering())
            return
        content_type = f"{document.content_type}; charset={charset}"
        page = _Page(RenderJob(document.url, document.body, content_type, self._seconds), done)
        self._pages.add(page)
        if self._sent.executor:
            self._due.append(page)
        else:
            self._render_here(page)

    def work(self) -> None:
        while not self._from_browser.empty():
            self._from_browser.get()()
        for page, replayed in self._sent.collect(self._seconds + _LONGEST_SILENCE):
            if replayed is None:
                self._take_back(page)
            else:
                self._go_on(page, replayed)
        while self._due and (not self._sent.executor or len(self._sent) < self._room):
            page = self._due.popleft()
            if not self._sent.send(page, replay, page.job, self._subrequests.common | page.replies):
                self._take_back(page)

    def close(self) -> None:
        self._sent.cancel()

    def _render_here(self, page: _Page) -> None:
        def fetch(ask: Ask, referer: str) -> Future[Reply]:
            future: Future[Reply] = Future()
            future.set_running_or_notify_cancel()  # so that a tab that closes cannot cancel it
            if ask in page.replies:
                future.set_result(page.replies[ask])
            else:
                self._from_browser.put(partial(self._subrequests.get, ask, referer, future.set_result))
            return future

        rendered = self._browser.render(page.job, fetch)
        rendered.add_done_callback(lambda _: self._from_browser.put(lambda: self._finish(page, rendered.result())))

    def _finish(self, page: _Page, rendering: Rendering) -> None:
        """A page that has only rewritten its address is no redirect, unless the server agrees to that address."""

        def checked(reply: Reply) -> None:
            location = dict(reply.headers).get("location")
            is_denied = reply.status >= 400 or (location and canonical(location, rendering.redirect) == page.job.url)
            self._pages.remove(page)
            page.done(rendering._replace(redirect="") if is_denied else rendering)

        if rendering.redirect and rendering.html:
            address = rendering.redirect.partition("#")[0]
            self._subrequests.get(Ask(address, "GET", (("Accept", "text/html"),), None, True), "", checked)
        else:
            checked(Reply())

    def _take_back(self, page: _Page) -> None:
        self._taken_back += 1
        self._render_here(page)

    def _go_on(self, page: _Page, replayed: Replayed) -> None:
        """Fetch what the page lacked, for another round."""
        page.rounds += 1
        # A page that puts the time in its URLs never asks twice for the same, so no round would be its last.
        # One that lacks a script, which the last round's tab had in its cache, has just not got so far.
        has_run = all(ask.is_data for ask in replayed.missing)
        is_fickle = has_run and any(ask.is_data and ask not in replayed.used for ask in page.replies)
        if not replayed.missing:
            self._finish(page, replayed.rendering)
        elif is_fickle or page.rounds >= _MOST_ROUNDS:
            self._take_back(page)
        else:
            page.awaited = set(replayed.missing)
            for ask, referer in replayed.missing.items():
                self._subrequests.get(ask, referer, partial(self._replied, page, ask))

    def _replied(self, page: _Page, ask: Ask, reply: Reply) -> None:
        page.replies[ask] = reply
        page.awaited.remove(ask)
        if not page.awaited:
            self._due.appendleft(page)


def _decoded(document: Document) -> tuple[str, str]:
    """Its text and its encoding."""
    body = document.body
    label = document.charset if webencodings.lookup(document.charset) else turbohtml.parse(body).encoding
    text, encoding = webencodings.decode(body, webencodings.lookup(label or "") or "utf-8")
    return text, encoding.name
