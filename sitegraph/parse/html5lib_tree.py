"""html5lib's reading of a page: the same kind of tree that the fast parser builds, or its tags and parse errors."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import html5lib
from html5lib._tokenizer import HTMLTokenizer
from html5lib.constants import tokenTypes
from turbohtml import Element, Text

_LINE = "data-sitegraph-line"
_START, _END, _COMMENT, _ERROR = map(tokenTypes.get, ("StartTag", "EndTag", "Comment", "ParseError"))
_DEEPEST = 512  # where browsers stop nesting; html5lib's time grows with the square of the depth
# Elements newer than html5lib, each with an older one that is parsed in the same way.
_PARSED_LIKE = {"dialog": "dir", "search": "dir", "rb": "rt", "rtc": "rt"}


class Piece(NamedTuple):
    """A tag, a comment, a run of text, or the whole of an element that holds no tags, such as <script>."""

    start: int
    end: int
    tag: str  # "div" or "/div"; empty for text, comments and what is in SVG or MathML
    is_in_body: bool


class ParseError(NamedTuple):
    start: int  # of the piece that it is in
    offset: int  # how far the parser had read
    code: str
    tag: str  # the name in the last tag
    open_elements: tuple[str, ...]  # outermost first


def parse(body: bytes, encoding: str) -> Element:
    source = _LineNotingParser(namespaceHTMLElements=False).parse(body, override_encoding=encoding)
    root = _element(source)
    unfinished = [(source, root)]
    while unfinished:
        source, copy = unfinished.pop()
        copy.append(Text(source.text or ""))
        for child in source:
            if isinstance(child.tag, str):  # else a comment
                element = _element(child)
                copy.append(element)
                unfinished.append((child, element))
            copy.append(Text(child.tail or ""))
    return root


def line_of(element: Element) -> int | None:
    return int(line) if (line := element.attr(_LINE)) else None


def scan(text: str, most_errors: int) -> tuple[list[Piece], list[ParseError]]:
    """Read as a browser with scripts does, with at most so many errors of each code. Line ends must be "\\n"."""
    parser = _ScanningParser(text, most_errors)
    with suppress(RecursionError, AssertionError):  # some tag soup trips html5lib up; what came before it stands
        parser.parse(text, scripting=True)
    return parser.pieces, parser.found


def _element(source: Any) -> Element:
    attributes = {name.replace("{http://www.w3.org/1999/xlink}", "xlink:"): value for name, value in source.items()}
    # Tag soup yields names that a DOM cannot be given; no link is in one.
    tag = source.tag.rpartition("}")[2]
    return Element(tag if _is_name(tag) else "span", {n: v for n, v in attributes.items() if _is_name(n)})


def _is_name(name: str) -> bool:
    return name[:1].isalpha() and name.replace("-", "").replace(":", "").replace("_", "").isalnum()


class _LineNotingParser(html5lib.HTMLParser):
    """html5lib keeps no positions, so each start tag is given its line as an attribute."""

    def reset(self) -> None:
        super().reset()
        tokenizer: Any = self.tokenizer
        open_tag = tokenizer.tagOpenState

        def open_tag_and_note_line() -> bool:
            line, _ = tokenizer.stream.position()
            going_on: bool = open_tag()
            if tokenizer.state == tokenizer.tagNameState:
                tokenizer.currentToken["data"].append([_LINE, str(line)])
            return going_on

        tokenizer.tagOpenState = open_tag_and_note_line
        tokenizer.__class__ = _TemplateSkippingTokenizer


class _TemplateSkippingTokenizer(HTMLTokenizer):
    """html5lib predates <template>, and would let its content into the document. It gets a comment instead."""

    def __iter__(self) -> Iterator[Any]:
        depth = 0
        for token in super().__iter__():
            is_template = token.get("name") == "template"
            if is_template and token["type"] == _START:
                depth += depth > 0 or "shadowrootmode" not in token["data"]
            if not depth:
                yield token
            elif is_template and token["type"] == _END and not (depth := depth - 1):
                yield {"type": _COMMENT, "data": ""}
            elif token["type"] == _START and token["name"] in ("script", "style") and not token["selfClosing"]:
                self.state = self.rawtextState  # as the parser would have told it


class _WatchedTokenizer(_TemplateSkippingTokenizer):
    parser: _ScanningParser

    def __iter__(self) -> Iterator[Any]:
        return self.parser.watch(super().__iter__())


class _ScanningParser(html5lib.HTMLParser):
    """Notes where each token lies in the source, and what the parser made of it."""

    tokenizer: Any
    tree: Any

    def __init__(self, text: str, most_errors: int) -> None:
        super().__init__(namespaceHTMLElements=False)
        # Nobody reads the tree, and html5lib takes quadratic time to join text or to lift tags out of a table.
        self.tree.insertText = lambda *_: None
        self.tree.getTableMisnestedNodePosition = lambda: (self.tree.openElements[0], None)
        self.pieces: list[Piece] = []
        self.found: list[ParseError] = []
        self._room: dict[str, int] = defaultdict(lambda: most_errors)
        self._length, self._start, self._tag = len(text), 0, ""

    def mainLoop(self) -> None:
        tokenizer = self.tokenizer
        tokenizer.stream.readChunk(self._length + 1)  # in one chunk, an offset is a place in the text
        tokenizer.__class__ = _WatchedTokenizer
        super().mainLoop()

    def parseError(self, errorcode: str = "XXX-undefined-error", datavars: object = None) -> None:
        self._room[errorcode] -= 1
        if self._room[errorcode] >= 0:
            names = tuple(element.name for element in self.tree.openElements)
            self.found.append(ParseError(self._start, self._offset(), errorcode, self._tag, names))

    def _offset(self) -> int:
        stream = self.tokenizer.stream
        return self._length - int(stream.chunkSize - stream.chunkOffset)

    def watch(self, tokens: Iterator[Any]) -> Iterator[Any]:
        tag, opened = "", self.tree.openElements
        for token in tokens:
            if token["type"] in (_START, _END):
                self._tag = name = token["name"]
                token["name"] = _PARSED_LIKE.get(name, name)
                if not tag and not (opened and opened[-1].namespace):
                    tag = name if token["type"] == _START else f"/{name}"
            yield token
            if len(opened) > _DEEPEST:
                raise RecursionError
            if token["type"] != _ERROR and self.tokenizer.state == self.tokenizer.dataState:
                self._cut(tag)
                tag = ""
        self._cut(tag)  # whatever was left open

    def _cut(self, tag: str) -> None:
        opened, end = self.tree.openElements, self._offset()
        if end > self._start:
            self.pieces.append(Piece(self._start, end, tag, len(opened) > 1 and opened[1].name == "body"))
            self._start = end
