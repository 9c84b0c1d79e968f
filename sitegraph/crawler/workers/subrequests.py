"""What a page may load while it is rendered. Its requests pass the same gate and client as the crawl's own."""

import json
import re
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sitegraph.browser import Ask, Reply
from sitegraph.crawler.http.client import Client, Request
from sitegraph.crawler.http.response import Answer
from sitegraph.crawler.policy import unsafe_links
from sitegraph.crawler.policy.robots import RobotsPolicy
from sitegraph.fetch import Exchange, Sink
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import Failure
from sitegraph.model.skips import Skip
from sitegraph.options.table import Options
from sitegraph.urls import Place, as_written, canonical, compile_patterns, could_be_page, host_of, path_of
from sitegraph.words import clip

_MOST_KEPT = 64_000_000  # bytes
_COST_OF_A_REPLY = 2000  # besides its body
_MOST_FOR_ALL = 8_000_000  # bytes that are sent along with every page to a cluster
# A crawl is no visit, and must not be counted as thousands.
_COUNTERS = re.compile(
    r"(?:^|\.)(?:google-analytics\.com|analytics\.google\.com|googletagmanager\.com|doubleclick\.net|hotjar\.com"
    r"|googlesyndication\.com|connect\.facebook\.net|clarity\.ms|plausible\.io|cloudflareinsights\.com|segment\.io"
    r"|mixpanel\.com|amplitude\.com|ingest\.(?:\w+\.)?sentry\.io|nr-data\.net|mc\.yandex\.ru)$"
)
_TELEMETRY = re.compile(
    r"\b(?:analytics|beacon|collect|envelope|logs?|matomo|metrics|ping|piwik|rum|telemetry|track(?:ing)?|vitals)\b"
)
_GRAPHQL_QUERY = re.compile(r"(?:\s|#.*\n)*+(?:\{|query\b|fragment\b)")
_GRAPHQL_CHANGE = re.compile(r"(?<![\w$])(?:mutation|subscription)\b")
# The body is already decoded, the cookies are the crawler's, and the browser is to remember nothing else.
_NOT_PASSED_ON = re.compile(
    r"content-(?:encoding|length)|transfer-encoding|set-cookie|cache-control|expires|pragma|age|date|vary|etag"
    r"|last-modified|www-authenticate|strict-transport-security|alt-svc|clear-site-data|location"
)

Done = Callable[[Reply], None]


@dataclass(slots=True)
class _WholeAnswer(Answer):
    """Scripts read the bodies of errors too."""

    def open_body(self, exchange: Exchange) -> Sink | None:
        self.content_type, self.has_body = "*/*", True
        return self._take


class Subrequests:
    def __init__(self, crawl: Crawl, options: Options, client: Client, robots_policy: RobotsPolicy) -> None:
        self._crawl, self._options, self._client, self._robots_policy = crawl, options, client, robots_policy
        self._exclude = compile_patterns(options.exclude)
        self._kept: OrderedDict[Ask, Reply] = OrderedDict()  # the most lately used come last
        self._kept_bytes = 0
        self._reused: dict[Ask, Reply] = {}
        self._waiting: dict[Ask, list[tuple[str, Done]]] = {}

    def get(self, ask: Ask, referer: str, done: Done) -> None:
        if reply := self._kept.get(ask):
            self._kept.move_to_end(ask)
            self._note_reuse(ask, reply)
            done(reply)
        elif ask in self._waiting:
            self._waiting[ask].append((referer, done))
        else:
            self._waiting[ask] = []
            self._fetch(ask, referer, partial(self._share, ask, done))

    @property
    def common(self) -> dict[Ask, Reply]:
        """The answers that a page is likely to want, since several have."""
        return self._reused

    def _note_reuse(self, ask: Ask, reply: Reply) -> None:
        if ask not in self._reused and sum(map(_cost, (reply, *self._reused.values()))) < _MOST_FOR_ALL:
            self._reused[ask] = reply

    def _share(self, ask: Ask, done: Done, reply: Reply) -> None:
        if reply.is_reusable:
            self._kept[ask] = reply._replace(waited=0)
            self._kept_bytes += _cost(reply)
            while self._kept_bytes > _MOST_KEPT:
                self._kept_bytes -= _cost(self._kept.popitem(last=False)[1])
        others = self._waiting.pop(ask)
        done(reply)
        for referer, other in others:
            if reply.is_reusable:
                self._note_reuse(ask, reply)
                other(reply)
            else:
                self._fetch(ask, referer, other)

    def _fetch(self, ask: Ask, referer: str, done: Done) -> None:
        url = canonical(ask.url)
        if url is None or _COUNTERS.search(host_of(url)):
            done(Reply(is_reusable=True))
            return
        on_site = self._crawl.scope.place(url) is not Place.EXTERNAL
        may_act = on_site and (ask.is_data or (self._crawl.signed_in and could_be_page(url)))
        action = may_act and unsafe_links.reason_to_leave(url, self._crawl.signed_in)
        if action is Skip.ACTION:
            done(Reply(is_reusable=True))
        elif action:
            done(self._lacking(url, "might do something, so it was not requested"))
        elif self._exclude.search(url):
            done(self._lacking(url, "is excluded") if on_site and _only_reads(ask) else Reply(is_reusable=True))
        elif not _only_reads(ask):
            done(self._lacking(url, f"takes a {ask.method}, which was not sent"))
        else:
            send = partial(self._send, ask, referer, url, on_site, done, time.monotonic())
            if on_site:
                self._robots_policy.ask(url, send)
            else:  # a library's host bars crawlers from listing its files, not pages from using them
                send(True)

    def _send(self, ask: Ask, referer: str, url: str, on_site: bool, done: Done, asked: float, may: bool) -> None:
        if not may:
            done(self._lacking(url, "is barred by robots.txt"))
            return

        def answered(answer: Answer | None) -> None:
            done(self._reply(url, on_site, answer)._replace(waited=max(0, request.started - asked)))

        named = (*ask.headers, ("Referer", referer)) if referer else ask.headers
        headers = {name: value.encode("latin-1", "replace").decode("latin-1") for name, value in named}
        address, limit = as_written(ask.url, url), self._options.max_size
        request = Request(
            address,
            wanted=bool,
            limit=limit,
            done=answered,
            headers=headers,
            form=ask.body,
            may_retry=on_site,
            new_answer=_WholeAnswer,
            came_through=(canonical(referer) or "",),
            shares_cookies=True,  # its reply may be reused for other pages, which then need its cookies too
        )
        self._client.send(request)

    def _reply(self, url: str, on_site: bool, answer: Answer | None) -> Reply:
        if answer is None or answer.is_cut:
            return self._lacking(url, "is larger than --max-size" if answer else "was not answered")
        exchange, status = answer.exchange, answer.exchange.status or 0
        if exchange.failure in (Failure.NO_HOST, Failure.PRIVATE):  # it fails for visitors too
            return Reply(is_reusable=True)
        if exchange.failure:
            return self._lacking(url, f"failed ({exchange.failure})")._replace(is_reusable=not on_site)
        lines = ((name, value) for name, value in exchange.headers.items() if not _NOT_PASSED_ON.fullmatch(name))
        headers = [(name, line) for name, value in lines for line in value.split("\n")]
        headers += [("location", answer.location)] if answer.location else []
        if status == 429 or status >= 500 or answer.is_challenge:
            return Reply(status, tuple(headers), answer.body, self._lacking(url, f"answered {status}").problem)
        varies = re.search(r"\*|referer", exchange.headers.get("vary", ""), re.I)
        is_reusable = not varies and "no-store" not in exchange.headers.get("cache-control", "").lower()
        return Reply(status, tuple(headers), answer.body, "", is_reusable)

    def _lacking(self, url: str, why: str) -> Reply:
        address = url.partition("?")[0]  # a query may hold a key
        is_missed = not _TELEMETRY.search(path_of(address))
        problem = f"{clip(self._crawl.scope.short(address), 80)} {why}" if is_missed else ""
        return Reply(problem=problem, is_reusable=True)


def _only_reads(ask: Ask) -> bool:
    """Of all that is not a GET, only a GraphQL query says of itself that it changes nothing."""
    if ask.method != "POST":
        return ask.method in ("GET", "HEAD")
    try:
        sent = json.loads(ask.body or b"")
        queries = [each["query"] for each in (sent if isinstance(sent, list) else [sent])]
        return bool(queries) and all(_GRAPHQL_QUERY.match(q) and not _GRAPHQL_CHANGE.search(q) for q in queries)
    except ValueError, TypeError, KeyError, RecursionError:
        return False


def _cost(reply: Reply) -> int:
    return len(reply.body) + _COST_OF_A_REPLY
