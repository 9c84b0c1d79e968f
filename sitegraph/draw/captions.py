"""The words around the tree: the heading, the head of each column and the legend."""

from collections import Counter
from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.draw import dot
from sitegraph.draw.measure import cut_end, cut_start, width_of
from sitegraph.draw.names import site_name, whole_title
from sitegraph.draw.palette import AMBER, GREY, INK, MUTED, RED, tint
from sitegraph.draw.tree import LAST_LEVEL, Tree
from sitegraph.graph.site import SiteGraph
from sitegraph.model import Skip
from sitegraph.words import count

_LEGEND_SIZE = 9.5


class Head(NamedTuple):
    """What stands above a column."""

    title: str
    detail: str
    share: float  # of the pages, shown as a bar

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
        parts = ((MUTED, filled), (tint(GREY, 0.22), width - filled))
        bar = dot.row(*(dot.swatch(colour, length, 4) for colour, length in parts if length >= 1))
        return [(words, 14), ("", 6), (bar, 4)]


def column_heads(tree: Tree, audit: Audit, last_drawn: int) -> list[Head]:
    """From level 1."""
    if tree.folders:
        return [Head(f"Level {level}", "", 0) for level in range(1, last_drawn + 1)]
    heads = _depth_heads(tree.graph)
    if (unread := audit.coverage.unread[Skip.DEPTH]) and len(heads) < LAST_LEVEL:
        heads.append(Head(count(len(heads) + 1, "click"), f"{unread:,} not read", 0))
    return heads + [Head(count(level, "click"), "", 0) for level in range(len(heads) + 1, last_drawn + 1)]


def _depth_heads(graph: SiteGraph) -> list[Head]:
    """The pages at each depth from 1. The last that has a column stands for all deeper ones too."""
    sizes = Counter(filter(None, map(graph.depths.get, graph.pages)))
    deepest = max(sizes, default=0)
    heads = []
    for clicks in range(1, min(deepest, LAST_LEVEL) + 1):
        title, size = count(clicks, "click"), sizes.pop(clicks, 0)
        if clicks == LAST_LEVEL < deepest:
            title, size = f"{clicks}–{deepest:,} clicks", size + sizes.total()
        heads.append(Head(title, count(size, "page"), size / len(graph.pages)))
    return heads


def heading(graph: SiteGraph, audit: Audit, links: int, index: int | None, width: float) -> list[dot.Line]:
    name = cut_start(site_name(graph.crawl), width, 22, bold=True)
    lines = [(dot.markup(name, INK, 22, bold=True), 30.0)]
    if title := whole_title(graph, graph.start):
        lines.append((dot.markup(cut_end(title, width, 12), MUTED, 12), 18))
    numbers, nouns = [], []
    for number, noun, colour in _figures(graph, audit, links):
        room = max(width_of(number, 20, bold=True), width_of(noun, 10)) + 24
        numbers.append((dot.markup(number, colour, 20, bold=True), room))
        nouns.append((dot.markup(noun, MUTED, 10), room))
    lines += [("", 14), (dot.flush_left(width, *numbers), 22), (dot.flush_left(width, *nouns), 12), ("", 12)]
    notices = _notices(graph, audit, index)
    indent = max((width_of(lead, bold=True) for lead, _, _ in notices), default=0) + 4
    for lead, text, colour in notices:
        for part in _wrapped(text, width - indent, 11):
            cells = (dot.markup(lead, colour, bold=True), indent), (dot.markup(part, INK), width - indent)
            lines += [(dot.flush_left(width, *cells), 14), ("", 4)]
            lead = ""
    return [*lines, ("", 8)]


def _figures(graph: SiteGraph, audit: Audit, links: int) -> list[tuple[str, str, str]]:
    def figure(number: int, noun: str, colour: str = INK, after: str = "") -> tuple[str, str, str]:
        digits, _, words = count(number, noun).partition(" ")
        return digits, words + after, colour if number else INK

    deepest = max((graph.depths.get(page, 0) for page in graph.pages), default=0)
    is_cut = Skip.DEPTH in audit.coverage.unread
    figures = [
        figure(len(graph.pages), "page"),
        figure(links, "link"),
        (f"{deepest:,}+", "clicks deep", INK) if is_cut else figure(deepest, "click", after=" deep"),
        figure(len(audit.broken_links), "broken link", RED),
    ]
    if loops := audit.of("redirect-loop"):
        figures.append(figure(len(loops), "redirect loop", RED))
    if audit.not_reached:
        figures.append(figure(len(audit.not_reached), "page", AMBER, " not reached"))
    elif audit.can_detect_orphans:
        figures.append(figure(len(audit.orphans), "orphan", AMBER))
    return figures


def _notices(graph: SiteGraph, audit: Audit, index: int | None) -> list[tuple[str, str, str]]:
    crawl, notices = graph.crawl, []
    if audit.broken_links:
        notices.append(("Fix first", _worst_fault(graph, audit), RED))
    if limit := audit.coverage.limit:
        cause = audit.coverage.cause
        if limit is Skip.DEPTH:
            cause = f"the crawl stopped at --depth {crawl.controls['depth']}"
        unread = audit.coverage.unread.total()
        beyond = f" It left {count(unread, 'linked page')} unread, and more may lie behind." if unread else ""
        notices.append(("Incomplete", f"{cause[0].upper()}{cause[1:]}.{beyond}", INK))
    if index is not None:
        path = cut_start(crawl.scope.short(crawl.urls[index]), 300)
        notices.append(("By folder", f"{path} links to much of the site, so clicks would hide its sections.", INK))
        depths = (f"{head.title}: {head.detail}" for head in _depth_heads(graph))
        notices.append(("Depth", " · ".join(depths), INK))
    return notices


def _worst_fault(graph: SiteGraph, audit: Audit) -> str:
    """The URL or the page whose repair mends the most links."""
    short, findings = graph.crawl.scope.short, list(audit.broken_links.values())
    worst = findings[0]
    page, held = Counter(source for finding in findings for source in finding.sources).most_common(1)[0]
    if held > len(worst.sources):
        return f"{cut_start(short(page), 400)} has {count(held, 'broken link')}."
    sources = count(len(worst.sources), "page")
    return f"{cut_start(short(worst.url), 400)} ({cut_end(worst.detail, 250)}), linked from {sources}."


def legend(tree: Tree, audit: Audit, links_not_drawn: int, has_indirect: bool, width: float) -> list[dot.Line]:
    shows = "Lines are one shortest path to each page"
    if links_not_drawn:
        shows += f"; {count(links_not_drawn, 'other link')} not drawn"
    sentences = [
        "Lines join pages to their folders; links are not drawn." if tree.folders else f"{shows}.",
        "Colour = section · line width = pages behind it · +N = pages folded away · ✕ = broken"
        + (" · dashed line = no direct link." if has_indirect else "."),
    ]
    if not audit.can_detect_orphans:
        sentences.append("Orphans cannot be detected: no XML sitemap or list says which pages exist.")
    parts = (part for sentence in sentences for part in _wrapped(sentence, width, _LEGEND_SIZE))
    return [(dot.markup(part, MUTED, _LEGEND_SIZE), 14) for part in parts]


def _wrapped(text: str, width: float, size: float) -> list[str]:
    lines: list[str] = []
    for word in text.split(" "):
        if lines and width_of(longer := f"{lines[-1]} {word}", size) <= width:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines
