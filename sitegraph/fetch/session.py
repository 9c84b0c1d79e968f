"""HTTP through a `requests.Session`, one thread a request."""

import socket
import ssl
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.cookiejar import DefaultCookiePolicy
from io import BytesIO
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import requests
import urllib3
from requests.cookies import RequestsCookieJar

from sitegraph.fetch import Exchange, Timeouts, descriptors
from sitegraph.model.record import Failure

_FAILURES: dict[type[BaseException], Failure] = {
    urllib3.exceptions.ProxyError: Failure.PROXY,
    ssl.SSLCertVerificationError: Failure.CERTIFICATE,
    urllib3.util.ssl_match_hostname.CertificateError: Failure.CERTIFICATE,
    TimeoutError: Failure.TIMEOUT,
    ssl.SSLError: Failure.TLS,
    socket.gaierror: Failure.NO_HOST,
    ConnectionRefusedError: Failure.REFUSED,
    ConnectionError: Failure.RESET,
    urllib3.exceptions.NewConnectionError: Failure.UNREACHABLE,
}


class SessionFetcher:
    """With the caller's session, that sends the requests whose URLs are trusted, and a plain one the rest."""

    def __init__(self, timeouts: Timeouts, given: requests.Session | None, is_trusted: Callable[[str], bool]) -> None:
        self._timeouts, self._is_trusted = timeouts, is_trusted
        hosts = min(64, 1 + descriptors.room_for_requests() // 8)  # each keeps its idle connections, 8 by default
        self._adapter = requests.adapters.HTTPAdapter(pool_connections=hosts, pool_maxsize=256)
        self._plain = _one_hop(requests.Session())
        self._given = given and _one_hop(given)
        # An adapter for every host may sign what it sends. One for a named host is meant for that host.
        for prefix, adapter in given.adapters.items() if given else ():
            if place := prefix.partition("://")[2]:  # the slash keeps "a.com" from matching "a.com.b.net"
                self._plain.mount(prefix if "/" in place else prefix + "/", adapter)
        for scheme in ("http://", "https://"):
            self._plain.mount(scheme, self._adapter)
        self._active: set[Exchange] = set()
        self._has_run_out = False
        #: From the threads: an exchange with its head, which waits for the event; or alone, when it has ended.
        self._news: SimpleQueue[tuple[Exchange, _Head | None]] = SimpleQueue()

    def start(self, exchange: Exchange) -> None:
        if exchange.route.ca is None:  # the user has said so; a warning a request helps nobody
            warnings.filterwarnings("ignore", category=urllib3.exceptions.InsecureRequestWarning)
        self._active.add(exchange)
        # A daemon, so that a silent server cannot hold up Ctrl-C.
        threading.Thread(target=self._run, args=(exchange,), daemon=True).start()

    def poll(self, seconds: float) -> list[Exchange]:
        ended = []
        with suppress(Empty):
            while True:
                exchange, head = self._news.get(timeout=seconds)
                seconds = 0
                if head and exchange in self._active:
                    exchange.begin(head.status, head.headers)  # here, so that hooks run on the caller's thread
                    head.is_seen.set()
                elif exchange in self._active:
                    self._active.remove(exchange)
                    ended.append(exchange)
        if self._has_run_out:
            raise descriptors.OutOfDescriptorsError
        return ended

    def abandon(self, exchange: Exchange) -> None:
        self._active.remove(exchange)  # requests cannot be stopped, so it is left to its thread

    def close(self) -> None:
        self._active.clear()
        self._adapter.close()

    def _run(self, exchange: Exchange) -> None:
        try:
            with self._send(exchange) as response:
                self._receive(response, exchange)
        except Exception as error:
            self._has_run_out |= descriptors.are_lacking(error)
            if exchange in self._active:
                exchange.fail(*_failure(error, has_begun=exchange.status is not None))
        self._news.put((exchange, None))

    def _send(self, exchange: Exchange) -> requests.Response:
        method, route = "GET" if exchange.form is None else "POST", exchange.route
        settings: dict[str, Any] = {
            "stream": True,
            "allow_redirects": False,
            "timeout": self._timeouts,
            "proxies": {"all": route.proxy} if route.proxy else {},
            "verify": route.ca is not None and (route.ca or True),
        }
        if self._given and self._is_trusted(exchange.url):
            try:  # through `request`, which is where subclasses add their tokens
                return self._given.request(
                    method, exchange.url, headers=exchange.sent_headers, data=exchange.form, **settings
                )
            except requests.HTTPError as error:  # from a hook that calls raise_for_status
                if error.response is None:
                    raise
                return error.response
        request = requests.Request(method, exchange.url, exchange.sent_headers, data=exchange.form)
        prepared = self._plain.prepare_request(request)
        prepared.url = exchange.url  # it is canonical; requests would quote it again
        return self._plain.send(prepared, **settings)

    def _receive(self, response: requests.Response, exchange: Exchange) -> None:
        if response.status_code < 200:  # such as 103: Python's HTTP client takes it for the answer
            exchange.fail(Failure.OTHER, f"requests cannot read past a {response.status_code}")
            return
        exchange.latency = response.elapsed.total_seconds()
        # Only urllib3's headers keep a repeated Set-Cookie apart, and an adapter need not use urllib3.
        is_urllib3 = isinstance(response.raw, urllib3.BaseHTTPResponse)
        headers = response.raw.headers if is_urllib3 and "set-cookie" in response.raw.headers else response.headers
        head = _Head(response.status_code, list(headers.items()), threading.Event())
        self._news.put((exchange, head))
        while not head.is_seen.wait(0.1):
            if exchange not in self._active:
                return
        if exchange.is_refused:
            return
        if response.raw is None:
            response.raw = BytesIO(response.content)
        for piece in response.iter_content(1 << 16):
            if exchange not in self._active or not exchange.feed(piece):
                return


class _Head(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    is_seen: threading.Event


def _one_hop(session: requests.Session) -> requests.Session:
    """A twin that shares the session's adapters, auth and cache, so that the session itself is never changed."""
    twin = object.__new__(type(session))  # `copy` would keep only the attributes that requests knows of
    vars(twin).update(vars(session))
    # Even when told not to follow a redirect, requests reads its whole body and parses its Location.
    vars(twin)["get_redirect_target"] = lambda _response: None
    twin.trust_env, twin.proxies = False, {}  # the route has already weighed these
    twin.cookies = RequestsCookieJar(DefaultCookiePolicy(allowed_domains=()))  # the crawler keeps them
    return twin


def _failure(error: BaseException, has_begun: bool) -> tuple[Failure, str]:
    causes = list(_causes(error))
    for kind, failure in _FAILURES.items():
        if cause := next((cause for cause in causes if isinstance(cause, kind)), None):
            if has_begun and failure is not Failure.TIMEOUT:
                break
            return failure, getattr(cause, "verify_message", "")
    return (Failure.DAMAGED, "") if has_begun else (Failure.OTHER, type(error).__name__)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
