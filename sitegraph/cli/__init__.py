"""The command line: arguments in, calls to the public API out."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from sitegraph.cli.arguments import parse
from sitegraph.errors import SitegraphError
from sitegraph.words import printable


def main(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        parsed = parse(arguments)
        from sitegraph.cli.commands import COMMANDS  # after --help has had its turn

        return COMMANDS[parsed.command](parsed)
    except SitegraphError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130


def run() -> NoReturn:
    """The program."""
    gc.disable()  # a crawl makes millions of objects and next to no cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may lack a title's characters
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # as in `sitegraph explain / | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    gc.freeze()
    sys.exit(status)
