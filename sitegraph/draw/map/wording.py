"""What the captions of a site's map say."""

from collections import defaultdict
from collections.abc import Mapping

from sitegraph.audit.finding import Finding
from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.heading import (
    Phrase,
    address_beside,
    figure,
    fix_first,
    limits,
    not_drawn,
    orphan_caveats,
    share_of,
)
from sitegraph.draw.common.names import counted
from sitegraph.draw.common.palette import DARK_AMBER, INK, RED, SLATE
from sitegraph.draw.common.site_name import site_name
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.map.captions import MOST_ITEMS, Captions, Entry, Item, Panel
from sitegraph.draw.map.model import Box, Boxes
from sitegraph.draw.map.signs import faults_on
from sitegraph.graph.kinds import kinds_of
from sitegraph.words import count

DASHES = Entry("one dash per click from the start")
_FEWEST_PAGES, _LARGE = 5, 0.03  # for a section to be of some size: pages, and a share of them all
_CLEAR_LEAD = 0.25  # clicks on average, between two sections whose deepest pages are equally deep


def captions_of(subject: Subject, boxes: Boxes, colouring: Colouring | None) -> Captions:
    root, audit, site = boxes.root, subject.audit, site_name(subject.graph, subject.names)
    if subject.focus:
        name, subtitle = root.name, share_of(site, subject)
        if (path := subject.names.path(subject.focus)) != name:
            subtitle = f"{path} · {subtitle}"
    else:
        name, subtitle = site, " · ".join(filter(None, ("Site map", address_beside(site, subject))))
    broken, loops = subject.linked("broken-link"), subject.linked("redirect-loop")
    orphans, not_reached = subject.among(list(audit.orphans)), subject.among(list(audit.not_reached))
    panels = [Panel(lead, colour, sentence=text, weight=1.2) for lead, text, colour in fix_first(subject)]
    if faults := broken + loops:
        counts = [count(len(some), noun) for some, noun in ((broken, "broken link"), (loops, "redirect loop")) if some]
        items = tuple(_fault(subject, finding) for finding in faults[:MOST_ITEMS])
        panels.append(Panel(_title("✕ " + " and ".join(counts), len(faults)), RED, items))
    if orphans:
        panels.append(_lost(subject, f"◆ {count(len(orphans), 'orphan')}", orphans))
    panels += [Panel(lead, SLATE, sentence=text) for lead, text, _ in limits(subject)]
    key = _colours(subject, colouring) if colouring else [DASHES]
    key += [Entry(sign.meaning, sign) for sign in faults_on(root)]
    small_print = [*not_drawn(subject), *orphan_caveats(subject)]
    if not_reached:
        small_print.append(f"No link was seen to lead to {count(len(not_reached), 'listed page')}.")
    figures = _figures(subject, root, len(broken), len(orphans))
    tags = _tags(boxes.sections()) if audit.coverage.complete else {}
    if colouring and colouring.unit and colouring.amounts:
        tags = _tags_by_visits(boxes.sections(), colouring.amounts)
    return Captions(name, subtitle, figures, panels, key, small_print, tags)


def _tags(sections: list[Box]) -> dict[Box, list[str]]:
    """For the largest and the deepest section, where one or two stand out."""
    if len(sections) < 2:
        return {}
    tags: dict[Box, list[str]] = defaultdict(list)
    *_, second, first = sorted(sections, key=lambda box: box.count)
    if first.count > second.count:
        tags[first].append("Largest")
    *_, second, first = sorted(sections, key=_depth)
    deepest = [box for box in sections if _depth(box)[0] == _depth(first)[0]]
    if len(deepest) > 1 and _depth(first)[1] > _depth(second)[1] + _CLEAR_LEAD:
        deepest = [first]
    for box in deepest if len(deepest) <= min(2, len(sections) - 1) else ():
        tags[box].append("Deepest")
    return dict(tags)


def _tags_by_visits(sections: list[Box], visits: Mapping[int, float]) -> dict[Box, list[str]]:
    """For the sections of some size in which most pages had none."""
    least = max(_FEWEST_PAGES, _LARGE * sum(box.count for box in sections))
    unvisited = {box: sum(not visits.get(page) for page in box.pages) for box in sections if box.count >= least}
    return {box: [f"{100 * n // box.count}% unvisited"] for box, n in unvisited.items() if 2 * n > box.count}


def _depth(box: Box) -> tuple[int, float]:
    """The greatest, and the mean."""
    clicks = sum(depth * pages for depth, pages in box.depths.items())
    return max(box.depths, default=0), clicks / max(1, sum(box.depths.values()))


def _figures(subject: Subject, root: Box, broken: int, orphans: int) -> list[Phrase]:
    """A zero is shown only if it is certain."""
    audit, deepest = subject.audit, max(root.depths, default=0)
    if audit.coverage.unread:
        figures = [figure(root.count, "page", after=" so far"), Phrase(f"{deepest:,}+", "clicks deep")]
    else:
        figures = [figure(root.count, "page"), figure(deepest, "click", INK, " deep")]
    if broken or subject.knows_all_faults:
        figures.append(figure(broken, "broken link", RED))
    if orphans or audit.has_no_orphans:
        figures.append(figure(orphans, "orphan", DARK_AMBER))
    return figures


def _title(text: str, total: int) -> str:
    return f"{text}, such as" if total > MOST_ITEMS else text


def _fault(subject: Subject, finding: Finding) -> Item:
    where = f"on {count(len(finding.sources), 'page')}" if finding.sources else "listed"
    note = f"{finding.status} · {where}" if finding.status else where
    return Item(subject.names.path(finding.url), note, subject.names.link(finding.url))


def _lost(subject: Subject, title: str, urls: list[str]) -> Panel:
    """Content comes before archives."""
    names, ids, others = subject.names, subject.graph.crawl.urls.ids, kinds_of(subject.graph).others
    first = sorted(urls, key=lambda url: ids[url] in others)[:MOST_ITEMS]
    items = tuple(Item(names.path(url), url=names.link(url)) for url in first)
    return Panel(_title(title, len(urls)), DARK_AMBER, items)


def _colours(subject: Subject, colouring: Colouring) -> list[Entry]:
    entries = [Entry(counted(key.label, pages), colour=key.colour) for key, pages in colouring.tally(subject.pages)]
    return [Entry(f"{colouring.name}:", is_title=True), *entries]
