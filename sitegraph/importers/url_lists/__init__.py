"""Lists of URLs as people have them: text, tables, XML sitemaps and logs, packed or not. Content decides, not names."""

import re
from collections.abc import Generator, Iterator
from io import TextIOWrapper
from itertools import chain, islice
from typing import IO

import webencodings
from turbohtml.detect import detect

from sitegraph.importers.files import archives, workbooks
from sitegraph.importers.url_lists import columns, logs, plain_text, xml_json
from sitegraph.importers.url_lists.types import UnreadableError, UrlList, Wanted

_HEAD = 1 << 20  # what a file's kind and encoding are judged by
_SAMPLE_LINES = 2000
_DEEPEST = 3  # a .log.gz in a .tar.gz
_BINARY = re.compile("[\0-\x08]")
_DOCUMENTS = {b"%PDF": "a PDF", b"{\\rtf": "rich text", b"SQLite format": "a database"}


def read(stream: IO[bytes], wanted: Wanted, depth: int = 0) -> Generator[UrlList]:
    """Each list in a seekable stream. Use up one before asking for the next."""
    head = stream.read(_HEAD)
    stream.seek(0)
    if depth > _DEEPEST:
        raise UnreadableError("holds archives within archives. Unpack it")
    if unpacked := archives.decompressed(stream, head):
        with unpacked:
            yield from read(unpacked, wanted, depth + 1)
    elif workbooks.is_workbook(stream, head):
        for name, rows in workbooks.sheets(stream):
            if found := columns.read(rows, wanted):
                yield found._replace(part=f'sheet "{name}"')
    elif members := archives.members(stream, head):
        yield from _read_members(members, wanted, depth + 1)
    elif kind := next((kind for magic, kind in _DOCUMENTS.items() if head.startswith(magic)), None):
        raise UnreadableError(f"is {kind}. Save the URLs as plain text, CSV or a workbook")
    else:
        with TextIOWrapper(stream, encoding_of(head), errors="replace") as decoded:
            yield from _read_text(decoded, wanted)


def _read_members(members: Iterator[tuple[str, IO[bytes]]], wanted: Wanted, depth: int) -> Iterator[UrlList]:
    """A file that is no list matters only if none beside it is one."""
    complaint, has_list = None, False
    for name, member in members:
        try:
            for found in read(member, wanted, depth):
                has_list = True
                yield found._replace(part=f"{name}, {found.part}" if found.part else name)
        except UnreadableError as error:
            complaint = complaint or UnreadableError(f"holds {name}, which {error}")
    if complaint and not has_list:
        raise complaint


def encoding_of(head: bytes) -> str:
    whole_lines = head if len(head) < _HEAD else head.rpartition(b"\n")[0]  # half a character is no UTF-8
    name = "UTF-8" if whole_lines.isascii() else detect(whole_lines).encoding or "UTF-8"
    return (webencodings.lookup(name) or webencodings.UTF8).codec_info.name


def _read_text(decoded: IO[str], wanted: Wanted) -> Iterator[UrlList]:
    # The limit keeps a file with no line breaks out of memory. Files joined by `cat` have many byte-order marks.
    lines = (line.lstrip("\ufeff") for line in iter(lambda: decoded.readline(_HEAD), ""))
    sample = plain_text.first_lines(islice(lines, _SAMPLE_LINES), _HEAD)
    lines_again, start = chain(sample, lines), "".join(sample).lstrip()
    if log := logs.read(sample, lines_again):
        yield log
    elif len(_BINARY.findall(start[:1000])) > 2:
        raise UnreadableError("is neither text, a workbook nor an archive. Save the URLs as UTF-8 text or CSV")
    elif xml_json.is_xml(start):
        yield xml_json.read_xml(lines_again)
    elif xml_json.is_json(start):
        yield from filter(None, (columns.read(rows, wanted) for rows in xml_json.json_tables(sample, lines_again)))
    elif found := plain_text.read(sample, lines_again, wanted):
        yield found
