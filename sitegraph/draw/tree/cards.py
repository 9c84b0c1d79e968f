"""The rounded boxes of a picture: what one says, how wide that makes it, and its DOT."""

from typing import NamedTuple

from sitegraph.audit.finding import Finding
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.palette import GREY, INK, MUTED, RED, WHITE, tint
from sitegraph.draw.common.text_width import cut_end, cut_start, width_of
from sitegraph.draw.graphviz import dot
from sitegraph.words import count

HEIGHT = 20
LABEL_WIDTH = 205  # a longer label is cut, unless its column has room to spare
WIDE_LABEL = 270
_PADDING = 8
_NOTE_SIZE = 9.5
_CHIP = 9
_MIX = 44
_LISTED_SOURCES = 5


class Card(NamedTuple):
    label: str
    border: str = GREY
    fill: str = WHITE
    ink: str = INK
    note: str = ""  # small, at the right
    alarm: str = ""  # the same, in red
    mark: str = ""  # before the label
    chip: str = ""  # the colour of a square before the label
    mix: tuple[tuple[str, int], ...] = ()  # colours and their pages, as a bar at the right
    is_path: bool = False  # and so loses its start rather than its end
    longest: float = LABEL_WIDTH
    centred: bool = False
    bold: bool = False
    dashed: bool = False
    link: str = ""
    tooltip: tuple[str, ...] = ()

    @property
    def width(self) -> float:
        label = min(width_of(self.mark + self.label, bold=self.bold) + 1, self.longest)
        return label + sum(width for _, width in self._chips() + self._notes()) + 2 * _PADDING

    def _chips(self) -> list[tuple[str, float]]:
        return [(dot.row(dot.swatch(self.chip, _CHIP, _CHIP)), _CHIP + 6)] if self.chip else []

    def _notes(self) -> list[tuple[str, float]]:
        notes = [
            (dot.markup(text, colour, _NOTE_SIZE, bold), width_of(text, _NOTE_SIZE, bold) + _PADDING)
            for text, colour, bold in ((self.note, MUTED, False), (self.alarm, RED, True))
            if text
        ]
        return [*notes, (_bar(self.mix), _MIX + _PADDING)] if self.mix else notes

    def statement(self, name: str, left: float, middle: float, width: float) -> str:
        chips, notes = self._chips(), self._notes()
        room = width - 2 * _PADDING - sum(taken for _, taken in chips + notes)
        cut = cut_start if self.is_path else cut_end
        text = self.mark + cut(self.label, room - width_of(self.mark), bold=self.bold)
        label = dot.row(
            *(dot.cell(chip, taken) for chip, taken in chips),
            dot.cell(dot.markup(text, self.ink, bold=self.bold), room, "center" if self.centred else "left"),
            *(dot.cell(note, taken, "right") for note, taken in notes),
        )
        return (
            f'{name} [pos="{left + width / 2:.1f},{-middle:.1f}" width={width / 72:.3f} label=<{label}>'
            f' color="{self.border}" fillcolor="{self.fill}"'
            + (' style="rounded,filled,dashed"' if self.dashed else "")
            + (f" URL={dot.quoted(self.link)}" if self.link else "")
            + f" tooltip={dot.tooltip(*self.tooltip or (self.label,))}]"
        )


def _bar(mix: tuple[tuple[str, int], ...]) -> str:
    """Every colour gets two points at least, so that one bad page in a thousand shows."""
    total, spare = sum(pages for _, pages in mix), _MIX - 2 * len(mix)
    lengths = [2 + spare * pages // total for _, pages in mix]
    lengths[lengths.index(max(lengths))] += _MIX - sum(lengths)
    return dot.row(*(dot.swatch(colour, length, 7) for (colour, _), length in zip(mix, lengths, strict=True)))


def rest_card(folded: int, folded_broken: int, noun: str = "page") -> Card:
    """It counts what is not drawn."""
    broken = f"{folded_broken:,} broken" if folded_broken else ""
    if not folded:
        return Card(f"✕ +{broken}", RED, ink=RED, dashed=True, tooltip=(f"Not drawn: {broken}",))
    tooltip = (f"Not drawn: {count(folded, noun)}{broken and ' and '}{broken}",)
    return Card(f"+{count(folded, noun)}", ink=MUTED, alarm=broken and f"✕ {broken}", dashed=True, tooltip=tooltip)


def fault_card(names: Names, finding: Finding) -> Card:
    """A broken URL or a redirect loop."""
    path, sources = names.path(finding.url), finding.sources
    status = f"{finding.status} · " if finding.status else ""
    unlisted = len(sources) - _LISTED_SOURCES
    return Card(
        path,
        mark="✕ ",
        is_path=True,
        border=RED,
        fill=tint(RED, 0.09),
        ink=RED,
        alarm=status + (f"on {count(len(sources), 'page')}" if sources else "listed"),
        link=names.link(finding.url),
        tooltip=(
            path,
            finding.detail,
            "Linked from:",
            *map(names.path, sources[:_LISTED_SOURCES]),
            f"and {unlisted:,} more" if unlisted > 0 else "",
        ),
    )
