"""Time sitegraph beside other crawlers on real sites, and print the results as Markdown."""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arguments import add_runs_option
from cache import add_cache_option
from measure import Run, time_command, unwind_on_termination, watch_command
from nginx import Server, Traffic, serve
from sites import PACKAGES, USUAL, Site, fetch_site
from tables import hardware, megabytes, spread, table
from tools import CONCURRENCY, INSTALLERS, Tool

HEADINGS = ["Tool", "Wall time", "Ratio", "CPU time", "Peak memory", "Requests", "Connections"]


@dataclass
class Result:
    runs: list[Run] = field(default_factory=list)
    """The untimed run, then the timed ones."""
    traffic: Traffic | None = None
    fault: str = ""
    """Why this tool has no time on this site."""

    def walls(self) -> list[float]:
        return [run.wall for run in self.runs[1:]]


def compare(site: Site, tools: dict[str, Tool], runs: int) -> dict[str, Result]:
    results = {name: Result() for name in tools}
    with serve(site.root) as server:
        # Taking turns spreads any drift in the machine's speed over all the tools.
        for turn in range(runs + 1):
            for name, result in results.items():
                if not result.fault:
                    run_once(tools[name], site, server, result)
                    label = f"run {turn}" if turn else "untimed run"
                    outcome = result.fault or f"{result.runs[-1].wall:.2f} s"
                    print(f"{site.name}, {name}, {label}: {outcome}", file=sys.stderr)
    return results


def run_once(tool: Tool, site: Site, server: Server, result: Result) -> None:
    """Add a run to `result`. The first warms the caches, samples memory and watches for other hosts."""
    command = tool.command(server.url)
    fence = {"http_proxy": server.proxy, "https_proxy": server.proxy, "no_proxy": "127.0.0.1"}
    with TemporaryDirectory() as name:
        folder = Path(name)
        run = time_command(command, folder) if result.runs else watch_command(command, folder, fence)
    result.runs.append(run)
    result.traffic = server.take_traffic()
    result.fault = find_fault(site, result.traffic) if run.status in tool.good_exits else run.failure()


def find_fault(site: Site, traffic: Traffic) -> str:
    if traffic.strays:
        return f"left the site ({traffic.strays:,} requests)"
    if not site.pages <= traffic.pages:
        return f"incomplete ({len(site.pages & traffic.pages):,} of {len(site.pages):,} pages)"
    return ""


def row(name: str, result: Result, ours: Result | None) -> list[str]:
    if result.fault or result.traffic is None:
        return [name, result.fault]
    return [
        name,
        spread(result.walls()),
        f"{median(result.walls()) / median(ours.walls()):.2f}x" if ours and not ours.fault else "",
        f"{median(run.cpu for run in result.runs[1:]):.2f} s",
        megabytes(result.runs[0].memory),
        f"{result.traffic.requests:,}",
        f"{result.traffic.connections:,}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="+", choices=PACKAGES, default=USUAL)
    parser.add_argument("--tools", nargs="+", choices=INSTALLERS, default=list(INSTALLERS))
    add_runs_option(parser)
    add_cache_option(parser)
    options = parser.parse_args()
    tools = {name: INSTALLERS[name](options.cache) for name in options.tools}
    sites = [fetch_site(name, options.cache) for name in options.sites]

    print(hardware())
    print(f"Median (and range) of {options.runs} runs at concurrency {CONCURRENCY}.")
    print("Ratio is a tool's wall time over sitegraph's.\n")
    for name, tool in tools.items():
        print(f"- {name} {tool.version}: {tool.note}.")
    failed = False
    for site in sites:
        results = compare(site, tools, options.runs)
        ours = results.get("sitegraph")
        rows = (row(name, result, ours) for name, result in results.items())
        print(f"\n### {site.describe()}\n\n{table(HEADINGS, rows)}", flush=True)
        failed |= bool(ours and ours.fault)
    return int(failed)


if __name__ == "__main__":
    unwind_on_termination()
    sys.exit(main())
