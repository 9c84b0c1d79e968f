"""Measure what saving a crawl costs, and what refreshing an unchanged site gains."""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arguments import add_runs_option
from cache import add_cache_option
from measure import time_command, unwind_on_termination
from nginx import Server, serve
from sites import PACKAGES, Site, fetch_site
from tables import hardware, megabytes, spread, table
from tools import sitegraph_command

UNSAVED, SAVED, REFRESH = "`--no-save`", "Saved (the default)", "`--refresh`"


def crawl(site: Site, server: Server, folder: Path, *options: str) -> float:
    """The wall time of one crawl, which must ask for every page."""
    run = time_command(sitegraph_command(server.url, *options), folder)
    if run.status:
        sys.exit(f"error: the crawl {run.failure()}")
    traffic = server.take_traffic()
    if missed := site.pages - traffic.pages - traffic.unchanged:
        sys.exit(f"error: the crawl missed {len(missed):,} pages, such as {min(missed)}")
    return run.wall


def run_round(site: Site, server: Server) -> tuple[dict[str, float], int]:
    """The wall time of each kind of crawl, and the size of the saved file."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        walls = {UNSAVED: crawl(site, server, folder, "--no-save"), SAVED: crawl(site, server, folder)}
        # The pattern takes in any write-ahead log that SQLite left.
        size = sum(file.stat().st_size for file in folder.glob(".sitegraph/*.db*"))
        if not size:
            sys.exit("error: the crawl saved nothing in .sitegraph/")
        walls[REFRESH] = crawl(site, server, folder, "--refresh")
    return walls, size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", choices=PACKAGES, default="jdk", help="default: %(default)s")
    add_runs_option(parser)
    add_cache_option(parser)
    options = parser.parse_args()
    site = fetch_site(options.site, options.cache)

    with serve(site.root) as server:
        _, size = run_round(site, server)  # untimed: it warms the caches
        rounds = [run_round(site, server)[0] for _ in range(options.runs)]
    walls = {kind: [times[kind] for times in rounds] for kind in (UNSAVED, SAVED, REFRESH)}
    unsaved, saved, refresh = map(median, walls.values())
    effects = {
        UNSAVED: "",
        SAVED: f"{saved / unsaved - 1:+.0%} on `--no-save`",
        REFRESH: f"{saved / refresh:.2f}x as fast as the saved crawl",
    }
    rows = ([kind, spread(walls[kind]), effects[kind]] for kind in walls)
    print(f"{hardware()}\n{site.describe()}. Median (and range) of {options.runs} runs.\n")
    print(table(["Crawl", "Wall time", "Effect"], rows))
    print(f"\nThe saved file is {megabytes(size)}, {size / site.html_bytes():.1%} of the HTML.")


if __name__ == "__main__":
    unwind_on_termination()
    main()
