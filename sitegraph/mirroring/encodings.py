"""A body as text that encodes back to the same bytes, and what it must say for its encoding to outlast the header."""

import re

import turbohtml
import webencodings

from sitegraph.parse.types import Document

PRESCAN = 1024  # HTML §13.2.3.2: how far a browser is sure to look for a charset
_CSS_CHARSET = re.compile(rb'@charset "([\w-]+)"')  # CSS Syntax §3.2
_META_CHARSET = re.compile(rb"<meta\s[^>]*charset", re.I)
_HEIRS = re.compile(rb"<script\s[^<>]*src|stylesheet", re.I)  # these are read in their page's encoding


class Source:
    def __init__(self, document: Document) -> None:
        body, is_css = document.body, document.content_type == "text/css"
        header = webencodings.lookup(document.charset)
        own = webencodings.lookup(_css_charset(body) if is_css else _meta_charset(body))
        label = header or own or (not is_css and webencodings.lookup(turbohtml.parse(body).encoding or ""))
        encoding = webencodings.decode(body[:3], label or "utf-8")[1]  # a BOM outranks them all
        self.encoding: str = encoding.name
        self._codec = encoding.codec_info
        # Bytes that are not valid in the encoding are kept too, where its codec can do that.
        self._errors = "replace" if self.encoding.startswith(("utf-16", "iso-2022")) else "surrogateescape"
        text: str = self._codec.decode(body, self._errors)[0]
        self.text = text.removeprefix("\ufeff")
        self._has_bom = len(self.text) < len(text) or self.encoding.startswith("utf-16")
        is_lost = bool(header) and header is not own and not self._has_bom
        #: Whether only the Content-Type header, which a file lacks, told the encoding.
        self.needs_charset = is_lost and (not text.isascii() or bool(_HEIRS.search(body)))

    def encode(self, text: str) -> bytes:
        text = "\ufeff" + text if self._has_bom else text
        while True:
            try:
                return bytes(self._codec.encode(text, self._errors)[0])
            except UnicodeEncodeError as error:  # a rewritten value had it as a character reference
                text = text.replace(text[error.start], f"&#{ord(text[error.start])};")


def _css_charset(body: bytes) -> str:
    return match[1].decode() if (match := _CSS_CHARSET.match(body)) else ""


def _meta_charset(body: bytes) -> str:
    head = body[:PRESCAN] + b"\xff"  # the stray byte keeps the parser from guessing UTF-8
    return turbohtml.parse(head).encoding or "" if _META_CHARSET.search(head) else ""
