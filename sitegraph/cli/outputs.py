"""Where each output goes, checked before the work begins."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sitegraph.errors import OptionError, OutputError
from sitegraph.report import files, formats
from sitegraph.report.summary import Line

STDOUT = "-"
_NAMES_OF_STDOUT = ("/dev/stdout", "/dev/fd/1")
_COLOURS = {"title": "1", "good": "32", "error": "1;31", "warning": "33", "info": "1", "quiet": "2"}


class Output(NamedTuple):
    where: str  # a file, or STDOUT
    is_named: bool  # by the user, who then means it to be replaced


def asked_for(args: Namespace, outputs: Mapping[str, tuple[str, str]]) -> dict[str, Output]:
    """A flag with no file after it has True as its value, and one that a config filled in has its Output."""
    asked = {}
    for name, (default, _) in outputs.items():
        if (where := getattr(args, name)) is True:
            asked[name] = Output(default, is_named=False)
        elif isinstance(where, Output):
            asked[name] = where
        elif where is not None:
            asked[name] = Output(STDOUT if where in _NAMES_OF_STDOUT else where, is_named=True)
    return asked


def add_source_of_svg(outputs: dict[str, Output]) -> None:
    if "svg" in outputs and (svg := outputs["svg"].where).lower().endswith(".svg"):
        outputs.setdefault("dot", Output(f"{svg[:-4]}.dot", is_named=False))


def check_outputs(outputs: Mapping[str, Output], inputs: Iterable[object]) -> None:
    taken = {files.identity(path): "an input" for path in inputs if isinstance(path, str | Path)}
    for name, output in outputs.items():
        for each, _ in files_of(name, output):
            place = each if each == STDOUT else files.identity(each)
            if place in taken:
                shown = "standard output" if each == STDOUT else each
                raise OptionError(
                    f"--{name} cannot write to {shown}, which is {taken[place]}. Give it a file of its own."
                )
            taken[place] = f"taken by --{name}"
            if each != STDOUT:
                files.check_writable(Path(each))
        check_ours(name, output)
        if (suffix := Path(output.where).suffix.lower()[1:]) != name and suffix in (*formats.PICTURES, "html", "xlsx"):
            raise OptionError(f"--{name} does not write {suffix.upper()}. Give its file another ending.")
        if output.where == STDOUT and name in ("png", "pdf") and sys.stdout.isatty():
            raise OptionError(f"A {name.upper()} would garble the terminal. Give --{name} a file name, or pipe it.")


def check_ours(name: str, output: Output) -> None:
    for where, is_named in files_of(name, output):
        if where != STDOUT and not is_named:
            files.check_ours(Path(where), formats.named(name).is_ours, f"give --{name} another file name")


def files_of(name: str, output: Output) -> list[Output]:
    """Its own, and those that go beside it."""
    path = Path(output.where)
    if output.where == STDOUT or files.is_stream(path):
        return [output]
    return [output, *(Output(str(file), is_named=False) for file in formats.named(name).beside(path))]


def is_piped(outputs: Mapping[str, Output]) -> bool:
    return any(output.where == STDOUT for output in outputs.values())


def to_stdout(chunks: Iterable[bytes]) -> None:
    with _standard_output():
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()


def show(lines: Iterable[Line], outputs: Mapping[str, Output]) -> None:
    """Print for a person, out of the way of any output that is piped."""
    stream = sys.stderr if is_piped(outputs) else sys.stdout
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
