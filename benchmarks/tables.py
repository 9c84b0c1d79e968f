"""Results as Markdown."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of names and then figures. A short row is filled with empty cells."""
    rule = ["---"] + ["---:"] * (len(headings) - 1)
    padded = ([*row, *[""] * (len(headings) - len(row))] for row in (headings, rule, *rows))
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in padded)


def spread(seconds: Sequence[float]) -> str:
    return f"{median(seconds):.2f} s ({min(seconds):.2f}-{max(seconds):.2f})"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"


def hardware() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory / 2**30:.0f} GiB, {platform.freedesktop_os_release()['PRETTY_NAME']}, "
        f"Python {platform.python_version()}. The server shares these cores."
    )
