"""Which config file a command uses, and whether it may."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from sitegraph.api.config import open_config
from sitegraph.draw.style import COLORS
from sitegraph.errors import OptionError
from sitegraph.options.config import Config, find_config
from sitegraph.options.table import COVER_CONTROLS, SAVED_CRAWL_SETTINGS, read_control
from sitegraph.words import printable
lazy from sitegraph.cli.configured_flags import fill_in
lazy from sitegraph.crawler.setup.untrusted_files import check_found, check_found_inputs
lazy from sitegraph.report.colour_column import check_color


def for_crawl(args: Namespace, site: str | None) -> Config | None:
    """`site` is the one that the command line names. `args` gains the config's gate and outputs."""
    config = _chosen(args)
    if config is None:
        return None
    if "browser" in config.controls and "browser" not in args:
        raise OptionError(f"{config.path} may not name the browser to run. Use --browser, or set SITEGRAPH_BROWSER.")
    if not args.config:
        check_found(config, site, {name for name, value in vars(args).items() if value is not None})
    config.settings()
    return config


def check_color_of_crawl(args: Namespace, config: Config | None) -> None:
    """So that no crawl is wasted on a typo. A crawl that is continued may have fields of its own."""
    if args.color and args.color not in COLORS and not (args.resume or args.refresh):
        fields = read_control("field", getattr(args, "field", None) or (config and config.settings().get("field")))
        check_color(args.color, dict(fields))


def for_audit(args: Namespace) -> tuple[Config | None, dict[str, Any]]:
    """With the settings that apply. Audit controls and fields make no request, so any config may set them."""
    config = _chosen(args)
    if config is None:
        return None, {}
    if "html" in args and not args.config:
        check_found_inputs(config, COVER_CONTROLS - vars(args).keys())
    reporting = config.reporting | config.outputs if args.command == "report" else {}
    return config, config.settings(SAVED_CRAWL_SETTINGS) | reporting


def files_of(config: Config | None) -> list[Path]:
    return config.files if config else []


def announce(config: Config | None) -> None:
    if config:
        print(printable(f"Using the settings in {config.path}."), file=sys.stderr)


def _chosen(args: Namespace) -> Config | None:
    path = getattr(args, "config", None) or find_config()
    config = open_config(path) if path else None
    if config and args.command in ("crawl", "report") and (config.reporting or config.outputs):
        fill_in(args, config)
    if getattr(args, "fail_on", None) == "none":
        args.fail_on = None
    return config
