"""Requests, politely: a queue for each host, retries, cookies and credentials. Every request passes here."""

import heapq
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from itertools import count
from zlib import crc32

from sitegraph.crawler.hooks import Hooks
from sitegraph.crawler.http import outages
from sitegraph.crawler.http.credentials import Access
from sitegraph.crawler.http.dns import Routes
from sitegraph.crawler.http.response import Answer
from sitegraph.crawler.http.throttle import LONGEST_WAIT, Throttle, retry_after
from sitegraph.fetch import Exchange, Fetcher, Route, descriptors
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import Failure
from sitegraph.model.skips import Skip
from sitegraph.options.table import Options
from sitegraph.parse.document import is_html
from sitegraph.urls import Place, canonical, origin_of

_MAY_PASS = (Failure.TIMEOUT, Failure.REFUSED, Failure.UNREACHABLE, Failure.RESET, Failure.TLS, Failure.DAMAGED)
_DISK = ""  # in place of an origin, for what a folder answers
_FIRST_BACKOFF = 0.5  # seconds; doubled for each further try
_MOST_COOKIES = 30  # whose sources are noted
_LONG_HOOKS = 0.25  # seconds in the caller's hooks during one request, after which a time-out may be their doing
_MOST_TRIES = 8  # of a URL that a working rate limiter keeps turning away
_MOST_OUTAGES = 3  # that one URL is asked for again after; it may be what brings the site down


@dataclass(slots=True, eq=False)
class Request:
    url: str
    wanted: Callable[[str], bool]  # whether to keep a body of this content type
    limit: int  # bytes of it
    #: Gets None if no request was made, since the host has long refused everything.
    done: Callable[[Answer | None], None]
    headers: dict[str, str] | None = None
    form: bytes | None = None
    may_retry: bool = True
    new_answer: Callable[[Callable[[str], bool], int], Answer] = Answer
    referrer: str = ""  # the page that it is asked for from
    came_through: tuple[str, ...] = ()  # URLs whose cookies it brings along
    tries: int = 0
    started: float = 0
    hook_seconds: float = 0  # the hooks' total when it was started
    was_excused: bool = False
    shares_cookies: bool = False  # those that it is given go with every later request
    is_guess: bool = False  # so its 404 says nothing of the site's health
    is_witness: bool = False
    outages: int = 0
    host_successes: int = 0  # when it was last tried


@dataclass(slots=True, eq=False)
class Host:
    origin: str
    throttle: Throttle
    route: Route | Failure | Future[Route | Failure] | None  # None until it is looked for
    waiting: deque[Request] = field(default_factory=deque)
    watch: outages.Watch[tuple[Request, Answer]] | None = None  # only over the site's own hosts

    @property
    def is_given_up(self) -> bool:
        return self.throttle.is_hopeless or (self.watch is not None and self.watch.is_over_patience)

    @property
    def outage(self) -> Skip | None:
        return Skip.REFUSED if self.throttle.is_hopeless else self.watch.outage if self.watch else None


class Client:
    def __init__(
        self, crawl: Crawl, options: Options, fetcher: Fetcher, access: Access, routes: Routes, hooks: Hooks
    ) -> None:
        self._crawl, self._options, self._fetcher = crawl, options, fetcher
        self._access, self._routes, self._hooks = access, routes, hooks
        self.hosts: dict[str, Host] = {}
        self._with_work: dict[Host, None] = {}
        self._in_doubt: dict[Host, None] = {}
        self._active: dict[Exchange, tuple[Request, Answer, Host, bool]] = {}
        self._retries: list[tuple[float, int, Request]] = []
        self._order = count()
        self._most_active = min(max(64, options.concurrency), descriptors.room_for_requests())
        self.open = 0  # requests that are not yet done

    @property
    def pressing(self) -> int:
        """Open requests that are ready to go. Those that wait for a retry count once there are many."""
        held = sum(len(host.watch.held) for host in self._in_doubt if host.watch)
        return self.open - held - min(len(self._retries), 64)

    @property
    def bytes_downloading(self) -> int:
        """What has come of the bodies that have no limit of their own, and are not yet in the crawl's stats."""
        return sum(exchange.received for exchange in self._active if not exchange.has_deadline)

    def send(self, request: Request) -> None:
        self.open += 1
        self._queue(request)

    def follow(self, request: Request, hops: int, may_follow: Callable[[str], bool] = lambda _: True) -> None:
        """Send a request, and those that its redirects call for. `done` gets the last answer."""

        def on_answer(answer: Answer | None) -> None:
            location = answer and answer.location
            if hops and location and (target := canonical(location, request.url)) and may_follow(target):
                onward = Request(target, request.wanted, request.limit, request.done, may_retry=request.may_retry)
                onward.came_through = (*request.came_through, request.url)
                if answer and answer.exchange.status in (307, 308):  # RFC 9110 §15.4: these keep the method
                    onward.headers, onward.form = request.headers, request.form
                self.follow(onward, hops - 1, may_follow)
            else:
                request.done(answer)

        self.send(replace(request, done=on_answer))

    def host(self, origin: str) -> Host:
        if origin not in self.hosts:
            throttle = Throttle(self._options.concurrency, 1 / (self._options.rate or float("inf")))
            route = Route() if origin == _DISK else None
            host = self.hosts[origin] = Host(origin, throttle, route)
            if origin != _DISK and not self._crawl.is_folder and self._is_site(origin):
                host.watch = outages.Watch(self._crawl.signed_in, outages.PATIENCE * self._options.retries)
        return self.hosts[origin]

    def _is_site(self, origin: str) -> bool:
        return self._crawl.scope.place(origin + "/") is not Place.EXTERNAL

    def work(self, patience: float) -> None:
        """Start what may start, and hand over what has ended, waiting at most `patience` seconds for it."""
        open_before = self.open
        self._ask_witnesses()
        patience = min(patience, self._start_due())
        if self._active:
            ended = self._fetcher.poll(patience)
            ended += self._abandon_overdue(ended)
            for exchange in ended:
                self._settle(exchange)
            if ended:
                self._start_due()
        elif self.open == open_before:
            time.sleep(patience)

    def release_held(self) -> None:
        for host in self._in_doubt:
            for each in host.watch.on_stop() if host.watch else ():
                self._finish(*each)

    def close(self) -> None:
        self._fetcher.close()

    def _ask_witnesses(self) -> None:
        for host in list(self._in_doubt):
            assert host.watch
            watch, now, is_idle = host.watch, time.monotonic(), not (host.waiting or host.throttle.active)
            if host.is_given_up:
                for request, _ in watch.give_up():
                    self._finish(request, None)
            elif url := watch.witness_due(now, is_idle):
                self.open += 1
                host.waiting.appendleft(Request(url, is_html, self._options.max_size, _ignore, is_witness=True))
                self._with_work[host] = None
            elif not host.waiting:
                for request, answer in watch.too_few_to_doubt(now, is_idle):
                    self._finish(request, answer)
            if not (watch.held or watch.outage):
                del self._in_doubt[host]

    def _abandon_overdue(self, ended: list[Exchange]) -> list[Exchange]:
        overdue, too_early = [], time.monotonic() - self._options.timeout
        for exchange, (request, *_) in self._active.items():  # oldest first
            if request.started + self._time_in_hooks(request) > too_early:
                break
            if exchange.has_deadline and exchange not in ended:
                self._fetcher.abandon(exchange)
                exchange.fail(Failure.TIMEOUT)
                overdue.append(exchange)
        return overdue

    def _time_in_hooks(self, request: Request) -> float:
        """Seconds of a request's wait that the site is not to be blamed for."""
        return self._hooks.seconds - request.hook_seconds

    def _queue(self, request: Request) -> None:
        host = self.host(_DISK if self._crawl.is_on_disk(request.url) else origin_of(request.url))
        host.waiting.append(request)
        self._with_work[host] = None

    def _start_due(self) -> float:
        """Start every request whose turn has come. Returns the seconds until the clock allows another."""
        now = time.monotonic()
        while self._retries and self._retries[0][0] <= now:
            self._queue(heapq.heappop(self._retries)[2])
        soonest = self._retries[0][0] - now if self._retries else float("inf")
        for host in list(self._with_work):
            host.route = host.route or self._routes.look_up(host.origin)
            if isinstance(host.route, Future) and host.route.done():
                host.route = host.route.result()
            if host.route is None or isinstance(host.route, Future):
                soonest = min(soonest, 0.001)
                continue
            throttle = host.throttle
            while host.waiting and throttle.active < throttle.limit and len(self._active) < self._most_active:
                if host.outage and not (host.is_given_up or host.waiting[0].is_witness):
                    break
                if throttle.ready_at > now and not host.is_given_up:
                    soonest = min(soonest, throttle.ready_at - now)
                    break
                self._start(host.waiting.popleft(), host, host.route, now)
            if not host.waiting:
                del self._with_work[host]
        return soonest

    def _start(self, request: Request, host: Host, route: Route | Failure, now: float) -> None:
        if host.is_given_up:
            self._finish(request, None)
            return
        answer = request.new_answer(request.wanted, request.limit)
        answer.exchange = exchange = Exchange(request.url, answer.open_body, form=request.form)
        if isinstance(route, Failure):
            exchange.fail(route)
            self._finish(request, answer)
            return
        on_site = self._crawl.scope.place(request.url) is not Place.EXTERNAL
        headers = self._access.headers_for(request.url, host.origin, on_site, request.referrer, request.came_through)
        exchange.route = route
        if self._access.secrets and self._access.is_trusted(request.url):
            exchange.url = self._access.secrets.restore(request.url)
        exchange.sent_headers = headers | request.headers if request.headers else headers
        request.tries, request.started, request.hook_seconds = request.tries + 1, now, self._hooks.seconds
        host.throttle.start(now)
        self._crawl.stats.requests += 1
        self._active[exchange] = request, answer, host, on_site
        self._fetcher.start(exchange)

    def _settle(self, exchange: Exchange) -> None:
        request, answer, host, on_site = self._active.pop(exchange)
        throttle, now, status = host.throttle, time.monotonic(), exchange.status
        answer.close()
        if self._access.secrets:
            self._hide_secrets(request, answer)
        throttle.active -= 1
        self._crawl.stats.bytes += exchange.received
        if self._access.keep_cookies(exchange, on_site, request.shares_cookies) and request.form is None:
            self._note_cookie_source(exchange)
        in_hooks = self._time_in_hooks(request)
        if exchange.failure is Failure.TIMEOUT and in_hooks > _LONG_HOOKS and not request.was_excused:
            request.tries, request.was_excused = request.tries - 1, True
        asked_wait = None
        if status in (429, 503) and not answer.is_challenge:
            asked_wait = retry_after(exchange.header("retry-after"))
            throttle.pushed_back(request.started, now, status == 429 or asked_wait is not None, asked_wait)
        elif status and not request.is_witness:
            throttle.answered(max(0, exchange.latency - in_hooks), now)

        watch = host.watch if request.form is None else None
        if watch and request.is_witness:
            self._hear_witness(host, watch, answer)
            return
        is_expected = request.is_guess and status == 404
        doubt = watch.doubt_of(answer) if watch and not is_expected else outages.Doubt.NONE
        if watch and doubt:
            self._in_doubt[host] = None
            if watch.is_from_outage(request.started) and request.outages < _MOST_OUTAGES:
                self._ask_after_outage(request, host)
                return
            if status != 429 and asked_wait is None:  # these the throttle sees to
                watch.saw_doubtful(request.url)

        if request.tries < self._tries_allowed(request, answer, throttle, asked_wait):
            request.host_successes = throttle.successes
            if exchange.failure is Failure.DAMAGED:  # most often it is the compression that a server gets wrong
                request.headers = {**(request.headers or {}), "Accept-Encoding": "identity"}
            wait = max(asked_wait or 0, min(_FIRST_BACKOFF * 2 ** (request.tries - 1), 8))
            heapq.heappush(self._retries, (now + wait, next(self._order), request))
            return
        # A folder's lack of one answer says nothing of the next.
        if host.origin != _DISK and (status == 429 or (status in (None, 503) and not watch)):
            throttle.failed()
        if watch and doubt and request.outages < _MOST_OUTAGES and watch.hold((request, answer), doubt, now):
            return
        cleared = watch.saw_sound(answer, request.started) if watch and not doubt else []
        for each in (*cleared, (request, answer)):
            self._finish(*each)

    def _hide_secrets(self, request: Request, answer: Answer) -> None:
        hide, headers = self._access.secrets.hide, answer.exchange.headers
        answer.exchange.url, answer.body = request.url, hide(answer.body)
        for name in headers.keys() & ("location", "refresh", "link"):
            headers[name] = hide(headers[name].encode("latin-1")).decode("latin-1")

    def _hear_witness(self, host: Host, watch: outages.Watch[tuple[Request, Answer]], answer: Answer) -> None:
        self.open -= 1
        standing, void = watch.hear_witness(answer, time.monotonic())
        for each in standing:
            self._finish(*each)
        for request, _ in void:
            self._ask_after_outage(request, host)

    def _ask_after_outage(self, request: Request, host: Host) -> None:
        request.tries, request.outages = 0, request.outages + 1
        host.waiting.append(request)
        self._with_work[host] = None

    def _note_cookie_source(self, exchange: Exchange) -> None:
        sources = self._crawl.cookie_sources
        for line in exchange.headers["set-cookie"].split("\n")[: _MOST_COOKIES - len(sources)]:
            # Some sites put the session in a cookie's name, so even that is not kept.
            name = f"{crc32(line.partition('=')[0].encode()):08x}"
            sources.setdefault(name, canonical(exchange.url) or exchange.url)

    def _tries_allowed(self, request: Request, answer: Answer, throttle: Throttle, asked_wait: float | None) -> int:
        exchange, usual = answer.exchange, self._options.retries + 1
        status = exchange.status or 0
        if request.form is not None or not request.may_retry or (asked_wait or 0) > LONGEST_WAIT:
            return 1
        if exchange.failure:
            if exchange.failure is Failure.TIMEOUT:  # which has already cost its whole wait
                return min(usual, 2)
            return usual if exchange.failure in _MAY_PASS else 0
        if status == 429 or asked_wait is not None:
            if not throttle.is_worth_waiting_for:
                return 0
            is_making_way = usual > 1 and throttle.successes > request.host_successes
            return max(usual, _MOST_TRIES) if is_making_way else usual
        return usual if (status == 408 or 500 <= status < 600) and not answer.is_challenge else 1

    def _finish(self, request: Request, answer: Answer | None) -> None:
        self.open -= 1
        request.done(answer)


def _ignore(_answer: Answer | None) -> None:
    pass
