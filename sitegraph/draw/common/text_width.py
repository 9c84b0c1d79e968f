"""How wide text can be, without knowing which font the viewer has."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

# In ems, the wider of DejaVu Sans and Arial.
_EMS = {
    char: ems
    for ems, chars in {
        0.3: "'Iijl’",
        0.35: " ,-./:;\\f|·",
        0.4: "!()[]rt",
        0.55: '"*J`?L_csz–“”',
        0.6: "FTkovxy",
        0.65: "$0123456789abdeghnpqu{}",
        0.7: "ABEKPSVXYZ",
        0.8: "CHNRU&DGOQקש",
        0.9: "#+<=>^w~M✕ωмфъыюњطظ",
        1.0: "%Wmæœжшщљ—",
        1.1: "@ÆŒЉЊЖШЩЮسشصض",
        3.0: "⸺⸻꧁꧂꧄꧅",
        12.0: "﷽",
    }.items()
    for char in chars
}
_BOLD = 1.16
_NUMBERING = re.compile(r"^(?:\w+ )?(?:[\d.]+|[A-Z]|[IVX]+)\. (?=.)")


@lru_cache(maxsize=4096)
def _ems(char: str) -> float:
    if char in _EMS:
        return _EMS[char]
    # A mark of a rarer script takes room if no font has it.
    if unicodedata.category(char) == "Cf" or (unicodedata.combining(char) and char < "\u0700"):
        return 0
    if unicodedata.east_asian_width(char) in "WF" and "\u2e80" <= char <= "\uffff":
        return 1.05
    if (parts := unicodedata.normalize("NFKD", char)) != char:
        return sum(map(_ems, parts))
    if char < "\u0700":  # Latin, Greek, Cyrillic, Armenian, Hebrew, Arabic
        return 0.9 if char.isupper() or not char.isalpha() else 0.7
    if "\U00012000" <= char < "\U00012550":  # cuneiform
        return 4.5
    return 1.35 if char <= "\uffff" else 1.7


def width_of(text: str, size: float = 11, bold: bool = False) -> float:
    """In points."""
    return sum(map(_ems, text)) * size * (_BOLD if bold else 1)


def cut_end(text: str, width: float, size: float = 11, bold: bool = False) -> str:
    """
    >>> cut_end("Frequently asked questions", 100)
    'Frequently ask…'
    """
    text = text[:300]  # marks have no width, so width alone does not bound the length
    if width_of(text, size, bold) <= width:
        return text
    room = width - width_of("…", size, bold)
    fitting = 0
    while (letter := width_of(text[fitting], size, bold)) <= room:
        room -= letter
        fitting += 1
    return text[:fitting].rstrip() + "…"


def cut_title(title: str, width: float, size: float = 11, bold: bool = False) -> str:
    """
    >>> cut_title("Chapter 54. System Views", 100)
    'System Views'
    """
    return cut_end(title if width_of(title, size, bold) <= width else _NUMBERING.sub("", title), width, size, bold)


def cut_start(path: str, width: float, size: float = 11, bold: bool = False) -> str:
    """For paths, whose ends tell them apart."""
    return cut_end(path[::-1], width, size, bold)[::-1]


def filled_lines[Item](items: Iterable[Item], width_of_item: Callable[[Item], float], width: float) -> list[list[Item]]:
    """The items in order, as many to a line as fit."""
    lines: list[list[Item]] = []
    room = 0.0
    for item in items:
        if not lines or width_of_item(item) > room:
            lines.append([])
            room = width
        lines[-1].append(item)
        room -= width_of_item(item)
    return lines


def wrapped(text: str, width: float, size: float = 11, bold: bool = False) -> list[str]:
    """Lines of text. A word that is longer than one loses its start, since it is likely a path."""
    words = (cut_start(word, width, size, bold) for word in text.split(" "))
    return [" ".join(line) for line in filled_lines(words, lambda word: width_of(word + " ", size, bold), width)]
