"""Keeping centred and right-aligned text in its place in an SVG, whatever font shows it.

Graphviz writes the text of a table cell by where it starts in the font that it measured, so a wider font runs out
of the box. It writes the edges of a cell only if that has a colour. So such cells get one that cannot be seen,
and in the SVG their text is anchored to those edges.
"""

import re

_PAINTS = {"right": "#fffffe", "center": "#fffffd"}
_PAINTED_TEXT = re.compile(
    rb'<polygon fill="(#fffff[ed])" fill-opacity="0\.00\d*"[^>]* points="([^"]*)"/>\s*'
    rb'<text([^>]*) text-anchor="start" x="[^"]*"'
)


def marker(align: str) -> str:
    """The attribute for a cell that holds one run of text."""
    return f' bgcolor="{_PAINTS[align]}01"' if align in _PAINTS else ""


def anchored(svg: bytes) -> bytes:
    return _PAINTED_TEXT.sub(_anchored_text, svg)


def _anchored_text(found: re.Match[bytes]) -> bytes:
    paint, corners, attributes = found.groups()
    edges = [float(corner.partition(b",")[0]) for corner in corners.split()]
    if paint.decode() == _PAINTS["right"]:
        return b'<text%s text-anchor="end" x="%.1f"' % (attributes, max(edges))
    return b'<text%s text-anchor="middle" x="%.1f"' % (attributes, (min(edges) + max(edges)) / 2)
