"""A source and controls from `sitegraph.toml`, or from `[tool.sitegraph]` in `pyproject.toml`."""

import os
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
lazy import tomllib

lazy import webencodings

from sitegraph.errors import OptionError, StartError
from sitegraph.options import values
from sitegraph.options.location import locate
from sitegraph.options.table import CONTROLS, read_control

FILE_CONTROLS = ("ca_file", "cookie_file", "urls")


class Config(NamedTuple):
    """A config file as it is written, except that its paths lead from the working directory."""

    path: Path
    source: str | Path | None  # a whole URL, or a folder
    controls: dict[str, Any]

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


def open_config(config: str | os.PathLike[str] | Config) -> Config:
    """One that is open already is not read again: it may have been a pipe, or have been checked."""
    if isinstance(config, Config):
        return config
    path = Path(config)
    controls = {key.lower().replace("-", "_"): value for key, value in _table(path).items()}
    source = _source(path, controls.pop("source")) if "source" in controls else None
    files = {name: _beside(path, controls[name]) for name in FILE_CONTROLS if name in controls}
    return Config(path, source, controls | files)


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
            if not isinstance(table := table.get(key, {}), dict):
                raise OptionError(f"In {path}: {key} must be a table. Put the controls under [tool.sitegraph].")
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
