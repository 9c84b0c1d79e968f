"""How sitegraph marks a file as its own, and knows one again. `formats` says which way serves each format."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

Recogniser = Callable[[Path], bool]

MARK = b"Made by sitegraph"
XML_MARK = b"<!-- %s -->\n" % MARK
DOT_MARK = b"// %s\n" % MARK
_PNG_TEXT = b"tEXtComment\0" + MARK
_PNG_HEADER = 33  # bytes: the signature and IHDR, before which nothing may stand
_PDF_MARK = b"%% %s\nstartxref" % MARK
_HEAD = 65_536
_LARGEST_PDF = 50_000_000


def head_of(path: Path, size: int = _HEAD) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def starts_like(*patterns: bytes) -> Recogniser:
    """Only the start counts: a file of the user's may quote or embed one of ours. Git may have changed line ends."""
    return lambda path: re.match(b"|".join(patterns), head_of(path).replace(b"\r\n", b"\n")) is not None


def has_keys(*keys: bytes) -> Recogniser:
    """A JSON object, whatever other keys it has."""
    return starts_like(rb"\{" + b"".join(rb'(?=(?s:.*?)"%s":)' % key for key in keys))


def after_first_line(mark: bytes, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The first line is left to say what kind of file it is."""
    rest = iter(chunks)
    first, newline, others = next(rest).partition(b"\n")
    yield first + newline + mark + others
    yield from rest


def marked_png(png: bytes) -> bytes:
    chunk = (len(_PNG_TEXT) - 4).to_bytes(4) + _PNG_TEXT + zlib.crc32(_PNG_TEXT).to_bytes(4)
    return png[:_PNG_HEADER] + chunk + png[_PNG_HEADER:]


def marked_pdf(pdf: bytes) -> bytes:
    """A comment after the last object moves none of them."""
    return _PDF_MARK.join(pdf.rsplit(b"startxref", 1))


def is_our_png(path: Path) -> bool:
    chunks = head_of(path)[_PNG_HEADER + 4 :]
    by_graphviz = rb"bKGD\0\xff\0\xff\0\xff.{8}IDAT"  # Cairo writes a white background, and nothing else
    by_matplotlib = rb"tEXtSoftware\0Matplotlib .{0,80}pHYs\0\0\x17\x12"  # at our 150 dpi
    return chunks.startswith(_PNG_TEXT) or bool(re.match(by_graphviz + b"|" + by_matplotlib, chunks, re.S))


def is_our_pdf(path: Path) -> bool:
    pdf = head_of(path, _LARGEST_PDF)
    if _PDF_MARK in pdf[-100:]:
        return True
    if b"/Creator (Matplotlib" in pdf:
        return b"/CreationDate" not in pdf  # which it writes unless told not to
    for packed in re.findall(rb"/Type /ObjStm.{0,200}?stream\n(.*?)endstream", pdf, re.S):  # as newer Cairo writes
        with suppress(zlib.error):
            pdf += zlib.decompressobj().decompress(packed, _LARGEST_PDF)
    # Browsers and drawing programs also use Cairo, but give their names.
    return b"/Producer (cairo" in pdf and not re.search(rb"/Creator (?!\(graphviz)", pdf, re.I)
