"""Three small bar charts, as SVG to put inside a web page. They take its text colour and have no background."""

from collections import Counter
from http import HTTPStatus
from typing import NamedTuple

from lxml import etree

from sitegraph.audit import Audit
from sitegraph.draw.common.colouring import Colouring, Key, by_depth
from sitegraph.draw.common.groups import Groups
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.palette import GREEN, GREY, INK, PINK, RED, SKY
from sitegraph.draw.common.subject import Subject, subject_of
from sitegraph.draw.common.text_width import cut_title, filled_lines, width_of
from sitegraph.draw.matplotlib.canvas import Canvas, canvas
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import Record, State
from sitegraph.words import count

_WIDTH, _ROW, _BAR, _SIZE, _SMALL = 270, 19, 11, 9.5, 8
_LONGEST_LABEL = 118
_MOST_ROWS = 8
_STATES = {State.OK: GREEN, State.REDIRECT: SKY, State.BROKEN: RED, State.UNVERIFIED: PINK}
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


class _Bar(NamedTuple):
    label: str
    parts: list[tuple[str, int]]  # colours, and how many each stands for

    @property
    def total(self) -> int:
        return sum(number for _, number in self.parts)


def charts(graph: SiteGraph, audit: Audit) -> dict[str, str]:
    """Content by "depth", URLs by "status", and the "sections" with the depths in each."""
    site = subject_of(graph, audit, Names(graph), None)._replace(pages=kinds_of(graph).content)
    depths = by_depth(site)
    return {
        "depth": _chart("Pages by clicks from the start", _depth_bars(site, depths), []),
        "status": _chart("URLs by answer", _status_bars(graph), []),
        "sections": _chart("Pages by section", _section_bars(site, depths), [k for k, _ in depths.tally(site.pages)]),
    }


def _depth_bars(site: Subject, depths: Colouring) -> list[_Bar]:
    graph, last = site.graph, _MOST_ROWS - 1
    levels: dict[int, list[int]] = {}
    for page in filter(graph.depths.__contains__, site.pages):
        levels.setdefault(min(graph.depths[page], last), []).append(page)
    bars = []
    for clicks, pages in sorted(levels.items()):
        deepest = max(map(graph.depths.__getitem__, pages))
        label = f"{clicks}–{deepest:,} clicks" if deepest > clicks else count(clicks, "click")
        bars.append(_Bar(label if clicks else "start", _parts(depths, pages)))
    outside = depths.tally(page for page in site.pages if page not in graph.depths)
    return bars + [_Bar(key.label, [(key.colour, pages)]) for key, pages in outside]


def _status_bars(graph: SiteGraph) -> list[_Bar]:
    """Of the site's own URLs. If answers are too many to list, the rarest are summed by kind."""
    records = [graph.crawl.records[url] for url in graph.requested]
    kinds = Counter((record.state, record.status) for record in records)
    named = dict(kinds.most_common(_MOST_ROWS if len(kinds) <= _MOST_ROWS else _MOST_ROWS - len(_STATES)))
    bars: list[_Bar] = []
    for state, colour in _STATES.items():
        answers = Counter(
            _answer(record) if (state, record.status) in named else f"other, {state}"
            for record in records
            if record.state is state
        )
        bars += (_Bar(label, [(colour, urls)]) for label, urls in sorted(answers.items()))
    ids = graph.crawl.urls.ids
    skipped = sum(graph.is_internal(ids[url]) for url in graph.skipped())
    return [*bars, _Bar("not requested", [(GREY, skipped)])] if skipped else bars


def _answer(record: Record) -> str:
    if record.status is None:
        return "no answer"
    if record.status < 300 and record.state is not State.OK:
        return "meta refresh" if record.state is State.REDIRECT else f"{record.status}, but {record.state}"
    return f"{record.status} {_PHRASES.get(record.status, '')}".rstrip()


def _section_bars(site: Subject, depths: Colouring) -> list[_Bar]:
    groups = Groups(site.graph, site.pages, site.names).sections(_MOST_ROWS)
    return [_Bar(group.label, _parts(depths, group.pages)) for group in groups]


def _parts(colouring: Colouring, pages: list[int]) -> list[tuple[str, int]]:
    return [(key.colour, number) for key, number in colouring.tally(pages)]


def _chart(title: str, bars: list[_Bar], legend: list[Key]) -> str:
    labels = [cut_title(bar.label, _LONGEST_LABEL, _SIZE) for bar in bars]
    most = max((bar.total for bar in bars), default=1)
    left = max((width_of(label, _SIZE) for label in labels), default=0) + 4
    room = _WIDTH - left - width_of(f"{most:,}", _SIZE, bold=True) - 4
    with canvas(_WIDTH, "svg") as sheet:
        for row, (label, bar) in enumerate(zip(labels, bars, strict=True)):
            top = _ROW * row + (_ROW - _BAR) / 2
            sheet.text(0, top + _BAR / 2, label, _SIZE, INK)
            sheet.text(_WIDTH, top + _BAR / 2, f"{bar.total:,}", _SIZE, INK, ha="right", weight="bold")
            sheet.box(left, top, room, _BAR, INK, alpha=0.06)
            # The smallest part must still show.
            x, spare = left, room - 1.5 * max(len(each.parts) for each in bars)
            for colour, number in bar.parts:
                length = 1.5 + spare * number / most
                sheet.box(x, top, length, _BAR, colour)
                x += length
        height = _add_legend(sheet, legend, _ROW * max(1, len(bars)))
        summary = ", ".join(f"{bar.label}: {bar.total:,}" for bar in bars)
        return _for_inlining(sheet.save(height, "none"), f"{title}. {summary}")


def _add_legend(sheet: Canvas, legend: list[Key], y: float) -> float:
    def width(key: Key) -> float:
        return width_of(key.label, _SMALL) + 14

    for line in filled_lines(legend, width, _WIDTH):
        x = 0.0
        for key in line:
            sheet.box(x, y + 6, 7, 7, key.colour)
            sheet.text(x + 10, y + 9.5, key.label, _SMALL, INK, alpha=0.75)
            x += width(key)
        y += 14
    return y + 2


def _for_inlining(svg: bytes, description: str) -> str:
    """Without the ids and the stylesheet, which would be the whole page's."""
    root = etree.fromstring(svg, etree.XMLParser(remove_comments=True))
    etree.strip_elements(root, "{*}metadata", "{*}defs")
    etree.strip_attributes(root, "id")
    for element in root.iterfind(".//*[@style]"):
        element.set("style", element.get("style", "").replace(INK, "currentColor"))
    root.attrib.update({"role": "img", "aria-label": description})
    return etree.tostring(root, encoding="unicode")
