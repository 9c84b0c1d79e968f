"""The command line: arguments in, calls to the public API out."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from sitegraph.cli.arguments import parse
from sitegraph.errors import SitegraphError
from sitegraph.fetch import descriptors
from sitegraph.words import printable
lazy from sitegraph.cli.commands import COMMANDS  # so that --help does not wait for it


def main(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        parsed = parse(arguments)
        return COMMANDS[parsed.command](parsed)
    except Exception as error:
        if descriptors.ran_out(error):  # which can strike anywhere, even in an import
            error = descriptors.OutOfDescriptorsError()
        elif not isinstance(error, SitegraphError):
            raise
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130


def run() -> NoReturn:
    """The program."""
    gc.set_threshold(100_000)  # a crawl makes millions of objects and few cycles
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would forbid a fork
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: PTH123, SIM115  (it may have been closed)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal may lack a title's characters. A pipe need not, though Windows gives it the ANSI code page.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    descriptors.raise_limit()
    status = main(sys.argv[1:])
    gc.freeze()  # spares the exit a last look at them all
    sys.exit(status)
