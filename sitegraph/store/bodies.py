"""Where a crawl's kept pages are: in its file, and until they get there, in memory or a temporary file."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet, finalize
from zlib import crc32

from sitegraph.errors import StoreError

SCHEMA = "CREATE TABLE bodies (id INTEGER PRIMARY KEY, body BLOB NOT NULL);"
DICTIONARY = -1  # the id of its row
_MOST_IN_MEMORY = 8_000_000  # bytes
_in_use: WeakSet[Bodies] = WeakSet()
_lock = threading.RLock()


class Bodies:
    def __init__(self, file: Path | None = None, dictionary: bytes = b"") -> None:
        self.file, self.dictionary = file, dictionary
        self._waiting: dict[int, bytes] = {}
        self._waiting_size = 0
        self._overflow: sqlite3.Connection | None = None
        self._reader: sqlite3.Connection | None = None
        with _lock:
            _in_use.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.file, self.dictionary, list(self.unsaved()))

    def put(self, url: int, compressed: bytes) -> int:
        self._waiting[url] = compressed
        self._waiting_size += len(compressed)
        if self._waiting_size > _MOST_IN_MEMORY:
            self._spill()
        return crc32(compressed)

    def get(self, url: int, checksum: int) -> bytes:
        with _lock, suppress(sqlite3.Error):
            body = self._waiting.get(url) or _body_in(self._overflow, url) or _body_in(self._opened(), url)
            if isinstance(body, bytes) and crc32(body) == checksum:
                return body
        raise self.lost()

    def lost(self) -> StoreError:
        return StoreError(
            f"Cannot read this crawl's pages from {self.file}: it is gone, replaced, in use or damaged. "
            "Load it again, or crawl again."
        )

    def close(self) -> None:
        with _lock:
            if self._reader:
                self._reader.close()
            self._reader = None

    def unsaved(self) -> Iterator[tuple[int, bytes]]:
        if self._overflow:
            yield from self._overflow.execute("SELECT id, body FROM bodies")
        yield from self._waiting.items()

    def saved_in(self, file: Path) -> None:
        if self._overflow:
            self._overflow.close()
        self.file, self._overflow, self._waiting, self._waiting_size = file, None, {}, 0

    def take_from(self, database: sqlite3.Connection) -> None:
        """Do without the file from now on."""
        for url, body in database.execute("SELECT id, body FROM bodies WHERE id >= 0"):
            self.put(url, body)
        self.file = None

    def _opened(self) -> sqlite3.Connection | None:
        if self.file and not self._reader:
            self._reader = sqlite3.connect(
                f"{self.file.as_uri()}?mode=ro", timeout=0.2, uri=True, check_same_thread=False
            )
        return self._reader

    def _spill(self) -> None:
        try:
            if not self._overflow:
                # With no name, SQLite makes a private file that goes when it is closed.
                self._overflow = sqlite3.connect("", check_same_thread=False)
                finalize(self, self._overflow.close)
                self._overflow.executescript(f"PRAGMA journal_mode = OFF; {SCHEMA}")
            with self._overflow:
                self._overflow.executemany("REPLACE INTO bodies VALUES (?, ?)", self._waiting.items())
        except sqlite3.Error as error:
            raise StoreError(
                f"Cannot keep the pages in a temporary file: {error}. Make room, or add --no-keep-pages."
            ) from None
        self._waiting, self._waiting_size = {}, 0


def rescue_from(file: Path) -> None:
    """The file is about to be replaced. Each crawl that this process loaded from it takes its pages along."""
    with _lock:
        for bodies in [each for each in _in_use if each.file == file]:
            with closing(bodies), suppress(sqlite3.Error):  # then `get` says so, should they ever be wanted
                if database := bodies._opened():
                    bodies.take_from(database)


def _body_in(database: sqlite3.Connection | None, url: int) -> object:
    rows = database.execute("SELECT body FROM bodies WHERE id = ?", (url,)).fetchall() if database else ()
    return rows[0][0] if rows else None


def _restored(file: Path | None, dictionary: bytes, unsaved: Iterable[tuple[int, bytes]]) -> Bodies:
    bodies = Bodies(file, dictionary)
    for url, body in unsaved:
        bodies.put(url, body)
    return bodies
