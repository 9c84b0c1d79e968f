"""Names broken into lines."""

import re
from functools import lru_cache

from sitegraph.draw.common.text_width import cut_end, cut_start, width_of

SMALL = 11  # no text is smaller, so that on A4 none is under 7 points
_LONGEST = 240  # characters; more is no name
_PIECES = re.compile(r".+?(?: +|[-_/.:]+(?=\w\w)|$)")


@lru_cache(maxsize=2048)
def lines_of(
    name: str, width: float, size: float, bold: bool = False, most: int | None = None, beside: float = 0
) -> tuple[str, ...]:
    """Whole, unless it takes more than `most` lines. The first leaves room for what stands `beside` it.

    Only a word that is longer than a line is broken.

    >>> lines_of("Frequently asked questions", 110, 11), lines_of("javax.annotation.processing", 110, 11)
    (('Frequently asked', 'questions'), ('javax.annotation.', 'processing'))
    """
    name = name if len(name) <= _LONGEST else name[:_LONGEST] + "…"
    if most and name.startswith("/") and " " not in name:
        return (cut_start(name, width - beside, size, bold),)
    lines, used = [""], beside
    for piece in _pieces(name, width, width - beside, size, bold):
        if lines[-1] and used + width_of(piece.rstrip(), size, bold) > width:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += width_of(piece, size, bold)
    if most and len(lines) > most:
        lines[most - 1 :] = [cut_end("".join(lines[most - 1 :]), width, size, bold)]
    return tuple(line.rstrip() for line in lines)


def _pieces(name: str, width: float, first: float, size: float, bold: bool) -> list[str]:
    """What is kept on one line: a word if it can be, or else a part of it, or else a character."""
    pieces: list[str] = []
    for word in re.findall(r"[^ ]+ *", name):
        room = width if pieces else first
        for part in [word] if width_of(word.rstrip(), size, bold) <= room else _PIECES.findall(word):
            pieces += [part] if width_of(part.rstrip(), size, bold) <= (width if pieces else first) else part
    return pieces
