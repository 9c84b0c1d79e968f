"""`sitegraph redirects`: the new page for each old URL, as a table and as servers' rules."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import sitegraph
from sitegraph.cli.arguments import REDIRECT_OUTPUTS
from sitegraph.cli.outputs import STDOUT, Output, asked_for, show, to_stdout
from sitegraph.errors import OptionError
from sitegraph.migration import rules
from sitegraph.migration.redirect_map import RedirectMap
from sitegraph.report import files
from sitegraph.report.summary import Line
from sitegraph.urls import path_of
from sitegraph.words import clip, count, printable

_SHOWN = 10  # rows, when no output is asked for


def map_redirects(args: Namespace) -> int:
    outputs = asked_for(args, REDIRECT_OUTPUTS)
    _check(outputs, inputs=[args.old, args.new])
    found = sitegraph.redirects(args.old, args.new, to=args.to)
    written = {name: Path(where) for name, (where, _) in outputs.items() if where != STDOUT}
    for file in written.values():
        found._check(file)
    files.write((file, [found.render(name)]) for name, file in written.items())
    for name in outputs.keys() - written.keys():
        to_stdout([found.render(name)])
    lines = list(map(Line, found.summary().splitlines()))
    lines += (Line(printable(line), "warning") for name in outputs for line in _left_out(found, name))
    if written:
        lines.append(Line(printable(f"Wrote {', '.join(map(str, written.values()))}."), "quiet"))
    show(lines if outputs else [*lines, *_first_rows(found)], outputs)
    return 0


def _check(outputs: dict[str, Output], inputs: list[str]) -> None:
    taken = dict.fromkeys(map(files.identity, inputs), "an input")
    for name, (where, is_named) in outputs.items():
        place, shown = (where, "standard output") if where == STDOUT else (files.identity(where), where)
        if place in taken:
            raise OptionError(f"--{name} cannot write to {shown}, which is {taken[place]}. Give it a file of its own.")
        taken[place] = f"taken by --{name}"
        if where != STDOUT:
            files.check_writable(Path(where))
            if not is_named:
                files.check_ours(Path(where), rules.is_ours, f"give --{name} another file name")


def _left_out(found: RedirectMap, name: str) -> Iterator[str]:
    left_out = found.left_out(name) if name in rules.WRITERS else {}
    examples = {why: url for url, why in reversed(left_out.items())}
    for why, urls in Counter(left_out.values()).most_common():
        yield f"--{name} has no rule for {count(urls, 'URL')}, such as {clip(path_of(examples[why]), 60)}: {why}."


def _first_rows(found: RedirectMap) -> Iterator[Line]:
    for row in found[:_SHOWN]:
        target = f" -> {path_of(row.new)}" if row.new else ""
        yield Line(printable(f"  {path_of(row.old)}{target}  ({row.reason})"), "" if row.confident else "warning")
    if found:
        yield Line("--csv FILE writes every row for review; --nginx and the like write rules.", "quiet")
