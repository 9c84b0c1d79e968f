"""What `crawl` and `report` do with a Sitemap: write its outputs, show its summary, and pass or fail it."""

import os
import shutil
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from sitegraph import draw
from sitegraph.cli.arguments import OUTPUTS
from sitegraph.cli.outputs import PICTURES, STDOUT, plan_outputs, show, to_stdout
from sitegraph.errors import OptionError, SitegraphError
from sitegraph.report.summary import Line
from sitegraph.sitemap import Sitemap
from sitegraph.words import count, printable

_STYLE = ("view", "focus", "max_nodes", "color")
_TEXT = ("skip_repeated", "skip_asides")


class Delivery:
    """Making one checks the flags and the paths, so that no crawl is wasted on them."""

    def __init__(self, args: Namespace, inputs: Iterable[object], folder: Path = Path()) -> None:
        self._options = {name: getattr(args, name) for name in (*_STYLE, *_TEXT, "fail_on")}
        self._opens, self._fail_on, self._has_crawled = args.open, args.fail_on, args.command == "crawl"
        asked = {name: where if where == STDOUT else str(folder / where) for name, where in outputs_in(args).items()}
        self._outputs = plan_outputs(asked, [*inputs, args.baseline])
        if "dot" in self._outputs and not self._outputs.keys().isdisjoint(PICTURES):
            self._outputs = {"tree-dot" if name == "dot" else name: where for name, where in self._outputs.items()}

    def write(self, site: Sitemap) -> tuple[list[Path], list[SitegraphError]]:
        """Every output that can be written. Returns their files, and why the others could not be."""
        written: list[Path] = []
        errors = []
        for name, where in self._outputs.items():
            try:
                if where == STDOUT:
                    to_stdout(site.stream(name, **self._options))
                else:
                    written += site.write(where, name, **self._options)
            except SitegraphError as error:
                errors.append(error)
        return written, errors

    def make(self, site: Sitemap) -> int:
        """The outputs, then the summary, and only then any error. Returns the exit status."""
        written, errors = self.write(site)
        failures = site.audit().failures(self._fail_on) if self._fail_on else []
        show(self._lines(site, written, len(failures)), self._outputs)
        if self._opens and (report := Path(self._outputs["html"])) in written:
            import webbrowser

            if not webbrowser.open(report.resolve().as_uri()):
                show([Line(f"No browser was found. Open {report} in one.", "warning")], self._outputs)
        if errors:
            raise errors[0]
        return 1 if failures else 0

    def _lines(self, site: Sitemap, written: list[Path], failures: int) -> list[Line]:
        lines = site.summary_lines(shutil.get_terminal_size((120, 24)).columns)
        closing = [f"Wrote {', '.join(map(str, written))}."] if written else []
        if site.path and self._has_crawled:
            closing.append(f"Saved as {site.path}.")
        if closing:
            lines.append(Line(printable(" ".join(closing)), "quiet"))
        if failures:
            what = count(failures, "new finding" if site.audit().baseline else "finding")
            lines.append(Line(f"Failed: {what} at or above --fail-on {self._fail_on}.", "error"))
        if os.environ.get("GITHUB_ACTIONS") == "true":
            lines += map(Line, site.render("annotations").decode().splitlines())
        return lines


def outputs_in(args: Namespace) -> dict[str, str]:
    """Each output's destination, with those that other flags imply."""
    asked: dict[str, str | None] = {name: getattr(args, name) for name in OUTPUTS}
    style = draw.Style(*(getattr(args, name) for name in _STYLE))
    if args.open:
        asked["html"] = asked["html"] or OUTPUTS["html"][0]
        if asked["html"] == STDOUT:
            raise OptionError("--open needs the report in a file. Give --html a file name.")
    if style != draw.Style() and not any(asked[name] for name in (*PICTURES, "dot", "html")):
        asked["svg"] = OUTPUTS["svg"][0]
    if style.view == "folders" and asked["dot"]:
        raise OptionError("The folders view has no DOT. Drop --dot, or choose --view tree or links.")
    if style.view != "folders" and (svg := asked["svg"] or "").lower().endswith(".svg"):
        asked["dot"] = asked["dot"] or f"{svg[:-4]}.dot"
    if (args.skip_repeated or args.skip_asides) and not asked["extract-text"]:
        raise OptionError("--skip-repeated and --skip-asides shape the extracted text. Add --extract-text FILE.")
    return {name: where for name, where in asked.items() if where is not None}
