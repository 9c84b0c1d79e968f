"""A large site's links: its pages round a circle, section by section, and their links in bundles across it."""

from cmath import rect
from collections.abc import Iterator
from math import ceil, pi, sqrt
from typing import NamedTuple

from sitegraph.draw.common.colouring import Colouring, pages_with_broken_links
from sitegraph.draw.common.groups import Group, Groups
from sitegraph.draw.common.heading import heading_of, not_drawn, orphan_caveats
from sitegraph.draw.common.names import counted
from sitegraph.draw.common.palette import AMBER, RED
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.common.text_width import cut_title
from sitegraph.draw.flow.traffic import Traffic, content_links
from sitegraph.draw.graphviz import captions, dot, ring
from sitegraph.draw.graphviz.run import Drawing
from sitegraph.words import count

_DOTS, _SECTIONS = 500, 24
_LEAST_SHARE = 0.004  # of the pages, for a section to have room for its name
_LINES_A_DOT = 6
_RADIUS = 330
_GAP = 0.03  # radians between sections


class _Dot(NamedTuple):
    pages: list[int]  # neighbours in the hierarchy
    way: complex  # from the centre, of length 1
    section_way: complex  # likewise, to the middle of its section
    colour: str


def bundled_drawing(subject: Subject, colouring: Colouring, max_nodes: int | None) -> Drawing:
    most = max_nodes or _DOTS
    groups = Groups(subject.graph, subject.pages, subject.names)
    large = sum(len(one.pages) > _LEAST_SHARE * len(subject.pages) for one in groups.opened_sections(_SECTIONS))
    sections = groups.opened_sections(min(large + 1, most)) or groups.kinds()[:most]
    pages = [page for section in sections for page in section.pages]
    each = max(1, ceil(len(pages) / most))
    while sum(ceil(len(section.pages) / each) for section in sections) > most:
        each += ceil(each / 20)
    dots, labels = _places(sections, each, colouring)
    links = content_links(subject.graph, [one.pages for one in dots])
    drawn = _strongest(links, _LINES_A_DOT * max(most, _DOTS))

    stands_for = "a page" if each == 1 else f"up to {each:,} neighbouring pages"
    sentences = [
        f"A dot is {stands_for}. Lines are links outside menus and footers, in the colour of the dot that they leave.",
        "A red square marks a page with a broken link of its own, and an amber diamond one that no link reaches.",
    ]
    if drawn.total() < links.total():
        sentences.append(f"The strongest lines are drawn: {drawn.total():,} of {count(links.total(), 'link')}.")
    caption = [
        *captions.heading_lines(heading_of(subject), ring.WIDTH),
        *captions.key_lines(colouring.name, colouring.tally(pages), ring.WIDTH),
        *captions.small_print(
            sentences + not_drawn(subject, set(subject.pages).difference(pages)) + orphan_caveats(subject), ring.WIDTH
        ),
    ]
    statements = [*_marks(subject, colouring, dots), *ring.labels(labels, 11), *_lines(dots, drawn)]
    return ring.drawing(statements, caption)


def _places(sections: list[Group], each: int, colouring: Colouring) -> tuple[list[_Dot], list[ring.Label]]:
    """Clockwise from the top."""
    runs = [[one.pages[at : at + each] for at in range(0, len(one.pages), each)] for one in sections]
    step = (2 * pi - _GAP * len(runs)) / max(1, sum(map(len, runs)))
    dots, labels, angle = [], [], pi / 2 - _GAP / 2
    for section, its_runs in zip(sections, runs, strict=True):
        middle = rect(1, angle - step * len(its_runs) / 2)
        labels.append(ring.Label(middle * (_RADIUS + 26), counted(cut_title(section.label, 330), len(section.pages))))
        for number, pages in enumerate(its_runs):
            dots.append(_Dot(pages, rect(1, angle - step * (number + 0.5)), middle, colouring.usual(pages).colour))
        angle -= step * len(its_runs) + _GAP
    return dots, labels


def _strongest(links: Traffic, most: int) -> Traffic:
    """Among equals, some from all round the circle. Links within a dot need no line."""
    between = sorted(pair for pair in links if pair[0] != pair[1])
    between.sort(key=lambda pair: (-links[pair], sum(pair) % 17))
    return Traffic({pair: links[pair] for pair in links.keys() - between[most:]})


def _marks(subject: Subject, colouring: Colouring, dots: list[_Dot]) -> Iterator[str]:
    names, urls, faulty = subject.names, subject.graph.crawl.urls, pages_with_broken_links(subject)

    def reference(pages: list[int]) -> str:
        url, more = urls[pages[0]], f"and {count(len(pages) - 1, 'more page')}" if len(pages) > 1 else ""
        link = f"URL={dot.quoted(url)} " if names.link(url) else ""
        return f"{link}tooltip={dot.tooltip(names.title(pages[0]), names.path(url), more)}"

    yield f"node [fixedsize=true width={min(0.16, max(0.07, 26 / max(1, len(dots)))):.3f}]"
    for number, (pages, way, _, colour) in enumerate(dots):
        yield f'n{number} [pos="{ring.position(way * _RADIUS)}" fillcolor="{colour}" {reference(pages)}]'
        lost = [page for page in pages if colouring.key_of[page].is_lost]
        broken = list(filter(faulty.__contains__, pages))
        for name, marked, out, look in (
            ("x", broken, 10, f'shape=square width=0.08 fillcolor="{RED}"'),
            ("o", lost, 18 if broken else 11, f'shape=diamond width=0.12 height=0.12 fillcolor="{AMBER}"'),
        ):
            if marked:
                yield f'{name}{number} [pos="{ring.position(way * (_RADIUS + out))}" {look} {reference(marked)}]'
    yield "node [fixedsize=false]"


def _lines(dots: list[_Dot], links: Traffic) -> Iterator[str]:
    """The more there are, the fainter each must be."""
    pairs = sorted((pair for pair in links if pair[0] != pair[1]), key=lambda pair: (links[pair], sum(pair) % 17, pair))
    strongest = max(map(links.__getitem__, pairs), default=1)
    yield "edge [dir=none]"
    for pair in pairs:
        source, target = dots[pair[0]], dots[pair[1]]
        if source.section_way == target.section_way:  # near the rim, to leave the middle clear
            depth = min(0.45, 0.04 + 0.3 * abs(source.way - target.way))
            handles = [source.way * (1 - depth), target.way * (1 - depth)]
        else:
            handles = [0.36 * end.section_way + 0.08 * end.way for end in (source, target)]
        path = ring.position(*(way * _RADIUS for way in (source.way, *handles, target.way)))
        weight = sqrt((links[pair] - 1) / strongest)
        alpha = min(200, round(2800 / sqrt(len(pairs)) + 60 * weight))
        yield f'n{pair[0]} -> n{pair[1]} [pos="{path}" color="{source.colour}{alpha:02x}" penwidth={0.6 + weight:.1f}]'
