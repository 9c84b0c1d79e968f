"""`sitegraph crawl --sites`."""

import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import sitegraph
from sitegraph.audit.registry import SEVERITIES
from sitegraph.batch.results import SiteResult
from sitegraph.batch.sites import SUMMARY, TABLE
from sitegraph.cli import configs
from sitegraph.cli.arguments import controls_in
from sitegraph.cli.delivery import Delivery, outputs_in
from sitegraph.cli.outputs import STDOUT, show
from sitegraph.errors import OptionError
from sitegraph.model.skips import OUTAGES
from sitegraph.options.config import files_named_by
from sitegraph.report.summary import Line
from sitegraph.words import printable

_FOR_ONE_SITE = ("source", "save", "overwrite", "resume", "baseline", "focus", "open")


def crawl_sites(args: Namespace) -> int:
    config, controls = configs.for_crawl(args, None), controls_in(args)
    configs.check_color_of_crawl(args, config)
    _check(args)
    into = Path(args.into or "sites")
    inputs = [args.sites, *configs.files_of(config), *files_named_by(controls)]

    def check(folders: list[Path]) -> None:
        for folder in filter(Path.is_dir, folders):
            Delivery(args, inputs, folder)
        configs.announce(config)

    def deliver(site: sitegraph.Sitemap, folder: Path) -> None:
        for error in Delivery(args, inputs, folder).write(site)[1]:
            raise error

    results = sitegraph.crawl_sites(
        args.sites,
        into,
        deliver=deliver,
        save=not args.no_save,
        refresh=bool(args.refresh),
        config=config,
        on_start=check,
        on_result=_tell if sys.stderr.isatty() else None,
        **controls,
    )
    show([Line(str(results)), Line(printable(f"Wrote a folder a site, and {TABLE}, in {into}."), "quiet")], {})
    if any(result.stopped_by == "interrupted" for result in results):
        return 130
    if any(result.failure for result in results):
        return 2
    if args.fail_on and any(result.stopped_by in OUTAGES for result in results):
        return 1
    failing = SEVERITIES.index(args.fail_on) + 1 if args.fail_on else 0
    return int(any(any((result.errors, result.warnings, result.notes)[:failing]) for result in results))


def _check(args: Namespace) -> None:
    if not args.sites:
        raise OptionError("--into names the folder for many sites. Add --sites FILE.")
    if name := next((name for name in _FOR_ONE_SITE if getattr(args, name)), None):
        raise OptionError(f"{'SOURCE' if name == 'source' else '--' + name} is about one site. Drop it, or --sites.")
    if isinstance(args.refresh, str):
        raise OptionError("With --sites, each site is refreshed from its own last crawl. Give --refresh no file.")
    for name, (where, _) in outputs_in(args).items():
        if where == STDOUT or Path(where).name != where:
            raise OptionError(f"With --sites, outputs go in each site's folder. Give --{name} a plain file name.")
    with TemporaryDirectory() as folder:  # as each site's will be
        Delivery(args, [Path(folder, SUMMARY)], Path(folder))


def _tell(result: SiteResult) -> None:
    print(printable(f"{result.site}: {'failed' if result.failure else 'done'}"), file=sys.stderr)
