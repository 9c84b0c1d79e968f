"""Time each command, output and Python call on real sites of several sizes."""

import argparse
import shlex
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arguments import add_runs_option
from cache import add_cache_option
from measure import time_command, unwind_on_termination
from nginx import serve
from sites import PACKAGES, Site, fetch_site
from tables import hardware, table
from tools import sitegraph_program

SAMPLE = Path(__file__).resolve().parents[1] / "samples" / "site"
COMMANDS = [
    "crawl URL --svg",
    "crawl URL --urls urls.txt",
    "crawl URL --extract-text text.jsonl",
    "crawl URL --http requests",
    "mirror URL copy",
    "report a.db",
    "report a.db --structure",
    *(f"report a.db --{output}" for output in ("svg", "png", "pdf", "html", "text", "json", "csv", "dot", "graphml")),
    "report a.db --markdown --junit --xml-sitemap out.xml",
    "report a.db --png --view folders",
    "report a.db --svg --view links",
    "explain / a.db",
    "diff a.db b.db",
]
CALLS = [
    "len(site)",
    "site.graph",
    "site.to_pandas('pages')",
    "site.to_pandas('links')",
    "site.explore()",
    "site.what_if(add=[(site.start, max(site))]).audit()",
]


def seconds(command: list[str], folder: Path, runs: int) -> str:
    walls = []
    for _ in range(runs):
        shutil.rmtree(folder / "copy", ignore_errors=True)
        run = time_command(command, folder)
        if run.status:
            print(f"{shlex.join(command[1:])}: {run.failure()}", file=sys.stderr)
            return "refused"
        walls.append(run.wall)
    return f"{median(walls):.2f} s"


def column(site: Site, runs: int) -> list[str]:
    with serve(site.root) as server, TemporaryDirectory() as name:
        folder = Path(name)

        def typed(line: str) -> list[str]:
            return [sitegraph_program(), *line.replace("URL", server.url).split()]

        (folder / "urls.txt").write_text("\n".join(sorted(site.pages)))
        for saved in ("a.db", "b.db"):
            time_command(typed(f"crawl URL --save {saved}"), folder)
        programs = (
            [sys.executable, "-c", f"import sitegraph; site = sitegraph.load('a.db'); {each}"] for each in CALLS
        )
        return [seconds(command, folder, runs) for command in (*map(typed, COMMANDS), *programs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="*", choices=PACKAGES, default=["django", "linux", "jdk"])
    add_runs_option(parser)
    add_cache_option(parser)
    options = parser.parse_args()
    print(f"{hardware()}\nWhole processes; median of {options.runs} runs.\n")
    with TemporaryDirectory() as name:
        for words in (["--help"], ["crawl", str(SAMPLE), "--svg"]):
            print(f"- {words[0]}: {seconds([sitegraph_program(), *words], Path(name), options.runs)}")
    sites = [fetch_site(name, options.cache) for name in options.sites]
    labels = [f"`{line}`" for line in (*COMMANDS, *CALLS)]
    rows = zip(labels, *(column(site, options.runs) for site in sites), strict=True)
    print("\n" + table(["Work", *(site.describe() for site in sites)], rows))


if __name__ == "__main__":
    unwind_on_termination()
    main()
