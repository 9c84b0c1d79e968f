"""What a mirror holds and which files it wrote, kept in a hidden folder so that it outlives a kill."""

import shutil
import sqlite3
from compression.zstd import decompress
from pathlib import Path

from msgspec import Struct, msgpack
from xxhash import xxh3_128_hexdigest

from sitegraph.crawler.hooks import Response
from sitegraph.errors import OutputError
from sitegraph.mirroring.names import download_ending, file_name
from sitegraph.mirroring.rewriting import REWRITTEN_TYPES
from sitegraph.model.packing import squeezed
from sitegraph.parse.types import Document

HOME = ".sitegraph-mirror"

# A write-ahead log makes each change a commit that costs no flush. With the exclusive lock it needs no shared memory.
_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS entries (url TEXT PRIMARY KEY, entry BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS originals (url TEXT PRIMARY KEY, body BLOB NOT NULL);
COMMIT
"""


class Entry(Struct, gc=False):
    """What the mirror knows of one URL."""

    content_type: str = ""  # empty if it has no body here
    charset: str = ""
    refresh: str = ""  # the Refresh header
    leads_to: str = ""  # for a redirect or an alias, the URL whose file serves in its place
    fragment: str | None = None  # which the redirect puts in the place of a link's
    name: str = ""  # its file's path below the folder, once it has one
    digests: tuple[str, ...] = ()  # of what was last written there, and of what that replaced
    ending: str = ""  # of the name that the server gave a download


class Original(Struct, gc=False):
    """A page or a stylesheet as it was served."""

    url: str
    entry: Entry
    compressed: bytes

    def document(self) -> Document:
        entry = self.entry
        return Document(self.url, decompress(self.compressed), entry.content_type, entry.charset, entry.refresh)


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder, self.home = folder, folder / HOME
        self._waiting = self.home / "waiting"
        if self.home.is_symlink() or any(path.is_symlink() for path in self.home.glob("*")):
            raise OutputError(f"{self.home} is or holds a symbolic link. Remove that, or name another folder.")
        self._waiting.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(self.home / "ledger.db", timeout=0.2, isolation_level=None)
        try:
            self._database.executescript(_SET_UP)
            rows = self._database.execute("SELECT url, entry FROM entries")
            self.entries = {url: msgpack.decode(entry, type=Entry) for url, entry in rows}
        except BaseException:
            self._database.close()
            raise
        for leftover in self.home.glob("sitegraph-*"):  # a killed run's half downloads
            shutil.rmtree(leftover)

    def keep(self, response: Response) -> None:
        """The crawl's `on_page`. Pages and styles are kept as served, since their links depend on what else comes."""
        url, content_type = response.url, response.content_type or "application/octet-stream"
        if not response.in_scope or response.problem or not 200 <= response.status < 300:
            return
        if response.file and content_type not in REWRITTEN_TYPES:
            response.file.replace(self.waiting_file(url))
        elif (body := response.file.read_bytes() if response.file else response.body) is not None:
            self._database.execute("REPLACE INTO originals VALUES (?, ?)", (url, squeezed(body)))
        else:
            return
        entry = Entry(content_type, response.charset, response.headers.get("refresh", ""))
        entry.ending = download_ending(response.headers.get("content-disposition", ""))
        if (old := self.entries.get(url)) and file_name(url, old.content_type) == file_name(url, content_type):
            entry.name, entry.digests = old.name, old.digests
        self.put(url, entry)

    def put(self, url: str, entry: Entry) -> None:
        self.entries[url] = entry
        self._database.execute("REPLACE INTO entries VALUES (?, ?)", (url, msgpack.encode(entry)))

    def holds(self, url: str) -> bool:
        """Whether the URL's body is here, so that it need not be downloaded."""
        entry = self.entries.get(url)
        if not entry or not entry.content_type:
            return False
        is_in_place = bool(entry.name) and (self.folder / entry.name).is_file()
        return is_in_place or self.has_original(url) or self.waiting_file(url).exists()

    def has_original(self, url: str) -> bool:
        """Whether the URL's file is made by rewriting what was served."""
        is_rewritten = self.entries[url].content_type in REWRITTEN_TYPES
        return is_rewritten and bool(self._database.execute("SELECT 1 FROM originals WHERE url = ?", (url,)).fetchone())

    def original(self, url: str) -> Original:
        (body,) = self._database.execute("SELECT body FROM originals WHERE url = ?", (url,)).fetchone()
        return Original(url, self.entries[url], body)

    def waiting_file(self, url: str) -> Path:
        """Where a URL's next file waits to be moved into place."""
        return self._waiting / xxh3_128_hexdigest(url.encode())

    def close(self) -> None:
        self._database.close()
