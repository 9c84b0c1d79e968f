"""Where each output goes, checked before the work begins."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from sitegraph.errors import OptionError
from sitegraph.report import files
from sitegraph.report.summary import Line

STDOUT = "-"
_COLOURS = {"title": "1", "good": "32", "error": "1;31", "warning": "33", "info": "1", "quiet": "2"}


def plan_outputs(asked: Mapping[str, str | None], inputs: Iterable[object]) -> dict[str, str]:
    """Each format with its destination. Pictures come last, since only they can fail to be made."""
    outputs = {name: where for name, where in asked.items() if where is not None}
    svg = outputs.get("svg", STDOUT)
    if svg != STDOUT and svg.lower().endswith(".svg"):
        outputs.setdefault("dot", f"{svg[:-4]}.dot")
    taken = {os.path.realpath(str(path)): "an input" for path in inputs if isinstance(path, str | Path)}
    for name, where in outputs.items():
        place = where if where == STDOUT else os.path.realpath(where)
        if place in taken:
            shown = "standard output" if where == STDOUT else where
            raise OptionError(f"--{name} cannot write to {shown}, which is {taken[place]}. Give it a file of its own.")
        taken[place] = f"taken by --{name}"
        if where != STDOUT:
            files.check_writable(Path(where))
    if "dot" in outputs and ("svg" in outputs or "png" in outputs):
        outputs["tree-dot"] = outputs.pop("dot")
    return dict(sorted(outputs.items(), key=lambda output: output[0] in ("svg", "png")))


def to_stdout(data: bytes) -> None:
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has seen enough; the other outputs are still wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show(lines: Iterable[Line], outputs: Mapping[str, str]) -> None:
    """Print for a person, out of the way of any output that is piped."""
    stream = sys.stderr if STDOUT in outputs.values() else sys.stdout
    has_colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"
    for text, tone in lines:
        print(f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m" if tone and has_colour else text, file=stream)
    stream.flush()
