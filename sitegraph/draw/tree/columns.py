"""What stands above each column."""

from collections import Counter
from typing import NamedTuple

from sitegraph.draw.common.palette import INK, MUTED, PALE
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.common.text_width import width_of
from sitegraph.draw.graphviz import dot
from sitegraph.draw.tree.totals import Tree
from sitegraph.model.skips import Skip
from sitegraph.words import count


class Head(NamedTuple):
    title: str
    detail: str = ""
    share: float = 0  # of the pages, shown as a bar

    @property
    def width(self) -> float:
        return width_of(self.title, bold=True) + width_of(self.detail) + 10

    def lines(self, width: float) -> list[dot.Line]:
        room = width_of(self.detail) + 2
        words = dot.row(
            dot.cell(dot.markup(self.title, INK, bold=True), width - room),
            dot.cell(dot.markup(self.detail, MUTED), room, "right"),
        )
        filled = round(max(2, self.share * width)) if self.share else 0
        parts = ((MUTED, filled), (PALE, width - filled))
        bar = dot.row(*(dot.swatch(colour, length, 4) for colour, length in parts if length >= 1))
        return [(words, 14), ("", 6), (bar, 4)]


def column_heads(tree: Tree, last_drawn: int) -> list[Head | None]:
    """One for each level. The root has none."""
    first = tree.first_depth
    heads = _depth_heads(tree.subject, first, tree.last_level)
    unread = tree.subject.audit.coverage.unread[Skip.DEPTH]
    if unread and len(heads) < tree.last_level and not tree.subject.focus:
        heads.append(Head(count(first + len(heads) + 1, "click"), f"{unread:,} not read"))
    return [None, *heads, *(Head(count(first + level, "click")) for level in range(len(heads) + 1, last_drawn + 1))]


def _depth_heads(subject: Subject, after: int, most: int) -> list[Head]:
    """The pages at each depth after the one given. The last head stands for all deeper ones too."""
    depths = (subject.graph.depths.get(page, 0) for page in subject.pages if page != subject.root)
    sizes = Counter(clicks for clicks in depths if clicks > after)
    deepest, last = max(sizes, default=0), after + most
    heads = []
    for clicks in range(after + 1, min(deepest, last) + 1):
        title, size = count(clicks, "click"), sizes.pop(clicks, 0)
        if clicks == last < deepest:
            title, size = f"{clicks}–{deepest:,} clicks", size + sizes.total()
        heads.append(Head(title, count(size, "page"), size / len(subject.pages)))
    return heads
