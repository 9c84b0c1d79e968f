"""Holds each URL back until its origin's robots.txt has been read, and says whether it may be requested."""

import time
from collections.abc import Callable
from functools import partial

from sitegraph.crawler.http.client import Client, Request
from sitegraph.crawler.http.response import Answer
from sitegraph.parse import robots
from sitegraph.parse.robots import Robots
from sitegraph.urls import origin_of

LONGEST_DELAY = 600  # seconds; a Crawl-delay beyond it is a way of saying no
_HOPS = 5  # RFC 9309 §2.3.1.2


class RobotsPolicy:
    def __init__(self, client: Client, robot: str, is_binding: Callable[[str], bool]) -> None:
        self._client, self._robot, self._is_binding = client, robot, is_binding
        self._waiting: dict[str, list[Callable[[], None]]] = {}
        self.robots: dict[str, Robots] = {}
        #: Origins whose robots.txt could not be had, with the answer that came instead.
        self.unreadable: dict[str, Answer] = {}

    def ask(self, url: str, then: Callable[[bool], None]) -> None:
        """Call `then` with whether the URL is allowed: at once, or when robots.txt has come."""
        origin = origin_of(url)
        if not self._is_binding(url):
            then(True)
        elif origin in self.robots:
            then(self._allows(url, origin))
        else:
            self.load(origin, partial(self.ask, url, then))

    def load(self, origin: str, then: Callable[[], None]) -> None:
        if origin in self.robots:
            then()
        elif origin in self._waiting:
            self._waiting[origin].append(then)
        else:
            self._waiting[origin] = [then]
            done = partial(self._read, origin)
            self._client.follow(Request(f"{origin}/robots.txt", lambda _: True, robots.MAX_SIZE, done), _HOPS)

    def _allows(self, url: str, origin: str) -> bool:
        # RFC 9309 §2.3.1.4: an unreachable robots.txt forbids everything.
        rules = self.robots[origin]
        return origin not in self.unreadable and rules.delay <= LONGEST_DELAY and rules.allows(url)

    def _read(self, origin: str, answer: Answer | None) -> None:
        rules = Robots(answer.body if answer and answer.has_body else b"", self._robot)
        self.robots[origin] = rules
        if answer and (answer.exchange.failure or (status := answer.exchange.status or 0) == 429 or status // 100 == 5):
            self.unreadable[origin] = answer
        if self._is_binding(origin + "/") and rules.delay <= LONGEST_DELAY:
            self._client.host(origin).throttle.space_out(rules.delay, time.monotonic())
        for then in self._waiting.pop(origin):
            then()
