"""Boxes, lines and text at given places, as DOT."""

from itertools import pairwise
from typing import NamedTuple

from sitegraph.draw.common.palette import FONT, INK
from sitegraph.draw.common.text_width import width_of
from sitegraph.draw.graphviz import dot
from sitegraph.draw.map.lettering import SMALL

MARGIN = 32
_BEND = 6
# With `layout`, plain `dot` draws the same picture.
_PREAMBLE = f"""digraph sitegraph {{
graph [layout=nop2 pad={MARGIN / 72:.3f} outputorder=edgesfirst fontname="{FONT}" tooltip=" "]
node [shape=box style="rounded,filled" fixedsize=shape margin=0 penwidth=0.8 fontname="{FONT}" label="" tooltip=" "]
edge [dir=none tooltip=" "]"""

Point = tuple[float, float]


class Frame(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Sheet:
    def __init__(self) -> None:
        self._nodes: list[str] = []
        self._edges: list[str] = []

    def box(self, frame: Frame, fill: str, border: str = "", label: str = "", more: str = "") -> str:
        """Returns its name. `label` is markup, and `more` holds further attributes."""
        look = f'fillcolor="{fill}" color="{border or fill}"' + (f" label=<{label}>" if label else "")
        return self._node(frame, f"{look} {more}".rstrip())

    def text(
        self, left: float, middle: float, text: str, colour: str = INK, size: int = SMALL, bold: bool = False
    ) -> float:
        """Returns the furthest that it can reach."""
        width = width_of(text, size, bold)
        self.cells(left, middle, [(dot.markup(text, colour, size, bold), width, "left")])
        return left + width

    def cells(self, left: float, middle: float, cells: list[tuple[str, float, str]], more: str = "") -> None:
        """A row of contents, with their widths and alignments."""
        width = sum(round(taken) for _, taken, _ in cells)
        label = dot.row(*(dot.cell(*cell) for cell in cells))
        self._node(Frame(left, middle - 6, width, 12), f'shape=none style="" label=<{label}> {more}'.rstrip())

    def line(self, tail: str, head: str, points: list[Point], colour: str, width: float = 1) -> None:
        """Straight from point to point, with its corners rounded."""
        path = " ".join(f"{x:.1f},{-y:.1f}" for x, y in _rounded(points))
        self._edges.append(f'{tail} -> {head} [pos="{path}" color="{colour}" penwidth={width}]')

    def source(self) -> str:
        return "\n".join([_PREAMBLE, *self._nodes, *self._edges, "}\n"])

    def _node(self, frame: Frame, attributes: str) -> str:
        name, (left, top, width, height) = f"n{len(self._nodes)}", frame
        place = f'pos="{left + width / 2:.1f},{-top - height / 2:.1f}" width={width / 72:.4f} height={height / 72:.4f}'
        self._nodes.append(f"{name} [{place} {attributes}]")
        return name


def _rounded(points: list[Point]) -> list[Point]:
    """As Bézier curves."""
    points = [points[0], *(after for before, after in pairwise(points) if after != before)]
    path = [points[0]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        into, out = _towards(corner, before), _towards(corner, after)
        path += [path[-1], into, into, corner, corner, out]
    return [*path, path[-1], points[-1], points[-1]]


def _towards(corner: Point, other: Point) -> Point:
    across, down = other[0] - corner[0], other[1] - corner[1]
    share = min(0.5, _BEND / (abs(across) + abs(down)))
    return corner[0] + across * share, corner[1] + down * share
