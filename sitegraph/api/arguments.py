"""What callers pass to the public functions. A wrong argument gets one short line."""

import os
from pathlib import Path

from sitegraph.errors import OptionError
from sitegraph.words import described


def wrong(name: str, wanted: str, given: object) -> OptionError:
    return OptionError(f"{name} takes {wanted}, not {described(given)}.")


def path(name: str, given: object) -> Path:
    text = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(text, str) or not text or "\0" in text or len(text) > 4096:
        raise wrong(name, "a file's path", given)
    return Path(text)
