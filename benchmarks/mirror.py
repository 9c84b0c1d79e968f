"""Time a mirror beside wget's on real sites, then watch its memory during one big download."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from arguments import add_runs_option, count
from cache import add_cache_option, find_program
from measure import Run, time_command, unwind_on_termination, watch_command
from nginx import serve
from sites import PACKAGES, Site, fetch_site
from tables import hardware, megabytes, spread, table

Command = Callable[[str], list[str]]


def sitegraph(url: str, *options: str) -> list[str]:
    return [sys.executable, "-m", "sitegraph", "mirror", url, "copy", *options]


def wget(url: str) -> list[str]:
    # Without `-l inf` it would stop five clicks in.
    return [find_program("wget", "wget"), "-r", "-k", "-p", "-l", "inf", "-q", "-nH", "-P", "copy", url]


def mirror_once(command: Command, url: str, site: Site) -> Run:
    with TemporaryDirectory() as name:
        run = time_command(command(url), Path(name))
        if missing := [page for page in site.pages if not Path(name, "copy", page[1:]).is_file()]:
            sys.exit(f"error: {command.__name__} left out {len(missing):,} pages of {site.name}. {run.last_error}")
    return run


def compare(site: Site, turns: int) -> str:
    runs: dict[Command, list[Run]] = {sitegraph: [], wget: []}
    with serve(site.root) as server:
        for _ in range(turns):
            for command, done in runs.items():
                done.append(mirror_once(command, server.url, site))
    ours = median(run.wall for run in runs[sitegraph])
    rows = (
        [
            command.__name__,
            spread([run.wall for run in done]),
            f"{median(run.wall for run in done) / ours:.2f}x",
            spread([run.cpu for run in done]),
        ]
        for command, done in runs.items()
    )
    return table(["Tool", "Wall time", "Ratio", "CPU time"], rows)


def download(size: int) -> str:
    rows = []
    with TemporaryDirectory() as root, serve(Path(root)) as server:
        Path(root, "index.html").write_text('<a href="big.bin">Download</a>')
        with Path(root, "big.bin").open("wb") as file:
            file.truncate(size)  # sparse, so only the copy takes disk
        for http in ("curl", "requests"):
            with TemporaryDirectory() as name:
                run = watch_command(sitegraph(server.url, "--http", http), Path(name), {})
                copy = Path(name, "copy", "big.bin")
                if not copy.is_file() or copy.stat().st_size != size:
                    sys.exit(f"error: the download did not come whole with {http}. {run.last_error}")
            rows.append([http, f"{run.wall:.1f} s", f"{run.cpu:.1f} s", megabytes(run.memory)])
    return table(["--http", "Wall time", "CPU time", "Peak memory"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="*", choices=PACKAGES, default=["postgresql", "python"])
    parser.add_argument(
        "--download", type=count, default=2000, metavar="MB", help="size of the big file (default: %(default)s)"
    )
    add_runs_option(parser)
    add_cache_option(parser)
    options = parser.parse_args()

    print(hardware())
    print(f"Median (and range) of {options.runs} runs. Ratio is a tool's wall time over sitegraph's.")
    for site in (fetch_site(name, options.cache) for name in options.sites):
        print(f"\n### {site.describe()}\n\n{compare(site, options.runs)}", flush=True)
    print(f"\n### One file of {options.download:,} MB\n\n{download(options.download * 10**6)}")


if __name__ == "__main__":
    unwind_on_termination()
    main()
