"""Measure the HTML report: its size, and the time to write it from a saved crawl and to open it in Chromium."""

import argparse
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arguments import add_runs_option, count
from cache import add_cache_option
from generated_server import serve_generated
from measure import Run, time_command, unwind_on_termination
from nginx import serve
from playwright.sync_api import Browser, sync_playwright
from sites import PACKAGES, fetch_site
from tables import hardware, megabytes, spread, table

import sitegraph

HEADINGS = ["Site", "Pages", "Links", "Size", "Written in", "CPU time", "Opens in"]

# The report marks itself ready when its explorer and tables work. The second frame after that shows them.
WATCH = """
window.opened = new Promise((resolve) => {
  const frame = (then) => requestAnimationFrame(then);
  const check = () =>
    document.documentElement?.classList.contains("ready") ? frame(() => resolve(performance.now())) : frame(check);
  frame(check);
});
"""


def site_or_size(text: str) -> str | int:
    return text if text in PACKAGES else count(text)


@contextmanager
def served(site: str | int, cache: Path) -> Iterator[str]:
    if isinstance(site, int):
        with serve_generated(site) as (url, _):
            yield url
    else:
        with serve(fetch_site(site, cache).root) as server:
            yield server.url


def write(folder: Path) -> Run:
    run = time_command([sys.executable, "-m", "sitegraph", "report", "crawl.db", "--html", "report.html"], folder)
    if run.status:
        sys.exit(f"error: the report {run.failure()}")
    return run


def seconds_to_open(browser: Browser, report: Path) -> float:
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        page.goto(report.as_uri())
        page.wait_for_selector("html.ready")
        return page.evaluate("opened") / 1000


def measure(site: str | int, cache: Path, runs: int) -> list[str]:
    with TemporaryDirectory() as name:
        folder, report = Path(name), Path(name, "report.html")
        with served(site, cache) as url:
            crawled = sitegraph.crawl(url, save=folder / "crawl.db", max_pages=10**7)
        _, *writes = (write(folder) for _ in range(1 + runs))  # the first warms the caches
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            _, *openings = (seconds_to_open(browser, report) for _ in range(1 + runs))
        return [
            site if isinstance(site, str) else "generated",
            f"{len(crawled):,}",
            f"{crawled.graph.subgraph(crawled).number_of_edges():,}",
            megabytes(report.stat().st_size),
            spread([run.wall for run in writes]),
            f"{median(run.cpu for run in writes):.2f} s",
            spread(openings),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choices = f"{', '.join(PACKAGES)}, or a number of generated pages (default: jdk 100000)"
    parser.add_argument("sites", nargs="*", type=site_or_size, default=["jdk", 100_000], help=choices)
    add_runs_option(parser)
    add_cache_option(parser)
    options = parser.parse_args()
    rows = [measure(site, options.cache, options.runs) for site in options.sites]
    print(f"{hardware()}\nMedian (and range) of {options.runs} runs.\n\n{table(HEADINGS, rows)}")


if __name__ == "__main__":
    unwind_on_termination()
    main()
