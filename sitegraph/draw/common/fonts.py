"""Which installed font has a character. A PNG or a PDF shows a box for one that none has."""

from functools import cache

lazy from matplotlib.font_manager import findSystemFonts
lazy from matplotlib.ft2font import FT2Font

_ALWAYS = "·…–—’✕◆›→"  # with Latin-1, these spare most pictures the search


def has_glyph(char: str) -> bool:
    return char <= "\xff" or char in _ALWAYS or font_with(char) is not None


@cache
def font_with(char: str) -> str | None:
    """The path of a font that has it."""
    return next((path for path in _installed() if ord(char) in _characters(path)), None)


@cache
def _installed() -> list[str]:
    # A last-resort font has a box for every character.
    paths = (path for path in findSystemFonts() if "lastresort" not in path.lower())
    return sorted(paths, key=lambda path: ("Sans" not in path, "Mono" in path, "Bold" in path, len(path), path))


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        font = FT2Font(path)
    except OSError, RuntimeError:
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())
