"""What has no place in the tree: orphans, loops and the like, each kind in a band below it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from sitegraph.audit import Audit
from sitegraph.draw.cards import WIDE_LABEL, Card, fault_card
from sitegraph.draw.names import link_to, whole_title
from sitegraph.draw.palette import AMBER, MUTED, RED, tint
from sitegraph.draw.tree import Tree
from sitegraph.graph.site import SiteGraph
from sitegraph.words import count

GAP = 8
_LINES = 2
_Item = TypeVar("_Item")


class Band(NamedTuple):
    title: str
    reason: str
    colour: str
    lines: list[list[Card]]


def bands(tree: Tree, audit: Audit, width: float) -> Iterator[Band]:
    graph, crawl = tree.graph, tree.graph.crawl
    fault = partial(fault_card, crawl)
    if loops := list(audit.of("redirect-loop").values()):
        lines = _lines(loops, fault, RED, width)
        yield Band(count(len(loops), "redirect loop"), "the redirects never reach a page", RED, lines)
    if strays := tree.stray_findings:
        reason = "linked from stylesheets, or from pages outside the tree"
        yield Band(f"{len(strays):,} broken elsewhere", reason, RED, _lines(strays, fault, RED, width))

    orphans, not_reached, unlinked = audit.orphans, audit.not_reached, set(audit.unlinked)
    outside = (crawl.urls[page] for page in graph.pages if page not in graph.depths)
    others = [url for url in outside if url not in orphans and url not in not_reached and url not in unlinked]
    doubt = next((finding.detail for finding in not_reached.values()), "")
    for urls, title, reason, colour in (
        (list(orphans), count(len(orphans), "orphan"), "no path of links from the start page", AMBER),
        (list(not_reached), f"{len(not_reached):,} not reached", doubt, AMBER),
        (
            audit.unlinked,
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
            yield Band(title, reason, colour, _lines(urls, partial(_page_card, graph, colour), colour, width))


def _page_card(graph: SiteGraph, colour: str, url: str) -> Card:
    path = graph.crawl.scope.short(url)
    return Card(
        path,
        is_path=True,
        longest=WIDE_LABEL,
        centred=True,
        border=tint(colour, 0.65),
        link=link_to(graph.crawl, url),
        tooltip=(whole_title(graph, graph.crawl.urls.ids[url]), path),
    )


def _lines(items: Sequence[_Item], card_of: Callable[[_Item], Card], colour: str, width: float) -> list[list[Card]]:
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
