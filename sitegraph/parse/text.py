"""The readable blocks of a page: its headings, paragraphs, list items and table cells."""

from itertools import filterfalse
from typing import NamedTuple, cast

from turbohtml import Element, Node, Text

# HTML §15.3, the elements that are not laid out in a line.
_BLOCKS = (
    "address, article, aside, blockquote, caption, center, dd, details, dialog, dir, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, li, main, menu, nav, ol, "
    "optgroup, option, p, pre, search, section, select, summary, table, td, th, tr, ul"
)
_PREFORMATTED = "pre, listing, xmp"
_UNSEEN = (
    "script, style, template:not([shadowrootmode]), noscript, noframes, noembed, title, datalist, rp, rt, annotation, "
    "annotation-xml, dialog:not([open]), [hidden]:not([hidden=until-found i]), "
    "[style*='display:none' i], [style*='display: none' i]"
)
# These take up room in a line, and so part the words on either side.
_WORDLESS = "img, svg, canvas, video, audio, iframe, object, embed, input, textarea, meter, progress"
_BOXES = "button, label"
_MORE_THAN_PROSE = "textarea, input[type=password i], canvas, video, audio, object, embed, svg text, pre"
_CUT = "\0"  # no parser lets one into a page's text
_VERBATIM = "\x01"


class Reading(NamedTuple):
    blocks: list[str]  # a preformatted one keeps its spacing, and ends with a line break
    has_more_than_prose: bool  # it has a form to fill in, a player, a diagram or code


def read(tree: Node) -> Reading:
    """It spoils the tree."""
    body = tree.find("body")
    if body is None:
        return Reading([], True)  # a frameset
    body.remove(_UNSEEN)
    has_more_than_prose = body.select_one(_MORE_THAN_PROSE) is not None
    for element in _elements(body, _WORDLESS):
        element.replace_with(Text(" "))
    for element in body.select("br"):
        element.replace_with(Text("\n"))
    # No word is made of two links; only a stylesheet keeps such a menu's items apart.
    for link in body.select("a[href] + a[href]"):
        if isinstance(link.previous_sibling, Element):
            link.insert_before(Text(" "))
    for element in _elements(body, _BOXES):
        _surround(element, " ")
    for element in _elements(body, _PREFORMATTED):
        if element.closest("body"):  # or else it went with the one that held it
            element.replace_with(Element("p", children=[Text(_VERBATIM + _lines_of(element))]))
    # With only blocks left, each text node is one. That spares a step in Python for each element.
    body.strip_tags(f":not({_BLOCKS})")
    for comment in cast("list[Node]", body.xpath(".//comment() | .//processing-instruction()")):
        comment.extract()
    body.normalize()
    runs = _CUT.join(filterfalse(str.isspace, body.strings)).replace("\N{SOFT HYPHEN}", "").split(_CUT)
    return Reading([block for run in runs if run and (block := _tidy(run))], has_more_than_prose)


def _elements(within: Element, tags: str) -> list[Element]:
    """Faster than a selector of several tags."""
    return list(within.iter_elements(tags.split(", ")))


def _surround(element: Element, mark: str) -> None:
    element.insert_before(Text(mark))
    element.append(Text(mark))


def _lines_of(preformatted: Element) -> str:
    for block in preformatted.select(_BLOCKS):
        _surround(block, _CUT)
    return preformatted.text.replace(_CUT * 2, _CUT).replace(_CUT, "\n")


def _tidy(run: str) -> str:
    if run[0] != _VERBATIM:
        # Every space but the plain one is unprintable, so most runs need not be taken apart.
        return run.strip() if run.isprintable() and "  " not in run else " ".join(run.split())
    lines = run[1:].rstrip().lstrip("\n")
    return lines and lines + "\n"
