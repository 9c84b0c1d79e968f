"""What each command does. Each returns the exit status."""

import re
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

import sitegraph
from sitegraph.cli import configs
from sitegraph.cli.arguments import DIFF_OUTPUTS, OUTPUTS, controls_in
from sitegraph.cli.delivery import Delivery
from sitegraph.cli.outputs import STDOUT, add_source_of_svg, asked_for, check_outputs, is_piped, show, to_stdout
from sitegraph.errors import OptionError
from sitegraph.options.config import files_named_by
from sitegraph.report import files, trend
from sitegraph.report.summary import Line
from sitegraph.store import history
from sitegraph.words import printable
lazy from sitegraph.cli.importing import import_crawl
lazy from sitegraph.cli.redirects import map_redirects
lazy from sitegraph.cli.sites import crawl_sites
lazy from sitegraph.options.location import locate

# What a file name that follows a flag ends in; a host's last label is none of these.
_FILE_ENDING = re.compile(
    r"^[^/]*\.(?:svg|png|pdf|dot|gv|html?|json|csv|graphml|mmd|drawio|md|xml|txt|text|out|log|db|sqlite3?)$", re.I
)


def crawl(args: Namespace) -> int:
    if args.sites or args.into:
        if args.section or args.segment:
            raise OptionError("Each site has its own sections and segments. Give the flag to sitegraph report.")
        return crawl_sites(args)
    args.source = args.source or _taken_by_flag(args, [*_with_default(OUTPUTS), "refresh", "resume"], _is_source)
    if args.save == STDOUT:
        raise OptionError("A crawl cannot be saved to standard output. Name a file, or use --json -.")
    if args.no_save and (args.save or args.resume):
        raise OptionError(f"--no-save contradicts {'--save' if args.save else '--resume'}. Drop one of them.")
    config = configs.for_crawl(args, args.source)
    configs.check_color_of_crawl(args, config)
    controls = controls_in(args)
    inputs = [args.source, args.save, args.resume, args.refresh, *configs.files_of(config), *files_named_by(controls)]
    delivery = Delivery(args, inputs)
    if args.no_save and not (delivery.lists_findings or args.fail_on or args.baseline):
        controls["keep_pages"] = False  # nothing would ever read them
    source = args.source or (config and config.source)
    if source and not (args.resume or args.refresh) and isinstance(place := locate(source), Path):
        delivery.check_against(place)
    configs.announce(config)
    site = sitegraph.crawl(
        args.source,
        save=args.save or not args.no_save,
        overwrite=args.overwrite,
        resume=args.resume,
        refresh=args.refresh,
        config=config,
        baseline=args.baseline,
        **controls,
    )
    if site.path and not (args.section or args.segment):
        trend.remember(site._graph, site._quick_audit(), site.path)
    try:
        site = site.cut(section=args.section, segment=args.segment)
    except OptionError as error:
        raise OptionError(f"{error} Then try sitegraph report {site.path}" if site.path else str(error)) from None
    status = delivery.make(site)
    return 130 if site.stopped_by == "interrupted" else status


def report(args: Namespace) -> int:
    args.crawl = args.crawl or _taken_by_flag(args, _with_default(OUTPUTS), _is_saved_crawl)
    config, settings = configs.for_audit(args)
    delivery = Delivery(args, [args.crawl, *configs.files_of(config)])
    site = sitegraph.load(args.crawl, config=config, baseline=args.baseline, **controls_in(args))
    configs.announce(config if settings else None)
    return delivery.make(site.cut(section=args.section, segment=args.segment))


def explain(args: Namespace) -> int:
    config, settings = configs.for_audit(args)
    explanation = sitegraph.load(args.crawl or history.newest_with(args.url), config=config).explain(args.url)
    configs.announce(config if settings else None)
    show([Line((explanation.to_text(None) if args.all else str(explanation)).rstrip())], {})
    return 0


def diff(args: Namespace) -> int:
    if not args.new and (first := _taken_by_flag(args, _with_default(DIFF_OUTPUTS), _is_saved_crawl)):
        args.old, args.new = first, args.old
    old, new = (args.old, args.new or history.successor_of(Path(args.old))) if args.old else history.last_two()
    if not all(pair.count("=") == 1 for pair in args.map):
        raise OptionError("--map takes OLD=NEW, as in --map https://staging.example.com=https://example.com")
    config, settings = configs.for_audit(args)
    before, after = (sitegraph.load(file, config=config) for file in (old, new))
    outputs = asked_for(args, DIFF_OUTPUTS)
    add_source_of_svg(outputs)
    check_outputs(outputs, [old, new, *configs.files_of(config)])
    configs.announce(config if settings else None)
    renames = dict(pair.split("=") for pair in args.map)
    changes = before.diff(after, map=renames, section=args.section, segment=args.segment)
    texts, written = {"json": changes.to_json, "markdown": changes.to_markdown}, []
    for name, (where, _) in outputs.items():
        data = texts[name]().encode() if name in texts else changes.render(name)
        if where == STDOUT:
            to_stdout([data])
        else:
            for site in (before, after):
                site._check_no_input(Path(where))
            written += files.write([(Path(where), [data])])
    if not is_piped(outputs):
        closing = [Line(printable(f"Wrote {', '.join(map(str, written))}."), "quiet")]
        show([Line(str(changes).rstrip()), *(closing if outputs.keys() - texts.keys() else [])], outputs)
    return 0


def redirects(args: Namespace) -> int:
    return map_redirects(args)


def mirror(args: Namespace) -> int:
    config = configs.for_crawl(args, args.url)
    configs.announce(config)
    copy = sitegraph.mirror(args.url, args.folder, config=config, **controls_in(args))
    show(map(Line, copy.summary().splitlines()), {})
    return 130 if copy.site.stopped_by == "interrupted" else 0


COMMANDS = {
    "crawl": crawl,
    "report": report,
    "explain": explain,
    "diff": diff,
    "import": lambda args: import_crawl(args),
    "redirects": redirects,
    "mirror": mirror,
}


def _with_default(outputs: dict[str, tuple[str, str]]) -> list[str]:
    return [name for name, (default, _) in outputs.items() if default]


def _taken_by_flag(args: Namespace, flags: Iterable[str], is_meant: Callable[[str], bool]) -> str | None:
    """In `--svg example.com` the flag has taken the argument. Give it back, and give the flag its default."""
    for name in flags:
        value = getattr(args, name)
        if isinstance(value, str) and is_meant(value):
            setattr(args, name, True)
            return value
    return None


def _is_source(value: str) -> bool:
    is_host = re.match(r"localhost\b|\[|[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", value) and not _FILE_ENDING.search(value)
    return "://" in value or Path(value).is_dir() or bool(is_host and not Path(value).is_file())


def _is_saved_crawl(value: str) -> bool:
    return value.endswith((".db", ".sqlite")) and Path(value).is_file()
