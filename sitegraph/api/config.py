"""A config file, read with the names of the outputs that it may ask for."""

import os
from pathlib import Path

from sitegraph.options.config import Config, read_config
from sitegraph.report.formats import FORMATS


def open_config(config: str | os.PathLike[str] | Config) -> Config:
    """One that is open already is not read again: it may have been a pipe, or have been checked."""
    if isinstance(config, Config):
        return config
    return read_config(Path(config), [name for name, format in FORMATS.items() if format.help])
