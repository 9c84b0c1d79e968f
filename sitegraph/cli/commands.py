"""What each command does. Each returns the exit status."""

import re
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import sitegraph
from sitegraph import history
from sitegraph.cli.arguments import DIFF_OUTPUTS, OUTPUTS, controls_in
from sitegraph.cli.delivery import Delivery
from sitegraph.cli.outputs import STDOUT, plan_outputs, show, to_stdout
from sitegraph.crawler.config import find_config
from sitegraph.errors import OptionError
from sitegraph.report import files
from sitegraph.report.summary import Line

# What a file name that follows a flag ends in; a host's last label is none of these.
_FILE_ENDING = re.compile(
    r"^[^/]*\.(?:svg|png|pdf|dot|gv|html?|json|csv|graphml|md|xml|txt|text|out|log|db|sqlite3?)$", re.I
)


def crawl(args: Namespace) -> int:
    if args.sites or args.into:
        from sitegraph.cli.sites import crawl_sites

        return crawl_sites(args)
    args.source = args.source or _taken_by_flag(
        args, {**_defaults(OUTPUTS), "refresh": True, "resume": True}, _is_source
    )
    if args.save == STDOUT:
        raise OptionError("A crawl cannot be saved to standard output. Name a file, or use --json -.")
    if args.no_save and (args.save or args.resume):
        raise OptionError(f"--no-save contradicts {'--save' if args.save else '--resume'}. Drop one of them.")
    controls = controls_in(args)
    config = args.config or find_config()
    inputs = [args.source, args.save, args.resume, args.refresh, config, *controls.get("urls", ())]
    delivery = Delivery(args, [*inputs, controls.get("cookie_file"), controls.get("ca_file")])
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
    status = delivery.make(site)
    return 130 if site.stopped_by == "interrupted" else status


def report(args: Namespace) -> int:
    args.crawl = args.crawl or _taken_by_flag(args, _defaults(OUTPUTS), _is_saved_crawl)
    config = args.config or find_config()
    delivery = Delivery(args, [args.crawl, config])
    return delivery.make(sitegraph.load(args.crawl, config=config, baseline=args.baseline, **controls_in(args)))


def explain(args: Namespace) -> int:
    explanation = sitegraph.load(args.crawl or history.newest_with(args.url), config=find_config()).explain(args.url)
    show([Line((explanation.to_text(None) if args.all else str(explanation)).rstrip())], {})
    return 0


def diff(args: Namespace) -> int:
    if not args.new and (first := _taken_by_flag(args, _defaults(DIFF_OUTPUTS), _is_saved_crawl)):
        args.old, args.new = first, args.old
    old, new = (args.old, args.new or history.successor_of(Path(args.old))) if args.old else history.last_two()
    outputs = plan_outputs({name: getattr(args, name) for name in DIFF_OUTPUTS}, [old, new])
    if not all(pair.count("=") == 1 for pair in args.map):
        raise OptionError("--map takes OLD=NEW, as in --map https://staging.example.com=https://example.com")
    before, after = (sitegraph.load(file, config=find_config()) for file in (old, new))
    changes = before.diff(after, map=dict(pair.split("=") for pair in args.map))
    for name, where in outputs.items():
        data = (changes.to_json() if name == "json" else changes.to_markdown()).encode()
        if where == STDOUT:
            to_stdout([data])
        else:
            files.write(Path(where), [data])
    if STDOUT not in outputs.values():
        show([Line(str(changes).rstrip())], outputs)
    return 0


def mirror(args: Namespace) -> int:
    copy = sitegraph.mirror(args.url, args.folder, config=args.config or find_config(), **controls_in(args))
    show(map(Line, copy.summary().splitlines()), {})
    return 130 if copy.site.stopped_by == "interrupted" else 0


COMMANDS = {"crawl": crawl, "report": report, "explain": explain, "diff": diff, "mirror": mirror}


def _defaults(outputs: dict[str, tuple[str, str]]) -> dict[str, object]:
    return {name: default for name, (default, _) in outputs.items() if default}


def _taken_by_flag(args: Namespace, defaults: dict[str, object], is_meant: Callable[[str], bool]) -> str | None:
    """In `--svg example.com` the flag has taken the argument. Give it back, and give the flag its default."""
    for name, default in defaults.items():
        value = getattr(args, name)
        if isinstance(value, str) and value != default and is_meant(value):
            setattr(args, name, default)
            return value
    return None


def _is_source(value: str) -> bool:
    is_host = re.match(r"localhost\b|\[|[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", value) and not _FILE_ENDING.search(value)
    return "://" in value or Path(value).is_dir() or bool(is_host and not Path(value).is_file())


def _is_saved_crawl(value: str) -> bool:
    return value.endswith((".db", ".sqlite")) and Path(value).is_file()
