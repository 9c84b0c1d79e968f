"""The user's own fields: what a CSS selector, an XPath or a regular expression first finds in a page."""

import math
import re
import time
from collections.abc import Callable
from functools import cache, partial

import turbohtml
from turbohtml import Node
lazy import regex  # unlike re, it can be stopped

from sitegraph.errors import OptionError

PATIENCE = 2  # seconds for one regular expression or XPath on one page
_LONGEST = 10_000  # characters
_MOST_REPEATS = 1_000_000
_ATTRIBUTE = re.compile(r"(.*[^\\])@([\w:-]+)")
_STRINGS = re.compile(r"'[^']*'|\"[^\"]*\"")
_STRING_OR_BRACKET = re.compile(rf"({_STRINGS.pattern}|[\[\]])")
_COSTLY = re.compile(r"/|::|position\s*\(")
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
    """None if nothing matches. A regular expression or an XPath that runs away raises TimeoutError."""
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
        return _by_xpath(selector.removeprefix("xpath:"))
    named = _ATTRIBUTE.fullmatch(selector)
    return partial(_attribute, named[1], named[2].lower()) if named else lambda tree, _: tree.select_one(selector)


def _attribute(css: str, name: str, tree: Node, _source: object) -> str | None:
    return next((value for element in tree.select(css) if (value := element.attr(name)) is not None), None)


def _by_xpath(expression: str) -> _Finder:
    if _REGEX_FUNCTION.search(_STRINGS.sub("", expression)):  # which nothing could stop
        raise ValueError("an XPath may hold no regular expression")
    turbohtml.XPath(expression)  # so that an error speaks of what the user wrote
    watched = _with_clock(expression)

    def find(tree: Node, _: object) -> object:
        deadline = time.thread_time() + PATIENCE

        def is_in_time(_context: object) -> bool:
            if time.thread_time() > deadline:
                raise TimeoutError
            return True

        return tree.xpath(watched, extensions={(None, "in-time"): is_in_time})

    return find


def _with_clock(expression: str) -> str:
    """Nothing outside can stop an XPath. Its loops are its predicates, so they are made to look at the clock."""
    unclosed = [""]
    for piece in _STRING_OR_BRACKET.split(expression):
        if piece == "[":
            unclosed.append("")
        elif piece == "]":
            predicate = _watched_predicate(unclosed.pop())
            unclosed[-1] += f"[{predicate}]"
        else:
            unclosed[-1] += piece
    return unclosed[0]


def _watched_predicate(predicate: str) -> str:
    if not _COSTLY.search(predicate):  # the library has short cuts for these, which the clock would spoil
        return predicate
    # XPath 1.0 §2.4: a number stands for a position. An expression has the same type in any document.
    sample = turbohtml.parse("").xpath(predicate, extensions={(None, "in-time"): bool})
    return f"in-time() and position() = ({predicate})" if isinstance(sample, float) else f"in-time() and ({predicate})"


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
