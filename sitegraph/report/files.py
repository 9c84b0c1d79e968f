"""Writing outputs, and making sure beforehand that they can be written."""

import os
from collections.abc import Iterable
from pathlib import Path

from sitegraph.errors import OutputError


def check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise OutputError(f"{path} is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise OutputError(f"Cannot write {path}: there is no folder {path.parent}. Create it, or name another.")
        if path.is_file():
            with path.open("r+b") as file:
                if file.read(16) == b"SQLite format 3\0":
                    raise OutputError(f"{path} is a saved crawl or another database. Name another file.")
        elif not path.exists():  # trying is the only sure test
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY))
            path.resolve().unlink()
    except OSError as error:
        raise _cannot_write(path, error) from None


def write(path: Path, chunks: Iterable[bytes]) -> None:
    try:
        with path.open("wb") as file:
            file.writelines(chunks)
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: OSError) -> OutputError:
    return OutputError(f"Cannot write {path}: {error.strerror}. Name another file.")
