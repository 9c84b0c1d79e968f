"""HTTP through a `requests.Session`, one thread a request."""

import socket
import ssl
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import suppress
from http.cookiejar import DefaultCookiePolicy
from queue import Empty, SimpleQueue

import requests
import urllib3

from sitegraph.fetch import Exchange, Failure, Timeouts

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


class _OneHopSession(requests.Session):
    """Even when told not to follow a redirect, requests reads its whole body and parses its Location."""

    def get_redirect_target(self, resp: requests.Response) -> None:
        return None


class SessionFetcher:
    def __init__(self, timeouts: Timeouts) -> None:
        self._timeouts = timeouts
        self._session = _OneHopSession()
        self._session.trust_env = False  # the route has already weighed the environment
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=()))  # the crawler keeps them
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, requests.adapters.HTTPAdapter(pool_connections=64, pool_maxsize=256))
        self._ended: SimpleQueue[Exchange] = SimpleQueue()
        self._deadlines: dict[Exchange, float] = {}

    def start(self, exchange: Exchange) -> None:
        if exchange.route.ca is None:  # the user has said so; a warning a request helps nobody
            warnings.filterwarnings("ignore", category=urllib3.exceptions.InsecureRequestWarning)
        self._deadlines[exchange] = time.monotonic() + self._timeouts.total
        # A daemon, so that a silent server cannot hold up Ctrl-C.
        threading.Thread(target=self._run, args=(exchange,), daemon=True).start()

    def poll(self, seconds: float) -> list[Exchange]:
        ended = []
        with suppress(Empty):
            ended.append(self._ended.get(timeout=seconds))
            while True:
                ended.append(self._ended.get_nowait())
        ended = [exchange for exchange in ended if self._deadlines.pop(exchange, None)]
        # requests has no limit for a whole request, so an overdue one is left to its thread.
        for exchange in [e for e, deadline in self._deadlines.items() if deadline < time.monotonic()]:
            del self._deadlines[exchange]
            exchange.fail(Failure.TIMEOUT)
            ended.append(exchange)
        return ended

    def close(self) -> None:
        self._deadlines.clear()
        self._session.close()

    def _run(self, exchange: Exchange) -> None:
        try:
            self._transfer(exchange)
        except Exception as error:
            if exchange in self._deadlines:
                exchange.fail(*_failure(error, has_begun=exchange.status is not None))
        self._ended.put(exchange)

    def _transfer(self, exchange: Exchange) -> None:
        method, route = "GET" if exchange.form is None else "POST", exchange.route
        request = requests.Request(method, exchange.url, exchange.sent_headers, data=exchange.form)
        prepared = self._session.prepare_request(request)
        prepared.url = exchange.url  # it is canonical; requests would quote it again
        with self._session.send(
            prepared,
            stream=True,
            allow_redirects=False,
            timeout=(self._timeouts.connect, self._timeouts.idle),
            proxies={"all": route.proxy} if route.proxy else {},
            verify=route.ca or False,
        ) as response:
            if exchange not in self._deadlines:
                return
            if response.status_code < 200:  # such as 103: Python's HTTP client takes it for the answer
                exchange.fail(Failure.OTHER, f"requests cannot read past a {response.status_code}")
                return
            exchange.latency = response.elapsed.total_seconds()
            exchange.begin(response.status_code, list(response.raw.headers.items()))
            while piece := response.raw.read1(1 << 16, decode_content=True):
                if exchange not in self._deadlines or not exchange.feed(piece):
                    return
            response.raw.release_conn()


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
