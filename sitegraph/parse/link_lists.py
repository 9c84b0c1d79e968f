"""The menus, tables of contents and other lists of links in a page, with what is nested under what.

A selector is compiled anew for each page, and a long one costs more than its search. So these are few and short.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from turbohtml import Element, Node, Text

from sitegraph.model.signposts import CLOSE, HEADING, LINK, NOWHERE, OPEN, LinkList

_MENUS = ("nav", "aside", "div[role=navigation]")
_LISTS = ("ul", "ol", "dl")
_CONTENTS = ("ul", "ol", ".toc > dl")  # other <dl> are glossaries and reference entries
_AROUND_A_MENU = "nav, aside, [role=navigation], footer"  # a footer gathers links from all over a site
_AROUND_A_LIST = f"{_AROUND_A_MENU}, ul, ol"
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_NAMES_A_MENU = re.compile("menu|nav", re.I).search
_NAMES_A_TITLE = re.compile("title|head|caption|label", re.I).search
_ITEMS = ("li", "dt", "details")
_GROUPS = (*_LISTS, "dd", "nav")
_NAMES = ("class", "id")
_WORDLESS = ("script", "style", "svg", "form", "select", "input", "img", "i", "noscript")
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_LONGEST_LABEL = 80
_DEEPEST = 60  # elements, well within Python's limit on recursion
_MOST_WORDS_A_LINK = 200  # characters; a list with more is prose
_FEWEST_REMEMBERED = 4  # links
_MOST_REMEMBERED = 5000

_PlacesOf = Callable[[list[Element]], tuple[int, ...]]


class Outline(NamedTuple):
    """What an element holds, whatever its links lead to. With no shape, it is mere words."""

    shape: str = ""
    labels: tuple[str, ...] = ()
    words: str = ""  # of a lone link, or of what may be a heading
    is_group: bool = False  # it belongs under whatever stands before it
    is_title: bool = False  # mere words that are marked as a heading


# The pages of a site repeat its menus, or most branches of them, with other hrefs and classes.
_remembered: dict[tuple[int, ...], Outline] = {}


def lists_in(tree: Node, places_of: _PlacesOf, is_start: bool) -> Iterator[LinkList]:
    """Those with nested links or several headings, and the start page's menus. Of others, the links say as much."""
    for outline, anchors in _outlines(tree, is_start):
        if is_start or LINK + OPEN in outline.shape or len(outline.labels) > 1:
            places = places_of(anchors)
            if len(places) - places.count(NOWHERE) > 1:
                yield LinkList(outline.shape, outline.labels, places)


def _outlines(tree: Node, is_start: bool) -> Iterator[tuple[Outline, list[Element]]]:
    """Each with its <a> elements. Lists that each have a heading are taken as one."""
    for menu in _outermost(tree, _MENUS, _AROUND_A_MENU):
        if _leaves_the_page(menu):
            anchors = menu.select("a")
            yield _outline(menu, len(anchors)), anchors
    headed: list[Outline] = []
    headed_anchors: list[Element] = []
    for element in _outermost(tree, _CONTENTS, _AROUND_A_LIST):
        heading = _heading_of(element)
        is_structured = heading or element.select_one(element.tag) or (is_start and _may_be_menu(element))
        if not (is_structured and _leaves_the_page(element)):
            continue
        if not element.select_one("pre, table, section") and _is_mostly_links(element, anchors := element.select("a")):
            outline = _outline(element, len(anchors))
            if heading:
                headed.append(_over(HEADING, heading, [outline]))
                headed_anchors += anchors
            else:
                yield outline, anchors
    if headed:
        yield _joined(headed), headed_anchors


def _leaves_the_page(element: Element) -> bool:
    return element.select_one("a[href]:not([href*='#'], [href=''])") is not None


def _outermost(tree: Node, selectors: tuple[str, ...], around: str) -> Iterator[Element]:
    for selector in selectors:
        elements, at = tree.select(selector), 0
        while at < len(elements):
            element = elements[at]
            at += 1
            if at < len(elements):
                at += len(element.select(selector))  # those within it come next
            if isinstance(element.parent, Element) and not element.parent.closest(around):
                yield element


def _heading_of(element: Element) -> str:
    before = element.previous_sibling
    if isinstance(before, Text):
        before = before.previous_sibling
    if isinstance(before, Element) and (before.tag in _HEADINGS or before.has_class("caption")):
        return _words(before)
    return ""


def _is_title(element: Element) -> bool:
    return element.tag in _HEADINGS or bool(_NAMES_A_TITLE(element.attr("class") or "") or element.find([*_HEADINGS]))


def _may_be_menu(element: Element) -> bool:
    names = [
        each.attr(name) or "" for each in (element, element.parent) if isinstance(each, Element) for name in _NAMES
    ]
    return bool(_NAMES_A_MENU(" ".join(names)) or element.closest("header"))


def _is_mostly_links(element: Element, anchors: list[Element]) -> bool:
    return len(" ".join(element.text.split())) <= _MOST_WORDS_A_LINK * len(anchors)


def _outline(element: Element, links: int, depth: int = 0) -> Outline:
    if element.tag in _LISTS and not _leaves_the_page(element):  # a page's own contents, whose nesting tells nothing
        return Outline(LINK * links, is_group=True)
    if links < _FEWEST_REMEMBERED:
        return _read(element, links, depth)
    key = (hash((element.tag, element.text)), links, *map(len, element.iter_elements(_LISTS)))
    if key not in _remembered:
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[key] = _read(element, links, depth)
    return _remembered[key]


def _read(element: Element, links: int, depth: int) -> Outline:
    tag = element.tag
    if depth > _DEEPEST or (tag in _LISTS and _is_flat(element, links)):
        return Outline(LINK * links, is_group=True)
    parts = list(_parts(element, depth))
    if tag in _ITEMS:
        parts = _with_one_label(parts)
    # Elsewhere a link may merely stand beside a menu, as "Sign in" does.
    if tag in _ITEMS or tag in _LISTS or len(parts) == 2:
        parts = _under_links(parts)
    parts = _under_headings(parts)
    is_group = tag in _GROUPS or (len(parts) > 1 and tag not in _ITEMS) or all(part.is_group for part in parts)
    return _joined(parts)._replace(words=parts[0].words if len(parts) == 1 else "", is_group=is_group)


def _is_flat(element: Element, links: int) -> bool:
    return len(element.select("li")) == links == len(element.select("li > a:only-child"))


def _parts(element: Element, depth: int) -> Iterator[Outline]:
    for child in element.children:
        if isinstance(child, Element):
            anchors = child.select("a")
            if child.tag == "a":
                yield Outline(LINK * (1 + len(anchors)), words=_words(child))
            elif len(anchors) == 1 and child.tag == "li" and anchors[0].parent == child:  # as most are
                yield Outline(LINK, words=_words(child))
            elif anchors:
                yield _outline(child, len(anchors), depth + 1)
            elif child.tag not in _WORDLESS and not child.select_one("input") and (words := _words(child)):
                yield Outline(words=words, is_title=_is_title(child))
        elif isinstance(child, Text) and not child.text.isspace() and (words := _words(child)):
            yield Outline(words=words)


def _words(node: Node) -> str:
    text = node.text
    words = " ".join(text.split()).rstrip("¶#: \u200b") if _HAS_LETTER(text) else ""
    return words if len(words) <= _LONGEST_LABEL else ""


def _with_one_label(parts: list[Outline]) -> list[Outline]:
    """What follows an item's own words or link is a description, or a button that opens it."""
    return parts[:1] + [part for part in parts[1:] if part.shape]


def _under_links(parts: list[Outline]) -> list[Outline]:
    nested: list[Outline] = []
    for part in parts:
        if part.is_group and nested and nested[-1].shape == LINK and not nested[-1].is_group:
            nested[-1] = _over(LINK, nested[-1].words, [part])
        else:
            nested.append(part)
    return nested


def _under_headings(parts: list[Outline]) -> list[Outline]:
    """Words with no link are over the group after them, and a title is over all before the next.

    Other words may be the current page's, which many menus do not link.
    """
    runs: list[tuple[str, list[Outline]]] = [("", [])]
    for part, after in pairwise([*parts, Outline()]):
        if part.shape:
            runs[-1][1].append(part)
        elif part.is_title or after.is_group:
            runs.append((part.words, []))
    return runs[0][1] + [_over(HEADING, words, run) for words, run in runs[1:] if run]


def _over(letter: str, words: str, parts: list[Outline]) -> Outline:
    below = _joined(parts)
    return Outline(letter + OPEN + below.shape + CLOSE, (words, *below.labels))


def _joined(parts: list[Outline]) -> Outline:
    return Outline("".join([part.shape for part in parts]), tuple([each for part in parts for each in part.labels]))
