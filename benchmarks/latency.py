"""How near a crawl of a slow server comes to its limit, which is concurrency / latency requests a second."""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arguments import add_runs_option
from cache import add_cache_option
from measure import time_command, unwind_on_termination
from nginx import serve
from sites import PACKAGES, USUAL, Site, fetch_site
from tables import hardware, spread, table
from tools import CONCURRENCY, sitegraph_command

DELAY = 0.05  # seconds


def row(site: Site, runs: int) -> list[str]:
    walls = []
    with serve(site.root, DELAY) as server:
        for _ in range(runs):
            with TemporaryDirectory() as name:
                run = time_command(sitegraph_command(server.url), Path(name))
            traffic = server.take_traffic()
            if run.status or not site.pages <= traffic.pages:
                sys.exit(f"error: the crawl of {site.name} missed pages. {run.last_error}")
            walls.append(run.wall)
    least = traffic.requests * DELAY / CONCURRENCY
    return [site.describe(), f"{traffic.requests:,}", f"{least:.2f} s", spread(walls), f"{least / median(walls):.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="+", choices=PACKAGES, default=USUAL)
    add_runs_option(parser)
    add_cache_option(parser)
    options = parser.parse_args()
    rows = [row(fetch_site(name, options.cache), options.runs) for name in options.sites]
    print(f"{hardware()}\nMedian (and range) of {options.runs} runs, {CONCURRENCY} requests of {DELAY} s at once.\n")
    print(table(["Site", "Requests", "Least possible", "Whole process", "Share of the limit"], rows))


if __name__ == "__main__":
    unwind_on_termination()
    main()
