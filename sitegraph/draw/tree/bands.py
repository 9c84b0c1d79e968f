"""What has no place in the tree: orphans, loops and the like, each kind in a band below it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sitegraph.draw.common.palette import DARK_AMBER, MUTED, RED, tint
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.tree.cards import WIDE_LABEL, Card, fault_card
from sitegraph.draw.tree.totals import Tree
from sitegraph.words import count

GAP = 8
_LINES = 2


class Band(NamedTuple):
    title: str
    reason: str
    colour: str
    lines: list[list[Card]]


def bands(tree: Tree, width: float) -> Iterator[Band]:
    subject, graph, audit = tree.subject, tree.graph, tree.subject.audit
    fault = partial(fault_card, subject.names)
    if loops := subject.linked("redirect-loop"):
        lines = _lines(loops, fault, RED, width)
        yield Band(count(len(loops), "redirect loop"), "the redirects never reach a page", RED, lines)
    if strays := tree.stray_findings:
        reason = "linked from stylesheets, or from pages outside the tree"
        yield Band(f"{len(strays):,} broken elsewhere", reason, RED, _lines(strays, fault, RED, width))

    orphans, not_reached, unlinked = map(subject.among, (list(audit.orphans), list(audit.not_reached), audit.unlinked))
    explained = {*orphans, *not_reached, *unlinked}
    outside = (graph.crawl.urls[page] for page in subject.pages if page not in graph.depths)
    others = [url for url in outside if url not in explained]
    doubt = next((finding.detail for finding in audit.not_reached.values()), "")
    for urls, title, reason, colour in (
        (orphans, count(len(orphans), "orphan"), "no path of links from the start page", DARK_AMBER),
        (not_reached, f"{len(not_reached):,} not reached", doubt, DARK_AMBER),
        (
            unlinked,
            f"{len(unlinked):,} unlinked on purpose",
            "error, search, verification or noindex pages",
            MUTED,
        ),
        (
            others,
            count(len(others), "other page"),
            "no clicks lead there, only canonical or like links",
            MUTED,
        ),
    ):
        if urls:
            yield Band(title, reason, colour, _lines(urls, partial(_page_card, subject, colour), colour, width))


def _page_card(subject: Subject, colour: str, url: str) -> Card:
    names, path = subject.names, subject.names.path(url)
    return Card(
        path,
        is_path=True,
        longest=WIDE_LABEL,
        centred=True,
        border=tint(colour, 0.65),
        link=names.link(url),
        tooltip=(names.title(subject.graph.crawl.urls.ids[url]), path),
    )


def _lines[Item](items: Sequence[Item], card_of: Callable[[Item], Card], colour: str, width: float) -> list[list[Card]]:
    """As many cards as fit, and a count of the rest."""

    def rest(number: int) -> Card:
        return Card(f"+{number:,} more", tint(colour, 0.65), ink=colour, centred=True, dashed=True)

    lines: list[list[Card]] = [[]]
    room = width
    for shown, item in enumerate(items):
        card = card_of(item)
        if card.width > room and len(lines) < _LINES:
            lines.append([])
            room = width
        must_leave = rest(len(items)).width + GAP if len(lines) == _LINES and shown + 1 < len(items) else 0
        if card.width + must_leave > room:
            lines[-1].append(rest(len(items) - shown))
            break
        lines[-1].append(card)
        room -= card.width + GAP
    return lines
