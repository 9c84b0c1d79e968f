"""One page, between the pages that link to it and the URLs that it links to."""

from math import inf

from sitegraph.audit.finding import Finding
from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.heading import Heading, Phrase, click_path, figure, limits
from sitegraph.draw.common.palette import GREY, INK, MUTED, PALE, RED, WHITE, tint
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.graphviz import captions
from sitegraph.draw.tree.cards import WIDE_LABEL, Card, fault_card, rest_card
from sitegraph.draw.tree.columns import Head
from sitegraph.draw.tree.fold import Box
from sitegraph.draw.tree.layout import ROW
from sitegraph.draw.tree.paint import painted
from sitegraph.draw.tree.sheet import Sheet
from sitegraph.graph.kinds import kinds_of
from sitegraph.words import count

_BOXES = 51


def page_source(site: Subject, page: int, colouring: Colouring, max_nodes: int | None) -> str:
    """The DOT source of the picture, with positions. `page` may be any URL that is linked."""
    graph, urls, menus = site.graph, site.graph.crawl.urls, site.audit.menus
    faults = {urls.ids[fault.url]: fault for fault in site.linked("broken-link") + site.linked("redirect-loop")}
    sources = [source for source in graph.pages if page in graph.successors(source)]
    if page in faults:  # it may be an image, or be behind a redirect
        sources = [urls.ids[url] for url in faults[page].sources]
    broken = [node for node, fault in faults.items() if urls[page] in fault.sources]
    targets = list(dict.fromkeys(broken + graph.successors(page)))

    centre = Box(page, 1, 1, 0, 0)
    sides = _Sides(site, colouring, faults, ((max_nodes or _BOXES) - 1) // 2)
    sides.cards[centre] = _centre_card(site, page, faults.get(page))
    sides.add(0, sources, {source for source in sources if menus.section(source, page)})
    sides.add(2, targets, {target for target in targets if menus.section(page, target)})
    rows = [[box for box in sides.cards if box.level == level] for level in range(3)]
    tallest = max(map(len, rows))
    middles = {box: ROW * (at + (tallest - len(row)) / 2) for row in rows for at, box in enumerate(row)}
    heads = [Head("Links in", count(len(sources), "page")), None, Head("Links out", count(len(targets), "URL"))]
    sheet = Sheet(sides.cards, middles, heads)
    for box, (colour, is_dashed) in sides.lines.items():
        sheet.add_arrow(*((centre, box) if box.level else (box, centre)), colour, is_dashed)

    tally = colouring.tally(colouring.key_of.keys() & {*sources, *targets})
    sentences = ["A dashed arrow is a link in a menu or a footer. Links in the content come first. ✕ = broken."]
    legend = captions.key_lines(colouring.name, tally, sheet.width) + captions.small_print(sentences, sheet.width)
    figures = [
        figure(len(sources), "link", after=" in"),
        figure(len(targets), "link", after=" out"),
        *([figure(graph.depths[page], "click", after=" deep")] if page in graph.depths else []),
        figure(len(broken), "broken link", RED),
    ]
    notices = [Phrase("Broken", site.names.legible(faults[page].detail), RED)] if page in faults else []
    notices += [click_path(site, page)] if page in graph.depths or graph.is_page(page) else []
    heading = Heading(site.names.path(urls[page]), site.names.title(page), figures, notices + limits(site))
    return sheet.source(heading, legend)


def _centre_card(site: Subject, page: int, fault: Finding | None) -> Card:
    if fault:
        return fault_card(site.names, fault)
    return _card(site, page, site.names.labels([page]))._replace(border=INK, fill=INK, ink=WHITE, bold=True)


def _card(site: Subject, node: int, titles: dict[int, str]) -> Card:
    names, url = site.names, site.graph.crawl.urls[node]
    path = names.path(url)
    label = titles.get(node) or path.removeprefix("https://")
    is_path = node not in titles and site.graph.is_internal(node)
    return Card(
        label, GREY, is_path=is_path, longest=WIDE_LABEL, link=names.link(url), tooltip=(names.title(node), path)
    )


class _Sides:
    def __init__(self, site: Subject, colouring: Colouring, faults: dict[int, Finding], most: int) -> None:
        self._site, self._colouring, self._faults, self._most = site, colouring, faults, most
        self.cards: dict[Box, Card] = {}
        self.lines: dict[Box, tuple[str, bool]] = {}  # the colour of each box's arrow, and whether it is dashed

    def add(self, level: int, nodes: list[int], in_menus: set[int]) -> None:
        depths, coloured = self._site.graph.depths, self._colouring.key_of

        def standing(node: int) -> tuple[bool, bool, bool, float]:
            return node not in self._faults, node in in_menus, node not in coloured, depths.get(node, inf)

        nodes = sorted(nodes, key=standing)
        shown = nodes if len(nodes) <= self._most else nodes[: self._most - 1]
        titles = self._site.names.labels(shown)
        for node in shown:
            box = Box(node, level, 1, 0, 0)
            self.cards[box] = card = self._card(node, titles)
            self.lines[box] = card.border, node in in_menus
        if rest := nodes[len(shown) :]:
            box, broken = Box(None, level, 0, 0, 0), sum(node in self._faults for node in rest)
            menus = len(in_menus.intersection(rest))
            card = rest_card(len(rest) - broken, broken, "URL" if level else "page")
            card = card._replace(note=f"{menus:,} in menus" if menus else "")
            tally = self._colouring.tally(self._colouring.key_of.keys() & rest)
            self.cards[box] = card._replace(mix=tuple((key.colour, pages) for key, pages in tally))
            self.lines[box] = GREY, menus == len(rest)

    def _card(self, node: int, titles: dict[int, str]) -> Card:
        site = self._site
        if node in self._faults:
            return fault_card(site.names, self._faults[node])
        card = _card(site, node, titles)
        if node not in self._colouring.key_of:
            note = kinds_of(site.graph).of(node) or ("" if site.graph.is_internal(node) else "other site")
            return card._replace(ink=MUTED, fill=tint(PALE, 0.3), note=note)
        note = count(site.graph.depths[node], "click") if node in site.graph.depths else "no path"
        return painted(card._replace(note=note), self._colouring, node, [], self._colouring.key_of[node].colour)
