"""Tiny sites on loopback. A site is a dict from a path to an HTML string, a Reply, or a function of the request."""

import socket
import struct
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from sitegraph.crawler.steps.soft_404_probe import PROBE
from sitegraph.crawler.steps.xml_sitemaps import OTHER_NAMES

_unique = count()
_GUESSED = (PROBE, *OTHER_NAMES)


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    delay: float = 0
    drip: float = 0  # seconds between bytes
    reset: bool = False


@dataclass
class Request:
    method: str
    path: str
    headers: object
    body: bytes
    earlier: int  # requests for this path before this one
    time: float


def page(body="", head="", title=None):
    """An HTML page, unlike any other unless it is given a title."""
    return f"<!DOCTYPE html>\n<head>{head}<title>{title or f'Page {next(_unique)}'}</title></head>\n{body}"


def links(*hrefs, title=None, head="", extra=""):
    """A page with one link a line, from line 3."""
    return page("".join(f'<a href="{href}">to {href}</a>\n' for href in hrefs) + extra, head, title)


def redirect(to, status=301, **headers):
    return Reply(status=status, headers={"Location": to, **{k.replace("_", "-"): v for k, v in headers.items()}})


def text(body, type="text/plain"):
    return Reply(body, type=type)


def urlset(*paths):
    """An XML sitemap. In any body, {site} stands for the server's origin."""
    entries = "".join(f"<url><loc>{'{site}' * p.startswith('/')}{p}</loc></url>" for p in paths)
    return text(f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>', "text/xml")


def faults(site):
    """The findings about failed links and lost pages, without the advice that any tiny site earns."""
    checks = ("broken-link", "redirect-loop", "broken-anchor", "unverified-link", "orphan-page", "not-reached")
    return [finding for finding in site.audit().findings if finding.check in (*checks, "bad-canonical", "bad-hreflang")]


def chores(site):
    """Its edits, without the advice on descriptions and headings that any bare page earns."""
    return [edit for edit in site.audit().edits if edit.check not in ("missing-description", "missing-heading")]


class Served(str):
    """The root URL of a running site, with its `routes` and the `requests` that it has had."""

    routes: dict
    requests: list
    most_at_once = 0

    @property
    def paths(self):
        """All that were asked for, but the probe for soft 404s and the guesses at a missing XML sitemap."""
        return [request.path for request in self.requests if not request.path.endswith(_GUESSED)]

    def short(self, urls):
        """The URLs as sorted paths."""
        return sorted("/" + url.removeprefix(self) if url.startswith(self) else url for url in urls)


class Server(ThreadingHTTPServer):
    """The route "*" answers every path that has none of its own. As a proxy, its paths are whole URLs."""

    request_queue_size = 256

    def __init__(self, routes, address="127.0.0.1", tls=None):
        self.address_family = socket.AF_INET6 if ":" in address else socket.AF_INET
        super().__init__((address, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        host = f"[{address}]" if ":" in address else address
        self.url = Served(f"{'https' if tls else 'http'}://{host}:{self.server_address[1]}/")
        self.url.routes, self.url.requests = routes, []
        self.lock, self.closing, self.seen, self.at_once = threading.Lock(), threading.Event(), {}, 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_bind(self):
        self.socket.bind(self.server_address)  # without the name lookup of HTTPServer
        self.server_address = self.socket.getsockname()

    def handle_error(self, request, client_address):
        pass  # clients hang up whenever they like

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, path = self.server, self.requestline.split()[1]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with server.lock:
            server.seen[path] = earlier = server.seen.get(path, -1) + 1
            request = Request(self.command, path, self.headers, body, earlier, time.monotonic())
            server.url.requests.append(request)
            server.at_once += 1
            server.url.most_at_once = max(server.url.most_at_once, server.at_once)
        is_for_robots = path.endswith(("/robots.txt", "/sitemap.xml", *_GUESSED))
        reply = server.url.routes.get(path, None if is_for_robots else server.url.routes.get("*"))
        while callable(reply):
            reply = reply(request)
        reply = Reply(status=404) if reply is None else reply if isinstance(reply, Reply) else Reply(reply)
        if reply.delay:
            server.closing.wait(reply.delay)
        with server.lock:
            server.at_once -= 1
        with suppress(OSError):
            self._send(reply)

    do_POST = do_CONNECT = do_GET

    def _send(self, reply):
        if reply.reset:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
            return
        site = self.server.url[:-1]
        body = reply.body.replace("{site}", site).encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Length": len(body), "Content-Type": reply.type, **reply.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value is not None)
        head = f"HTTP/1.1 {reply.status} X\r\n{lines.replace('{site}', site)}\r\n".encode()
        self.close_connection = headers["Content-Length"] != len(body)
        self.wfile.write(head if reply.drip else head + body)
        for at in range(len(body) if reply.drip else 0):
            self.wfile.write(body[at : at + 1])
            if self.server.closing.wait(reply.drip):
                return

    def log_message(self, *_):
        pass
