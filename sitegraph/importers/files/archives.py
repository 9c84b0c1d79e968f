"""Compressed files and archives, read as streams: nothing is unpacked to disk."""

import bz2
import gzip
import lzma
import re
import tarfile
from collections.abc import Iterator
from typing import IO, cast
from zipfile import ZipFile

from sitegraph.importers.url_lists.types import UnreadableError
from sitegraph.words import byte_size

ZIP = b"PK\x03\x04"
_HIDDEN = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^/.]|~\$)")  # Finder's and Office's own files
_ENCRYPTED = 1  # a bit in a ZIP member's flags
_HARMLESS_SIZE = 100_000_000
_MOST_SHRINKAGE = 400  # logs shrink some 20 times, and a run of one byte 1,000 times


def decompressed(stream: IO[bytes], head: bytes) -> IO[bytes] | None:
    if head.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    if re.match(rb"BZh\d1AY", head):
        return bz2.BZ2File(stream)
    return lzma.LZMAFile(stream) if head.startswith(b"\xfd7zXZ") else None


def members(stream: IO[bytes], head: bytes) -> Iterator[tuple[str, IO[bytes]]] | None:
    """The name and content of each file, if the stream is an archive."""
    if head.startswith(ZIP):
        return _zip_members(stream)
    return _tar_members(stream) if head[257:263] in (b"ustar\0", b"ustar ") else None


def open_zip(stream: IO[bytes]) -> ZipFile:
    archive = ZipFile(stream)
    files = archive.infolist()
    if any(file.flag_bits & _ENCRYPTED for file in files):
        raise UnreadableError("is encrypted. Unpack it with its password")
    size = sum(file.file_size for file in files)
    # Members can overlap, so their own packed sizes may add up to more than the archive's.
    if size > max(_HARMLESS_SIZE, _MOST_SHRINKAGE * archive.start_dir):
        raise UnreadableError(f"would unpack to {byte_size(size)}, as a ZIP bomb does. If you trust it, unpack it")
    return archive


def _zip_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with open_zip(stream) as archive:
        for file in archive.infolist():
            if file.file_size and not _HIDDEN.search(file.filename):
                with archive.open(file) as member:
                    yield file.filename.rpartition("/")[2], member


def _tar_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for file in archive:
            if file.isfile() and not _HIDDEN.search(file.name) and (member := archive.extractfile(file)):
                yield file.name.rpartition("/")[2], member
