"""Where each output goes, checked before the work begins."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sitegraph.errors import OptionError, OutputError
from sitegraph.report import files
from sitegraph.report.summary import Line

STDOUT = "-"
PICTURES = ("svg", "png", "pdf")
_COLOURS = {"title": "1", "good": "32", "error": "1;31", "warning": "33", "info": "1", "quiet": "2"}


def plan_outputs(asked: Mapping[str, str | None], inputs: Iterable[object]) -> dict[str, str]:
    """Each format with its destination. Pictures come last, since only they can fail to be made."""
    outputs = {name: where for name, where in asked.items() if where is not None}
    taken = {os.path.realpath(str(path)): "an input" for path in inputs if isinstance(path, str | Path)}
    for name, where in outputs.items():
        for each in (where, *_beside(name, where)):
            place = each if each == STDOUT else os.path.realpath(each)
            if place in taken:
                shown = "standard output" if each == STDOUT else each
                raise OptionError(
                    f"--{name} cannot write to {shown}, which is {taken[place]}. Give it a file of its own."
                )
            taken[place] = f"taken by --{name}"
            if each != STDOUT:
                files.check_writable(Path(each))
        if (suffix := Path(where).suffix.lower()[1:]) != name and suffix in (*PICTURES, "html", "xlsx"):
            raise OptionError(f"--{name} does not write {suffix.upper()}. Give its file another ending.")
        if where == STDOUT and name in ("png", "pdf") and sys.stdout.isatty():
            raise OptionError(f"A {name.upper()} would garble the terminal. Give --{name} a file name, or pipe it.")
    return dict(sorted(outputs.items(), key=lambda output: output[0] in PICTURES))


def _beside(name: str, where: str) -> list[str]:
    if name != "csv" or where == STDOUT or not Path(where).name:
        return []
    from sitegraph.report.csv_export import siblings

    return list(map(str, siblings(Path(where))))


def to_stdout(chunks: Iterable[bytes]) -> None:
    with _standard_output():
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()


def show(lines: Iterable[Line], outputs: Mapping[str, str]) -> None:
    """Print for a person, out of the way of any output that is piped."""
    stream = sys.stderr if STDOUT in outputs.values() else sys.stdout
    has_colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"
    painted = (f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m" if tone and has_colour else text for text, tone in lines)
    with _standard_output():
        print("\n".join(painted), file=stream, flush=True)


@contextmanager
def _standard_output() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        if not isinstance(error, BrokenPipeError):  # then the reader has merely seen enough
            raise OutputError(f"Cannot write to standard output: {error.strerror}. Name a file instead.") from None
