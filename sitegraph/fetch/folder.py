"""A built site's folder, and which of its files a path names."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from sitegraph.fetch import descriptors
from sitegraph.urls import canonical

_INDEX_FILES = ("index.html", "index.htm")
PAGE_ENDINGS = (".html", ".htm", ".xhtml")
_DEEPEST = 100  # folders

# A file or a folder, as the names that lead to it from the root.
Names = tuple[str, ...]


class Folder:
    """Finds files by walking directory listings: so `..` leads nowhere, and case always matters."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._listings: dict[Names, dict[str, os.DirEntry[str]]] = {}
        self._names_in_any_case: dict[Names, dict[str, str]] = {}

    def entries(self, folder: Names) -> dict[str, os.DirEntry[str]]:
        if folder not in self._listings:
            parent = self.entry(folder) if folder else self.root
            try:
                self._listings[folder] = {entry.name: entry for entry in os.scandir(parent)} if parent else {}
            except OSError as error:
                descriptors.rule_out_lack(error)
                self._listings[folder] = {}
        return self._listings[folder]

    def entry(self, names: Names) -> os.DirEntry[str] | None:
        return self.entries(names[:-1]).get(names[-1])

    def is_file(self, names: Names) -> bool:
        entry = self.entry(names)
        return entry is not None and (Path(entry).is_file() if entry.is_symlink() else entry.is_file())

    def find(self, path: str) -> Names | None:
        """The file that answers a URL's path below the base."""
        *folder, name = _names_in(path)
        if len(folder) > _DEEPEST:
            return None
        candidates = (name, f"{name}.html") if name else _INDEX_FILES
        files = ((*filter(None, folder), candidate) for candidate in candidates)
        return next((file for file in files if self.is_file(file)), None)

    def has_folder(self, path: str) -> bool:
        names = tuple(filter(None, _names_in(path)))
        return len(names) <= _DEEPEST and bool(self.entries(names))

    def in_own_case(self, path: str) -> str:
        """The path with its letters as the files have them."""
        names: Names = ()
        for name in _names_in(path)[: _DEEPEST + 2]:
            if names not in self._names_in_any_case:
                own = sorted(self.entries(names))
                spellings = (spelling for each in own for spelling in (each.removesuffix(".html"), each))
                self._names_in_any_case[names] = {spelling.lower(): spelling for spelling in spellings}
            names = (*names, self._names_in_any_case[names].get(name.lower(), name))
        return _path_of(names)

    def read(self, file: Names, most_bytes: int = -1) -> bytes:
        """Empty if it cannot be read, or lies outside the folder."""
        try:
            with self.root.joinpath(*file).open("rb") as stream:
                return stream.read(most_bytes) if self.original(file) else b""
        except OSError:
            return b""

    def original(self, file: Names) -> Names | None:
        """The file that symbolic links on the way lead to; None if they lead out of the folder."""
        steps = (self.entry(file[: end + 1]) for end in range(len(file)))
        if not any(step and step.is_symlink() for step in steps):
            return file
        target = self.root.joinpath(*file).resolve()
        return target.relative_to(self.root).parts if target.is_relative_to(self.root) else None

    def folders(self) -> Iterator[Names]:
        """The root and all below it, shallowest first, apart from hidden ones and those behind symbolic links."""
        folders: list[Names] = [()]
        for folder in folders:
            yield folder
            names = sorted(name for name, entry in self.entries(folder).items() if entry.is_dir(follow_symlinks=False))
            folders += ((*folder, name) for name in names if not name.startswith(".") and name != "node_modules")

    def pages(self) -> Iterator[Names]:
        """Every HTML file in those."""
        for folder in self.folders():
            for name, entry in sorted(self.entries(folder).items()):
                if name.lower().endswith(PAGE_ENDINGS) and name[0] != "." and entry.is_file(follow_symlinks=False):
                    yield (*folder, name)

    def url_of(self, file: Names, base: str) -> str:
        path = _path_of(file)
        folder = path[: path.rfind("/") + 1]
        return canonical(base + (folder if self.find(folder) == file else path)) or base


def _names_in(path: str) -> list[str]:
    return [os.fsdecode(unquote_to_bytes(part)) for part in path.partition("?")[0].split("/")]


def _path_of(names: Names) -> str:
    return "/".join(quote(os.fsencode(name), safe="!$&'()*+,;=:@[]|") for name in names)
