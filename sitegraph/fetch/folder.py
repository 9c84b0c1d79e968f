"""A built site's folder, answering as a static host would."""

import mimetypes
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from sitegraph.fetch import Exchange, Fetcher, descriptors
from sitegraph.model.record import Failure
from sitegraph.urls import Place, Scope, canonical, could_be_page

_INDEX_FILES = ("index.html", "index.htm")
_PAGE_ENDINGS = (".html", ".htm", ".xhtml")
# Python's own table and not the machine's, so that a folder reads the same everywhere.
_TYPES = mimetypes.MimeTypes().types_map[True] | {".xhtml": "application/xhtml+xml"}

# A file or a folder, as the names that lead to it from the root.
Names = tuple[str, ...]


class Folder:
    """Finds files by walking directory listings: so `..` leads nowhere, and case always matters."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._listings: dict[Names, dict[str, os.DirEntry[str]]] = {}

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
        *folder, name = (os.fsdecode(unquote_to_bytes(part)) for part in path.partition("?")[0].split("/"))
        if len(folder) > 100:
            return None
        candidates = (name, f"{name}.html") if name else _INDEX_FILES
        files = ((*filter(None, folder), candidate) for candidate in candidates)
        return next((file for file in files if self.is_file(file)), None)

    def original(self, file: Names) -> Names | None:
        """The file that symbolic links on the way lead to; None if they lead out of the folder."""
        steps = (self.entry(file[: end + 1]) for end in range(len(file)))
        if not any(step and step.is_symlink() for step in steps):
            return file
        target = self.root.joinpath(*file).resolve()
        return target.relative_to(self.root).parts if target.is_relative_to(self.root) else None

    def pages(self) -> Iterator[Names]:
        """Every HTML file, shallowest first, apart from hidden ones and those behind symbolic links."""
        folders: list[Names] = [()]
        for folder in folders:
            for name, entry in sorted(self.entries(folder).items()):
                if name.startswith(".") or name == "node_modules":
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append((*folder, name))
                elif name.lower().endswith(_PAGE_ENDINGS) and entry.is_file(follow_symlinks=False):
                    yield (*folder, name)

    def url_of(self, file: Names, base: str) -> str:
        path = "/".join(quote(os.fsencode(name), safe="!$&'()*+,;=:@[]|") for name in file)
        folder = path[: path.rfind("/") + 1]
        return canonical(base + (folder if self.find(folder) == file else path)) or base


class FolderFetcher:
    def __init__(self, folder: Folder, scope: Scope, elsewhere: Fetcher | None, fallback: Names | None) -> None:
        self._folder, self._scope, self._elsewhere, self._fallback = folder, scope, elsewhere, fallback
        self._ended: list[Exchange] = []

    def start(self, exchange: Exchange) -> None:
        if self._elsewhere and self._scope.place(exchange.url) is Place.EXTERNAL:
            self._elsewhere.start(exchange)
            return
        try:
            self._answer(exchange)
        except OSError as error:
            descriptors.rule_out_lack(error)
            exchange.fail(Failure.UNREADABLE, error.strerror or "")
        self._ended.append(exchange)

    def poll(self, seconds: float) -> list[Exchange]:
        ended, self._ended = self._ended, []
        return ended + self._elsewhere.poll(0 if ended else seconds) if self._elsewhere else ended

    def abandon(self, exchange: Exchange) -> None:
        if exchange in self._ended:
            self._ended.remove(exchange)
        elif self._elsewhere:
            self._elsewhere.abandon(exchange)

    def close(self) -> None:
        if self._elsewhere:
            self._elsewhere.close()

    def _answer(self, exchange: Exchange) -> None:
        url, base = self._scope.respell(exchange.url), self._scope.prefix
        address, mark, query = url.partition("?")
        path = url[len(base) :]
        if url != exchange.url:
            exchange.begin(301, [("location", url)])
        elif url.startswith(base) and (file := self._folder.find(path)):
            self._send(file, exchange)
        elif address + "/" == base or self._folder.find(address[len(base) :] + "/"):
            exchange.begin(301, [("location", f"{address}/{mark}{query}")])
        elif self._fallback and could_be_page(url):
            self._send(self._fallback, exchange)
        else:
            exchange.begin(404, [])

    def _send(self, file: Names, exchange: Exchange) -> None:
        ending = os.path.splitext(file[-1])[1].lower()  # noqa: PTH122  (pathlib is slow for every file)
        content_type = _TYPES.get(ending, "application/octet-stream") if ending else ""
        if not self._folder.original(file):
            # It is there, so links to it are sound; but what it holds is not the site's to show.
            if ending in _PAGE_ENDINGS:
                exchange.fail(Failure.UNREADABLE, "a symbolic link out of the folder")
            else:
                exchange.begin(200, [("content-type", "application/octet-stream")])
            return
        with open(self._folder.entry(file) or "", "rb", buffering=0) as stream:  # noqa: PTH123
            exchange.begin(200, [("content-type", content_type)])
            while exchange.sink and (piece := stream.read(1 << 18)) and exchange.feed(piece):
                pass
