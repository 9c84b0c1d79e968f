"""A Crawl in a SQLite file, written as it grows. docs/saved-crawls.md describes the format."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args
from zlib import crc32

import msgspec

from sitegraph.errors import StoreError
from sitegraph.model.crawl import Crawl, Listing, ListKind, UrlTable
from sitegraph.model.record import Record
from sitegraph.model.skips import Skip
from sitegraph.store import bodies, migrations
from sitegraph.store.bodies import Bodies

FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"sGrf")
_SQLITE = b"SQLite format 3\0"
_COMMIT_EVERY = 0.4  # seconds
# POSIX takes away all of a process's locks on a file when it closes any handle on it. So the files that
# this process is writing are never opened again, even to find that they are locked.
_being_written: set[Path] = set()

_TYPES: dict[Any, str] = {int: "INTEGER", bool: "INTEGER", float: "REAL", bytes: "BLOB"}
# A Record's fields are its columns, so a new fact needs nothing here.
_FIELDS = {field.name: (get_args(field.type) or [field.type])[0] for field in msgspec.structs.fields(Record)}
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE crawl (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE urls (id INTEGER PRIMARY KEY, url TEXT NOT NULL);
CREATE TABLE records (
    id INTEGER PRIMARY KEY REFERENCES urls,
    {", ".join(f"{name} {_TYPES.get(kind, 'TEXT')}" for name, kind in _FIELDS.items())},
    checksum INTEGER
);
CREATE TABLE skipped (id INTEGER PRIMARY KEY REFERENCES urls, reason TEXT NOT NULL);
CREATE TABLE known (id INTEGER PRIMARY KEY REFERENCES urls, listed_in TEXT NOT NULL, kind TEXT NOT NULL);
CREATE TABLE listed (id INTEGER PRIMARY KEY REFERENCES urls, visits INTEGER NOT NULL);
CREATE TABLE depths (id INTEGER PRIMARY KEY REFERENCES urls, depth INTEGER NOT NULL);
{bodies.SCHEMA}
CREATE VIEW pages AS
    SELECT urls.url, state, status, depth, title, content_type, size, is_html, is_read, noindex, problem,
           target.url AS redirects_to, length(roles) AS link_targets
    FROM records JOIN urls USING (id) LEFT JOIN depths USING (id)
    LEFT JOIN urls AS target ON target.id = records.redirect;
"""
_TABLES_OF_URLS = ("skipped", "known", "listed")  # each is the field of a Crawl that has its name
_SAVED_APART = ("urls", "records", "options", "kept", *_TABLES_OF_URLS)
_HEADER = [field.name for field in fields(Crawl) if field.name not in _SAVED_APART]


class Writer:
    """Keeps a file up to date with a crawl, and locked against other crawls."""

    def __init__(self, path: Path, crawl: Crawl, database: sqlite3.Connection | None, overwrite: bool) -> None:
        self.path, self.crawl = path, crawl
        self._database, self._overwrite = database, overwrite
        self._urls_saved = len(crawl.urls) if database else 0
        self._urls_checksum = _checksum_of_urls(crawl.urls[: self._urls_saved])
        # A file of an earlier layout is not edited, but replaced whole by the first commit.
        self._is_outdated = database is not None and not _is_current(database)
        if self._is_outdated:
            self._overwrite, self._urls_saved, self._urls_checksum = True, 0, 0
            if database and isinstance(crawl.kept, Bodies):
                crawl.kept.take_from(database)
        # A running crawl hands its pages over to the file. A finished one is only copied there.
        self._takes_pages = database is not None or not crawl.records
        self._has_dictionary = False
        self._changed: list[int] = list(crawl.records) if self._is_outdated else []
        self._committed = 0.0
        self._target = path.resolve()
        if database:
            _being_written.add(self._target)

    @classmethod
    def create(cls, path: Path, crawl: Crawl, overwrite: bool) -> Writer:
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
    def reopen(cls, path: Path) -> Writer:
        with _reading(path):
            database = _open(path)
            try:
                _lock(database)
                return cls(path, _read(database, path), database, False)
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
            _being_written.discard(self._target)

    def _commit(self, depths: Mapping[int, int] | None) -> None:
        try:
            if self._database and not self._is_outdated:
                self._write(self._database, depths)
            else:
                self._create(depths)
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            remedy = "Make room, then add --resume" if self._database else "Name another place with --save"
            raise StoreError(f"Cannot save the crawl to {self.path}: {cause}. {remedy}.") from None
        if self._takes_pages and isinstance(self.crawl.kept, Bodies):
            self.crawl.kept.saved_in(self._target)
        self._committed = time.monotonic()

    def _create(self, depths: Mapping[int, int] | None) -> None:
        # Built aside and then renamed, so that a file under its real name is always a whole crawl.
        path = self._target
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with closing(sqlite3.connect(draft)) as database:
                database.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {_SCHEMA}")
                self._write(database, depths)
            path.touch(exist_ok=self._overwrite)
            self.close()
            bodies.rescue_from(path)
            Path(f"{path}-journal").unlink(missing_ok=True)  # a killed crawl's, which would be replayed
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        self._database, self._is_outdated = _open(path), False
        _being_written.add(path)
        _lock(self._database)

    def _write(self, database: sqlite3.Connection, depths: Mapping[int, int] | None) -> None:
        crawl, records = self.crawl, self.crawl.records
        new_urls = crawl.urls[self._urls_saved :]
        checksum = _checksum_of_urls(new_urls, self._urls_checksum)
        header = {name: getattr(crawl, name) for name in _HEADER}
        header["controls"] = crawl.options.without_cover().changed()
        header |= {"urls_checksum": checksum, "records": len(records)}
        # Until the last commit, a file must read as the interrupted crawl that it would be after a kill.
        header["stopped"] = Skip.INTERRUPTED if depths is None else crawl.stopped
        header["other_listings"] = {} if depths is None else msgspec.to_builtins(crawl.other_listings, str_keys=True)
        tables = {name: [] if depths is None else _rows(getattr(crawl, name)) for name in _TABLES_OF_URLS}
        settings = {key: msgspec.json.encode(value, order="deterministic").decode() for key, value in header.items()}
        settings["checksum"] = str(_checksum([_rows(settings), *tables.values()]))
        changed = sorted(set(self._changed))
        with database:
            database.executemany("INSERT INTO urls VALUES (?, ?)", enumerate(new_urls, self._urls_saved))
            database.executemany("DELETE FROM records WHERE id = ?", [(u,) for u in changed if u not in records])
            _put(database, "records", (_row(url, records[url]) for url in changed if url in records))
            _put(database, "bodies", self._new_bodies())
            for table, rows in {"crawl": _rows(settings), **tables, "depths": _rows(depths or {})}.items():
                database.execute(f"DELETE FROM {table}")
                _put(database, table, rows)
        self._urls_saved, self._urls_checksum, self._changed = len(crawl.urls), checksum, []

    def _new_bodies(self) -> Iterator[tuple[int, bytes]]:
        if not isinstance(kept := self.crawl.kept, Bodies):
            return
        if not self._has_dictionary:
            yield bodies.DICTIONARY, kept.dictionary
            self._has_dictionary = bool(kept.dictionary)
        if self._takes_pages:
            yield from kept.unsaved()
        else:
            with closing(kept):
                records = sorted(self.crawl.records.items())
                yield from ((url, kept.get(url, record.kept)) for url, record in records if record.kept is not None)


def load(path: Path) -> Crawl:
    with _reading(path), closing(_open(path)) as database:
        database.execute("BEGIN")
        return _read(database, path)


def read_header(path: Path) -> Crawl:
    """The crawl less all that grows with the site."""
    with _reading(path), closing(_open(path)) as database:
        return _header(dict(database.execute("SELECT key, value FROM crawl")))


def is_database(path: Path) -> bool:
    return path.resolve() in _being_written or _head_of(path).startswith(_SQLITE)


def _head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(100)


def _in_use(path: Path) -> StoreError:
    return StoreError(f"{path} is in use by another crawl. Wait for it to end, or stop it.")


def _open(path: Path) -> sqlite3.Connection:
    if path.resolve() in _being_written:
        raise _in_use(path)
    # SQLite's own header says whose file it is. Looking there first leaves a stranger's file untouched.
    head = _head_of(path)
    if not head.startswith(_SQLITE) or int.from_bytes(head[68:72]) != _APPLICATION_ID:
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
    except (sqlite3.Error, ValueError, TypeError, KeyError, AttributeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            raise _in_use(path) from None
        if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL")):
            raise StoreError(f"Cannot use {path}: {error}. Copy it to where it can be written.") from None
        raise StoreError(f"{path} is damaged. Restore it from a backup, or delete it and crawl again.") from None


def _header(settings: dict[str, str]) -> Crawl:
    values = {key: msgspec.json.decode(value) for key, value in settings.items()}
    values["options"] = values["controls"]
    known = (field for field in fields(Crawl) if field.name in (*_HEADER, "options") and field.name in values)
    crawl = Crawl(**{field.name: msgspec.convert(values[field.name], field.type, str_keys=True) for field in known})
    crawl.options = crawl.options.without_cover()
    return crawl


def _read(database: sqlite3.Connection, path: Path) -> Crawl:
    settings = dict(database.execute("SELECT key, value FROM crawl"))
    skipped, known, listed = (sorted(database.execute(f"SELECT * FROM {name}")) for name in _TABLES_OF_URLS)
    _expect(int(settings.pop("checksum")), _checksum([_rows(settings), skipped, known, listed]))
    crawl = _header(settings)
    crawl.urls = UrlTable([url for (url,) in database.execute("SELECT url FROM urls ORDER BY id")])
    _expect(int(settings["urls_checksum"]), _checksum_of_urls(crawl.urls))
    crawl.records = dict(_records(database))
    _expect(int(settings["records"]), len(crawl.records))
    crawl.skipped, crawl.listed = {url: Skip(reason) for url, reason in skipped}, dict(listed)
    if _version(database) == 1:
        known = migrations.from_version_1(crawl, known)
    listings = {(name, kind): Listing(name, ListKind(kind)) for name, kind in {row[1:] for row in known}}
    crawl.known = {url: listings[name, kind] for url, name, kind in known}
    if any(record.kept is not None for record in crawl.records.values()):
        rows = dict(database.execute("SELECT id, body FROM bodies WHERE id = ?", (bodies.DICTIONARY,)))
        crawl.kept = Bodies(path.resolve(), rows[bodies.DICTIONARY])
    return crawl


def _records(database: sqlite3.Connection) -> Iterator[tuple[int, Record]]:
    """By the columns that the file has. A fact that it lacks keeps its default."""
    cursor = database.execute("SELECT * FROM records")
    # Converting many structs at once takes less than half the time of a dict for each row.
    renamed = migrations.RENAMED if _version(database) == 1 else {}
    named = msgspec.defstruct("Row", [renamed.get(name, name) for name, *_ in cursor.description], gc=False)
    while rows := cursor.fetchmany(200):
        batch = msgspec.convert([named(*row) for row in rows], list[Record], strict=False, from_attributes=True)
        for row, record in zip(rows, batch, strict=True):
            _expect(row[-1], _checksum(row[:-1]))
            record.content_type = sys.intern(record.content_type)
            yield row[0], record


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _is_current(database: sqlite3.Connection) -> bool:
    columns = [column[0] for column in database.execute("SELECT * FROM records LIMIT 0").description[1:-1]]
    return _version(database) == FORMAT_VERSION and columns == list(_FIELDS)


def _rows(table: Mapping[Any, Any]) -> list[tuple[Any, ...]]:
    return [(key, *value) if isinstance(value, tuple) else (key, value) for key, value in sorted(table.items())]


def _put(database: sqlite3.Connection, table: str, rows: Iterable[Sequence[object]]) -> None:
    width = len(database.execute(f"SELECT * FROM {table} LIMIT 0").description)
    database.executemany(f"REPLACE INTO {table} VALUES ({', '.join('?' * width)})", rows)


def _expect(saved: int, found: int) -> None:
    if saved != found:
        raise ValueError("not what was saved")


def _row(url: int, record: Record) -> list[object]:
    """With the very values that SQLite will give back, so that their checksum holds."""
    row = [url, *[int(value) if type(value) is bool else value for value in msgspec.structs.astuple(record)]]
    return [*row, _checksum(row)]


def _checksum(values: object) -> int:
    """SQLite notices damage to its own structure, but not to values."""
    return crc32(msgspec.msgpack.encode(values))


def _checksum_of_urls(urls: list[str], so_far: int = 0) -> int:
    for url in urls:
        so_far = crc32(url.encode(), so_far)
    return so_far
