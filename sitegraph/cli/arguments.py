"""The commands and their flags."""

import argparse
import re
from collections.abc import Sequence, Set
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from sitegraph.errors import OptionError
from sitegraph.options.table import AUDIT_CONTROLS, CONTROLS, COVER_CONTROLS, DEFAULTS, DETAIL_CONTROLS, flag_of
from sitegraph.report.formats import FORMATS
from sitegraph.version import __version__
from sitegraph.words import byte_size, capitalised, did_you_mean

# Each output's default file, if it has one, and its description.
OUTPUTS = {name: (format.default, format.help) for name, format in FORMATS.items() if format.help}
DIFF_OUTPUTS = {
    "json": ("-", "every change"),
    "markdown": ("-", "the changes, for a pull request"),
    "dot": ("sitemap-diff.dot", "the source of the picture"),
    "svg": ("sitemap-diff.svg", "the map, with what was added, removed, moved and cut off; its .dot goes beside it"),
    "png": ("sitemap-diff.png", "the picture"),
    "pdf": ("sitemap-diff.pdf", "the picture"),
}
REDIRECT_OUTPUTS = {
    "json": ("-", "every row"),
    "csv": ("", "every row, to review and give back as OLD"),
    "nginx": ("redirects.nginx.conf", "the confident rows, as maps for nginx"),
    "apache": ("redirects.apache.conf", "the same, as rules for Apache or an .htaccess file"),
    "netlify": ("_redirects", "the same, for Netlify"),
    "cloudflare": ("_redirects", "the same, for Cloudflare Pages"),
}
_CRAWL_HELP = "a saved crawl (default: the newest in .sitegraph)"
_CRAWL_LEAD = """\
Crawl a URL or a built site's folder, and print what is wrong and how to fix it.

Most people need only these:
  sitegraph crawl example.com --svg            draw the site map
  sitegraph crawl example.com --open           open the audit report
  sitegraph crawl example.com --csv            list pages, links and findings
  sitegraph crawl example.com --external       check links to other sites too
  sitegraph crawl example.com --depth 2        take a quick look at a large site
  sitegraph crawl example.com --exclude /tag/  leave part of the site out
  sitegraph crawl example.com --render         read a site that needs JavaScript
  sitegraph crawl ./public --fail-on error     fail a build on a broken link

Each crawl is saved, so `sitegraph report` can write other outputs later."""
_CRAWL_EPILOG = """\
A PATTERN matches as in robots.txt: /tag/*, *.pdf$, sort= or re:REGEX. Options
that take a PATTERN, a header, a cookie or a link can be repeated. In a secret,
${NAME} stands for an environment variable."""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        formatter = partial(argparse.RawDescriptionHelpFormatter, max_help_position=30)
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise OptionError(f"{capitalised(message)}. See '{self.prog} --help'.")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    commands = {
        "crawl": _crawl,
        "report": _report,
        "explain": _explain,
        "diff": _diff,
        "import": _import,
        "redirects": _redirects,
        "mirror": _mirror,
    }
    top = _Parser(
        prog="sitegraph",
        description="Crawl a website and see its shape and its faults.",
        epilog="To begin: sitegraph crawl example.com --depth 3 --svg",
    )
    top.add_argument("--version", action="version", version=f"sitegraph {__version__}")
    choices = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    parsers = {
        name: choices.add_parser(name, help=add.__doc__, description=add.__doc__) for name, add in commands.items()
    }
    name, *rest = arguments or ["--help"]
    if name not in commands:
        if name.startswith("-"):
            top.parse_args([name])
        hint = did_you_mean(name, commands) or " To crawl a site, type: sitegraph crawl URL"
        raise OptionError(f"The command must be one of {', '.join(commands)}.{hint}")
    parser = parsers[name]
    commands[name](parser)
    parsed, unknown = parser.parse_known_intermixed_args(rest, argparse.Namespace(command=name))
    if flag := next((word.partition("=")[0] for word in unknown if word.startswith("-")), None):
        if name != "crawl" and flag in map(flag_of, CONTROLS):
            raise OptionError(f"{flag} is not a flag of {name}. Give it to sitegraph crawl.")
        flags = re.findall(r"--[\w-]+", parser.format_help())
        raise OptionError(f"There is no flag {flag}.{did_you_mean(flag, flags) or f' See {parser.prog} --help.'}")
    if name == "crawl" and any("://" in word for word in unknown):
        raise OptionError("One crawl takes one site. For several, put them in a file and give it to --sites.")
    if unknown:  # not echoed: it may be half of an unquoted password
        parser.error("too many arguments; repeat a flag for each of its values, and quote one that has spaces")
    return parsed


def _crawl(parser: argparse.ArgumentParser) -> None:
    """crawl a URL or a built site's folder"""
    parser.usage = "sitegraph crawl SOURCE [--depth N] [outputs] [options]"
    parser.description, parser.epilog = _CRAWL_LEAD, _CRAWL_EPILOG
    parser.add_argument(
        "source", nargs="?", metavar="SOURCE", help="a URL (example.com will do) or a folder (default: the config's)"
    )
    _add_reporting(parser)
    add = parser.add_argument_group("Saving").add_argument
    add("--save", metavar="FILE", help="save the crawl here (default: a new file in .sitegraph)")
    add("--no-save", action="store_true", help="do not save the crawl")
    add("--overwrite", action="store_true", help="replace the crawl that the --save file holds")
    add(
        "--resume",
        nargs="?",
        const=True,
        metavar="CRAWL",
        help="continue a crawl (default: the --save file, else this site's newest)",
    )
    add("--refresh", nargs="?", const=True, metavar="CRAWL", help="crawl again, reusing what has not changed")
    add = parser.add_argument_group("Many sites").add_argument
    add("--sites", metavar="FILE", help="crawl each site in this list, in place of SOURCE")
    add("--into", metavar="FOLDER", help="put each site's outputs in a folder under this one (default: sites)")
    _add_controls(parser, CONTROLS.keys())


def controls_in(args: argparse.Namespace) -> dict[str, Any]:
    """Those that were typed, and the one that --extract-text needs of a crawl."""
    needs_text = getattr(args, "extract-text", None)
    return {name: value for name, value in vars(args).items() if name in CONTROLS} | (
        {"keep_text": True} if needs_text else {}
    )


def _add_controls(parser: argparse.ArgumentParser, names: Set[str]) -> None:
    controls = {name: control for name, control in CONTROLS.items() if name in names}
    groups = {name: parser.add_argument_group(name) for name in dict.fromkeys(c.group for c in controls.values())}
    for name, control in controls.items():
        default = DEFAULTS[name]
        settings: dict[str, Any] = {"metavar": control.value_name}
        if not control.value_name and default is None:
            settings = {"action": argparse.BooleanOptionalAction}
        elif not control.value_name:
            settings = {"action": "store_const", "const": not default}
        elif name == "post":
            settings = {"action": "append", "nargs": 2, "metavar": ("URL", "DATA")}
        elif name != "auth" and (isinstance(default, tuple) or name == "download_types"):
            settings["action"] = "append"
        groups[control.group].add_argument(
            flag_of(name), dest=name, default=argparse.SUPPRESS, help=help_of(name), **settings
        )
    groups[control.group].add_argument(
        "--config", metavar="FILE", help="read options from here (default: sitegraph.toml or pyproject.toml)"
    )


def help_of(name: str) -> str:
    """What a control's flag does, with its default."""
    control, default = CONTROLS[name], DEFAULTS[name]
    if not control.value_name or not default:
        return control.help
    if isinstance(default, tuple):
        default = ", ".join(default)
    elif control.value_name == "SIZE":
        default = byte_size(default).replace(".0 ", "")
    return f"{control.help} (default: {default})"


def _report(parser: argparse.ArgumentParser) -> None:
    """write the outputs of a saved crawl, with no requests"""
    parser.usage = "sitegraph report [CRAWL] [outputs] [options]"
    parser.add_argument("crawl", nargs="?", metavar="CRAWL", help=_CRAWL_HELP)
    _add_reporting(parser)
    hides = "leave out the pages that match; their links still count for depths and orphans"
    parser.add_argument("--exclude", action="append", default=argparse.SUPPRESS, metavar="PATTERN", help=hides)
    adds = "add the URLs and visits of this list, export or log, without fetching them"
    parser.add_argument("--urls", action="append", default=argparse.SUPPRESS, metavar="FILE", type=Path, help=adds)
    _add_controls(parser, AUDIT_CONTROLS | COVER_CONTROLS | DETAIL_CONTROLS)


def _explain(parser: argparse.ArgumentParser) -> None:
    """show how one URL is reached, who links to it, and what is wrong"""
    parser.add_argument("url", metavar="URL", help="a URL; a path will do")
    parser.add_argument("crawl", nargs="?", metavar="CRAWL", help=_CRAWL_HELP)
    parser.add_argument("--all", action="store_true", help="list every linking page and finding")


def _diff(parser: argparse.ArgumentParser) -> None:
    """show what changed between two crawls, and what each change did"""
    parser.add_argument("old", nargs="?", metavar="OLD", help="a saved crawl (default: the one before NEW)")
    parser.add_argument("new", nargs="?", metavar="NEW", help=_CRAWL_HELP)
    parser.add_argument(
        "--map", action="append", default=[], metavar="OLD=NEW", help="rename a URL prefix of OLD, such as staging's"
    )
    _add_outputs(parser, DIFF_OUTPUTS)
    _add_cuts(parser)


def _import(parser: argparse.ArgumentParser) -> None:
    """read a Screaming Frog or advertools export, or a table of links, as a crawl"""
    parser.usage = "sitegraph import FILE... [--save CRAWL] [outputs]"
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="the links, the pages or both")
    add("--start", metavar="URL", help="the start page (default: the home page); it gives bare paths their site")
    add("--save", metavar="CRAWL", help="save the crawl here (default: a new file in .sitegraph)")
    add("--overwrite", action="store_true", help="replace the crawl that the --save file holds")
    _add_reporting(parser)


def _redirects(parser: argparse.ArgumentParser) -> None:
    """match a migration's old URLs to new pages, and write the redirect rules"""
    parser.usage = "sitegraph redirects OLD NEW [--to URL] [outputs]"
    parser.add_argument("old", metavar="OLD", help="a saved crawl, any URL list, or the CSV after review")
    parser.add_argument("new", metavar="NEW", help="a saved crawl of the new site, or of its staging copy")
    parser.add_argument("--to", metavar="URL", help="the host that the site moves to, if it leaves the old one")
    _add_outputs(parser, REDIRECT_OUTPUTS)


def _mirror(parser: argparse.ArgumentParser) -> None:
    """copy a site into a folder, for offline browsing"""
    parser.usage, parser.epilog = "sitegraph mirror URL FOLDER [--depth N] [options]", _CRAWL_EPILOG
    parser.add_argument("url", metavar="URL", help="where to start; example.com will do")
    parser.add_argument("folder", metavar="FOLDER", help="where the copy goes; name it again to resume or update it")
    _add_controls(
        parser, CONTROLS.keys() - AUDIT_CONTROLS - COVER_CONTROLS - DETAIL_CONTROLS - {"base_url", "host", "keep_pages"}
    )


def _add_reporting(parser: argparse.ArgumentParser) -> None:
    add = _add_outputs(parser, OUTPUTS).add_argument
    add("--open", action="store_true", help="write the report, and show it in the browser")
    add("--skip-repeated", action="store_true", help="with --extract-text, leave out text that repeats across the site")
    add("--skip-asides", action="store_true", help="with --extract-text, leave out text in brackets")
    _add_cuts(parser)
    add = parser.add_argument_group("Pictures").add_argument
    add("--view", metavar="VIEW", help="map (default), tree of clicks, flow between sections, folders or links")
    add(
        "--color",
        "--colour",
        metavar="BY",
        help="colour by branch, segment, depth, status, score, visits or any column",
    )
    add("--focus", metavar="URL", help="draw one branch, or one page's links in and out")
    add("--max-nodes", metavar="N", type=int, help="how much detail to draw")
    add = parser.add_argument_group("Failing a build").add_argument
    levels = ("error", "warning", "info", "none")
    fails = "exit with 1 on a finding of this severity or worse; info means notes, except those on matters of taste"
    add("--fail-on", choices=levels, help=fails)
    add(
        "--baseline",
        metavar="FILE",
        help="fail only on findings that this file lacks; from --write-baseline, --json or --save",
    )


def _add_cuts(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("Part of the site", "Repeat a flag for several.").add_argument
    add("--section", action="append", metavar="NAME", help="show only this top-level branch, such as Blog")
    add("--segment", action="append", metavar="NAME", help="show only this type of page, such as products")


def _add_outputs(parser: argparse.ArgumentParser, outputs: dict[str, tuple[str, str]]) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("Outputs", "Each takes a file name, or - for standard output.")
    for name, (default, text) in outputs.items():
        where = "standard output" if default == "-" else default
        settings: dict[str, Any] = {"nargs": "?", "const": True} if default else {}
        said = f"{text} (default: {where})" if default else text
        group.add_argument(f"--{name}", dest=name, metavar="FILE", help=said, **settings)
    return group
