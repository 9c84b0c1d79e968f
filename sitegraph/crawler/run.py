"""The crawl itself: from the start page through its links, then the known URLs that no link led to."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sitegraph.crawler import known, start
from sitegraph.crawler.client import Client
from sitegraph.crawler.frontier import FAR, LISTED, Frontier
from sitegraph.crawler.gate import Gate
from sitegraph.crawler.options import Options
from sitegraph.crawler.plan import Plan
from sitegraph.crawler.readers import Readers
from sitegraph.crawler.routes import Routes
from sitegraph.crawler.source import Source, scope_of
from sitegraph.crawler.visitor import Visit, Visitor, parse_rules
from sitegraph.errors import StartError
from sitegraph.fetch import Failure, Fetcher, Timeouts
from sitegraph.fetch.folder import FolderFetcher
from sitegraph.model import LIMITS, Crawl, Role, Skip, State
from sitegraph.urls import Place, canonical, could_be_page, host_of, origin_of
from sitegraph.words import count

_TICK = 0.1  # seconds between looks at the clock, the observer and Ctrl-C
_MOST_OPEN_CHECKS = 2000  # other hosts' links queue by host, so many must be open to keep them all busy


class Progress(NamedTuple):
    done: int
    waiting: int
    broken: int
    is_slowed: bool
    #: URLs whose records are new since the last report.
    changed: list[int]


class Crawler:
    def __init__(self, plan: Plan, observe: Callable[[Progress], None], is_interrupted: Callable[[], bool]) -> None:
        crawl, source, options, access, earlier, *_ = plan
        self._crawl, self._source, self._options, self._access = crawl, source, options, access
        # A site may open its other pages only to one who has the cookies of its start page.
        self._needs_cookies = (earlier or crawl).uses_cookies
        self._observe, self._is_interrupted = observe, is_interrupted
        self._rules = parse_rules(options)
        routes = Routes(options, None if source.folder else host_of(source.start))
        self._client = Client(crawl, options, _fetcher(crawl, source, options), access, routes)
        self._gate = Gate(self._client, self._rules.robot, self._obeys_robots)
        self._readers = Readers(self._rules, options.workers)
        self._visitor = Visitor(crawl, options, self._client, self._readers, earlier)
        self._frontier = Frontier(crawl, options)
        self._pages: set[int] = set()  # hashes of identities, so that an alias does not count
        self._read_pages: set[int] = set()
        self._may_be_pages: set[int] = set()  # open requests that count against --max-pages
        self._open_reads: set[int] = set()
        self._open_external: set[int] = set()
        self._bounced: set[int] = set()
        self._changed: list[int] = []
        self._broken = 0
        self._began = self._ticked = time.monotonic()
        self._bytes_before, self._seconds_before = crawl.stats.bytes, crawl.stats.seconds
        self._has_started = False
        self._stop: Skip | None = None

    def run(self) -> None:
        crawl = self._crawl
        try:
            self._open_start_page()
            self._has_started = True
            for url in crawl.records:
                self._count(url)
            self._frontier.add(crawl.start, Role.CLICK | Role.FOLLOW, 0)
            if self._work():
                self._visit_known_urls()
            while self._readers.is_busy:  # what has arrived is kept, however the crawl ends
                self._readers.work(is_idle=True)
                time.sleep(0.001)
        finally:
            self._readers.close()
            self._client.close()
        crawl.stopped, crawl.traps = self._stop, self._frontier.trap_counts()
        crawl.notes += self._notes_on_pace()
        self._report()

    def _open_start_page(self) -> None:
        """Follow the start URL to its page, moving the scope along."""
        crawl, options = self._crawl, self._options
        hops = [self._source.start]
        crawl.start = crawl.urls.add(hops[0])
        for address, data in options.post:
            start.sign_in(self._client, canonical(address, hops[0]) or address, data, self._work)
        while True:
            url, verdicts = crawl.urls.add(hops[-1]), list[bool]()
            crawl.scope = scope_of(self._source, options, hops)
            self._access.follow_root(origin_of(hops[-1]))
            self._gate.ask(hops[-1], verdicts.append)
            self._work()
            if not verdicts[0]:
                raise start.explain_robots(hops[-1], self._gate.unreadable.get(origin_of(hops[-1])))
            if self._needs_cookies or url not in crawl.records or hops.count(hops[-1]) > 1:
                again = self._needs_cookies or url in crawl.records
                self._visitor.visit(Visit(url, True, False, self._changed.append), again=again)
                self._work()
            if url in crawl.skipped:
                raise start.explain_failure(hops[-1], Failure.PRIVATE)
            if (target := crawl.records[url].redirect) is None:
                start.check_start_page(hops[-1], crawl.records[url])
                return
            hops.append(crawl.urls[target])
            if len(hops) > options.max_redirects + 1:
                if len(set(hops)) < len(hops):
                    raise StartError(f"{hops[0]} redirects in a loop. Check it in a browser; it may need a --cookie.")
                raise StartError(f"{hops[0]} redirects on to {hops[-1]}. Start there, or raise --max-redirects.")

    def _visit_known_urls(self) -> None:
        crawl, options = self._crawl, self._options
        limit = self._limit_met()
        most = max(options.max_pages, Options.max_pages)
        known.XmlSitemaps(crawl, self._client, self._gate, self._rules.query, most, options.external).read(self._work)
        if self._source.folder:
            known.add_files(crawl, self._source.folder)
        for url in sorted(crawl.known, key=crawl.urls.__getitem__):
            if not limit:
                self._frontier.add(url, LISTED, FAR)
            elif url not in crawl.records and url not in crawl.skipped:
                # They would be read in place of nearer pages, and could settle nothing.
                crawl.skipped[url] = self._frontier.why_not(url, LISTED) or limit
                self._gate.ask(crawl.urls[url], partial(self._bar_unless, url))
        self._work()

    def _bar_unless(self, url: int, is_allowed: bool) -> None:
        if not is_allowed:
            self._crawl.skipped[url] = Skip.ROBOTS

    def _limit_met(self) -> Skip | None:
        """The limit, if any, that has kept a linked page from being read."""
        crawl = self._crawl

        def is_inside(url: int) -> bool:
            return crawl.scope.place(crawl.urls[url]) is Place.INSIDE

        met = {
            reason
            for url, reason in crawl.skipped.items()
            if reason in LIMITS and is_inside(url) and (reason is not Skip.DEPTH or could_be_page(crawl.urls[url]))
        }
        unread = (url for url, record in crawl.records.items() if record.is_page and not record.is_read)
        if any(
            self._frontier.is_beyond(url) and is_inside(url) and hash(crawl.identity(url)) not in self._read_pages
            for url in unread
        ):
            met.add(Skip.DEPTH)
        return next((limit for limit in LIMITS if limit in met), None)

    def _work(self) -> bool:
        """Go on until nothing is left to do. False if the crawl is to stop instead."""
        client, readers = self._client, self._readers
        while not self._stop:
            self._issue()
            if not client.open and not readers.is_busy:
                return True
            client.work(0 if readers.has_work_here else 0.002 if readers.is_busy else _TICK)
            readers.work(is_idle=not client.open)
            self._stop = self._reason_to_stop()
            if self._has_started and time.monotonic() > self._ticked + _TICK / 2:
                self._report()
        return False

    def _reason_to_stop(self) -> Skip | None:
        options = self._options
        if self._is_interrupted():
            if not self._has_started:
                raise KeyboardInterrupt
            return Skip.INTERRUPTED
        if not self._has_started or not (self._frontier or self._client.open):
            return None
        if options.max_time and time.monotonic() - self._began > options.max_time:
            return Skip.MAX_TIME
        if options.max_traffic and self._crawl.stats.bytes - self._bytes_before > options.max_traffic:
            return Skip.MAX_TRAFFIC
        return None

    def _report(self) -> None:
        self._ticked, frontier = time.monotonic(), self._frontier
        self._crawl.stats.seconds = self._seconds_before + self._ticked - self._began
        changed, self._changed = self._changed, []
        self._observe(
            Progress(
                len(self._crawl.records),
                len(frontier) + len(frontier.busy),
                self._broken,
                bool(self._notes_on_pace()),
                changed,
            )
        )
        self._readers.expect(min(len(frontier), self._options.max_pages - len(self._pages)) * self._share_parsed())

    def _share_parsed(self) -> float:
        """How much of what is fetched needs parsing; little in a refresh."""
        return 1 - self._crawl.stats.unchanged / max(1, len(self._pages))

    def _issue(self) -> None:
        """Hand the client its next few URLs; the rest stay in the frontier, where their order may yet change."""
        crawl, frontier, client = self._crawl, self._frontier, self._client
        room = 3 * self._options.concurrency if self._options.concurrency > 1 else 1
        while client.pressing - len(self._open_external) < room and not self._readers.is_behind:
            url = frontier.peek(may_check=not self._open_reads)
            if url is None or len(self._open_external) > _MOST_OPEN_CHECKS:
                return
            is_external = crawl.scope.place(crawl.urls[url]) is Place.EXTERNAL
            if not is_external and not frontier.is_asset(url) and url not in crawl.records:
                if len(self._pages) >= self._options.max_pages:
                    frontier.take(url)
                    self._skip(url, Skip.MAX_PAGES)
                    continue
                if len(self._pages) + len(self._may_be_pages) >= self._options.max_pages:
                    return
                self._may_be_pages.add(url)
            frontier.take(url)
            if is_external:
                self._open_external.add(url)
            elif frontier.reads_page(url):
                self._open_reads.add(url)
            self._gate.ask(crawl.urls[url], partial(self._visit, url))

    def _visit(self, url: int, is_allowed: bool, *, again: bool = False) -> None:
        if is_allowed:
            visit = Visit(url, self._frontier.reads_page(url), self._frontier.is_asset(url), self._visited)
            self._visitor.visit(visit, again=again)
        elif unreadable := self._gate.unreadable.get(origin_of(self._crawl.urls[url])):
            self._visitor.judge_by(unreadable, Visit(url, False, False, self._visited))
        else:
            self._skip(url, Skip.ROBOTS)

    def _skip(self, url: int, reason: Skip) -> None:
        self._crawl.skipped[url] = reason
        self._visited(url)

    def _visited(self, url: int) -> None:
        for still_open in (self._may_be_pages, self._open_reads, self._open_external):
            still_open.discard(url)
        if url in self._crawl.records:
            self._changed.append(url)
            self._count(url)
        self._frontier.visited(url)
        self._retry_if_bounced(url)

    def _count(self, url: int) -> None:
        record = self._crawl.records[url]
        self._broken += record.state is State.BROKEN
        if record.is_page and record.anchors:  # else it was not downloaded: another host's
            identity = hash(self._crawl.identity(url))
            self._pages.add(identity)
            if record.is_read and self._options.depth is not None:
                self._read_pages.add(identity)

    def _retry_if_bounced(self, url: int) -> None:
        """Sites send a visitor away and back to set a cookie or a session id. Only a second round is a loop."""
        record = self._crawl.records.get(url)
        target = record.redirect if record else None
        if target is None or target in self._bounced or target in self._frontier.busy:
            return
        if url in self._crawl.chain(target):
            self._bounced.add(target)
            self._frontier.take(target)
            self._visit(target, True, again=True)

    def _obeys_robots(self, url: str) -> bool:
        return not self._options.ignore_robots and not self._crawl.is_on_disk(url)

    def _notes_on_pace(self) -> list[str]:
        origin, notes = self._crawl.scope.origin, []
        if self._crawl.is_folder:
            return []
        throttle, robots = self._client.host(origin).throttle, self._gate.robots.get(origin)
        if robots and robots.delay and not self._options.ignore_robots:
            notes.append(f"The site slowed the crawl: robots.txt asks for {robots.delay:g} s between requests.")
        if throttle.refusals or throttle.lowest < throttle.most:
            sign = f"answered 429 or 503 {count(throttle.refusals, 'time')}" if throttle.refusals else "grew slower"
            notes.append(f"The site slowed the crawl: it {sign}, so requests fell to {throttle.lowest} at once.")
        return notes


def _fetcher(crawl: Crawl, source: Source, options: Options) -> Fetcher:
    if source.folder:
        return FolderFetcher(source.folder, crawl.scope, _network(options) if options.external else None)
    return _network(options)


def _network(options: Options) -> Fetcher:
    timeouts = Timeouts(options.connect_timeout, options.idle_timeout, options.timeout)
    if options.http == "requests":
        from sitegraph.fetch.session import SessionFetcher

        return SessionFetcher(timeouts)
    from sitegraph.fetch.curl import CurlFetcher

    return CurlFetcher(timeouts)
