"""Sections as discs round a circle, and the links between them as arrows across it."""

from cmath import phase, rect
from collections import Counter
from collections.abc import Iterator
from math import pi, sqrt
from typing import NamedTuple

from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.groups import Group, Groups
from sitegraph.draw.common.heading import Phrase, heading_of
from sitegraph.draw.common.palette import INK, MUTED, WHITE, tint
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.common.text_width import cut_title, width_of
from sitegraph.draw.flow.traffic import Traffic, content_links
from sitegraph.draw.graphviz import captions, dot, ring
from sitegraph.draw.graphviz.run import Drawing
from sitegraph.words import count

_SECTIONS = 12
_PAIRS = 18  # of sections, whose arrows are drawn
_FEW = 0.1  # of the pages
_NUMBERED = 20  # arrows
_SMALLEST, _LARGEST = 9, 36  # radii of discs, in points
_NAMED = 3
_BOTH_WAYS = tint(MUTED, 0.45)


class _Disc(NamedTuple):
    centre: complex
    radius: float


def flow_drawing(subject: Subject, colouring: Colouring, max_nodes: int | None) -> Drawing:
    sections = _sections(subject, max_nodes or _SECTIONS)
    links = content_links(subject.graph, [section.pages for section in sections])
    traffic = Counter({pair: links[pair] for pair in sorted(links) if pair[0] != pair[1]})
    drawn = _strongest(
        traffic, _one_way(sections, traffic)[: _NAMED + 1], _PAIRS * max(len(sections), _SECTIONS) // _SECTIONS
    )
    discs = _discs(sections)

    seen = "" if subject.audit.coverage.is_whole else " seen"
    statements, labels = [], []
    for place, (section, disc) in enumerate(zip(sections, discs, strict=True)):
        into, out_of = (sum(links for pair, links in traffic.items() if pair[end] == place) for end in (1, 0))
        flow = f"{into:,} in · {out_of:,} out" if into or out_of else f"no links in or out{seen}"
        details = (count(len(section.pages), "page"), MUTED), (flow, MUTED if into and out_of else INK)
        labels.append(ring.Label(disc.centre * (1 + (disc.radius + 9) / abs(disc.centre)), section.label, details))
        statements.append(f"n{place} [{_look(subject, colouring, section, disc, flow)}]")
    statements += [*ring.labels(labels, 13), *_arrows(sections, discs, traffic, drawn)]

    heading = heading_of(subject._replace(names_a_fix=False))
    heading.notices.extend(_findings(sections, traffic, seen))
    tally = [] if colouring.by_branch else colouring.tally(page for each in sections for page in each.pages)
    caption = [
        *captions.heading_lines(heading, ring.WIDTH),
        *captions.key_lines(colouring.name, tally, ring.WIDTH),
        *captions.small_print(_explanation(traffic.total() - drawn.total()), ring.WIDTH),
    ]
    return ring.drawing(statements, caption)


def _sections(subject: Subject, most: int) -> list[Group]:
    """Less the top page, which links to every section and is linked back from menus."""
    groups = Groups(subject.graph, subject.pages, subject.names)
    sections, few = groups.opened_sections(most), 1 + _FEW * len(subject.pages)
    if len(sections) == 1:  # a site of lone pages
        sections = groups.lone_pages(most)
    elif 2 < len(sections) < most and not sections[-1].branch and len(sections[-1].pages) <= few:
        del sections[-1]  # a few lone pages are mostly indexes, whose links would drown the others
    trimmed = (each._replace(pages=[page for page in each.pages if page != groups.top]) for each in sections)
    return [section for section in trimmed if section.pages] or sections


def _strongest(traffic: Traffic, named: list[tuple[int, int]], most: int) -> Traffic:
    """Both ways of a pair or neither, and a pair for each section, so that what is left out misleads nobody."""
    weights: Traffic = Counter()
    for (source, target), links in traffic.items():
        weights[min(source, target), max(source, target)] += links
    ranked = [pair for pair, _ in weights.most_common()]
    needed = {place: pair for pair in reversed(ranked) for place in pair}.values()
    kept = set(list(dict.fromkeys([*needed, *((min(pair), max(pair)) for pair in named), *ranked]))[:most])
    return Counter({pair: links for pair, links in traffic.items() if (min(pair), max(pair)) in kept})


def _discs(sections: list[Group]) -> list[_Disc]:
    """Clockwise from the top left. Their areas tell their pages."""
    largest = max((len(section.pages) for section in sections), default=1)
    reach, discs = max(150, 110 + 14 * len(sections)), []
    for place, section in enumerate(sections):
        centre = rect(reach, pi / 2 - 2 * pi * (place - 0.5) / len(sections))
        radius = max(_SMALLEST, _LARGEST * sqrt(len(section.pages) / largest))
        discs.append(_Disc(centre, radius))
    return discs


def _look(subject: Subject, colouring: Colouring, section: Group, disc: _Disc, flow: str) -> str:
    tally = colouring.tally(section.pages)
    if colouring.by_branch or len(tally) == 1:
        paint = f'fillcolor="{colouring.usual(section.pages).colour}"'
    else:
        wedges = (f"{key.colour};{1000 * pages // len(section.pages) / 1000}" for key, pages in tally)
        paint = f'style=wedged color="{WHITE}" fillcolor="{":".join(wedges)}"'
    link = "" if section.head is None else subject.names.link(subject.graph.crawl.urls[section.head])
    return (
        f'pos="{ring.position(disc.centre)}" width={disc.radius / 36:.3f} fixedsize=true {paint}'
        + (f" URL={dot.quoted(link)}" if link else "")
        + f" tooltip={dot.tooltip(section.label, count(len(section.pages), 'page'), flow)}"
    )


def _arrows(sections: list[Group], discs: list[_Disc], traffic: Traffic, drawn: Traffic) -> Iterator[str]:
    """Two ways share a line, of which each has the half that it ends in. One-way arrows lie on top."""
    ranked, one_way = drawn.most_common(), _one_way(sections, traffic)
    numbered = {*one_way, *(pair for pair, _ in ranked[:_NUMBERED])}
    taken: list[complex] = []
    for (source, target), links in sorted(ranked, key=lambda entry: entry[0] in one_way):
        is_dark, back = (source, target) in one_way, traffic[target, source]
        colour = INK if is_dark else _BOTH_WAYS
        width = 1.2 + 5 * sqrt(links / max(ranked[0][1], 20))
        head = 8 + 1.6 * width
        curve, tip = _curve(discs[source], discs[target], head, is_half=bool(back))
        tooltip = f"{sections[source].label} → {sections[target].label}", f"{count(links, 'link')}, {back:,} back"
        ends, look = f"n{source} -> n{target}", f'color="{colour}" tooltip={dot.tooltip(*tooltip)}'
        yield f'{ends} [pos="{ring.position(*curve)}" dir=none penwidth={width:.1f} {look}]'
        # By itself, since a thick pen would blunt it.
        yield f'{ends} [pos="e,{ring.position(tip, *[curve[-1]] * 4)}" arrowsize={head / 10:.2f} {look}]'
        if (source, target) in numbered and (spot := _free_spot(curve, taken)) is not None:
            taken.append(spot)
            text = dot.markup(f"{links:,}", WHITE if is_dark else INK, 10)
            label = dot.row(dot.cell(text, width_of(f"{links:,}", 10) + 8, "center"))
            yield (
                f'c{source}_{target} [pos="{ring.position(spot)}" shape=box style="rounded,filled" margin=0 width=0'
                f' height=0.2 penwidth=1 fillcolor="{INK if is_dark else WHITE}" {look} label=<{label}>]'
            )


def _one_way(sections: list[Group], traffic: Traffic) -> list[tuple[int, int]]:
    """Strongest first. Pages that are left over are no section, from which a link back could be expected."""
    pairs = (pair for pair, _ in traffic.most_common() if not traffic[pair[::-1]])
    return [(source, target) for source, target in pairs if sections[source].branch and sections[target].branch]


def _curve(source: _Disc, target: _Disc, head: float, is_half: bool) -> tuple[list[complex], complex]:
    """A Bézier curve from a rim, or from half way, to an arrowhead; and the tip of that."""
    bend = 0.38 * (source.centre + target.centre)
    outward, inward = (rect(1, phase(bend - disc.centre)) for disc in (source, target))
    start, tip = source.centre + outward * (source.radius + 4), target.centre + inward * (target.radius + 4)
    if is_half:
        start, bend = (start + 2 * bend + tip) / 4, (bend + tip) / 2
    end = tip + inward * head
    return [start, (start + 2 * bend) / 3, (end + 2 * bend) / 3, end], tip


def _free_spot(curve: list[complex], taken: list[complex]) -> complex | None:
    """A place on the curve for its number."""
    a, b, c, d = curve
    spots = ((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d for t in (0.5, 0.7, 0.3))
    return next((spot for spot in spots if all(abs(spot - other) > 27 for other in taken)), None)


def _findings(sections: list[Group], traffic: Traffic, seen: str) -> list[Phrase]:
    names = [cut_title(section.label, 260) for section in sections]
    real = [place for place, section in enumerate(sections) if section.branch] if len(sections) > 1 else []
    sources, targets = ({pair[end] for pair in traffic} for end in (0, 1))
    one_way = [f"{names[one]} → {names[other]} ({traffic[one, other]:,})" for one, other in _one_way(sections, traffic)]
    lists = {
        f"No links in or out{seen}": [names[place] for place in real if place not in sources | targets],
        f"No links in{seen}": [names[place] for place in real if place in sources - targets],
        f"No links out{seen}": [names[place] for place in real if place in targets - sources],
        f"No link back{seen}": one_way,
    }
    return [
        Phrase(
            lead, " · ".join(items if len(items) <= _NAMED + 1 else [*items[:_NAMED], f"{len(items) - _NAMED} more"])
        )
        for lead, items in lists.items()
        if items
    ]


def _explanation(undrawn: int) -> list[str]:
    sentences = [
        "A disc is a section. An arrow counts the links that come to it from another, and is black if none goes back.",
        "Only links between the discs count: not those of the page above them all, nor any in a menu or a footer.",
    ]
    if undrawn:
        sentences[0] += f" The weakest arrows, with {count(undrawn, 'link')}, are not drawn."
    return sentences
