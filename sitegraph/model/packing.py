"""Lists as compact bytes, since a large site has millions of links and anchors."""

import threading
from compression.zstd import ZstdCompressor, decompress
from typing import Any

from msgspec import Struct, json


class _Codec(threading.local):
    """Making one costs more than using it, and none may be shared between threads."""

    def __init__(self) -> None:
        self.compress = ZstdCompressor(level=1).compress


_codec = _Codec()


def pack(value: list[Any] | tuple[Any, ...] | Struct) -> bytes:
    """JSON, compressed unless it is too short to gain by it."""
    text = json.encode(value)
    return text if len(text) < 200 else squeezed(text)


def unpack(packed: bytes, shape: Any = Any) -> Any:
    return json.decode(packed if packed.startswith(b"[") else decompress(packed), type=shape)


def squeezed(data: bytes) -> bytes:
    """One whole Zstandard frame."""
    return _codec.compress(data, ZstdCompressor.FLUSH_FRAME)
