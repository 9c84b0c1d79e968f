"""One Chromium with a pool of tabs, on a thread of its own, so that callers may have an event loop or none."""

import asyncio
import sys
import threading
from collections.abc import Awaitable
from concurrent.futures import Future
from contextlib import suppress
from weakref import WeakSet

from sitegraph.browser import Fetch, Rendering, RenderJob
from sitegraph.browser.programs import ARGUMENTS, NONE_FOUND, can_sandbox, find_program
from sitegraph.errors import OptionError
from sitegraph.urls import NO_BASE_URL

try:
    from playwright import async_api as playwright
except ImportError:
    raise OptionError("--render needs Playwright. Install sitegraph with its `browser` extra.") from None

from sitegraph.browser.tab import Tab

_OLDEST = 125  # the first to serialise shadow roots
_TRIES = 3  # it may be another page that brought the browser down, and that shows only at the second
_SECONDS_TO_START = 30
_SECONDS_TO_CLOSE = 5


class Browser:
    def __init__(self, named: str | None, tabs: int) -> None:
        """Returns once it runs."""
        self.tabs = tabs
        self._program = find_program(named)
        self._driver: playwright.Playwright | None = None
        self._chromium: playwright.Browser | None = None
        self._idle: list[Tab] = []
        self._renderings: WeakSet[asyncio.Task[object]] = WeakSet()
        self._room, self._starting = asyncio.Semaphore(tabs), asyncio.Lock()
        if sys.platform == "win32":  # where Jupyter chooses a kind of loop that cannot start a process
            self._loop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.SelectorEventLoop()
        # What a closed tab leaves unanswered is of no interest, and would be logged with a traceback.
        self._loop.set_exception_handler(lambda *_: None)
        self._thread = threading.Thread(target=self._loop.run_forever, name="sitegraph-browser", daemon=True)
        self._thread.start()
        try:
            version = asyncio.run_coroutine_threadsafe(self._running(), self._loop).result().version
            if int(version.partition(".")[0]) < _OLDEST:
                raise ValueError(f"it is version {version}, and {_OLDEST} is needed")
        except BaseException as error:
            self.close()
            if isinstance(error, Exception):
                raise self._cannot_start(error) from None
            raise

    def render(self, job: RenderJob, fetch: Fetch) -> Future[Rendering]:
        return asyncio.run_coroutine_threadsafe(self._render(job, fetch), self._loop)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _render(self, job: RenderJob, fetch: Fetch) -> Rendering:
        self._renderings.update(filter(None, [asyncio.current_task()]))
        async with self._room:
            for tried in range(_TRIES):
                with suppress(Exception):  # once its own process has died, Playwright raises a bare Exception
                    tab = self._idle.pop() if self._idle and not tried else await self._new_tab()
                    return await self._render_in(tab, job, fetch)
            return Rendering(problem="the browser failed on it")

    async def _render_in(self, tab: Tab, job: RenderJob, fetch: Fetch) -> Rendering:
        try:
            rendering = await tab.render(job, fetch)
        except Exception:
            await _quietly(tab.close())
            raise
        if tab.is_spent:
            await _quietly(tab.close())
        else:
            self._idle.append(tab)
        return rendering

    async def _new_tab(self) -> Tab:
        chromium = await self._running()
        try:
            return await asyncio.wait_for(Tab.open(chromium), _SECONDS_TO_START)
        except Exception:  # it hangs, or has died unnoticed together with Playwright's process
            if chromium is self._chromium and (driver := self._driver):
                self._driver = self._chromium = None
                await _quietly(driver.stop())
            raise

    async def _running(self) -> playwright.Browser:
        async with self._starting:
            if not (self._chromium and self._chromium.is_connected()):
                self._idle.clear()
                self._driver = self._driver or await playwright.async_playwright().start()
                self._chromium = await self._driver.chromium.launch(
                    executable_path=self._program,
                    # A folder with no address will be published over https, where scripts can do more.
                    args=[*ARGUMENTS, f"--unsafely-treat-insecure-origin-as-secure={NO_BASE_URL}"],
                    chromium_sandbox=can_sandbox(),
                    handle_sigint=False,
                    timeout=1000 * _SECONDS_TO_START,
                )
            return self._chromium

    def _cannot_start(self, error: Exception) -> OptionError:
        if not self._program and "Executable doesn't exist" in str(error):
            return OptionError(NONE_FOUND)
        program = self._program or "Playwright's Chromium"
        if "sandboxing failed" in str(error) or "No usable sandbox" in str(error):
            return OptionError(f"{program} cannot start its sandbox here. Allow user namespaces, or name another one.")
        cause = str(error).partition("\n")[0].removeprefix("BrowserType.launch: ")
        return OptionError(f"{program} did not start ({cause}). Name a working Chromium or Chrome with --browser.")

    async def _close(self) -> None:
        for task in self._renderings:  # or they would start another browser
            task.cancel()
        async with self._starting:
            if self._driver:
                await _quietly(self._driver.stop())  # which closes its browser
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        if tasks:
            await asyncio.wait(tasks, timeout=_SECONDS_TO_CLOSE)


async def _quietly(closing: Awaitable[None]) -> None:
    """What is to be closed may be dead already, or may hang."""
    with suppress(Exception):
        await asyncio.wait_for(closing, _SECONDS_TO_CLOSE)
