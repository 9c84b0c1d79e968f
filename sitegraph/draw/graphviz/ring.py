"""Pictures that set things round a circle, with their names outside it. A point is a complex number, with y upward."""

from collections.abc import Iterable
from typing import NamedTuple

from sitegraph.draw.common.palette import FONT, INK, MUTED
from sitegraph.draw.common.text_width import cut_end, width_of, wrapped
from sitegraph.draw.graphviz import dot
from sitegraph.draw.graphviz.run import Drawing

WIDTH = 940
_LONGEST_LINE = 240
_LINE = 15


class Label(NamedTuple):
    at: complex  # just outside the thing that it names
    name: str
    details: tuple[tuple[str, str], ...] = ()  # lines under the name, with their colours


def position(*points: complex) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def labels(wanted: list[Label], size: float) -> Iterable[str]:
    """Each reaches away from the circle. From the equator on, one that would touch the last moves further out."""
    taken: dict[tuple[bool, bool], float] = {}  # how far from the equator each quarter is filled
    for number, label in enumerate(sorted(wanted, key=lambda label: abs(label.at.imag))):
        lines = [(dot.markup(text, INK, size, bold=True), text) for text in _lines(label.name, size)]
        width = max(width_of(text, size, bold=True) for _, text in lines)
        width = max([width, *(width_of(text, 10) for text, _ in label.details)]) + 2
        lines += [(dot.markup(text, colour or MUTED, 10), text) for text, colour in label.details]
        height, way = _LINE * len(lines), label.at / abs(label.at)
        is_right, is_high = way.real > 0, way.imag > 0
        away = max(
            abs(label.at.imag) + abs(way.imag) * height / 2, taken.get((is_right, is_high), -height) + height / 2
        )
        taken[is_right, is_high] = away + height / 2
        taken.setdefault((is_right, not is_high), height / 2 - away)
        if abs(way.real) < 0.001:
            align, x = "center", 0.0
        else:
            align, x = ("left", label.at.real + width / 2) if is_right else ("right", label.at.real - width / 2)
        table = dot.stack([(dot.row(dot.cell(line, width, align)), _LINE) for line, _ in lines], width)
        centre = complex(x, away if is_high else -away)
        yield f'l{number} [pos="{position(centre)}" shape=plain style="" label=<{table}>]'


def drawing(statements: Iterable[str], caption: list[dot.Line]) -> Drawing:
    """Its DOT names the engine that keeps positions, so plain `dot` draws the same."""
    lines = [
        "digraph sitegraph {",
        f'graph [layout=nop2 pad=0.4 outputorder=edgesfirst fontname="{FONT}" tooltip=" "]',
        f'node [fontname="{FONT}" shape=circle style=filled label="" penwidth=0 tooltip=" "]',
        f'edge [fontname="{FONT}" tooltip=" "]',
        *statements,
        # With these the circle lies in the middle, however long the names on either side are.
        *(f'{side} [pos="{x},0" style=invis width=0.01]' for side, x in (("west", -WIDTH / 2), ("east", WIDTH / 2))),
        f"labelloc=t labeljust=l label=<{dot.stack([*caption, ('', 16)], WIDTH)}>",
        "}\n",
    ]
    return Drawing("\n".join(lines))


def _lines(name: str, size: float) -> list[str]:
    if width_of(name, size, bold=True) <= _LONGEST_LINE:
        return [name]
    first, *others = wrapped(name.replace(" (", "\xa0("), _LONGEST_LINE, size, bold=True)
    if not others or "…" in first:  # a script that has no spaces
        return [cut_end(name, _LONGEST_LINE, size, bold=True)]
    return [first, cut_end(" ".join(others), _LONGEST_LINE, size, bold=True)]
