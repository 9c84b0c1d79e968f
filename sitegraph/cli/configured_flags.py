"""The gate, the outputs and the picture's style that a config holds, for the flags that were not typed."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from sitegraph import draw
from sitegraph.cli.arguments import OUTPUTS
from sitegraph.cli.delivery import STYLE, TEXT, shows_style
from sitegraph.cli.outputs import STDOUT, Output, add_source_of_svg, asked_for, files_of, is_piped
from sitegraph.crawler.setup.untrusted_files import check_found_files
from sitegraph.errors import OptionError
from sitegraph.options.config import Config
from sitegraph.report.files import identity

_OF_ONE_SITE = ("baseline", "focus", "section", "segment")


def fill_in(args: Namespace, config: Config) -> None:
    """A flag outranks the config, and `none` as its value only turns the config's off."""
    typed = {name for name, value in vars(args).items() if value is not None and value is not False}
    for name in typed.intersection([*config.outputs, *config.reporting]):
        if getattr(args, name) == "none":
            setattr(args, name, None)
    typed_outputs = asked_for(args, OUTPUTS)
    outputs = {name: output for name, output in _outputs(config, is_named=bool(args.config)) if name not in typed}
    if is_piped(typed_outputs):
        outputs = {name: output for name, output in outputs.items() if output.where != STDOUT}
    unused = typed | _of_no_use(args, config, typed_outputs, outputs)
    reporting = {name: value for name, value in config.reporting.items() if name not in unused}
    if not args.config:
        check_found_files(config, _files(outputs, reporting))
    for where, _ in outputs.values():
        with suppress(OSError):  # a fresh checkout lacks the folder; if it cannot be made, writing will say so
            Path(where).parent.mkdir(parents=True, exist_ok=True)
    vars(args).update(outputs | reporting)


def _outputs(config: Config, *, is_named: bool) -> list[tuple[str, Output]]:
    outputs = []
    for name, where in config.outputs.items():
        if isinstance(where, str):
            outputs.append((name, Output(where, is_named)))
        elif where and not OUTPUTS[name][0]:
            raise OptionError(f"In {config.path}: {name} has no default file. Give it a file name.")
        elif where:
            outputs.append((name, Output(OUTPUTS[name][0], is_named=False)))
    return outputs


def _of_no_use(args: Namespace, config: Config, typed: dict[str, Output], outputs: dict[str, Output]) -> set[str]:
    """The settings that this command has nothing to apply to."""
    try:
        draw.Style(**{name: value for name, value in config.reporting.items() if name in STYLE})
    except OptionError as error:
        raise OptionError(f"In {config.path}: {error}") from None
    names = set[str]()
    if not (shows_style(typed | outputs) or args.open or any(getattr(args, name) for name in STYLE)):
        names.update(STYLE)
    if "extract-text" not in typed | outputs:
        names.update(TEXT)
    if getattr(args, "sites", None):
        names.update(_OF_ONE_SITE)
    baseline = config.reporting.get("baseline")
    if baseline and identity(baseline) in (identity(output.where) for output in typed.values()):
        names.update(("baseline", "fail_on"))  # the baseline is being made anew, which accepts what is found
    return names


def _files(outputs: dict[str, Output], reporting: dict[str, Any]) -> list[tuple[str, Path]]:
    """Every file that these would read or write, each with its flag."""
    outputs = dict(outputs)
    add_source_of_svg(outputs)
    written = ((name, where) for name, output in outputs.items() for where, _ in files_of(name, output))
    files = [(name, Path(where)) for name, where in written if where != STDOUT]
    return [*files, ("baseline", reporting["baseline"])] if reporting.get("baseline") else files
