"""The card and the colour of each box of a folded tree."""

from collections import Counter

from sitegraph.draw.cards import LABEL_WIDTH, WIDE_LABEL, Card, fault_card
from sitegraph.draw.fold import Box
from sitegraph.draw.measure import cut_end
from sitegraph.draw.names import link_to, short_titles, whole_title
from sitegraph.draw.palette import BRANCHES, GREY, INK, MUTED, RED, WHITE, tint
from sitegraph.draw.tree import Tree
from sitegraph.model import Role
from sitegraph.urls import stem_of
from sitegraph.words import count

_MANY = 10  # fewer pages are counted at a glance


def branch_colours(tree: Tree, root: Box) -> dict[Box, str]:
    """A colour for each of the largest sections; a lone page is no section."""
    colours = dict.fromkeys(root.walk(), GREY)
    trunk = root
    while len(forks := [box for box in trunk.children if box.node not in tree.findings]) == 1:
        trunk = forks[0]  # a splash page has a single way in, and the sections lie behind it
    sections = [box for box in forks if box.node is not None and box.pages > 1]
    for section, colour in zip(sections or [root], BRANCHES, strict=False):
        colours.update(dict.fromkeys(section.walk(), colour))
    return colours


def indirect_boxes(tree: Tree, root: Box) -> set[Box]:
    """Those whose line stands for a link that their parent lacks: they lie deeper, or behind a frame."""
    indirect: set[Box] = set()
    for parent in root.walk():
        if parent.children and parent.node is not None:
            linked = tree.graph.linked(parent.node, Role.PAGE | Role.ASSET)
            direct = {None, *linked, *map(tree.graph.landing, linked)}
            indirect.update(box for box in parent.children if box.node not in direct)
    return {box for box in indirect if box.node in tree.findings or not tree.folders}


def tree_cards(tree: Tree, root: Box, colours: dict[Box, str]) -> dict[Box, Card]:
    graph = tree.graph
    nodes = [box.node for box in root.walk() if box.node is not None]
    titles = short_titles(graph, (node for node in nodes if graph.is_page(node)))
    cards = {root: _root_card(tree, titles)}
    for parent in root.walk():
        # Siblings whose titles differ only in what is cut off are told apart by their paths.
        cut = Counter(cut_end(titles[box.node], LABEL_WIDTH) for box in parent.children if box.node in titles)
        for box in parent.children:
            if box.node is None:
                cards[box] = _rest_card(box, colours[box])
            elif box.node in tree.findings:
                cards[box] = fault_card(graph.crawl, tree.findings[box.node])
            else:
                title = titles.get(box.node, "")
                is_distinct = cut[cut_end(title, LABEL_WIDTH)] == 1
                cards[box] = _page_card(tree, box, box.node, title if is_distinct else "", colours[box])
    return cards


def _root_card(tree: Tree, titles: dict[int, str]) -> Card:
    graph, url = tree.graph, tree.url(tree.root)
    path, is_page = graph.crawl.scope.short(url), graph.is_page(tree.root)
    is_home = is_page and stem_of(url) == graph.crawl.scope.prefix
    return Card(
        "Home" if is_home else titles.get(tree.root) or path,
        border=INK,
        fill=INK,
        ink=WHITE,
        centred=True,
        bold=True,
        link=link_to(graph.crawl, graph.crawl.urls[tree.root]) if is_page else "",
        tooltip=(whole_title(graph, tree.root), path),
    )


def _rest_card(box: Box, colour: str) -> Card:
    broken = f"{box.folded_broken:,} broken" if box.folded_broken else ""
    if not box.folded_pages:
        return Card(f"✕ +{broken}", RED, ink=RED, dashed=True, tooltip=(f"Not drawn: {broken}",))
    pages = count(box.folded_pages, "page")
    tooltip = (f"Not drawn: {pages}{broken and ' and '}{broken}",)
    alarm = broken and f"✕ {broken}"
    return Card(f"+{pages}", tint(colour, 0.7), ink=MUTED, alarm=alarm, dashed=True, tooltip=tooltip)


def _page_card(tree: Tree, box: Box, node: int, title: str, colour: str) -> Card:
    graph, url = tree.graph, tree.url(node)
    path, clicks = graph.crawl.scope.short(url), graph.depths.get(node)
    is_section = box.level == 1 and box.pages > 1
    if node in tree.folders:
        title, above = "", graph.crawl.scope.short(tree.url(tree.parent[node]))
        name = path.removeprefix(above)
    else:
        name = path
    notes = [f"+{box.folded_pages:,}"] if box.folded_pages else []
    if box.children and (is_section or box.pages >= _MANY):
        notes.append(count(box.pages, "page"))
    if not tree.folders and clicks is not None and clicks != box.level:
        notes.append(count(clicks, "click"))
    return Card(
        title or name,
        is_path=not title,
        border=tint(colour, 0.75 if is_section else 0.5),
        fill=tint(colour, 0.22 if is_section else 0.11),
        note=" · ".join(notes),
        alarm=f"✕ {box.folded_broken:,}" if box.folded_broken else "",
        bold=is_section,
        longest=WIDE_LABEL if is_section else LABEL_WIDTH,
        link="" if clicks is None else link_to(graph.crawl, graph.crawl.urls[node]),
        tooltip=(
            whole_title(graph, node),
            path,
            "" if clicks is None else f"{count(clicks, 'click')} from the start",
            f"{count(box.pages, 'page')} in this branch" if box.pages > 1 else "",
        ),
    )
