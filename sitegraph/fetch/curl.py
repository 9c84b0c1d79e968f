"""Bulk HTTP through libcurl's multi interface: many transfers at once on one thread."""

import errno
import math
import socket
from functools import lru_cache
from pathlib import Path
from typing import Any

import pycurl

from sitegraph.fetch import Exchange, Route, Timeouts, descriptors
from sitegraph.model.record import Failure

_CODINGS = ("gzip", "x-gzip", "deflate", "br", "zstd")
# Windows' own TLS. A build with several backends names the idle ones in brackets.
_IS_SCHANNEL = "Schannel" in pycurl.version.split()
_FAILURES = {
    pycurl.E_OPERATION_TIMEDOUT: Failure.TIMEOUT,
    pycurl.E_COULDNT_RESOLVE_HOST: Failure.NO_HOST,
    pycurl.E_COULDNT_RESOLVE_PROXY: Failure.PROXY,
    pycurl.E_GOT_NOTHING: Failure.RESET,
    pycurl.E_RECV_ERROR: Failure.RESET,
    pycurl.E_SEND_ERROR: Failure.RESET,
    pycurl.E_PEER_FAILED_VERIFICATION: Failure.CERTIFICATE,
    pycurl.E_SSL_CACERT_BADFILE: Failure.CERTIFICATE,
    pycurl.E_SSL_CONNECT_ERROR: Failure.TLS,
}


class CurlFetcher:
    def __init__(self, timeouts: Timeouts) -> None:
        self._timeouts = timeouts
        self._multi = pycurl.CurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, min(256, descriptors.room_for_requests()))
        self._idle: list[_Transfer] = []
        self._active: dict[pycurl.Curl, _Transfer] = {}

    def start(self, exchange: Exchange) -> None:
        transfer = self._idle.pop() if self._idle else _Transfer(self._timeouts)
        transfer.prepare(exchange)
        self._active[transfer.curl] = transfer
        self._multi.add_handle(transfer.curl)

    def poll(self, seconds: float) -> list[Exchange]:
        ended = self._advance()
        if not ended and seconds:
            due = self._multi.timeout()  # milliseconds until curl's next timer, or -1
            self._multi.select(seconds if due < 0 else min(seconds, due / 1000))
            ended = self._advance()
        return ended

    def _advance(self) -> list[Exchange]:
        self._multi.perform()
        _, succeeded, failed = self._multi.info_read()
        if any(not curl.getinfo(pycurl.RESPONSE_CODE) for curl, *_ in failed):
            descriptors.rule_out_lack()
        return [*map(self._end, succeeded), *(self._end(*failure) for failure in failed)]

    def _end(self, curl: pycurl.Curl, code: int = 0, message: str = "") -> Exchange:
        self._multi.remove_handle(curl)
        transfer = self._active.pop(curl)
        self._idle.append(transfer)
        return transfer.finish(code, message)

    def abandon(self, exchange: Exchange) -> None:
        curl = next(curl for curl, transfer in self._active.items() if transfer.exchange is exchange)
        self._end(curl, pycurl.E_OPERATION_TIMEDOUT)

    def close(self) -> None:
        for transfer in (*self._active.values(), *self._idle):
            transfer.curl.close()
        self._multi.close()


class _Transfer:
    """A curl handle, which is reused, and the exchange that it is working on."""

    exchange: Exchange

    def __init__(self, timeouts: Timeouts) -> None:
        self.curl = curl = pycurl.Curl()
        self._lines: list[bytes] = []
        self._route: Route | None = None
        self._sent_headers: dict[str, str] = {}
        self._declined = self._decodes = False
        curl.setopt(pycurl.PROTOCOLS, pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS)
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.PATH_AS_IS, True)
        curl.setopt(pycurl.NOPROXY, "")  # the route has already weighed the environment
        curl.setopt(pycurl.BUFFERSIZE, 256 * 1024)
        curl.setopt(pycurl.CONNECTTIMEOUT_MS, math.ceil(timeouts.connect * 1000))
        curl.setopt(pycurl.LOW_SPEED_LIMIT, 1)
        curl.setopt(pycurl.LOW_SPEED_TIME, math.ceil(timeouts.idle))
        curl.setopt(pycurl.HEADERFUNCTION, self._lines.append)
        curl.setopt(pycurl.WRITEFUNCTION, self._write)

    def prepare(self, exchange: Exchange) -> None:
        self.exchange, self._declined = exchange, False
        self._lines.clear()
        self.curl.setopt(pycurl.URL, exchange.url)
        if exchange.form is None:
            self.curl.setopt(pycurl.HTTPGET, True)
        else:
            self.curl.setopt(pycurl.POSTFIELDS, exchange.form)
        if exchange.sent_headers != self._sent_headers:
            self._sent_headers = exchange.sent_headers
            lines = [f"{name}: {value}".encode("latin-1") for name, value in self._sent_headers.items()]
            self.curl.setopt(pycurl.HTTPHEADER, lines)
            # "" offers all that curl can decode. But then it refuses a coding such as "UTF-8", which browsers ignore.
            self._decodes = self._sent_headers.get("Accept-Encoding") != "identity"
            self.curl.setopt(pycurl.ACCEPT_ENCODING, "" if self._decodes else None)
        if exchange.route is not self._route:
            self._take(exchange.route)

    def _take(self, route: Route) -> None:
        self._route = route
        self.curl.setopt(pycurl.PROXY, route.proxy)
        self.curl.setopt(pycurl.SSL_VERIFYPEER, route.ca is not None)
        self.curl.setopt(pycurl.SSL_VERIFYHOST, 0 if route.ca is None else 2)
        if route.ca and _IS_SCHANNEL:
            self.curl.setopt(pycurl.CAINFO_BLOB, _certificates_in(Path(route.ca)))
            # Else it refuses a certificate whose revocation cannot be looked up, such as any from a private CA.
            self.curl.setopt(pycurl.SSL_OPTIONS, pycurl.SSLOPT_NO_REVOKE)
        elif route.ca:
            is_folder = Path(route.ca).is_dir()
            self.curl.setopt(pycurl.CAINFO, None if is_folder else bytes(Path(route.ca)))
            self.curl.setopt(pycurl.CAPATH, bytes(Path(route.ca)) if is_folder else None)
        self.curl.setopt(pycurl.OPENSOCKETFUNCTION, self._open_socket if route.may_connect else None)

    def _open_socket(self, _purpose: int, address: Any) -> socket.socket | int:
        """The last word on an address, since a name may resolve differently each time it is asked."""
        may_connect = self.exchange.route.may_connect
        if may_connect and not may_connect(address.addr[0]):
            self.exchange.fail(Failure.PRIVATE)
            return pycurl.SOCKET_BAD
        try:
            return socket.socket(address.family, address.socktype, address.protocol)
        except OSError:  # no IPv6 here; curl tries the next address
            return pycurl.SOCKET_BAD

    def _write(self, piece: bytes) -> int | None:
        if self.exchange.status is None:
            self._begin()
            if not self._decodes and self.exchange.header("content-encoding").lower() in _CODINGS:
                self.exchange.fail(Failure.DAMAGED)
                return 0
        self._declined = not self.exchange.feed(piece)
        return 0 if self._declined else None

    def _begin(self) -> None:
        # A proxy's answer and interim responses (100, 103) come first; the final one is the last block.
        block = b"".join(self._lines).decode("latin-1").replace("\r\n", "\n").rstrip("\n").rpartition("\n\n")[2]
        status_line, *lines = block.split("\n")
        status = status_line.partition(" ")[2][:3]
        if status.isdecimal() and int(status) >= 200:
            self.exchange.begin(int(status), [line.partition(":")[::2] for line in lines])

    def finish(self, code: int, message: str) -> Exchange:
        exchange, curl = self.exchange, self.curl
        if exchange.status is None and curl.getinfo(pycurl.RESPONSE_CODE) and not self._lines[-1].strip():
            self._begin()
        if exchange.status is not None:
            exchange.failure = None  # one of the host's addresses was allowed
            exchange.latency = curl.getinfo(pycurl.STARTTRANSFER_TIME) - curl.getinfo(pycurl.PRETRANSFER_TIME)
        if not self._declined and not exchange.failure and (code or exchange.status is None):
            failure = self._failure(code)
            exchange.fail(failure, message if failure in (Failure.CERTIFICATE, Failure.OTHER) else "")
        del self.exchange
        return exchange

    def _failure(self, code: int) -> Failure:
        if self.exchange.status is not None and code != pycurl.E_OPERATION_TIMEDOUT:
            return Failure.DAMAGED
        if self.exchange.route.proxy and (
            code == pycurl.E_COULDNT_CONNECT or self.curl.getinfo(pycurl.HTTP_CONNECTCODE) >= 300
        ):
            return Failure.PROXY
        if code == pycurl.E_COULDNT_CONNECT:
            is_refused = self.curl.getinfo(pycurl.OS_ERRNO) == errno.ECONNREFUSED
            return Failure.REFUSED if is_refused else Failure.UNREACHABLE
        return _FAILURES.get(code, Failure.OTHER)


@lru_cache(maxsize=1)
def _certificates_in(place: Path) -> bytes:
    """For Schannel, which refuses CAPATH, and may not find a file whose name is not ASCII."""
    files = sorted(place.iterdir()) if place.is_dir() else [place]
    # An empty blob would stand for the system's certificates.
    return b"\n".join(file.read_bytes() for file in files if file.is_file()) + b"\n"
