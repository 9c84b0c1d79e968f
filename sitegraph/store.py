"""A Crawl in a SQLite file, written as it grows. docs/saved-crawls.md describes the format."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec

from sitegraph.errors import StoreError
from sitegraph.model import Crawl, Record, Skip, State, Stats, UrlTable
from sitegraph.urls import Scope

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"sGrf")
_COMMIT_EVERY = 0.4  # seconds

_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE crawl (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE urls (id INTEGER PRIMARY KEY, url TEXT NOT NULL);
CREATE TABLE records (
    id INTEGER PRIMARY KEY REFERENCES urls, state TEXT NOT NULL, status INTEGER, problem TEXT,
    content_type TEXT, size INTEGER, digest INTEGER, is_html INTEGER, is_read INTEGER, is_partial INTEGER,
    title TEXT, noindex INTEGER, redirect INTEGER REFERENCES urls, redirect_fragment TEXT, etag TEXT,
    modified TEXT, targets BLOB, roles BLOB, links BLOB, anchors BLOB, fragments BLOB, checksum INTEGER
);
CREATE TABLE skipped (id INTEGER PRIMARY KEY REFERENCES urls, reason TEXT NOT NULL);
CREATE TABLE known (id INTEGER PRIMARY KEY REFERENCES urls, listed_in TEXT NOT NULL);
CREATE TABLE depths (id INTEGER PRIMARY KEY REFERENCES urls, depth INTEGER NOT NULL);
CREATE VIEW pages AS
    SELECT urls.url, state, status, depth, title, content_type, size, is_html, is_read, noindex, problem,
           target.url AS redirects_to, length(roles) AS link_targets
    FROM records JOIN urls USING (id) LEFT JOIN depths USING (id)
    LEFT JOIN urls AS target ON target.id = records.redirect;
"""
_COLUMNS = ", ".join(Record.__struct_fields__)
_PUT_RECORD = f"REPLACE INTO records (id, {_COLUMNS}, checksum) VALUES (?{', ?' * len(Record.__struct_fields__)}, ?)"


class Header(msgspec.Struct):
    """The `crawl` table: the fields of a Crawl that do not grow with the site."""

    source: str
    scope: Scope
    controls: dict[str, Any]
    began: str
    max_redirects: int
    signed_in: bool
    uses_cookies: bool
    start: int
    stopped: Skip | None
    traps: dict[str, int]
    notes: list[str]
    stats: Stats


class Writer:
    """Keeps a file up to date with a crawl, and locked against other crawls."""

    def __init__(self, path: Path, crawl: Crawl, database: sqlite3.Connection | None, overwrite: bool) -> None:
        self.path, self.crawl = path, crawl
        self._database, self._overwrite = database, overwrite
        self._urls_saved = len(crawl.urls) if database else 0
        self._urls_checksum = _checksum_of_urls(crawl.urls[: self._urls_saved])
        self._changed: list[int] = []
        self._committed = 0.0

    @classmethod
    def create(cls, path: Path, crawl: Crawl, overwrite: bool) -> "Writer":
        """The file appears with the first commit, so a crawl that cannot start leaves none."""
        if path.exists():
            read_header(path)  # whatever else it is, it is not ours to replace
            if not overwrite:
                raise StoreError(f"{path} already holds a crawl. Name another file, or add --resume or --overwrite.")
        if not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
            raise StoreError(
                f"Cannot save the crawl in {path.parent}. Name another place with --save, or add --no-save."
            )
        return cls(path, crawl, None, overwrite)

    @classmethod
    def reopen(cls, path: Path) -> "Writer":
        with _reading(path):
            database = _open(path)
            try:
                _lock(database)
                return cls(path, _read(database), database, False)
            except BaseException:
                database.close()
                raise

    def mark(self, changed: Iterable[int]) -> None:
        """These URLs' records are new or gone."""
        self._changed += changed

    def commit_if_due(self) -> None:
        if time.monotonic() > self._committed + _COMMIT_EVERY:
            self._commit(None)

    def finish(self, depths: Mapping[int, int]) -> None:
        self._commit(depths)

    def close(self) -> None:
        if self._database:
            self._database.close()

    def _commit(self, depths: Mapping[int, int] | None) -> None:
        try:
            if self._database:
                self._write(self._database, depths)
            else:
                self._create(depths)
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            remedy = "Make room, then add --resume" if self._database else "Name another place with --save"
            raise StoreError(f"Cannot save the crawl to {self.path}: {cause}. {remedy}.") from None
        self._committed = time.monotonic()

    def _create(self, depths: Mapping[int, int] | None) -> None:
        # Built aside and then renamed, so that a file under its real name is always a whole crawl.
        draft = self.path.with_name(f".{self.path.name}.{os.getpid()}")
        try:
            with closing(sqlite3.connect(draft)) as database:
                database.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {_SCHEMA}")
                self._write(database, depths)
            self.path.touch(exist_ok=self._overwrite)
            Path(f"{self.path}-journal").unlink(missing_ok=True)  # a killed crawl's, which would be replayed
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)
        self._database = _open(self.path)
        _lock(self._database)

    def _write(self, database: sqlite3.Connection, depths: Mapping[int, int] | None) -> None:
        crawl, records = self.crawl, self.crawl.records
        new_urls = crawl.urls[self._urls_saved :]
        checksum = _checksum_of_urls(new_urls, self._urls_checksum)
        header = {name: getattr(crawl, name) for name in Header.__struct_fields__}
        header |= {"urls_checksum": checksum, "records": len(records)}
        # Until the last commit, a file must read as the interrupted crawl that it would be after a kill.
        header["stopped"] = Skip.INTERRUPTED if depths is None else crawl.stopped
        changed = sorted(set(self._changed))
        with database:
            database.executemany("INSERT INTO urls VALUES (?, ?)", enumerate(new_urls, self._urls_saved))
            database.executemany("DELETE FROM records WHERE id = ?", [(u,) for u in changed if u not in records])
            database.executemany(_PUT_RECORD, (_row(url, records[url]) for url in changed if url in records))
            rows = [(key, _to_json(value)) for key, value in header.items()]
            database.executemany("REPLACE INTO crawl VALUES (?, ?)", rows)
            if depths is not None:
                for table, values in (("skipped", crawl.skipped), ("known", crawl.known), ("depths", depths)):
                    database.execute(f"DELETE FROM {table}")
                    database.executemany(f"INSERT INTO {table} VALUES (?, ?)", values.items())
        self._urls_saved, self._urls_checksum, self._changed = len(crawl.urls), checksum, []


def load(path: Path) -> Crawl:
    with _reading(path), closing(_open(path)) as database:
        database.execute("BEGIN")
        return _read(database)


def read_header(path: Path) -> Header:
    with _reading(path), closing(_open(path)) as database:
        return msgspec.convert(_settings(database), Header)


def _open(path: Path) -> sqlite3.Connection:
    # SQLite's own header says whose file it is. Looking there first leaves a stranger's file untouched.
    with path.open("rb") as file:
        head = file.read(100)
    if not head.startswith(b"SQLite format 3\0") or int.from_bytes(head[68:72]) != _APPLICATION_ID:
        raise StoreError(f"{path} is not a saved crawl. Name another file.")
    if (version := int.from_bytes(head[60:64])) > FORMAT_VERSION:
        raise StoreError(f"{path} was saved by a newer sitegraph (format {version}). Upgrade sitegraph to open it.")
    return sqlite3.connect(path, timeout=0.2)


def _lock(database: sqlite3.Connection) -> None:
    database.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot open {path}: {error.strerror}. Name a file that a crawl has saved.") from None
    except (sqlite3.Error, ValueError, TypeError, KeyError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            raise StoreError(f"{path} is in use by another crawl. Wait for it to end, or stop it.") from None
        if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL")):
            raise StoreError(f"Cannot use {path}: {error}. Copy it to where it can be written.") from None
        raise StoreError(f"{path} is damaged. Restore it from a backup, or crawl again.") from None


def _settings(database: sqlite3.Connection) -> dict[str, Any]:
    return {key: msgspec.json.decode(value) for key, value in database.execute("SELECT key, value FROM crawl")}


def _read(database: sqlite3.Connection) -> Crawl:
    settings = _settings(database)
    crawl = Crawl(**msgspec.structs.asdict(msgspec.convert(settings, Header)))
    crawl.urls = UrlTable([url for (url,) in database.execute("SELECT url FROM urls ORDER BY id")])
    for url, state, *columns, checksum in database.execute(f"SELECT id, {_COLUMNS}, checksum FROM records"):
        record = crawl.records[url] = Record(State(state), *columns)
        if checksum != _checksum(url, record):
            raise ValueError("checksum")
    crawl.skipped = {url: Skip(reason) for url, reason in database.execute("SELECT id, reason FROM skipped")}
    crawl.known = dict(database.execute("SELECT id, listed_in FROM known"))
    is_whole = _checksum_of_urls(crawl.urls) == settings["urls_checksum"] and len(crawl.records) == settings["records"]
    if not is_whole or max((crawl.start, *crawl.skipped, *crawl.known)) >= len(crawl.urls):
        raise ValueError("checksum")
    return crawl


def _row(url: int, record: Record) -> tuple[object, ...]:
    state, *columns = msgspec.structs.astuple(record)
    return url, state.value, *columns, _checksum(url, record)


def _checksum(url: int, record: Record) -> int:
    """SQLite notices damage to its own structure, but not to values."""
    facts = f"{url} {record.status} {record.redirect} {record.title}".encode()
    return crc32(b"".join((facts, record.targets, record.roles, record.links, record.anchors, record.fragments)))


def _checksum_of_urls(urls: list[str], so_far: int = 0) -> int:
    for url in urls:
        so_far = crc32(url.encode(), so_far)
    return so_far


def _to_json(value: object) -> str:
    return msgspec.json.encode(value, order="deterministic").decode()
