"""Blanks what a source file shows as code, or hides as a comment. Every character keeps its place."""

import re

from sitegraph.sources.tree import DATA, MARKDOWN, PROSE, SCRIPTS, STYLES

# Each opening takes the rest of the file if it is never closed, so that none is searched from twice.
_COMMENTS = r"""
    <!--(?!\s*@include).*?(?:-->|\Z) | \{\{-?\s*/\*.*?(?:\*/|\Z) | \{/\*.*?(?:\*/|\Z) | \{\#-?\s.*?(?:\#\}|\Z)
  | \{%-?\s*(?P<tag>comment|highlight)\b.*?(?:end(?P=tag)|\Z) | \{\{[<%]\s*highlight\b.*?(?:/\s*highlight|\Z)
  | \{\{[<%]/\*.*?(?:\*/|\Z) | \{::comment\}.*?(?:\{:/|\Z)
"""
_IN_TEMPLATE = re.compile(_COMMENTS, re.S | re.X)
_IN_MARKDOWN = re.compile(
    rf"""
    (?=[`<{{]|^)(?:  # looking ahead spares the other characters every alternative
    ^[ \t>]*+(?:(?:[-*+]|\d+\.)[ ]+)?(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+)
        (?:(?P<directive>\{{(?!code|literal|sourcecode)[a-z][\w:-]*\}})
          |.*?(?:\n[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z))
  | (?<![`\\])(?P<ticks>`++)(?P<span>(?:[^\n]|\n(?![ \t]*\n)){{1,500}}?)(?<!`)(?P=ticks)(?!`)
  | <pre\b[^<>]*>[^<]* | ^\[[^\]\n]*\]:[ ]*(?:\#|<>)[ ][^\n]* | {_COMMENTS})
    """,
    re.S | re.X | re.M,
)
_IN_RST = re.compile(
    r"""
    ^(?P<indent>[ \t]*+)
    (?: \.\.[ ]+(?:code|code-block|sourcecode|doctest|testcode|math)::.*
      | \.\.(?:[ ]++(?![_|\[]|[\w:.-]+::).*)?
      | (?P<lead>(?!\.\.[ ]).*::)[ ]*
    )$(?:\n(?:(?P=indent)[ \t].*|[ \t]*$))*
  | ``(?P<span>(?s:.){1,500}?)``(?!`)
    """,
    re.X | re.M,
)
_IN_DATA = re.compile(r"^[ \t]*#.*|[ \t]#[ \t].*", re.M)
_IN_SCRIPT = re.compile(r"^[ \t]*(?://|#).*|[ \t](?://|#)[ \t].*|(?<![^\s{])/\*(?s:.*?)(?:\*/|\Z)", re.M)
_INDENTED = re.compile(r"^(?P<lead>\S.*)\n(?:[ \t]*\n)+(?P<block>(?:(?: {4}|\t).*\n?|[ \t]*\n)+)", re.M)
# Under a list item, an admonition, a tab, a definition, a footnote or a tag, indented lines are more of its text.
_HOLDS_TEXT = re.compile(r"^(?:[-*+]\s|\d+[.)]\s|!!!|\?\?\?|===[ +!]|:|\[\^|<|\{|///)", re.M)
_NOT_NEWLINE = re.compile(r"[^\n]")
_PUNCTUATION = re.compile(r"[^\w\n]")


def published(text: str, ending: str) -> str:
    if ending in MARKDOWN:
        text = _markdown(text)
        return _INDENTED.sub(_indented_code, text) if ending != "mdx" and ("\n    " in text or "\n\t" in text) else text
    if ending in PROSE:
        return _IN_RST.sub(_hide, text)
    pattern = _IN_DATA if ending in DATA else _IN_SCRIPT if ending in SCRIPTS | STYLES else _IN_TEMPLATE
    return pattern.sub(_hide, text)


def _markdown(text: str) -> str:
    """A fence around a directive holds text, so its closing line opens no code."""
    pieces, at = [], 0
    directives: list[str] = []
    while found := _IN_MARKDOWN.search(text, at):
        pieces.append(text[at : found.start()])
        at = found.end()
        if found["directive"]:
            directives.append(found["fence"])
        elif found["fence"] and directives[-1:] == [found["fence"]] and text.startswith("\n", found.end("fence")):
            directives.pop()
            at = found.end("fence")
        else:
            pieces.append(_hide(found))
            continue
        pieces.append(text[found.start() : at])
    return "".join(pieces) + text[at:]


def _hide(found: re.Match[str]) -> str:
    parts = found.groupdict()
    if parts.get("span"):  # its words may be a link's text
        return _PUNCTUATION.sub(" ", found[0])
    kept = found.end("lead") - found.start() if parts.get("lead") else 0
    return found[0][:kept] + _NOT_NEWLINE.sub(" ", found[0][kept:])


def _indented_code(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 1000) : found.end("lead")]
    if _HOLDS_TEXT.search(before.rpartition("\n\n")[2]):
        return found[0]
    return found[0].removesuffix(found["block"]) + _NOT_NEWLINE.sub(" ", found["block"])
