"""Where each box of a folded tree goes. In points, with y growing downward."""

from typing import NamedTuple

from sitegraph.draw.tree.fold import Box

ROW = 24
_BETWEEN_FAMILIES = 7
_BETWEEN_COLUMNS = 56

Point = tuple[float, float]


class Column(NamedTuple):
    left: float
    width: float

    @property
    def right(self) -> float:
        return self.left + self.width


def place_columns(widths: list[float]) -> list[Column]:
    """Boxes fill their column, so edges run only in the gaps and cross no label."""
    columns: list[Column] = []
    for width in widths:
        columns.append(Column(columns[-1].right + _BETWEEN_COLUMNS if columns else 0, round(width + 0.5)))
    return columns


def place_rows(root: Box) -> dict[Box, float]:
    """The middle of each box: leaves one below the other, and a parent centred on its children."""
    middles: dict[Box, float] = {}
    parents = {child: box for box in root.walk() for child in box.children}
    previous = None
    for leaf in (box for box in root.walk() if not box.children):
        if previous is None:
            middles[leaf] = 0
        else:
            gap = 0 if parents[leaf] == parents[previous] else _BETWEEN_FAMILIES
            middles[leaf] = middles[previous] + ROW + gap
        previous = leaf
    for box in reversed(list(root.walk())):
        if box.children:
            middles[box] = (middles[box.children[0]] + middles[box.children[-1]]) / 2
    return middles


def curve(start: Point, end: Point) -> list[Point]:
    """A Bézier curve that leaves and arrives level."""
    halfway = (start[0] + end[0]) / 2
    return [start, (halfway, start[1]), (halfway, end[1]), end]


def spline(points: list[Point]) -> str:
    """As an edge's `pos`."""
    return " ".join(f"{x:.1f},{-y:.1f}" for x, y in points)
