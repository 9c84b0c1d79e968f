"""What each box of a folded tree says."""

from collections import Counter

from sitegraph.draw.common.palette import INK, WHITE
from sitegraph.draw.common.text_width import cut_end
from sitegraph.draw.tree.cards import LABEL_WIDTH, WIDE_LABEL, Card, fault_card, rest_card
from sitegraph.draw.tree.fold import Box
from sitegraph.draw.tree.totals import Tree
from sitegraph.model.links import Role
from sitegraph.urls import stem_of
from sitegraph.words import count

_MANY = 10  # fewer pages are counted at a glance


def indirect_boxes(tree: Tree, root: Box) -> set[Box]:
    """Those whose line stands for a link that their parent lacks: they lie behind a frame, or pages not drawn."""
    indirect: set[Box] = set()
    for parent in root.walk():
        if parent.children and parent.node is not None:
            linked = tree.graph.linked(parent.node, Role.PAGE | Role.ASSET)
            direct = {None, *linked, *map(tree.graph.landing, linked)}
            indirect.update(box for box in parent.children if box.node not in direct or box.level > parent.level + 1)
    return indirect


def tree_cards(tree: Tree, root: Box) -> dict[Box, Card]:
    graph, names = tree.graph, tree.subject.names
    nodes = [box.node for box in root.walk() if box.node is not None]
    titles = names.labels(filter(graph.is_page, nodes))
    cards = {root: _root_card(tree, titles)}
    for parent in root.walk():
        # Siblings whose titles differ only in what is cut off are told apart by their paths.
        cut = Counter(cut_end(titles[box.node], LABEL_WIDTH) for box in parent.children if box.node in titles)
        for box in parent.children:
            if box.node is None:
                cards[box] = rest_card(box.folded_pages, box.folded_broken)
            elif box.node in tree.findings:
                cards[box] = fault_card(names, tree.findings[box.node])
            else:
                title = titles.get(box.node, "")
                is_distinct = cut[cut_end(title, LABEL_WIDTH)] == 1
                cards[box] = _page_card(tree, box, box.node, title if is_distinct else "")
    return cards


def _root_card(tree: Tree, titles: dict[int, str]) -> Card:
    graph, names, url = tree.graph, tree.subject.names, tree.url(tree.root)
    path, is_page = names.path(url), graph.is_page(tree.root)
    is_home = is_page and stem_of(url) == graph.crawl.scope.prefix
    return Card(
        "Home" if is_home else titles.get(tree.root) or path,
        border=INK,
        fill=INK,
        ink=WHITE,
        is_path=not is_home and tree.root not in titles,
        centred=True,
        bold=True,
        link=names.link(url) if is_page else "",
        tooltip=(names.title(tree.root), path),
    )


def _page_card(tree: Tree, box: Box, node: int, title: str) -> Card:
    graph, names, url = tree.graph, tree.subject.names, tree.url(node)
    path, clicks = names.path(url), graph.depths[node]
    is_section = box.level == 1 and box.pages > 1
    notes = [f"+{box.folded_pages:,}"] if box.folded_pages else []
    if box.children and (is_section or box.pages >= _MANY):
        notes.append(count(box.pages, "page"))
    if clicks != tree.first_depth + box.level:
        notes.append(count(clicks, "click"))
    return Card(
        title or path,
        is_path=not title,
        note=" · ".join(notes),
        alarm=f"✕ {box.folded_broken:,}" if box.folded_broken else "",
        bold=is_section,
        longest=WIDE_LABEL if is_section else LABEL_WIDTH,
        link=names.link(url),
        tooltip=(
            names.title(node),
            path,
            f"{count(clicks, 'click')} from the start",
            f"{count(box.pages, 'page')} in this branch" if box.pages > 1 else "",
        ),
    )
