"""How each origin is reached, and whether it may be: a public site never leads us to a private address."""

import socket
import threading
from concurrent.futures import Future
from functools import cached_property
from ipaddress import IPv6Address, ip_address
from typing import TYPE_CHECKING

from sitegraph.fetch import Route, descriptors, environment
from sitegraph.model.record import Failure
from sitegraph.options.table import Options
from sitegraph.urls import host_of

if TYPE_CHECKING:
    from requests import Session


def resolve(host: str) -> list[str]:
    """The addresses of a host."""
    if host.endswith(".localhost"):  # RFC 6761 §6.3; not every resolver knows it
        return ["127.0.0.1"]
    return [str(info[4][0]) for info in socket.getaddrinfo(host.encode(), None, type=socket.SOCK_STREAM)]


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    return parsed.is_global and not parsed.is_multicast


class Routes:
    def __init__(self, options: Options, start_host: str | None, session: Session | None = None) -> None:
        """With no `start_host` the site is a folder, which is to be published, and so counts as public."""
        self._options, self._session = options, session
        self._start_host = start_host
        self._lookups = threading.Semaphore(min(16, descriptors.room_for_requests()))

    def look_up(self, origin: str) -> Future[Route | Failure] | None:
        """Start to find the way to an origin, or why there is none. None if too many are under way."""
        if not self._lookups.acquire(blocking=False):
            return None
        future: Future[Route | Failure] = Future()

        def wait_for_dns() -> None:
            try:
                future.set_result(self._find(origin))
            except Exception as error:
                future.set_exception(error)
            self._lookups.release()

        # A daemon and not a pool's thread: a dead resolver must not hold up Ctrl-C.
        threading.Thread(target=wait_for_dns, daemon=True).start()
        return future

    def _find(self, origin: str) -> Route | Failure:
        proxy = self._options.proxy or environment.proxy_for(origin, self._session)
        try:
            addresses = resolve(host_of(origin))
        except OSError as error:
            descriptors.rule_out_lack(error)
            # A proxy, or a session's adapter or cache, may know names that we do not.
            if not proxy and not (self._session and host_of(origin) == self._start_host):
                return Failure.NO_DNS if error.errno == socket.EAI_AGAIN else Failure.NO_HOST
            addresses = []
        if self._is_guarded and not all(map(is_public, addresses)):
            return Failure.PRIVATE
        # A proxy that speaks TLS needs certificates as much as a site that does.
        uses_tls = origin.startswith("https:") or proxy.startswith("https:")
        ca = self._trusted_certificates if uses_tls else ""
        return Route(proxy, ca, is_public if self._is_guarded and not proxy else None)

    @cached_property
    def _is_guarded(self) -> bool:
        try:
            return self._start_host is None or all(map(is_public, resolve(self._start_host)))
        except OSError as error:
            descriptors.rule_out_lack(error)
            return True

    @cached_property
    def _trusted_certificates(self) -> str | None:
        options = self._options
        return None if options.insecure else options.ca_file or environment.trusted_certificates(self._session)
