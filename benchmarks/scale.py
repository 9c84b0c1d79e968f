"""Measure how sitegraph's time and memory grow, on generated sites with 20 links a page."""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from arguments import count
from generated_server import serve_generated
from measure import unwind_on_termination, watch_command
from tables import hardware, megabytes, table
from tools import sitegraph_command

HEADINGS = ["Pages", "Wall time", "Pages a second", "CPU time", "Peak memory", "Server's CPU time"]


class CrawlFailed(Exception):
    pass


def crawl(size: int) -> list[str]:
    """Crawl a site of `size` pages, and return the figures for its row."""
    with serve_generated(size) as (url, fetched), TemporaryDirectory() as folder:
        # Room to spare, so that the crawl ends because the site does.
        command = sitegraph_command(url, "--max-pages", str(2 * size))
        started = other_threads_cpu()
        run = watch_command(command, Path(folder), {})
        server_cpu = other_threads_cpu() - started
    if run.status:
        raise CrawlFailed(run.failure())
    if not all(fetched):
        raise CrawlFailed(f"incomplete ({sum(fetched):,} pages)")
    return [
        f"{run.wall:.2f} s",
        f"{size / run.wall:,.0f}",
        f"{run.cpu:.2f} s",
        megabytes(run.memory),
        f"{server_cpu:.2f} s",
    ]


def other_threads_cpu() -> float:
    return time.process_time() - time.thread_time()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes", nargs="*", type=count, default=[10_000, 100_000], help="in pages (default: 10000 100000)"
    )
    rows = []
    failed = False
    for size in parser.parse_args().sizes:
        print(f"crawling {size:,} pages", file=sys.stderr)
        try:
            rows.append([f"{size:,}", *crawl(size)])
        except CrawlFailed as error:
            rows.append([f"{size:,}", str(error)])
            failed = True
    print(f"{hardware()}\n\n{table(HEADINGS, rows)}")
    return int(failed)


if __name__ == "__main__":
    unwind_on_termination()
    sys.exit(main())
