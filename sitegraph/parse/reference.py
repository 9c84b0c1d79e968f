"""html5lib's reading of a page, as the same kind of tree that the fast parser builds."""

from collections.abc import Iterator
from typing import Any

import html5lib
from html5lib._tokenizer import HTMLTokenizer
from html5lib.constants import tokenTypes
from turbohtml import Element, Text

_LINE = "data-sitegraph-line"


def parse(body: bytes, encoding: str) -> Element:
    source = _LineNotingParser(namespaceHTMLElements=False).parse(body, override_encoding=encoding)
    root = _element(source)
    unfinished = [(source, root)]
    while unfinished:
        source, copy = unfinished.pop()
        copy.append(Text(source.text or ""))
        for child in source:
            if isinstance(child.tag, str):  # else a comment
                copy.append(element := _element(child))
                unfinished.append((child, element))
            copy.append(Text(child.tail or ""))
    return root


def line_of(element: Element) -> int | None:
    return int(line) if (line := element.attr(_LINE)) else None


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
    """html5lib predates <template>, and would let its content into the document."""

    def __iter__(self) -> Iterator[Any]:
        depth = 0
        for token in super().__iter__():
            is_template = token.get("name") == "template"
            if is_template and token["type"] == tokenTypes["StartTag"]:
                depth += depth > 0 or "shadowrootmode" not in token["data"]
            if not depth:
                yield token
            elif is_template and token["type"] == tokenTypes["EndTag"]:
                depth -= 1
