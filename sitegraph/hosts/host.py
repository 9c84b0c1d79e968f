"""What sets one host apart from another."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import webencodings

from sitegraph.errors import StartError
from sitegraph.fetch.folder import Folder, Names
from sitegraph.hosts.rules import Rule
from sitegraph.words import byte_size, clip

_LARGEST_FILE = 5_000_000  # bytes, which hold some 100,000 rules

#: For a path below the base: the file that answers it, or the path that it is sent on to, or None.
Found = Names | str | None


def find_plainly(folder: Folder, path: str) -> Found:
    """As GitHub Pages does, and most servers."""
    return folder.find(path) or (path + "/" if folder.find(path + "/") else None)


@dataclass
class Host:
    name: str
    rules: list[Rule] = field(default_factory=list)
    find: Callable[[Folder, str], Found] = find_plainly
    #: The path that it redirects another spelling to before it looks at any rule.
    respell: Callable[[str], str] = str
    serves_home_for_missing: bool = False
    notes: list[str] = field(default_factory=list)


class RulesFile(NamedTuple):
    path: Path
    name: str  # from the folder
    text: str

    @classmethod
    def read(cls, path: Path, folder: Folder) -> RulesFile:
        file = cls(path, Path(os.path.relpath(path, folder.root)).as_posix(), "")
        try:
            with path.open("rb") as stream:
                content = stream.read(_LARGEST_FILE + 1)
        except OSError as error:
            raise file.unusable(error.strerror or "it cannot be opened") from None
        if len(content) > _LARGEST_FILE:
            raise file.unusable(f"it is larger than {byte_size(_LARGEST_FILE)}")
        text = webencodings.decode(content, "utf-8")[0]
        return file._replace(text=text.replace("\r\n", "\n").replace("\r", "\n"))

    def unusable(self, cause: str) -> StartError:
        return StartError(
            f"Cannot use {self.path}: {clip(cause, 100)}. Correct it, or add --host plain to leave it out."
        )

    def publishes(self, folder: Folder, *names: object) -> bool:
        """Whether the folder is the one that these settings of the file lead to."""
        path = os.path.join(self.path.parent, *(str(name).strip("/") for name in names))  # noqa: PTH118
        return "\0" not in path and os.path.realpath(path) == str(folder.root)
