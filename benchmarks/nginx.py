"""A private nginx on loopback, and what its access log says that a tool did."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import Template

from cache import find_program

CONFIG = Template(r"""
$modules
daemon off;
master_process off;  # one process to stop, and it reads files as the user who started it
pid nginx.pid;
events { worker_connections 4096; }
http {
    types {
        text/html html; text/css css; text/javascript js; text/plain txt;
        image/png png; image/gif gif; image/svg+xml svg;
    }
    default_type application/octet-stream;
    sendfile on;
    keepalive_requests 1000000;
    log_not_found off;
    log_format fields escape=none
        '$$connection\t$$request_method\t$$status\t$$sent_http_content_type\t$$uri';

    # The built-in paths are writable only by root.
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;

    server { listen 127.0.0.1:$port; root "$root"; access_log site.log fields; $delay }
    server { listen 127.0.0.1:$proxy_port; access_log proxy.log; return 403; }
}
""")

ECHO_MODULE = Path("/usr/lib/nginx/modules/ngx_http_echo_module.so")
DELAY = Template("""
    location / { echo_sleep $seconds; echo_exec @file; }
    location @file { try_files $$uri $${uri}index.html =404; }
""")


@dataclass(frozen=True)
class Traffic:
    requests: int
    connections: int
    pages: frozenset[str]
    """Paths of the HTML pages that were sent. nginx logs `/` as `/index.html`."""
    unchanged: frozenset[str]
    """Paths that were answered with 304 Not Modified."""
    strays: int
    """Requests for other hosts, which ended at the proxy."""


@dataclass(frozen=True)
class Server:
    url: str
    proxy: str
    """A proxy that refuses and counts every request."""
    folder: Path

    def take_traffic(self) -> Traffic:
        """The traffic since the last call."""
        rows = [line.split("\t", 4) for line in take_lines(self.folder / "site.log")]
        gets = [(status, kind, path) for _, method, status, kind, path in rows if method == "GET"]
        return Traffic(
            requests=len(rows),
            connections=len({row[0] for row in rows}),
            pages=frozenset(path for status, kind, path in gets if (status, kind) == ("200", "text/html")),
            unchanged=frozenset(path for status, _, path in gets if status == "304"),
            strays=len(take_lines(self.folder / "proxy.log")),
        )


def take_lines(log: Path) -> list[str]:
    lines = log.read_text(errors="replace").splitlines()
    log.write_text("")  # nginx appends, so it carries on from the new end
    return lines


@contextmanager
def serve(root: Path, delay: float = 0) -> Iterator[Server]:
    """`delay` is the seconds that each answer waits."""
    if delay and not ECHO_MODULE.exists():
        sys.exit("error: nginx cannot delay. Install its module with: sudo apt-get install libnginx-mod-http-echo")
    slow = {"modules": f"load_module {ECHO_MODULE};", "delay": DELAY.substitute(seconds=delay)}
    extras = slow if delay else dict.fromkeys(slow, "")
    program = find_program("nginx", "nginx-light")
    port, proxy_port = two_free_ports()
    with tempfile.TemporaryDirectory(prefix="sitegraph-nginx-") as name:
        folder = Path(name)
        (folder / "nginx.conf").write_text(CONFIG.substitute(extras, root=root, port=port, proxy_port=proxy_port))
        process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        try:
            wait_until_listening(process, folder / "nginx.pid")
            yield Server(f"http://127.0.0.1:{port}/", f"http://127.0.0.1:{proxy_port}", folder)
        finally:
            process.kill()
            process.wait()


def two_free_ports() -> tuple[int, int]:
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def wait_until_listening(process: subprocess.Popen[bytes], pid_file: Path) -> None:
    for _ in range(500):
        if pid_file.exists():  # written once the ports are bound
            return
        if process.poll() is not None:
            break
        time.sleep(0.02)
    sys.exit("error: nginx did not start. Its own message, if any, is above.")
