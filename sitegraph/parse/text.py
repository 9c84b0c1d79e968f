"""The readable blocks of a page: its headings, paragraphs, list items and table cells."""

from typing import NamedTuple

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
    for element in body.select(_WORDLESS):
        element.replace_with(Text(" "))
    for element in body.select("br"):
        element.replace_with(Text("\n"))
    # No word is made of two links; only a stylesheet keeps such a menu's items apart.
    for link in body.select("a[href] + a[href]"):
        if isinstance(link.previous_sibling, Element):
            link.insert_before(Text(" "))
    for selector, mark in ((_BOXES, " "), (_BLOCKS, _CUT)):
        for element in body.select(selector):
            element.insert_before(Text(mark))
            element.append(Text(mark))
    for element in body.select(_PREFORMATTED):
        lines = element.text.replace(_CUT * 2, _CUT).replace(_CUT, "\n")
        element.replace_with(Text(f"{_CUT}{_VERBATIM}{lines}{_CUT}"))
    runs = body.text.replace("\N{SOFT HYPHEN}", "").split(_CUT)
    return Reading([block for run in runs if run and (block := _tidy(run))], has_more_than_prose)


def _tidy(run: str) -> str:
    if run[0] != _VERBATIM:
        return " ".join(run.split())
    lines = run[1:].rstrip().lstrip("\n")
    return lines and lines + "\n"
