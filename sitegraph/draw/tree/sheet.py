"""A laid-out picture as DOT.

It carries every position, for `neato -n2`. Its captions are the labels of the graph and of clusters,
so that plain `dot`, which ignores the positions, still puts them where they belong.
"""

from itertools import pairwise
from math import sqrt

from sitegraph.draw.common.heading import Heading
from sitegraph.draw.common.palette import FONT, MUTED, tint
from sitegraph.draw.common.text_width import width_of
from sitegraph.draw.graphviz import dot
from sitegraph.draw.graphviz.captions import heading_lines
from sitegraph.draw.tree.bands import GAP, Band
from sitegraph.draw.tree.cards import HEIGHT, Card
from sitegraph.draw.tree.columns import Head
from sitegraph.draw.tree.fold import Box
from sitegraph.draw.tree.layout import Column, Point, curve, place_columns, spline

_NARROWEST = 680
_HEAD = 24
_ARROW = 6  # points, at arrowsize=0.6
_BAND_PADDING = 12
_PREAMBLE = f"""digraph sitegraph {{
graph [rankdir=LR nodesep=0.08 ranksep=0.7 pad=0.4 outputorder=edgesfirst]
graph [fontname="{FONT}" labeljust=l labelloc=t pencolor=transparent tooltip=" "]
node [shape=box style="rounded,filled" height={HEIGHT / 72:.3f} margin=0 fontname="{FONT}" fontsize=11]
edge [dir=none tailport=e headport=w arrowsize=0.6 tooltip=" "]"""


class Sheet:
    """Boxes in their columns, to which edges and bands are added."""

    def __init__(self, cards: dict[Box, Card], middles: dict[Box, float], heads: list[Head | None]) -> None:
        self._cards = cards
        self._names = {box: f"n{number}" for number, box in enumerate(cards)}
        widths = [head.width if head else 0 for head in heads]
        for box, card in cards.items():
            widths[box.level] = max(widths[box.level], card.width)
        self._columns = place_columns(widths)
        head_room = _HEAD + 4 if any(heads) else 0
        self._middles = {box: y + HEIGHT + head_room for box, y in middles.items()}
        self.width = max(_NARROWEST, self._columns[-1].right)
        self._bottom = max(self._middles.values()) + HEIGHT
        self._bands = 0
        self._statements: list[str] = []
        for level, head in enumerate(heads):
            self._add_column(level, head, {box: card for box, card in cards.items() if box.level == level})
        self._keep_in_order([f"c{level}" for level in range(len(widths))])

    @property
    def band_width(self) -> float:
        return self.width - 2 * _BAND_PADDING

    def add_edge(self, parent: Box, child: Box, colour: str, share: float, is_dashed: bool) -> None:
        """`share` is that of the site's pages which lie behind the edge."""
        end, columns = self._west(child), child.level - parent.level
        path = curve(self._east(parent), (self._columns[parent.level + 1].left, end[1]))
        look = f'color="{colour}" penwidth={0.9 + 6 * sqrt(share):.1f}' + (" style=dashed" if is_dashed else "")
        if columns > 1:  # the child's row is empty in the columns between
            path += curve(path[-1], end)[1:]
            look += f" minlen={columns}"
        self._statements.append(f'{self._names[parent]} -> {self._names[child]} [pos="{spline(path)}" {look}]')

    def add_arrow(self, source: Box, target: Box, colour: str, is_dashed: bool) -> None:
        """From one column to the next."""
        x, y = self._west(target)
        path = spline([(x, y), *curve(self._east(source), (x - _ARROW, y))])
        look = f'color="{colour}"' + (" style=dashed" if is_dashed else "")
        self._statements.append(f'{self._names[source]} -> {self._names[target]} [dir=forward pos="e,{path}" {look}]')

    def add_band(self, band: Band) -> None:
        self._bands += 1
        top = self._bottom + 10
        self._bottom = top + 37 + len(band.lines) * (HEIGHT + 6)
        title_width, reason_width = width_of(band.title, 12, bold=True) + 8, width_of(band.reason)
        label = dot.row(
            dot.cell(dot.markup(band.title, band.colour, 12, bold=True), title_width),
            dot.cell(dot.markup(band.reason, MUTED), reason_width),
        )
        centre = _BAND_PADDING + (title_width + reason_width) / 2, top + 16
        self._statements += [
            _cluster(f"band{self._bands}", Column(0, self.width), top, self._bottom, label, centre),
            f'style=filled fillcolor="{tint(band.colour, 0.09)}" labelloc=t',
        ]
        for number, line in enumerate(band.lines):
            left, middle = float(_BAND_PADDING), top + 41 + number * (HEIGHT + 6)
            names = [f"b{self._bands}_{number}_{place}" for place in range(len(line))]
            for name, card in zip(names, line, strict=True):
                self._statements.append(card.statement(name, left, middle, card.width))
                left += card.width + GAP
            self._keep_in_order(names)
        self._statements.append("}")

    def source(self, heading: Heading, legend: list[dot.Line]) -> str:
        top, height = self._bottom + 14, sum(height for _, height in legend)
        label, centre = dot.stack(legend, self.width), (self.width / 2, top + height / 2)
        return "\n".join(
            [
                _PREAMBLE,
                _cluster("sheet", Column(0, self.width), 0, top + height, label, centre) + " labelloc=b",
                *self._statements,
                "}",
                f"label=<{dot.stack(heading_lines(heading, self.width), self.width)}>",
                "}\n",
            ]
        )

    def _east(self, box: Box) -> Point:
        return self._columns[box.level].right, self._middles[box]

    def _west(self, box: Box) -> Point:
        return self._columns[box.level].left, self._middles[box]

    def _add_column(self, level: int, head: Head | None, cards: dict[Box, Card]) -> None:
        column = self._columns[level]
        label = dot.stack(head.lines(column.width) if head else [("", _HEAD)], column.width)
        centre = column.left + column.width / 2, _HEAD / 2
        self._statements += [
            _cluster(f"column{level}", column, 0, _HEAD, label, centre) + " labelloc=t",
            # Graphviz would drop a column with no node.
            f'c{level} [pos="{centre[0]:.1f},{-centre[1]:.1f}" shape=point height=0.01 style=invis]',
            *(
                card.statement(self._names[box], column.left, self._middles[box], column.width)
                for box, card in cards.items()
            ),
            "}",
        ]

    def _keep_in_order(self, names: list[str]) -> None:
        """For plain `dot`. An edge with no position would make neato route them all."""
        nowhere = spline(curve((1, 1), (2, 1)))
        self._statements += (f'{one} -> {next_} [style=invis pos="{nowhere}"]' for one, next_ in pairwise(names))


def _cluster(name: str, span: Column, top: float, bottom: float, label: str, centre: tuple[float, float]) -> str:
    """The opening of a cluster whose label has the given centre."""
    return (
        f'subgraph cluster_{name} {{ bb="{span.left:.1f},{-bottom:.1f},{span.right:.1f},{-top:.1f}"'
        f' lp="{centre[0]:.1f},{-centre[1]:.1f}" label=<{label}>'
    )
