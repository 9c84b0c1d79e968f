"""A matplotlib figure to draw on in points, with y growing downward. No pyplot, and none of the user's settings."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from io import BytesIO
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from sitegraph.draw.common.direction import directed
from sitegraph.draw.common.fonts import font_with

_PNG_DPI = 150
_LONGEST_TOOLTIP_LINE = 500
_SETTINGS = {
    "font.sans-serif": ["Arial", "Liberation Sans", "DejaVu Sans"],
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "sitegraph",  # the same ids in every run
    "text.parse_math": False,  # a title may hold two $
}
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_REFERENCE = re.compile(rb'<a xlink:href="#(\d+)"[^>]*>')


class Canvas:
    def __init__(self, width: float, format: str) -> None:
        self.width, self.figure, self._format = width, Figure(), format
        self._references: list[bytes] = []
        self._to_inches = Affine2D()
        self.points = self._to_inches + self.figure.dpi_scale_trans

    def text(self, x: float, y: float, text: str, size: float, colour: str, **more: Any) -> None:
        """`y` is the middle of the line."""
        self.figure.text(x, y + 0.35 * size, directed(text), size=size, color=colour, transform=self.points, **more)

    def box(self, x: float, y: float, width: float, height: float, colour: str, alpha: float = 1) -> None:
        self.figure.add_artist(Rectangle((x, y), width, height, fc=colour, alpha=alpha, lw=0, transform=self.points))

    def reference(self, link: str, *tooltip: str) -> str | None:
        """The `url` for an artist. matplotlib writes no tooltips, so in an SVG it is a number that `save` replaces."""
        if self._format != "svg":
            return link or None
        title = "\n".join(directed(line[:_LONGEST_TOOLTIP_LINE]) for line in tooltip if line)
        href = f' xlink:href="{escape(link)}"' if link else ""
        self._references.append(f"<a{href}><title>{escape(title)}</title>".encode())
        return f"#{len(self._references) - 1}"

    def save(self, height: float, background: str) -> bytes:
        format = self._format
        self.figure.set_size_inches(self.width / 72, height / 72)
        self._to_inches.clear().scale(1 / 72, -1 / 72).translate(0, height / 72)
        if format != "svg":
            for text in self.figure.findobj(Text):
                text.set_fontfamily(_families(text.get_text()))
        file = BytesIO()
        with warnings.catch_warnings():
            if format == "svg":  # its viewer brings the fonts
                warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            self.figure.savefig(file, format=format, dpi=_PNG_DPI, facecolor=background, metadata=_UNDATED.get(format))
        if format != "svg":
            return file.getvalue()
        return _REFERENCE.sub(lambda found: self._references[int(found[1])], file.getvalue())


@contextmanager
def canvas(width: float, format: str) -> Iterator[Canvas]:
    with style.context(["default", _SETTINGS]):
        yield Canvas(width, format)


def _families(text: str) -> list[str]:
    """The usual font, then one for each character that it lacks."""
    families = ["sans-serif", "DejaVu Sans"]
    for char in "" if text.isascii() else text:
        fonts = (get_font(findfont(FontProperties(family=[family]))) for family in families)
        if not any(font.get_char_index(ord(char)) for font in fonts) and (path := font_with(char)):
            if all(entry.fname != path for entry in fontManager.ttflist):  # matplotlib's list may be older
                fontManager.addfont(path)
            families.append(next(entry.name for entry in fontManager.ttflist if entry.fname == path))
    return families
