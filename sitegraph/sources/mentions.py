"""The addresses that a source file mentions, and the files that it includes."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from sitegraph.sources.names import Address, address_of, wording
from sitegraph.sources.tree import MARKDOWN, PROSE, ending_of
from sitegraph.sources.unpublished import published


class Form(Enum):
    LINK = auto()  # in the syntax of a hyperlink
    IMAGE = auto()
    ADDRESS = auto()  # said to be one, as by `href=` or `url:`, but not of what
    DEFINITION = auto()  # of a reference that its own file does not use
    VALUE = auto()  # it only looks like one


class Mention(NamedTuple):
    file: str
    line: int  # of the address, which for a reference is in its definition
    at: int  # where in the file the link is made
    address: Address
    form: Form
    text: str  # squashed; empty if it is not known
    around: str  # the lines about it, if its text is not known
    names_file: bool  # a tag makes the URL from a file's name, as `{% link about.md %}` does


class Include(NamedTuple):
    at: int
    path: str


class _Found(NamedTuple):
    start: int
    written: str
    form: Form
    text: str = ""
    used_at: int | None = None


_TAG = r"\{\{[^\n]{0,300}?\}\}|\{%[^\n]{0,300}?%\}"
_LABEL = r"(?:[^\[\]\\]|\\.|\[[^\[\]]{0,300}+\]){0,600}+"
# It looks ahead, so that an image within a link is found too.
_INLINE = re.compile(
    rf"(?<!\\)\[(?=(?P<text>{_LABEL})\](?:\(\s*(?:<(?P<angled>[^<>\n]*)>"
    rf"|(?P<bare>(?:{_TAG}|[^\s()\\]|\\.|\([^\s()]*+\)|[ ](?![\"'(\s)])){{1,2000}}+))"
    rf"|\[(?P<label>[^\[\]]{{0,300}})\])?)",
    re.S,
)
_DEFINITION = re.compile(rf"^[ \t>]*\[(?P<label>[^\[\]^\n][^\[\]\n]*)\]:\s*<?(?P<to>(?:{_TAG}|[^\s>])+)", re.M)
_RST_INLINE = re.compile(r"`(?P<text>[^`<]{0,600}+)<(?P<to>[^`<>]+)>`")
_RST_TARGET = re.compile(r"^[ \t]*(?:\.\. _`?(?P<label>[^:`\n]+)`?:|__)[ \t]*(?:\n[ \t]+)?(?P<to>\S+)$", re.M)
_RST_USE = re.compile(r"`(?P<text>[^`<]{1,600}+)(?:<(?P<label>[^`<>]+)_>)?`_\b|(?<![\w.-])(?P<word>[\w.-]+)_\b")
_IMAGE_DIRECTIVE = re.compile(r"(?:\b(?:image|figure)::|\{(?:image|figure)\})[ \t]+(?P<to>\S+)")
_ANCHOR = re.compile(
    rf"""<a\s(?>{_TAG}|[^<>]){{0,600}}?(?<![\w-])href\s*=\s*(?P<quote>["']?)
    (?P<to>(?>{_TAG}|(?!(?P=quote))[^\n<>]|[^\s"'<>]){{1,2000}}+)(?>{_TAG}|[^<>]){{0,600}}+>
    (?=(?P<text>.{{0,1000}}?)</a>)?""",
    re.I | re.S | re.X,
)
_TOKEN = re.compile(
    rf"""(?P<quote>["'])(?P<quoted>(?:{_TAG}|[^"'\s<>{{]){{1,2000}}+)(?P=quote)
    | (?<![^\s=(<\[,])(?!\w*+(?:[\s,]|\.\s))(?P<bare>[^\s"'<>()\[\]{{}},=`|]++(?:=[^\s"'<>()\[\]{{}},`|]++)?+)""",
    re.X,
)
_LOOKS_LIKE_ADDRESS = re.compile(r"[/#]|\w\.[a-z]\w{1,4}$", re.I)
_NAME_BEFORE = re.compile(r"""([\w-]+)["']?[ \t]*[:=(][ \t]*[\[{]?["']?$""")
_NAMES_AN_ADDRESS = re.compile(r"(?:href|src|srcset|url|link|ref|image|poster|target|^to)$", re.I)
_NAMES_THE_PAGE = ("permalink", "slug", "aliases", "redirect_from")
FILE_TAG = re.compile(r"\{(?:%-?|\{[<%])\s*(?:link|post_url|ref|relref)\s")
_LAST_TAG = re.compile(r"(?P<before>.*)(?P<tag>\{\{.*?\}\}|\{%.*?%\})(?P<after>.*)", re.S)
_STRING_IN_TAG = re.compile(r"""["'`]([^"'`]+)["'`]|\b(?:link|post_url)\s+([^\s%]+)""")
_INCLUDE = re.compile(
    r"""(?:8<-+\s|include[\w-]{0,20}+(?:::|[:}])?\s|\{!|readfile\s|^import\s[^\n]{1,200}?\sfrom\s)
    \s*(?:\w+=)?["']?(?P<path>[\w./@-]+\.\w+)""",
    re.X | re.M,
)
_SIGNS_OF_INCLUDES = (b"8<-", b"include", b"{!", b"readfile", b"import ")
_LINES_AROUND = 2  # a menu's entry has its name beside its address


def may_include(text: bytes) -> bool:
    """Far quicker than `includes_in`, so that every page's file can be asked."""
    for sign in _SIGNS_OF_INCLUDES:
        end = 0
        while (at := text.find(sign, end)) >= 0:
            end = text.find(b"\n", at) + 1 or len(text)
            if _INCLUDE.match(text[at:end].decode()):
                return True
    return False


def includes_in(file: str, text: str) -> list[Include]:
    return [Include(found.start(), found["path"]) for found in _INCLUDE.finditer(published(text, ending_of(file)))]


def mentions_in(file: str, text: str) -> list[Mention]:
    """In the order in which their links would be in a page."""
    ending = ending_of(file)
    text = published(text, ending)
    syntax = _markdown(text) if ending in MARKDOWN else _restructured(text) if ending in PROSE else ()
    found = [*syntax, *_anchors(text)]
    found += (_Found(each.start("to"), each["to"], Form.IMAGE) for each in _IMAGE_DIRECTIVE.finditer(text))
    found += _values(text, found)

    ends = [newline.start() for newline in re.finditer("\n", text)]
    lines = text.split("\n")
    mentions = []
    for start, written, form, label, used_at in found:
        row = bisect_left(ends, start)
        shown = "" if "{{" in label or "{%" in label else wording(label)
        nearby = () if shown else lines[max(0, row - _LINES_AROUND) : row + _LINES_AROUND + 1]
        around = "\n".join(line[:500] for line in nearby).replace(written, "")
        address = address_of(_without_tags(written))
        at, names_file = start if used_at is None else used_at, bool(FILE_TAG.search(written))
        mentions.append(Mention(file, row + 1, at, address, form, text=shown, around=around, names_file=names_file))
    return sorted(mentions, key=lambda mention: mention.at)


def _markdown(text: str) -> Iterator[_Found]:
    definitions = list(_DEFINITION.finditer(text))
    skipped = {each.start("label") - 1 for each in definitions}
    uses = defaultdict(list)
    for found in _INLINE.finditer(text):
        if found.start() in skipped:
            continue
        form = Form.IMAGE if text.endswith("!", 0, found.start()) else Form.LINK
        if part := "angled" if found["angled"] else "bare" if found["bare"] else None:
            yield _Found(found.start(part), found[part], form, found["text"], found.start())
            continue
        if found["label"] is not None:
            skipped.add(found.start("label") - 1)
        uses[_label(found["label"] or found["text"])].append(_Found(0, "", form, found["text"], found.start()))
    yield from _references(definitions, uses)


def _restructured(text: str) -> Iterator[_Found]:
    uses = defaultdict(list)
    for found in _RST_USE.finditer(text):
        words = found["text"] or found["word"]
        uses[_label(found["label"] or words)].append(_Found(0, "", Form.LINK, words, found.start()))
    for found in _RST_INLINE.finditer(text):
        if not found["to"].endswith("_"):
            link = _Found(found.start("to"), found["to"], Form.LINK, found["text"])
            yield link
            # Its text is a label too, which other links may use.
            for use in uses.pop(_label(link.text), ()):
                yield link._replace(text=use.text, used_at=use.used_at)
    yield from _references(list(_RST_TARGET.finditer(text)), uses)


def _references(definitions: list[re.Match[str]], uses: dict[str, list[_Found]]) -> Iterator[_Found]:
    """One for each use, at the line that holds the address. A definition with no use here may serve another file."""
    for found in definitions:
        label = found["label"] or ""  # an anonymous one has none, and is always used
        unused = _Found(0, "", Form.DEFINITION if label else Form.ADDRESS, label)
        for use in uses.pop(_label(label), [unused]):
            yield use._replace(start=found.start("to"), written=found["to"])


def _label(text: str) -> str:
    return " ".join(text.casefold().split())


def _anchors(text: str) -> Iterator[_Found]:
    for found in _ANCHOR.finditer(text):
        yield _Found(found.start("to"), found["to"], Form.LINK, found["text"] or "")


def _values(text: str, links: list[_Found]) -> list[_Found]:
    """Addresses in any other syntax: attributes, shortcodes, front matter, configs, styles and bare URLs."""
    pieces: list[str] = []
    at = 0
    for start, end in sorted({(link.start, link.start + len(link.written)) for link in links}):
        if start >= at:
            pieces += text[at:start], " " * (end - start)
            at = end
    rest = "".join(pieces) + text[at:]

    values = []
    for found in _TOKEN.finditer(rest):
        part = "quoted" if found["quoted"] else "bare"
        start, written = found.start(part), found[part].rstrip(".;:!*")
        if part == "bare" and not _LOOKS_LIKE_ADDRESS.search(written):
            continue
        if "=" in written and "?" not in written:  # an attribute with no quotes
            start, written = start + written.index("=") + 1, written.partition("=")[2]
        before = _NAME_BEFORE.search(rest, max(0, start - 24), start)
        name = before[1] if before else ""
        if (_NAMES_AN_ADDRESS.search(name) and name not in _NAMES_THE_PAGE) or (
            written.startswith(("http://", "https://")) and not name
        ):
            values.append(_Found(start, written, Form.ADDRESS))
        elif _LOOKS_LIKE_ADDRESS.search(written) and name not in _NAMES_THE_PAGE:
            values.append(_Found(start, written, Form.VALUE))
    return values


def _without_tags(written: str) -> str:
    """The end of an address that a template completes.

    >>> _without_tags("{{ site.baseurl }}/faq/"), _without_tags('{{< ref "faq.md" >}}#why')
    ('/faq/', 'faq.md#why')
    """
    found = _LAST_TAG.fullmatch(written) if "{" in written else None
    if not found:
        return written
    string = _STRING_IN_TAG.search(found["tag"])
    return (string[1] or string[2] if string else "") + found["after"]
