"""Opening a file that someone else wrote."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from sitegraph.fetch import descriptors
from sitegraph.importers.url_lists.types import UnreadableError


@contextmanager
def opened(file: Path) -> Iterator[IO[bytes]]:
    """Whatever goes wrong while it is read becomes an UnreadableError."""
    try:
        if file.exists() and not file.is_file():  # a pipe could be read only once
            raise UnreadableError("is a folder or a pipe. Name a file, or a ZIP of many")
        with file.open("rb") as stream:
            yield stream
    except UnreadableError:
        raise
    except Exception as error:  # each decoder has errors of its own, whose words may quote the file
        descriptors.rule_out_lack(error)
        if isinstance(error, OSError) and error.filename:
            raise UnreadableError(f"cannot be read: {error.strerror}") from error
        raise UnreadableError("is damaged or cut short. Export or download it again") from error
