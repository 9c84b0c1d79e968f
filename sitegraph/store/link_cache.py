"""Other hosts' good answers, kept between crawls. Whatever goes wrong with the file costs only requests."""

import os
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from zlib import crc32

import msgspec

_NAME = "external-links.cache"
_LONGEST = 500 * 3600  # seconds, as for any time that a control takes
_CHECKSUM = 4  # bytes, at the start


class Good(msgspec.Struct, omit_defaults=True):
    """A URL that worked, or a redirect on the way to one."""

    at: float  # when it was asked for, in seconds since 1970
    status: int
    content_type: str = ""
    size: int = 0
    redirect: str = ""
    redirect_fragment: str | None = None
    anchors: list[str] | None = None  # None if the page was not read
    looked_for: list[str] = []  # the fragments that links then had, each as `digest` gives it


def digest(text: str) -> str:
    """The file holds no link's URL, which may have a secret that we cannot tell from the rest."""
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


def load(folder: Path, most_seconds: float = _LONGEST) -> dict[str, Good]:
    """By digest."""
    with suppress(OSError, msgspec.MsgspecError):
        data = (folder / _NAME).read_bytes() if (folder / _NAME).is_file() else b""
        if data[:_CHECKSUM] == _checksum(data[_CHECKSUM:]):
            answers, now = msgspec.msgpack.decode(data[_CHECKSUM:], type=dict[str, Good]), time.time()
            return {key: good for key, good in answers.items() if 0 <= now - good.at < most_seconds}
    return {}


def update(folder: Path, changes: dict[str, Good | None]) -> None:
    """None forgets an answer. Other crawls may share the file, so it is read again, and replaced in one step."""
    with suppress(FileExistsError):
        folder.mkdir(parents=True)
        (folder / ".gitignore").write_text("*\n")
    data = msgspec.msgpack.encode({key: good for key, good in (load(folder) | changes).items() if good})
    draft = folder / f".{os.urandom(8).hex()}.tmp"
    try:
        draft.write_bytes(_checksum(data) + data)
        draft.replace(folder / _NAME)
    finally:
        with suppress(OSError):
            draft.unlink()


def _checksum(data: bytes) -> bytes:
    return crc32(data).to_bytes(_CHECKSUM)
