"""The folder, outside the repository, that holds the downloaded sites and the installed peers."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path


def add_cache_option(parser: argparse.ArgumentParser) -> None:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sitegraph-benchmarks"
    parser.add_argument(
        "--cache",
        type=lambda name: Path(name).resolve(),
        default=default,
        metavar="FOLDER",
        help="where sites and peers are kept (default: %(default)s)",
    )


def find_program(name: str, package: str) -> str:
    # Debian puts nginx in /usr/sbin, which is not on an ordinary user's PATH.
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if found is None:
        sys.exit(f"error: {name} is missing. Install it with: sudo apt-get install {package}")
    return found


def set_up(*command: str | Path, folder: Path) -> None:
    """Run one step of an installation in `folder`, and show its output only if it fails."""
    shown = shlex.join(map(str, command))
    print(shown, file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}error: `{shown}` failed.")
