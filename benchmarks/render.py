"""Time --render beside plain Playwright loops, on a generated application whose links come from fetch()."""

import argparse
import json
import os
import resource
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arguments import add_runs_option, count
from cache import find_program
from measure import Run, time_command, unwind_on_termination
from tables import hardware, spread, table

SHELL = '<!DOCTYPE html><link rel="stylesheet" href="/app.css"><div id="root"></div><script src="/app.js"></script>'
LIBRARY = "".join(f"function part{n}(a, b) {{ return a.map((x) => x * {n} + b).join('-'); }}\n" for n in range(3000))
ROUTER = """
const get = async (url) => (await fetch(url)).json();
const list = (numbers) => numbers.map((n) => `<a href="/${n || ""}">Page ${n}</a>`).join("");
Promise.all([get("/menu.json"), get(`/data/${location.pathname.slice(1) || 0}.json`)]).then(([menu, page]) => {
  document.title = page.title;
  root.innerHTML = `<nav>${list(menu)}</nav><main>${`<p>${page.text}`.repeat(40)}${list(page.related)}</main>`;
});
"""


@contextmanager
def serve_application(pages: int, delay: float) -> Iterator[tuple[str, set[int]]]:
    """Gives the URL, and the numbers of the pages whose data has been asked for."""
    shown: set[int] = set()
    lasting = {
        "/app.js": ("text/javascript", LIBRARY + ROUTER),
        "/app.css": ("text/css", "a { margin: 1em }"),
        "/menu.json": ("application/json", json.dumps(list(range(min(10, pages))))),
    }

    def answer(path: str) -> tuple[str, str] | None:
        number = path.removeprefix("/data/").removesuffix(".json")
        if number.isdecimal():
            shown.add(int(number))
            related = [(5 * int(number) + step) % pages for step in range(1, 6)]
            return "application/json", json.dumps({"title": number, "text": "Some words. " * 20, "related": related})
        return lasting.get(path) or (None if "." in path else ("text/html"))

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            time.sleep(delay)
            content_type, body = answer(self.path) or ("text/plain", "")
            self.send_response_only(200 if body else 404)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=3600" if self.path in lasting else "no-cache")
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
        server.request_queue_size = 64
        server.server_bind()
        server.server_activate()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", shown
        finally:
            server.shutdown()


def run_once(command: list[str]) -> Run:
    """Chromium leaves the command's process group, so its CPU time is taken from all that this process collects."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with TemporaryDirectory() as folder:
        run = time_command(command, Path(folder))
    with suppress(ChildProcessError):
        while os.wait():
            pass
    run.cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=count, default=100, metavar="N", help="(default: %(default)s)")
    parser.add_argument("--delay", type=float, default=50, metavar="MS", help="of each answer (default: %(default)s)")
    add_runs_option(parser)
    options = parser.parse_args()
    browser, peer = find_program("chromium", "chromium"), Path(__file__).resolve().parent / "peers/playwright_loop.py"

    with serve_application(options.pages, options.delay / 1000) as (url, shown):
        commands = {
            "sitegraph --render": [sys.executable, "-m", "sitegraph", "crawl", url, "--render", "--browser", browser],
            "Playwright loop": [sys.executable, str(peer), url, browser],
            "Playwright loop, told what to wait for": [sys.executable, str(peer), url, browser, "main a"],
        }
        runs: dict[str, list[Run]] = {name: [] for name in commands}
        for _ in range(options.runs):
            for name, command in commands.items():
                shown.clear()
                runs[name].append(run := run_once(command))
                if run.status or len(shown) < options.pages:
                    sys.exit(f"error: {name} rendered {len(shown)} of {options.pages} pages. {run.last_error}")

    ours = median(run.wall for run in runs["sitegraph --render"])
    rows = (
        [
            name,
            spread([run.wall for run in done]),
            f"{median(run.wall for run in done) / ours:.1f}x",
            f"{1000 * median(run.cpu for run in done) / options.pages:.0f} ms",
        ]
        for name, done in runs.items()
    )
    print(hardware())
    print(f"{options.pages} pages, {options.delay:g} ms an answer. Median (and range) of {options.runs} runs.\n")
    print(table(["Tool", "Wall time", "Ratio", "CPU a page"], rows))


if __name__ == "__main__":
    unwind_on_termination()
    main()
