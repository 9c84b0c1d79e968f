"""Just enough HTTP/1.1 to serve a generated site on loopback, at little cost in CPU."""

import asyncio
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from generated_site import GeneratedSite


class Connection(asyncio.Protocol):
    def __init__(self, site: GeneratedSite, fetched: bytearray) -> None:
        self.site = site
        self.fetched = fetched
        self.unfinished = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        *requests, self.unfinished = (self.unfinished + data).split(b"\r\n\r\n")
        for request in requests:
            method, path, _ = request.decode("latin-1").split(" ", 2)
            self.transport.write(self.respond(method, path).encode("ascii"))

    def respond(self, method: str, path: str) -> str:
        number = self.site.find(path)
        if number is None:
            return "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
        body = self.site.html(number)
        head = (
            "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n"
            "Connection: keep-alive\r\n"  # HTTP/1.1's default, but some clients wait to be told
            f"Content-Length: {len(body)}\r\n\r\n"
        )
        if method == "HEAD":
            return head
        self.fetched[number] = 1
        return head + body


@contextmanager
def serve_generated(size: int) -> Iterator[tuple[str, bytearray]]:
    """Serve `size` pages from a thread. Gives the URL, and a byte a page that turns to 1 when it is sent."""
    site = GeneratedSite(size)
    fetched = bytearray(size)
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(loop.create_server(lambda: Connection(site, fetched), "127.0.0.1", 0))
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/", fetched
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()
