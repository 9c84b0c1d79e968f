"""A page's parse errors in plain words, led by those that hide links or push tags out of <head>."""

import re
from collections import Counter
from collections.abc import Iterator
from html.entities import html5
from itertools import islice
from typing import NamedTuple

import turbohtml

from sitegraph.parse.html5lib_tree import ParseError, Piece, scan
from sitegraph.words import printable

MOST_ERRORS = 20  # a page


class MarkupError(NamedTuple):
    line: int
    code: str  # html5lib's, or "swallows" or "ends-head" for an error that does harm
    message: str
    hidden_links: int = 0
    lost_tags: tuple[str, ...] = ()  # the tags meant for <head> that it hides or pushes out

    @property
    def is_harmful(self) -> bool:
        return bool(self.hidden_links or self.lost_tags)


# html5lib's codes. Those left out are errors no longer ("--" in a comment, most tags in <select>, a bare "&"),
# are right in the page's own version of HTML (an old doctype, <?xml?>), or only echo another error.
_CODES_OF_MESSAGE = {
    "no <!DOCTYPE html> comes first": "expected-doctype-but-got-(chars|start-tag|end-tag)",
    "a doctype in the middle of the page": "unexpected-doctype",
    "a malformed doctype": "need-space-after-doctype|expected-doctype-name.*|unexpected-(char-in|end-of)-doctype",
    "a null character": "null-character",
    "{reference} is not a valid character reference": "expected-(named|numeric)-entity|illegal-codepoint-for.*",
    "{reference} lacks its semicolon": "(named|numeric)-entity-without-semicolon",
    'a "<" that starts no tag should be &lt;': "expected-tag-name(-but-got-right-bracket)?",
    "a malformed end tag": "expected-closing-tag-but-got-(char|right-bracket)|.*-(in|on)-end-tag",
    "a malformed comment": "expected-dashes-or-doctype|incorrect-comment|unexpected-bang-after-double.*",
    "a comment is never closed": "eof-in-comment.*",
    "the page ends inside a tag": "eof-in-(tag-name|attribute.*)|expected-(attribute|end-of-tag).*-eof",
    "<{written}> has the same attribute twice": "duplicate-attribute",
    "<{written}> has a stray or missing quote, or lacks a space or a >": (
        "invalid-character-(in|after)-attribute-name|unexpected-character-after-(attribute-value|solidus-in-tag)"
    ),
    "<{written}> has an attribute value that needs quotes": ".*-in-unquoted-attribute-value",
    "<{written}> has an attribute with = and no value": "expected-attribute-value-but-got-right-bracket",
    "<{tag}/> does not close itself in HTML": "non-void-element-with-trailing-solidus",
    "<{innermost}> is never closed": "expected-(named-)?closing-tag-but-got-eof|eof-in-(table|select|frameset)",
    "<{tag}> is out of place": (
        "unexpected-start-tag(-ignored)?|two-heads.*|non-html-root|unexpected-html-element-in-foreign.*"
    ),
    "<{tag}> is between </head> and <body>": "unexpected-start-tag-out-of-my-head",
    "<{tag}> is inside another <{tag}>": "unexpected-start-tag-implies-end-tag|unexpected-select-in-select",
    "<{tag}> is in a table but in no cell": "unexpected-start-tag-implies-table-voodoo|unexpected-form-in-table",
    "<{tag}> is in no <tr>": "unexpected-cell-in-table-body",
    "content after </body>": "unexpected-(char|start-tag)-after-body|expected-eof-but-got-(char|start-tag)",
    "</br> should be <br>": "unexpected-end-tag-treated-as",
    "{mismatch}": (
        "unexpected-end-tag(-in-table-body|-in-table-row|-after-body|-before-html)?|end-tag-.*"
        "|adoption-agency.*|expected-one-end-tag.*|unexpected-cell-end-tag|expected-eof-but-got-end-tag"
    ),
}
_END_TAG_IS_OPTIONAL = re.compile("p|li|d[dt]|r[pt]|opt(ion|group)|t(body|head|foot|[rdh])|body|html")
_HEAD_TAGS = {
    "<title>": "title:not(svg title)",
    "<link rel=canonical>": "link[rel~=canonical i]",
    "<link hreflang>": "link[hreflang]",
    "<meta name=robots>": "meta[name=robots i]",
}
_HOLDS_NO_TAGS = re.compile(
    r"<(script|style|title|textarea|iframe|noscript|noembed|noframes|xmp|plaintext|template)(?=[\s/>])[^>]*>", re.I
)
# A value that runs past the end of its tag, up to a quote that was meant to open another.
_OPEN_QUOTE = re.compile(r"""=\s*(["'])(?:(?!\1)[^<>])*+(?=>(?:(?!\1).)*+(?:(?<==)\1|\Z))""", re.S)
_COMMENT_MARK = re.compile("<!--|-->")
_OPEN_TAG = re.compile(r"""<\w(?:[^<>"']|"[^"]*"|'[^']*')*+(?=<)""")


def errors_in(text: str) -> list[MarkupError]:
    """The harmful errors, then the others, each in source order."""
    text = re.sub("\r\n?", "\n", text)
    pieces, errors = scan(text, 10 * MOST_ERRORS)
    harmful = sorted([*_ends_head(text, pieces), *islice(_swallowers(text, pieces), MOST_ERRORS)])
    # What follows a harmful error, or the first error in a piece, is most often its echo.
    others: dict[int, MarkupError] = {}
    for error in errors if any(piece.tag for piece in pieces) else ():
        if len(others) == MOST_ERRORS or (harmful and error.start >= harmful[0][0]):
            break
        if message := _message(text, error):
            others.setdefault(error.start, MarkupError(0, error.code, message))
    listed = [*harmful, *others.items()][:MOST_ERRORS]
    return [error._replace(line=text.count("\n", 0, min(start, len(text) - 1)) + 1) for start, error in listed]


def _message(text: str, error: ParseError) -> str:
    """Empty if it is not worth a word."""
    message = next((m for m, codes in _CODES_OF_MESSAGE.items() if re.fullmatch(codes, error.code)), "")
    reference = re.match(r"&#?\w{0,32};?=?|", text[max(0, text.rfind("&", error.start, error.offset)) :][:40], re.A)
    written = re.match(r"</?([\w:-]{1,40})|", text[error.start : error.start + 42])
    assert reference and written
    if error.code == "expected-named-entity" and ";" not in reference[0]:
        return ""
    # In "?a=1&copy=2" or "&regional" a browser leaves the "&" alone.
    if error.code == "named-entity-without-semicolon" and written[1] and reference[0][1:] not in html5:
        return ""
    unclosed = [name for name in error.open_elements if not _END_TAG_IS_OPTIONAL.fullmatch(name)]
    innermost = unclosed[-1][:40] if unclosed else ""
    if "{innermost}" in message and not innermost:
        return ""
    tag = error.tag[:40]
    is_early = tag in error.open_elements[:-1] and tag not in (innermost, error.open_elements[-1]) and innermost
    mismatch = f"<{innermost}> is not closed before </{tag}>" if is_early else f"</{tag}> matches no open element"
    names = {"tag": tag, "written": (written[1] or tag).lower(), "reference": reference[0].rstrip("=")}
    return printable(message.format(**names, innermost=innermost, mismatch=mismatch))


def _swallowers(text: str, pieces: list[Piece]) -> Iterator[tuple[int, MarkupError]]:
    """Each piece that was left open, if mending it brings to light links or tags for <head>."""
    for piece in pieces:
        if text[piece.start] == "<" and (mended := _mend(source := text[piece.start : piece.end], piece.tag)):
            what, whole = mended
            if what == "comment" and (later := _COMMENT_MARK.search(text, piece.end)) and later[0] == "-->":
                continue  # it was meant to end later still
            found = _links_and_head_tags(whole) - _links_and_head_tags(source)
            tags = tuple(tag for tag in _HEAD_TAGS if found.pop(tag, 0))
            if found or tags:
                yield piece.start, MarkupError(0, "swallows", f"an unclosed {what}", found.total(), tags)


def _mend(source: str, tag: str) -> tuple[str, str] | None:
    """What is left open in a piece, and the piece as it would read if that were closed."""
    if source.startswith("<!--"):
        # One that starts with a tag or a condition was meant to hide it.
        ends_with_the_next = "<!--" in source[4:-3] and not source[4:].lstrip().startswith(("<", "[if"))
        return ("comment", source[4:]) if ends_with_the_next or not source.endswith(("-->", "--!>")) else None
    if (opening := _HOLDS_NO_TAGS.match(source)) and opening.end() < len(source):
        name, content = opening[1].lower(), source[opening.end() :]
        if not re.search(rf"</{name}[^<>]*>\Z", content[-200:], re.I):
            return f"<{name}>", re.sub(f"<{name}>", "", content, count=1, flags=re.I)  # an end tag without its slash
        return (f"<{name}>", content) if _reopens(opening[0], name, content) else None
    if source.count("<") > 1 or not source.endswith(">"):
        name = f" in <{printable(tag[:40])}>" if tag else ""
        if quote := _OPEN_QUOTE.search(source):
            return f"quote{name}", source[: quote.end()] + quote[1] + source[quote.end() :]
        if start := _OPEN_TAG.match(source):
            return "tag" + name.removeprefix(" in"), f"{start[0]}>{source[start.end() :]}"
    return None


def _reopens(opening: str, name: str, content: str) -> bool:
    """Whether an element's end tag is that of a later element of its kind."""
    if name == "template":  # they nest
        return False
    if opening.endswith("/>"):
        return f"<{name}" in content.lower()
    # A script may have the tag in a string, and then has its end tag too, in some disguise.
    before, found, after = content.lower().rpartition(f"<{name}")
    is_in_string = name == "script" and not before.rstrip(" \t").endswith("\n")
    inside = after.partition(">")[2].rpartition("</")[0]
    return bool(found) and not is_in_string and not re.search(rf"/\W{{0,8}}{name[:2]}", inside)


def _links_and_head_tags(html: str) -> Counter[str]:
    tree = turbohtml.parse(html, scripting=True).remove("template")
    found = Counter(f"href={link.attr('href')}" for link in tree.select("a[href], area[href]"))
    return found + Counter(tag for tag, selector in _HEAD_TAGS.items() if tree.select_one(selector))


def _ends_head(text: str, pieces: list[Piece]) -> Iterator[tuple[int, MarkupError]]:
    """The stray piece that begins the body ahead of tags that were written in <head>."""
    end = next((at for at, piece in enumerate(pieces) if piece.tag in ("/head", "body")), 0)
    stray = next((piece for piece in pieces[:end] if piece.is_in_body), None)
    if stray:
        kept, pushed = map(_links_and_head_tags, (text[: stray.start], text[stray.start : pieces[end].start]))
        if tags := tuple(tag for tag in _HEAD_TAGS if tag in pushed and (tag not in kept or "hreflang" in tag)):
            what = f"a stray <{printable(stray.tag[:40])}>" if stray.tag else "stray text"
            if text[stray.start] == "\ufeff":
                what = "a stray byte order mark"
            yield stray.start, MarkupError(0, "ends-head", what, 0, tags)
