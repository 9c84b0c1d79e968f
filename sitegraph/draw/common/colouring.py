"""What the colour of a page says: its section, segment, depth, status, link score, or any column."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from sitegraph.draw.common import scales
from sitegraph.draw.common.groups import Groups
from sitegraph.draw.common.palette import AMBER, BRANCHES, GREY, INK, MUTED, PALE, PINE, PINK, RAMP, RED, SKY
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.common.text_width import cut_title
from sitegraph.draw.style import Style
from sitegraph.graph.segments import segments_of
from sitegraph.words import count

_LABEL_WIDTH = 170


class Key(NamedTuple):
    """One entry of a legend."""

    label: str
    colour: str
    is_lost: bool = False  # an orphan, or a page that was not reached


_NO_VALUE = Key("no value", PALE)


class Colouring(NamedTuple):
    name: str
    keys: list[Key]  # in the legend's order
    key_of: dict[int, Key]  # for every page of the subject
    by_branch: bool = False
    fault_colour: str = RED  # of a page with a broken link
    #: If it is by a column of numbers, that of each page which has one.
    amounts: Mapping[int, float] | None = None
    unit: str = ""  # of amounts that add up, as visits do

    def tally(self, pages: Iterable[int]) -> list[tuple[Key, int]]:
        """The keys that these pages have, with how many have each."""
        counts = Counter(map(self.key_of.__getitem__, pages))
        return [(key, counts[key]) for key in self.keys if counts[key]]

    def middle(self, pages: Sequence[int]) -> Key | None:
        """If it is by amounts, the key of the median page."""
        ranked = (
            sorted((page for page in pages if page in self.amounts), key=self.amounts.__getitem__)
            if self.amounts
            else []
        )
        return self.key_of[ranked[len(ranked) // 2]] if ranked else None

    def figure(self, pages: Iterable[int]) -> str:
        """What the amounts of these pages come to, if there are any."""
        amounts = [self.amounts[page] for page in pages if page in self.amounts] if self.amounts else []
        if not amounts:
            return ""
        if self.unit:
            return count(round(sum(amounts)), self.unit.removesuffix("s"))
        return f"median {scales.figure(median(amounts))}" if len(amounts) > 1 else scales.figure(amounts[0])

    def usual(self, pages: Iterable[int]) -> Key:
        """The key that most of these pages have."""
        return Counter(map(self.key_of.__getitem__, pages)).most_common(1)[0][0]


def by_branch(subject: Subject) -> Colouring:
    groups = Groups(subject.graph, subject.pages, subject.names)
    largest = [group for group in groups.opened_sections(len(BRANCHES) + 1) if group.branch]
    keys = [Key(cut_title(group.label, _LABEL_WIDTH), colour) for group, colour in zip(largest, BRANCHES, strict=False)]
    other = Key("other", GREY) if keys else Key("pages", BRANCHES[0])
    key_of = dict.fromkeys(subject.pages, other)
    for group, key in zip(largest, keys, strict=True):
        key_of.update(dict.fromkeys(group.pages, key))
    return _with_orphans(subject, Colouring("Section", [*keys, other], key_of, by_branch=True))


def by_segment(subject: Subject) -> Colouring:
    segments = segments_of(subject.graph)
    return by_category(subject, "Segment", {page: segments.of(page) or "" for page in subject.pages})


def by_depth(subject: Subject) -> Colouring:
    depths = subject.graph.depths
    keys = _depth_keys(max((depths.get(page, 0) for page in subject.pages), default=0))
    no_path = Key("no path", MUTED)
    key_of = {page: keys[min(depths[page], len(RAMP))] if page in depths else no_path for page in subject.pages}
    return _with_orphans(subject, Colouring("Depth", [*keys, no_path], key_of))


def _depth_keys(deepest: int) -> list[Key]:
    """By clicks from 0. The last stands for all deeper pages too."""
    labels = [count(clicks, "click") for clicks in range(1, len(RAMP) + 1)]
    if deepest > len(RAMP):
        labels[-1] = f"{len(RAMP)}–{deepest:,} clicks"
    return [Key("start", INK), *map(Key, labels, RAMP, strict=False)]


def by_status(subject: Subject) -> Colouring:
    graph, crawl = subject.graph, subject.graph.crawl
    marked = {
        Key("linked through a redirect", SKY): (
            graph.landing(url)
            for url, record in crawl.records.items()
            if record.redirect is not None and url != crawl.start
        ),
        Key("noindex", PINE): (page for page in subject.pages if crawl.records[page].noindex),
        Key("has a broken link of its own", PINK): pages_with_broken_links(subject),
    }
    fine = Key("OK", GREY)
    key_of = dict.fromkeys(subject.pages, fine)
    for key, pages in marked.items():
        key_of.update(dict.fromkeys(key_of.keys() & pages, key))
    return _with_orphans(subject, Colouring("Status", [fine, *marked], key_of, fault_colour=PINK))


def pages_with_broken_links(subject: Subject) -> set[int]:
    """Menus aside: a fault in one is on every page, and would hide all else."""
    faults = (finding for finding in subject.audit.broken_links.values() if not finding.template)
    ids = subject.graph.crawl.urls.ids
    return {ids[url] for finding in faults for url in finding.sources}.intersection(subject.pages)


def by_score(subject: Subject) -> Colouring:
    audit, urls = subject.audit, subject.graph.crawl.urls
    step = 100 // len(RAMP)
    lows = range(100 - step, -1, -step)
    keys = [Key(f"{low}–{low + step - (low != lows[0])}", colour) for low, colour in zip(lows, RAMP, strict=True)]
    key_of = {page: keys[-1 - int(min(audit.link_scores.get(urls[page], 0), 99) // step)] for page in subject.pages}
    return _with_orphans(subject, Colouring("Link score", keys, key_of))


def by_category(subject: Subject, name: str, values: Mapping[int, object]) -> Colouring:
    sizes = Counter(str(values[page]) for page in subject.pages if page in values)
    largest = sorted(filter(None, sizes), key=lambda value: (-sizes[value], value))
    keys = {
        value: Key(cut_title(subject.names.legible(value), _LABEL_WIDTH), colour)
        for value, colour in zip(largest, BRANCHES, strict=False)
    }
    other = Key("other", GREY)
    key_of = {page: keys.get(str(values[page]), other) if page in values else _NO_VALUE for page in subject.pages}
    return _with_orphans(subject, Colouring(name, [*keys.values(), other, _NO_VALUE], key_of))


def by_amount(subject: Subject, name: str, values: Mapping[int, float], unit: str) -> Colouring:
    """The most is the darkest. Where nothing is less, 0 is grey: no visits at all is more than a step from one."""
    amounts = {page: values[page] for page in subject.pages if page in values}
    zero = Key("0", GREY) if min(amounts.values(), default=0) == 0 else None
    found = scales.steps([amount for amount in amounts.values() if amount or not zero], len(RAMP))
    shades = [RAMP[round(at * (len(RAMP) - 1) / max(1, len(found) - 1))] for at in reversed(range(len(found)))]
    lows, keys = [low for low, _ in found], [Key(label, shade) for (_, label), shade in zip(found, shades, strict=True)]
    key_of = dict.fromkeys(subject.pages, _NO_VALUE)
    for page, amount in amounts.items():
        key_of[page] = zero if zero and not amount else keys[bisect_right(lows, amount) - 1]
    legend = [*reversed(keys), *([zero] if zero else []), _NO_VALUE]
    return _with_orphans(subject, Colouring(name, legend, key_of, amounts=amounts, unit=unit))


def colouring_of(subject: Subject, style: Style, default: str) -> Colouring:
    if style.values is None:
        return COLOURINGS[style.color or default](subject)
    name = cut_title(subject.names.legible(style.color or ""), _LABEL_WIDTH)
    amounts = {page: value for page, value in style.values.items() if isinstance(value, int | float)}
    if len(amounts) < len(style.values) or any(isinstance(value, bool) for value in amounts.values()):
        return by_category(subject, name, style.values)
    if style.color != "visits":
        return by_amount(subject, name, amounts, unit="")
    unit = subject.graph.crawl.visits_unit
    unit = "visits" if unit == "clicks" else unit  # which in a picture are those from the start page
    return by_amount(subject, unit.capitalize(), amounts, unit)


def _with_orphans(subject: Subject, colouring: Colouring) -> Colouring:
    """They are amber whatever the colours say of the other pages."""
    audit, ids = subject.audit, subject.graph.crawl.urls.ids
    for label, urls in ("orphan", audit.orphans), ("not reached", audit.not_reached):
        key = Key(label, AMBER, is_lost=True)
        colouring.keys.append(key)
        colouring.key_of.update(dict.fromkeys(colouring.key_of.keys() & map(ids.__getitem__, urls), key))
    return colouring


COLOURINGS: dict[str, Callable[[Subject], Colouring]] = {
    "branch": by_branch,
    "segment": by_segment,
    "depth": by_depth,
    "status": by_status,
    "score": by_score,
}
