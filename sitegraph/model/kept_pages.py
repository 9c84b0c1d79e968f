"""Each page's HTML, compressed, so that more can be read of it later with no request."""

import threading
from compression.zstd import CompressionParameter, ZstdCompressor, ZstdDict, decompress
from typing import Protocol

from msgspec import Struct, msgpack

LONGEST_DICTIONARY = 1 << 16
_SETTINGS: dict[int, int] = {CompressionParameter.compression_level: 1, CompressionParameter.checksum_flag: 1}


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
            # The first byte keeps any page from passing for a trained dictionary. Frames count back from the end.
            self.shared = ZstdDict(b" " + dictionary, is_raw=True) if dictionary else None
            self.compress = ZstdCompressor(options=_SETTINGS, zstd_dict=self.shared).compress
        self.dictionary = dictionary  # an equal one, which the next page finds by identity


_codec = _Codec()


def compressed(page: KeptPage, dictionary: bytes) -> bytes:
    _codec.load(dictionary)
    return _codec.compress(msgpack.encode(page), ZstdCompressor.FLUSH_FRAME)


def decompressed(data: bytes, dictionary: bytes) -> KeptPage:
    _codec.load(dictionary)
    return msgpack.decode(decompress(data, _codec.shared), type=KeptPage)
