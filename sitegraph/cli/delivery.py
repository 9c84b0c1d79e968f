"""What `crawl` and `report` do with a Sitemap: write its outputs, show its summary, and pass or fail it."""

import os
import shutil
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
lazy import webbrowser

from sitegraph import draw
from sitegraph.api.sitemap import Sitemap
from sitegraph.cli.arguments import OUTPUTS
from sitegraph.cli.outputs import (
    STDOUT,
    Output,
    add_source_of_svg,
    asked_for,
    check_ours,
    check_outputs,
    show,
    to_stdout,
)
from sitegraph.errors import OptionError, SitegraphError
from sitegraph.report import files, formats
from sitegraph.report.formats import PICTURES
from sitegraph.report.summary import Line
from sitegraph.words import count, printable

STYLE = ("view", "focus", "max_nodes", "color")
TEXT = ("skip_repeated", "skip_asides")


class Delivery:
    """Making one checks the flags and the paths, so that no crawl is wasted on them."""

    def __init__(self, args: Namespace, inputs: Iterable[object], folder: Path | None = None) -> None:
        """`folder` is that of one site among many. We choose it, so no file in it counts as named."""
        self._options = {name: getattr(args, name) for name in (*STYLE, *TEXT, "fail_on")}
        self._opens, self._fail_on, self._has_crawled = args.open, args.fail_on, args.command in ("crawl", "import")
        asked = outputs_in(args)
        if folder:
            asked = {name: Output(str(folder / where), is_named=False) for name, (where, _) in asked.items()}
        check_outputs(asked, [*inputs, args.baseline])
        # Pictures come last, since only they can fail to be made.
        self._outputs = dict(sorted(asked.items(), key=lambda output: output[0] in PICTURES))
        self.lists_findings = any(formats.named(name).lists_findings for name in asked)

    def check_against(self, source: Path) -> None:
        """Refuse to replace a page of the folder that is about to be crawled."""
        for name, (where, _) in self._outputs.items():
            if where != STDOUT:
                root = source if source.is_dir() else source.parent
                files.check_no_page(Path(where), root, formats.named(name).is_ours)

    def write(self, site: Sitemap) -> tuple[list[Path], list[SitegraphError]]:
        """Every output that can be written. Returns their files, and why the others could not be."""
        written: list[Path] = []
        errors = []
        has_picture = not self._outputs.keys().isdisjoint(PICTURES)
        for name, output in self._outputs.items():
            format = "tree-dot" if name == "dot" and has_picture else name
            try:
                if output.where == STDOUT:
                    to_stdout(site.stream(format, **self._options))
                else:
                    check_ours(name, output)  # a file may have come since the crawl began
                    written += site.write(output.where, format, **self._options)
            except SitegraphError as error:
                errors.append(error)
        return written, errors

    def make(self, site: Sitemap) -> int:
        """The outputs, then the summary, and only then any error. Returns the exit status."""
        written, errors = self.write(site)
        thorough = self._is_thorough(site)
        failures = site._audit(is_quick=not thorough).failures(self._fail_on) if self._fail_on else []
        show(self._lines(site, written, len(failures), thorough), self._outputs)
        report = Path(self._outputs["html"].where) if self._opens else None
        if report and report in written and not webbrowser.open(report.resolve().as_uri()):
            show([Line(f"No browser was found. Open {report} in one.", "warning")], self._outputs)
        if errors:
            raise errors[0]
        return 1 if failures else 0

    def _is_thorough(self, site: Sitemap) -> bool:
        """Whether the costly checks are of use to an output or to the gate. They are notes unless regraded."""
        may_fail = self._fail_on == "info" or bool(self._fail_on and site._crawl.options.severity)
        return may_fail or self.lists_findings

    def _lines(self, site: Sitemap, written: list[Path], failures: int, thorough: bool) -> list[Line]:
        width = shutil.get_terminal_size((120, 24)).columns
        lines = site.summary_lines(width, thorough=thorough, fail_on=self._fail_on)
        closing = [f"Wrote {', '.join(map(str, written))}."] if written else []
        if site.path and self._has_crawled:
            closing.append(f"Saved as {site.path}.")
        if closing:
            lines.append(Line(printable(" ".join(closing)), "quiet"))
        if failures and site._quick_audit().coverage.has_site_failed:
            lines.append(Line(f"Failed: {site._quick_audit().coverage.cause}, so the crawl passes no gate.", "error"))
        elif failures:
            what = count(failures, "new finding" if site._quick_audit().baseline else "finding")
            lines.append(Line(f"Failed: {what} at or above --fail-on {self._fail_on}.", "error"))
        if os.environ.get("GITHUB_ACTIONS") == "true":
            lines += map(Line, site.render("annotations").decode().splitlines())
        return lines


def outputs_in(args: Namespace) -> dict[str, Output]:
    """Each output's destination, with those that other flags imply."""
    asked = asked_for(args, OUTPUTS)
    style = draw.Style(*(getattr(args, name) for name in STYLE))
    if args.open and asked.setdefault("html", Output(OUTPUTS["html"][0], is_named=False)).where == STDOUT:
        raise OptionError("--open needs the report in a file. Give --html a file name.")
    if style != draw.Style() and not shows_style(asked):
        asked["svg"] = Output(OUTPUTS["svg"][0], is_named=False)
    if style.view == "folders" and "dot" in asked:
        raise OptionError("The folders view has no DOT. Drop --dot, or choose another --view.")
    if style.view != "folders":
        add_source_of_svg(asked)
    if (args.skip_repeated or args.skip_asides) and "extract-text" not in asked:
        raise OptionError("--skip-repeated and --skip-asides shape the extracted text. Add --extract-text FILE.")
    return {name: asked[name] for name in OUTPUTS if name in asked}


def shows_style(outputs: Iterable[str]) -> bool:
    return any(name in PICTURES or formats.named(name).is_styled for name in outputs)
