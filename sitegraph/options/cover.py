"""Readers for what an auditor adds to the report: a logo and an introduction. They raise as those of `values` do."""

import re
from pathlib import Path

lazy import webencodings

from sitegraph.options import values

_LARGEST_LOGO = 1_000_000  # bytes
_LONGEST_INTRODUCTION = 100_000
_PROSE = (".md", ".markdown", ".txt")
_PICTURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    # Without its namespace, a browser shows nothing of it.
    "image/svg+xml": rb"(?:\xef\xbb\xbf)?\s*(?=<)(?!<!doctype html|<html)(?=.*http://www.w3.org/2000/svg).*<svg\b",
}


def logo(value: object) -> str:
    path = values.file(value)
    read_logo(path)
    return path


def read_logo(path: str) -> tuple[str, bytes]:
    """Its content type, which its name may belie, and its bytes."""
    picture = _bytes_of(Path(path), _LARGEST_LOGO, "1 MB")
    for content_type, opening in _PICTURES.items():
        if re.match(opening, picture, re.DOTALL | re.IGNORECASE):
            return content_type, picture
    raise ValueError(f"names {path}, which is no PNG, JPEG, GIF, WebP or SVG picture. Save it as one")


def introduction(value: object) -> str:
    if not isinstance(value, str) or len(value) > _LONGEST_INTRODUCTION:
        raise ValueError(f"must be text, of at most {_LONGEST_INTRODUCTION:,} characters")
    if re.fullmatch(r"\S+", value) and value.lower().endswith(_PROSE):
        raise ValueError(f"takes the text itself. Give {value} to --introduction-file")
    return value


def introduction_file(value: object) -> str:
    path = values.file(value)
    read_introduction(path)
    return path


def read_introduction(path: str) -> str:
    # A stranger's config could otherwise have a key or a token published, from a file that lies beside it.
    if Path(path).resolve().suffix.lower() not in _PROSE:
        raise ValueError(f"names {path}, which is no .md or .txt file. Save the text as one")
    written = _bytes_of(Path(path), _LONGEST_INTRODUCTION, "100 kB")
    try:
        return str(webencodings.decode(written, "utf-8", errors="strict")[0])
    except UnicodeDecodeError:
        return str(webencodings.decode(written, "windows-1252")[0])


def _bytes_of(path: Path, most: int, in_words: str) -> bytes:
    try:
        if not path.is_file():  # a pipe would never end, and could not be read twice
            raise ValueError(f"names {path}, which is no file")
        if path.stat().st_size > most:
            raise ValueError(f"names {path}, which is over {in_words}. Make it smaller")
        return path.read_bytes()
    except OSError as error:
        raise ValueError(f"names {path}, which cannot be read: {error.strerror}") from None
