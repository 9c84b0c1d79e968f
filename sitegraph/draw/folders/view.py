"""The folders view: one dot a page, in circles."""

from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Circle as Disc
from matplotlib.transforms import IdentityTransform

from sitegraph.draw.common.colouring import Colouring, pages_with_broken_links
from sitegraph.draw.common.groups import Groups
from sitegraph.draw.common.heading import Phrase, heading_of, not_drawn, orphan_caveats
from sitegraph.draw.common.palette import AMBER, DARK_AMBER, GREY, INK, MUTED, RED, WHITE, tint
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.common.text_width import cut_start
from sitegraph.draw.folders.groups import MOST_CIRCLES, nests
from sitegraph.draw.folders.packing import DOT_RADIUS, LINE_HEIGHT, Packing, pack_groups
from sitegraph.draw.matplotlib.canvas import Canvas, canvas
from sitegraph.draw.matplotlib.captions import MARGIN, add_heading, add_keys, add_notices
from sitegraph.words import count

_WIDEST, _NARROWEST, _TALLEST = 1040, 680, 900
_LARGEST_SCALE = 20  # points between dots
_MOST_AS_SHAPES = 12_000  # more dots become one image, since an SVG would be slow to open
_FEW = 40  # so few marks are made to stand out
_SMALLEST_DOT = 2  # points; the gaps between smaller ones only make their colour pale
_HALO = 20  # points
_NAMED = 3


def folder_map(subject: Subject, colouring: Colouring, max_nodes: int | None, format: str) -> bytes:
    groups = nests(Groups(subject.graph, subject.pages, subject.names), max_nodes or MOST_CIRCLES)
    packing = pack_groups(subject.graph, groups)
    scale = min(_LARGEST_SCALE, _WIDEST / packing.width, _TALLEST / packing.height)
    with canvas(max(_NARROWEST, packing.width * scale) + 2 * MARGIN, format) as sheet:
        top = add_heading(sheet, heading_of(subject), MARGIN - 8) + 14
        plot = _Plot(subject, sheet, packing, scale, top)
        plot.add_circles()
        _add_pages(plot, subject, colouring)
        y = add_keys(sheet, colouring.name, colouring.tally(subject.pages), top + packing.height * scale + 20)
        y = add_notices(sheet, _faults(subject), y + 4)
        for sentence in _explanation(subject, packing):
            y += 14
            sheet.text(MARGIN, y, sentence, 9.5, MUTED)
        return sheet.save(y + MARGIN, WHITE)


def _explanation(subject: Subject, packing: Packing) -> list[str]:
    has_leftovers = any(not circle.label for circle in packing.circles)
    return [
        "One dot a page, the shallowest in the middle. A circle is a section, or a branch inside one.",
        *(["An unnamed circle inside another holds the rest of its pages."] if has_leftovers else []),
        "✕ = a page with a broken link, menus aside · ◆ = an orphan, or a page that was not reached.",
        *not_drawn(subject),
        *orphan_caveats(subject),
    ]


class _Plot:
    def __init__(self, subject: Subject, sheet: Canvas, packing: Packing, scale: float, top: float) -> None:
        self._subject, self._sheet, self._packing, self.scale = subject, sheet, packing, scale
        self._corner = np.array([(sheet.width - packing.width * scale) / 2, top])

    def add_circles(self) -> None:
        subject, sheet, scale = self._subject, self._sheet, self.scale
        for circle in self._packing.circles:
            x, y = self._corner + np.array([circle.x, circle.y]) * scale
            radius, size = circle.radius * scale, circle.font_size * scale
            fill, rim = (WHITE, tint(GREY, 0.4)) if circle.level else (tint(GREY, 0.14), tint(GREY, 0.7))
            tooltip = circle.label or "The rest", count(circle.pages, "page")
            disc = Disc((x, y), radius, fc=fill, ec=rim, lw=0.6, transform=sheet.points, zorder=0)
            disc.set_url(sheet.reference("", *tooltip))
            sheet.figure.add_artist(disc)
            if circle.caption:
                colour, weight = (MUTED, "normal") if circle.level else (INK, "bold")
                middle = y - radius - LINE_HEIGHT * size / 2
                url = sheet.reference(subject.names.link(circle.url), *tooltip)
                sheet.text(x, middle, circle.caption, size, colour, ha="center", weight=weight, url=url)

    def add_marks(self, pages: list[int], marker: str, diameter: float, **look: Any) -> None:
        if pages:
            shape = MarkerStyle(marker)
            marks = PathCollection(
                [shape.get_path().transformed(shape.get_transform())],
                sizes=[diameter**2],
                offsets=np.array([self._packing.positions[page] for page in pages]) * self.scale + self._corner,
                offset_transform=self._sheet.points,
                transform=IdentityTransform(),
                **{"linewidths": 0, **look},
            )
            if len(pages) > _MOST_AS_SHAPES:
                marks.set_rasterized(True)
            else:
                marks.set_urls([self._reference(page) for page in pages])
            self._sheet.figure.add_artist(marks)

    def _reference(self, page: int) -> str | None:
        graph, names = self._subject.graph, self._subject.names
        url, clicks = graph.crawl.urls[page], graph.depths.get(page)
        depth = "No path of links from the start" if clicks is None else f"{count(clicks, 'click')} from the start"
        return self._sheet.reference(names.link(url), names.title(page), names.path(url), depth)


def _add_pages(plot: _Plot, subject: Subject, colouring: Colouring) -> None:
    urls = subject.graph.crawl.urls
    dot = max(2 * DOT_RADIUS * plot.scale, min(_SMALLEST_DOT, 1.2 * plot.scale))

    lost = [page for page in subject.pages if colouring.key_of[page].is_lost]
    faulty = sorted(pages_with_broken_links(subject).difference(lost), key=urls.__getitem__)
    cross = colouring.fault_colour
    marked = {*lost, *faulty}
    plain = [page for page in subject.pages if page not in marked]
    for pages, colour in (faulty, cross), (lost, AMBER):
        if len(pages) <= _FEW and dot < _HALO / 2:  # under the dots, so that it hides none
            plot.add_marks(pages, "o", _HALO, fc=tint(colour, 0.3), ec=colour, linewidths=0.8, zorder=1)
    plot.add_marks(plain, "o", dot, fc=[colouring.key_of[page].colour for page in plain], zorder=2)
    for pages, colour, marker, size in (faulty, cross, "X", 1.15), (lost, AMBER, "D", 0.85):
        diameter = size * (max(dot, 7.5) if len(pages) <= _FEW else dot)
        plot.add_marks(pages, marker, diameter, fc=colour, ec=WHITE, linewidths=diameter / 16, zorder=3)


def _faults(subject: Subject) -> list[Phrase]:
    """The worst by name, since the marks have no room for one."""
    audit = subject.audit

    def path(url: str) -> str:
        return cut_start(subject.names.path(url), 230)

    broken = subject.linked("broken-link")
    orphans, not_reached = subject.among(list(audit.orphans)), subject.among(list(audit.not_reached))
    worst = [f"{path(finding.url)} on {count(len(finding.sources), 'page')}" for finding in broken[:_NAMED]]
    return [
        Phrase(lead, " · ".join([*named, f"{number - len(named):,} more"] if number > len(named) else named), colour)
        for lead, named, number, colour in (
            ("✕ Broken", worst, len(broken), RED),
            ("◆ Orphans", list(map(path, orphans[:_NAMED])), len(orphans), DARK_AMBER),
            ("◆ Not reached", list(map(path, not_reached[:_NAMED])), len(not_reached), DARK_AMBER),
        )
        if number
    ]
