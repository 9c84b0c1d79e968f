"""Lists as compact bytes, since a large site has millions of links and anchors."""

import threading
from typing import Any

import zstandard
from msgspec import Struct, json


class _Codecs(threading.local):
    """Making one costs more than using it, and none may be shared between threads."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codecs = _Codecs()


def pack(value: list[Any] | tuple[Any, ...] | Struct) -> bytes:
    """JSON, compressed unless it is too short to gain by it."""
    text = json.encode(value)
    # Copied, because the compressor's own result keeps all the memory of its worst case.
    return text if len(text) < 200 else bytes(memoryview(_codecs.compress(text)))


def unpack(packed: bytes, shape: Any = Any) -> Any:
    return json.decode(packed if packed.startswith(b"[") else _codecs.decompress(packed), type=shape)
