"""Controls from `sitegraph.toml`, or from `[tool.sitegraph]` in `pyproject.toml`."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from sitegraph.crawler.options import CONTROLS, read_control
from sitegraph.errors import OptionError

_FILE_CONTROLS = ("ca_file", "cookie_file", "urls")


def find_config() -> Path | None:
    """The config file in the working directory, if there is one."""
    own, project = Path("sitegraph.toml"), Path("pyproject.toml")
    if own.is_file():
        return own
    return project if project.is_file() and b"tool.sitegraph" in project.read_bytes() else None


def read_config(path: Path, only: Container[str] = CONTROLS) -> dict[str, Any]:
    """Controls other than `only` these are passed over: their secrets and files may be absent here."""
    import tomllib

    import webencodings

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
    controls = {key.lower().replace("-", "_"): value for key, value in table.items()}
    controls = {name: value for name, value in controls.items() if name in only or name not in CONTROLS}
    for name, value in controls.items():
        if name in _FILE_CONTROLS:
            controls[name] = _beside(path, value)
        try:
            read_control(name, controls[name])
        except OptionError as error:
            raise OptionError(f"In {path}: {error}") from None
    return controls


def _beside(config: Path, value: object) -> object:
    """File names are relative to the config file."""
    if isinstance(value, list):
        return [_beside(config, each) for each in value]
    return config.parent / value if isinstance(value, str) and not value.startswith("~") else value
