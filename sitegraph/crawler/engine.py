"""The loop that drives requests and parsing, and decides when a crawl must stop."""

import time
from collections.abc import Callable
from typing import NamedTuple

from sitegraph.crawler.hooks import Hooks
from sitegraph.crawler.http.client import Client
from sitegraph.crawler.http.dns import Routes
from sitegraph.crawler.policy.robots import RobotsPolicy
from sitegraph.crawler.setup.plan import Plan
from sitegraph.crawler.visitor import Visitor
from sitegraph.crawler.workers.parsing import Readers
from sitegraph.fetch import Fetcher, Timeouts
from sitegraph.model.skips import Skip
from sitegraph.parse.types import Rules
from sitegraph.urls import host_of
lazy from sitegraph.crawler.other_hosts import OtherHosts
lazy from sitegraph.crawler.workers.rendering import Renderer
lazy from sitegraph.crawler.workers.subrequests import Subrequests
lazy from sitegraph.fetch.curl import CurlFetcher
lazy from sitegraph.fetch.session import SessionFetcher
lazy from sitegraph.hosts.fetcher import FolderFetcher

_TICK = 0.05  # seconds between reports, and the longest wait before a look at Ctrl-C


class Driver(NamedTuple):
    """Who feeds the engine, and hears from it."""

    issue: Callable[[], None]  # send what there is to send
    tick: Callable[[], None]
    is_interrupted: Callable[[], bool]


class Engine:
    def __init__(self, plan: Plan, hooks: Hooks, driver: Driver) -> None:
        crawl, source, options = plan.crawl, plan.source, plan.options
        self._crawl = crawl
        self._stats, self._options, self._hooks, self._driver = crawl.stats, options, hooks, driver
        self.rules = Rules.of(options)
        routes = Routes(options, None if source.server else host_of(source.start), plan.access.session)
        self.client = Client(crawl, options, _fetcher(plan), plan.access, routes, hooks)
        self.robots_policy = RobotsPolicy(
            self.client, self.rules.robot, lambda url: not (options.ignore_robots or crawl.is_on_disk(url))
        )
        self.readers = Readers(self.rules, options.workers, plan.cluster)
        self.renderer = _renderer(plan, self.client, self.robots_policy)
        may_recall = not (hooks.on_headers or hooks.on_page)  # they are promised every response
        self.other_hosts = OtherHosts(plan, may_recall=may_recall) if options.external else None
        self.visitor = Visitor(
            crawl, options, self.client, self.readers, self.renderer, plan.earlier, hooks, plan.access, self.other_hosts
        )
        self._began = self._ticked = time.monotonic()
        self._bytes_before, self._seconds_before = crawl.stats.bytes, crawl.stats.seconds
        self.stop: Skip | None = None

    @property
    def is_behind(self) -> bool:
        """Whether pages have come faster than they can be read."""
        return self.readers.is_behind or (self.renderer is not None and self.renderer.is_behind)

    def wait(self) -> bool:
        """Go on until nothing is left to do. False if the crawl is to stop instead."""
        client, readers, renderer = self.client, self.readers, self.renderer
        while not self.stop:
            self._driver.issue()
            is_rendering = renderer is not None and renderer.is_busy
            if not (client.open or readers.is_busy or is_rendering):
                return True
            if (client.open or is_rendering) and (reason := self._reason_to_stop()):
                self.stop = reason
                break
            client.work(0 if readers.has_work_here else 0.002 if readers.is_busy or is_rendering else _TICK)
            if renderer:
                renderer.work()
            readers.work(is_idle=not client.open)
            if time.monotonic() > self._ticked + _TICK:
                self._tick()
        return False

    def finish(self) -> None:
        """What has arrived is kept, however the crawl ends."""
        self.client.release_held()
        while self.readers.is_busy:
            self.readers.work(is_idle=True)
            time.sleep(0.001)
        if self._hooks.has_stopped:
            self.stop = Skip.INTERRUPTED
        self._tick()

    def close(self) -> None:
        if self.renderer:
            self.renderer.close()
        self.readers.close()
        self.client.close()
        del self._driver  # which holds the crawler, and so its frontier, in a cycle with this

    def _tick(self) -> None:
        self._ticked = time.monotonic()
        self._stats.seconds = self._seconds_before + self._ticked - self._began
        self._driver.tick()

    def _reason_to_stop(self) -> Skip | None:
        options = self._options
        if self._hooks.has_stopped or self._driver.is_interrupted():
            return Skip.INTERRUPTED
        site = self.client.hosts.get(self._crawl.scope.origin)
        if site and site.is_given_up:
            return site.outage
        if options.max_time and time.monotonic() - self._began > options.max_time:
            return (site and site.outage) or Skip.MAX_TIME
        if options.max_traffic and self._traffic > options.max_traffic:
            return Skip.MAX_TRAFFIC
        return None

    @property
    def _traffic(self) -> int:
        return self._stats.bytes + self.client.bytes_downloading - self._bytes_before


def _renderer(plan: Plan, client: Client, robots_policy: RobotsPolicy) -> Renderer | None:
    if not plan.browser:
        return None
    subrequests = Subrequests(plan.crawl, plan.options, client, robots_policy)
    return Renderer(plan.browser, plan.cluster, subrequests, plan.options.timeout)


def _fetcher(plan: Plan) -> Fetcher:
    if server := plan.source.server:
        elsewhere = _network(plan) if plan.options.external or plan.options.render else None
        return FolderFetcher(server, plan.crawl.scope, elsewhere)
    return _network(plan)


def _network(plan: Plan) -> Fetcher:
    options, access = plan.options, plan.access
    timeouts = Timeouts(options.connect_timeout, options.idle_timeout or options.timeout)
    if access.session or options.http == "requests":
        return SessionFetcher(timeouts, access.session, access.is_trusted)
    return CurlFetcher(timeouts)
