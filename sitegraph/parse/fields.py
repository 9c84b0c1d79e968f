"""The user's own fields: what a CSS selector, an XPath or a regular expression first finds in a page."""

import math
import re
from collections.abc import Callable
from functools import cache, partial

import turbohtml
from turbohtml import Node
lazy import regex  # unlike re, it can be stopped

from sitegraph.errors import OptionError

PATIENCE = 2  # seconds for one regular expression on one page
_LONGEST = 10_000  # characters
_MOST_REPEATS = 1_000_000
_ATTRIBUTE = re.compile(r"(.*[^\\])@([\w:-]+)")
_STRINGS = re.compile(r"'[^']*'|\"[^\"]*\"")
_REGEX_FUNCTION = re.compile(r"(?<![\w-])(?:re:[\w-]+|matches|replace|tokenize)\s*\(")

_Finder = Callable[[Node, Callable[[], str]], object]


def check(name: str, selector: str) -> None:
    try:
        value_of(selector, turbohtml.parse("<p>"), str)
    except (ValueError, TypeError, RecursionError, OverflowError) as error:
        reason = " ".join(str(error).split())
        raise OptionError(
            f"--field {name} has a bad selector: {reason}. Write CSS, as in .price or img@alt, //XPATH or re:REGEX."
        ) from None


def value_of(selector: str, tree: Node, source: Callable[[], str]) -> str | None:
    """None if nothing matches. A regular expression that runs away raises TimeoutError."""
    found = _finder(selector)(tree, source)
    if isinstance(found, list):
        found = found[0] if found else None
    if found is None:
        return None
    if isinstance(found, Node):
        found = found.text
    elif isinstance(found, bool):
        found = str(found).lower()
    elif isinstance(found, float):
        found = f"{found:.15g}"
    return " ".join(str(found).split())[:_LONGEST]


@cache
def _finder(selector: str) -> _Finder:
    if selector.startswith("re:"):
        return _by_regex(selector.removeprefix("re:"))
    if selector.startswith(("xpath:", "/", "./", "(")):
        if _REGEX_FUNCTION.search(_STRINGS.sub("", selector)):  # which nothing could stop
            raise ValueError("an XPath may hold no regular expression")
        return lambda tree, _: tree.xpath(selector.removeprefix("xpath:"))
    named = _ATTRIBUTE.fullmatch(selector)
    return partial(_attribute, named[1], named[2].lower()) if named else lambda tree, _: tree.select_one(selector)


def _attribute(css: str, name: str, tree: Node, _source: object) -> str | None:
    return next((value for element in tree.select(css) if (value := element.attr(name)) is not None), None)


def _by_regex(expression: str) -> _Finder:
    if not expression:
        raise ValueError("the regular expression is empty")
    # Compiling writes out each counted repeat, and nested ones multiply.
    if math.prod(int(least) or 1 for least in re.findall(r"\{(\d+)", expression)) > _MOST_REPEATS:
        raise ValueError("its counted repeats are too large; use + or *")
    try:
        pattern = regex.compile(expression)
    except regex.error as error:
        raise ValueError(error) from None

    def find(_: Node, source: Callable[[], str]) -> str | None:
        match = pattern.search(source(), timeout=PATIENCE)
        if not match:
            return None
        return turbohtml.unescape(next((group for group in match.groups() if group is not None), match[0]))

    return find
