"""Which way a line of text runs."""

from unicodedata import bidirectional

_EMBED, _END = "\u202b", "\u202c"  # older renderers draw the newer isolates as boxes


def directed(text: str) -> str:
    r"""The text, marked as right-to-left if its first word is, or most of its words are.

    A picture's text runs left to right unless told, which puts the parts of a mixed title in the wrong order.

    >>> directed("על Python") == "\u202bעל Python\u202c", directed("Say שם to us") == "Say שם to us"
    (True, True)
    """
    if text.isascii() or all(bidirectional(char) in ("R", "AL", "NSM", "WS") for char in text):
        return text
    words = (word for word in text.split() if not word.lstrip("…").startswith("/"))  # a path runs left to right
    ways = [way for word in words if (way := _direction(word))]
    runs_leftward = ways[:1] == ["rtl"] or ways.count("rtl") > ways.count("ltr")
    return _EMBED + text + _END if runs_leftward else text


def _direction(word: str) -> str:
    """That of its first letter, if it has one."""
    ways = {"L": "ltr", "R": "rtl", "AL": "rtl"}
    return next((ways[kind] for kind in map(bidirectional, word) if kind in ways), "")
