"""A source, controls, a gate and outputs from `sitegraph.toml`, or from `[tool.sitegraph]` in `pyproject.toml`."""

import os
from collections.abc import Collection, Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
lazy import tomllib

lazy import webencodings

from sitegraph.errors import OptionError, StartError
from sitegraph.options import values
from sitegraph.options.location import locate
from sitegraph.options.table import CONTROLS, read_control
from sitegraph.words import did_you_mean

FILE_CONTROLS = ("ca_file", "cookie_file", "introduction_file", "link_cache", "logo", "sources", "urls")
#: The flags of `crawl` and `report` that are neither controls nor outputs.
_REPORTING: dict[str, values.Reader] = {
    "fail_on": values.optional(values.one_of("error", "warning", "info")),
    "baseline": values.optional(values.text),
    "view": values.text,
    "color": values.text,
    "focus": values.text,
    "max_nodes": values.whole(0),
    "skip_repeated": values.switch,
    "skip_asides": values.switch,
    "section": values.many(values.text),
    "segment": values.many(values.text),
}


class Config(NamedTuple):
    """A config file as it is written, except that its paths lead from the working directory."""

    path: Path
    source: str | Path | None  # a whole URL, or a folder
    controls: dict[str, Any]
    # Only the command acts on these two.
    reporting: dict[str, Any]
    outputs: dict[str, str | bool]  # by format: a file or "-", or whether to write its default file

    def checked(self, name: str) -> Any:
        """A control's value, with each `${NAME}` filled in."""
        try:
            return read_control(name, self.controls[name])
        except OptionError as error:
            raise OptionError(f"In {self.path}: {error}") from None

    def settings(self, only: Container[str] = CONTROLS) -> dict[str, Any]:
        """Controls other than `only` these are passed over: their secrets and files may be absent here."""
        controls = {name: value for name, value in self.controls.items() if name in only or name not in CONTROLS}
        for name in controls:
            self.checked(name)
        return controls

    @property
    def files(self) -> list[Path]:
        """Itself, and those that it names."""
        return [self.path, *files_named_by(self.controls)]


def find_config() -> Path | None:
    """The config file in the working directory, if there is one."""
    own, project = Path("sitegraph.toml"), Path("pyproject.toml")
    if own.is_file():
        return own
    with suppress(OSError):
        if project.is_file() and b"tool.sitegraph" in project.read_bytes():
            return project
    return None


def read_config(path: Path, formats: Collection[str]) -> Config:
    """`formats` are the names of the outputs."""
    table = {key.lower().replace("-", "_").replace("colour", "color"): value for key, value in _table(path).items()}
    source = _source(path, table.pop("source")) if "source" in table else None
    format_of = {format.replace("-", "_"): format for format in formats}
    controls, reporting, outputs = {}, {}, {}
    for key, value in table.items():
        try:
            if key in CONTROLS:
                controls[key] = _beside(path, value) if key in FILE_CONTROLS else value
            elif key in _REPORTING:
                reporting[key] = _REPORTING[key](value)
            elif key in format_of:
                outputs[format_of[key]] = _output(path, value)
            elif not did_you_mean(key, CONTROLS) and (hint := did_you_mean(key, [*_REPORTING, *format_of])):
                raise ValueError(f"is no setting.{hint}")
            else:
                controls[key] = value  # `settings` says what is wrong with it
        except ValueError as error:
            raise OptionError(f"In {path}: {key.replace('_', '-')} {error}" + _stop(error)) from None
    if reporting.get("baseline"):
        reporting["baseline"] = _beside(path, reporting["baseline"])
    return Config(path, source, controls, reporting, outputs)


def _stop(error: ValueError) -> str:
    return "" if str(error).endswith("?") else "."


def _output(config: Path, value: object) -> str | bool:
    if isinstance(value, bool):
        return value
    if not isinstance(value, str):
        raise ValueError(f"must be a file name, true or false, not {value!r}")
    return value if value == "-" else str(_beside(config, values.text(value)))


def files_named_by(controls: Mapping[str, Any]) -> list[Path]:
    named = (file for name in FILE_CONTROLS for file in values.listed(controls.get(name)))
    return [values.path_of(file) for file in named if isinstance(file, str | os.PathLike)]


def _table(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(webencodings.decode(path.read_bytes(), "utf-8")[0])
    except OSError as error:
        raise OptionError(f"Cannot read {path}: {error.strerror}. Check the name given to --config.") from None
    except (ValueError, RecursionError) as error:  # an endless number or nesting is no TOMLDecodeError
        raise OptionError(f"{path} is not valid TOML: {error}. Correct it there.") from None
    if "tool" in table or path.name == "pyproject.toml":
        for key in ("tool", "sitegraph"):
            table = table.get(key, {})
            if not isinstance(table, dict):
                raise OptionError(f"In {path}: {key} must be a table. Put the options under [tool.sitegraph].")
    return table


def _source(config: Path, value: object) -> str | Path:
    """What is no URL is a folder, though it may not have been built yet."""
    try:
        written = values.text(value)
        folder = config.parent / values.path_of(written)
        if "://" in written:
            return str(locate(written))
    except ValueError as error:
        raise OptionError(f"In {config}: source {error}.") from None
    except StartError as error:
        raise OptionError(f"In {config}: {error}") from None
    if not os.path.exists(folder):  # noqa: PTH110  (pathlib's raises on a long name)
        with suppress(StartError):
            return str(locate(written + "#")).removesuffix("#")  # no folder in the working directory has this name
    return folder


def _beside(config: Path, value: object) -> object:
    """File names are relative to the config file."""
    if isinstance(value, list):
        return [_beside(config, each) for each in value]
    return config.parent / values.path_of(value) if isinstance(value, str) else value
