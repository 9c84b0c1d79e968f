"""Each page's HTML, compressed, so that more can be read of it later with no request."""

import threading
from typing import Protocol

import zstandard
from msgspec import Struct, msgpack

LONGEST_DICTIONARY = 1 << 16


class KeptPage(Struct, gc=False, array_like=True):
    body: bytes  # as it was sent
    content_type: str
    charset: str
    rendered: str = ""  # its HTML once its scripts had run


class KeptPages(Protocol):
    """By URL number. `Record.kept` says which pages are here."""

    dictionary: bytes  # the start of one early page, whose template the others share

    def put(self, url: int, compressed: bytes) -> int:
        """Returns its checksum."""

    def get(self, url: int, checksum: int) -> bytes: ...

    def close(self) -> None:
        """Let go of the file until it is next needed."""


class _Codec(threading.local):
    """Loading a dictionary costs more than a page does, and no codec may be shared between threads."""

    dictionary: bytes | None = None

    def load(self, dictionary: bytes) -> None:
        if dictionary != self.dictionary:
            shared = zstandard.ZstdCompressionDict(dictionary, zstandard.DICT_TYPE_RAWCONTENT) if dictionary else None
            self.compress = zstandard.ZstdCompressor(level=1, dict_data=shared, write_checksum=True).compress
            self.decompress = zstandard.ZstdDecompressor(dict_data=shared).decompress
        self.dictionary = dictionary  # an equal one, which the next page finds by identity


_codec = _Codec()


def compressed(page: KeptPage, dictionary: bytes) -> bytes:
    _codec.load(dictionary)
    # Copied, because the compressor's own result keeps all the memory of its worst case.
    return bytes(memoryview(_codec.compress(msgpack.encode(page))))


def decompressed(data: bytes, dictionary: bytes) -> KeptPage:
    _codec.load(dictionary)
    return msgpack.decode(_codec.decompress(data), type=KeptPage)
