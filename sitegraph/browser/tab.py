"""One tab, which renders page after page. It speaks the DevTools protocol, which intercepts redirects too."""

import asyncio
import time
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from typing import Any, Self

from playwright.async_api import Browser, CDPSession, Error, Page

from sitegraph.browser import Fetch, Rendering, RenderJob, Reply
from sitegraph.browser.traffic import Traffic, ask_of
from sitegraph.urls import could_be_page

_WATCH = files(__package__).joinpath("watch.js").read_text(encoding="utf-8")
# Without further `allow-` words, a sandbox submits no form and opens no popup, dialog or download.
_POLICY = "sandbox allow-scripts allow-same-origin; frame-src 'none'; font-src 'none'; media-src 'none'"
_BY_SCRIPT = ("scriptInitiated", "anchorClick")  # the parser judges a <meta> refresh
_MOST_REQUESTS = 2000  # a development server sends each module by itself
_MOST_PAGES = 200  # after which a tab is replaced, since its process only grows
_SIBLINGS = 0.03  # seconds in which requests count as made together
_LAST_LOOK = 2  # seconds

_Event = dict[str, Any]


class TabError(Exception):
    """The tab is of no more use."""


@dataclass
class _Load:
    """One page's time in a tab."""

    job: RenderJob
    fetch: Fetch
    deadline: float
    traffic: Traffic = field(default_factory=Traffic)
    #: Gets a result if there is no more reason to wait for the page to settle.
    ending: asyncio.Future[Rendering | None] = field(default_factory=asyncio.Future)
    has_begun: bool = False
    is_shown: bool = False  # until then, the tab holds the page before
    requests: int = 0
    fetching: set[asyncio.Future[Reply]] = field(default_factory=set)  # those that began before the deadline
    wants_socket: bool = False
    problem: str = ""

    def end(self, rendering: Rendering | None) -> None:
        if not self.ending.done():
            self.ending.set_result(rendering)


class Tab:
    def __init__(self, page: Page, session: CDPSession) -> None:
        self._page, self._session = page, session
        self._frame = ""
        self._load: _Load | None = None
        self._pages = 0
        self.is_spent = False

    @classmethod
    async def open(cls, browser: Browser) -> Self:
        # A context to itself, so that pages that render at the same time share no storage.
        page = await browser.new_page(service_workers="block", accept_downloads=False, reduced_motion="reduce")
        session = await page.context.new_cdp_session(page)
        tab = cls(page, session)
        page.on("crash", tab._lost)
        page.on("close", tab._lost)
        session.on("Fetch.requestPaused", tab._intercept)
        session.on("Network.requestWillBeSent", tab._request_made)
        session.on("Network.loadingFinished", tab._request_ended)
        session.on("Network.loadingFailed", tab._request_ended)
        session.on("Page.frameNavigated", tab._shown)
        session.on("Page.frameRequestedNavigation", tab._leaving)
        session.on("Network.webSocketCreated", tab._socket_opened)
        tab._frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
        await asyncio.gather(
            session.send("Page.enable"),
            session.send("Page.addScriptToEvaluateOnNewDocument", {"source": _WATCH}),
            session.send("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}),
            session.send("Fetch.enable"),
        )
        return tab

    async def close(self) -> None:
        await self._page.close()

    async def render(self, job: RenderJob, fetch: Fetch) -> Rendering:
        self._pages += 1
        self.is_spent |= self._pages >= _MOST_PAGES
        load = self._load = _Load(job, fetch, time.monotonic() + job.seconds)
        settling = asyncio.create_task(self._settle(load))
        ends: tuple[asyncio.Future[Any], ...] = (settling, load.ending)
        try:
            while not any(end.done() for end in ends):
                left = load.deadline - time.monotonic()
                if left <= 0 and not load.fetching:
                    load.problem, self.is_spent = f"it had not settled after {job.seconds:g} s", True
                    break
                await asyncio.wait(ends, timeout=max(left, 0.05), return_when=asyncio.FIRST_COMPLETED)
            if not load.ending.done() and settling.done():
                settling.result()
        finally:
            settling.cancel()
            self._load = None
        return await self._outcome(load)

    async def _settle(self, load: _Load) -> None:
        if failure := (await self._session.send("Page.navigate", {"url": load.job.url})).get("errorText"):
            raise TabError(failure)
        traffic, since = load.traffic, None
        while since != traffic.changed_at or not traffic.is_quiet.is_set():
            await traffic.is_quiet.wait()
            since = traffic.changed_at
            await self._call(f"settled({1000 * (time.monotonic() - since)})")

    async def _outcome(self, load: _Load) -> Rendering:
        early = load.ending.result() if load.ending.done() else None
        if load.ending.done() and not early:
            raise TabError("crashed")
        try:
            # A page that will not settle may well have a script that never returns.
            seen = await asyncio.wait_for(self._call("finish()"), _LAST_LOOK if load.problem else load.job.seconds)
        except TimeoutError:
            self.is_spent = True
            return early or Rendering(problem=load.problem or "its scripts never ended")
        if early and early.redirect and seen["hasLinks"] and (seen["leftLate"] or not could_be_page(early.redirect)):
            # As with a slow refresh, or a download, a visitor is on a page that merely leads on by itself.
            return Rendering(f'{seen["html"]}<a href="{escape(early.redirect)}"></a>', problem=load.problem)
        if early:
            return early
        if load.wants_socket and not seen["hasLinks"]:
            load.problem = load.problem or "it needs a WebSocket"
        return Rendering(seen["html"], seen["movedTo"], load.problem or seen["problem"])

    async def _call(self, call: str) -> Any:
        asked = {"expression": f"__sitegraph.{call}", "awaitPromise": True, "returnByValue": True}
        answer = await self._session.send("Runtime.evaluate", asked)
        if "exceptionDetails" in answer:
            raise TabError(answer["exceptionDetails"]["text"])
        return answer["result"].get("value")

    def _lost(self, _page: Page) -> None:
        self.is_spent = True
        if self._load:
            self._load.end(None)

    def _shown(self, event: _Event) -> None:
        if self._load and event["frame"]["id"] == self._frame:
            self._load.is_shown = self._load.has_begun

    def _leaving(self, event: _Event) -> None:
        load, url = self._load, event["url"]
        is_ours = event["frameId"] == self._frame and event["disposition"] == "currentTab"
        is_elsewhere = load and url.startswith("http") and url.partition("#")[0] != load.job.url
        if load and load.is_shown and is_ours and is_elsewhere and event["reason"] in _BY_SCRIPT:
            load.end(Rendering(redirect=url, problem=load.problem))

    def _socket_opened(self, _event: _Event) -> None:
        if self._load:
            self._load.wants_socket = True

    def _request_made(self, event: _Event) -> None:
        if self._load:
            self._load.traffic.made(event["requestId"], event["request"], event.get("type", ""))

    def _request_ended(self, event: _Event) -> None:
        if self._load:
            self._load.traffic.ended(event["requestId"])

    async def _intercept(self, event: _Event) -> None:
        load, request, number = self._load, event["request"], event.get("networkId") or event["requestId"]
        with suppress(Error):  # the page has gone, or has withdrawn the request
            if load and not load.has_begun and event["resourceType"] == "Document":
                load.has_begun = True
                headers = {"Content-Type": load.job.content_type, "Content-Security-Policy": _POLICY}
                await self._fulfil(event, 200, headers.items(), load.job.body)
            elif load and load.has_begun and request["method"] == "OPTIONS":
                await self._fulfil(event, 204, _leave_for(request["headers"]).items(), b"")
            elif load and load.has_begun and (ask := ask_of(request, event["resourceType"])):
                load.traffic.intercepted(number, request)
                load.requests += 1
                if load.requests > _MOST_REQUESTS:
                    await self._answer(event, load, Reply(problem=f"it made over {_MOST_REQUESTS:,} requests"))
                elif future := load.fetch(ask, request["headers"].get("Referer", "")):
                    await self._answer(event, load, await _reply_from(asyncio.wrap_future(future), load))
                else:
                    asyncio.get_running_loop().call_later(_SIBLINGS, load.end, Rendering())
                load.traffic.answered(number)
            else:
                await self._refuse(event)

    async def _answer(self, event: _Event, load: _Load, reply: Reply) -> None:
        if event["resourceType"] != "Stylesheet":  # whose lack costs no link
            load.problem = load.problem or reply.problem
        if not reply.status:
            await self._refuse(event)
            return
        # The tab's own cache saves sending a script again, and compiling it.
        lasting = [("Cache-Control", "max-age=3600")] if reply.is_reusable and reply.status == 200 else []
        await self._fulfil(event, reply.status, [*reply.headers, *lasting], reply.body)

    async def _refuse(self, event: _Event) -> None:
        # For any other reason, a refused navigation would put an error page in the page's place.
        await self._session.send("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "Aborted"})

    async def _fulfil(self, event: _Event, status: int, headers: Iterable[tuple[str, str]], body: bytes) -> None:
        response = {
            "requestId": event["requestId"],
            "responseCode": status,
            "responsePhrase": "-",  # Chromium refuses a status whose phrase it does not know
            "responseHeaders": [{"name": name, "value": value} for name, value in headers],
            "body": b64encode(body).decode(),
        }
        await self._session.send("Fetch.fulfillRequest", response)


async def _reply_from(future: asyncio.Future[Reply], load: _Load) -> Reply:
    """The time that politeness keeps a request waiting is not held against its page."""
    deadline = load.deadline
    if time.monotonic() < deadline:
        load.fetching.add(future)
    try:
        reply = await future
    finally:
        load.fetching.discard(future)
    load.deadline = max(load.deadline, deadline + reply.waited)
    return reply


def _leave_for(preflight: dict[str, str]) -> dict[str, str]:
    """A CORS preflight is not sent on: only reading requests follow it, and their answers must still allow it."""
    return {
        "Access-Control-Allow-Origin": preflight.get("Origin", "*"),
        "Access-Control-Allow-Methods": preflight.get("Access-Control-Request-Method", "GET"),
        "Access-Control-Allow-Headers": preflight.get("Access-Control-Request-Headers", "*"),
        "Access-Control-Allow-Credentials": "true",
    }
