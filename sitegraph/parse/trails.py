"""Where a page says that it lies: its Up link, its breadcrumbs, marked or not, and its categories."""

from collections.abc import Container, Iterator
from itertools import islice
from typing import Any

from msgspec import DecodeError, json
from turbohtml import Element, Node

from sitegraph.model.signposts import Mark

_BREADCRUMBS = (
    "[class*=crumb i], [id*=crumb i], [aria-label*=crumb i], "
    "[itemtype*=Breadcrumb], [typeof*=Breadcrumb], [itemprop=breadcrumb]"
)
_STEP = "a[href]:not([href^='#'], [rel~=next], [rel~=prev], li li a)"
_BLOCKS = "ol, ul, p, nav, div, td, header, section, body"
_MOST_STEPS = 10
_MOST_UNMARKED = 2
_FARTHEST = 8  # elements before the heading


def trails_in(tree: Node, source: bytes, ids: Container[str]) -> Iterator[tuple[str, list[str]]]:
    """The style and the hrefs of each."""
    for up in (tree.select("link[rel~=up i]") or tree.select("a:is([rel~=up i], [accesskey=u i])"))[:1]:
        yield Mark.UP, _hrefs([up])
    # MediaWiki keeps its hidden categories, which are for upkeep, in another box.
    categories = "#mw-normal-catlinks li a" if "mw-normal-catlinks" in ids else "a[rel~=category]"
    if links := _own(tree.select(categories)):
        yield Mark.CATEGORIES, _hrefs(links)
    marked = []
    if b"rumb" in source:  # far quicker than the selectors
        if hrefs := _in_json_ld(tree):
            yield Mark.DATA, hrefs
        marked = _marked(tree)
    if marked:
        yield Mark.BREADCRUMBS, _hrefs(marked)
    else:
        yield from islice(_unmarked(tree), _MOST_UNMARKED)


def _hrefs(links: list[Element]) -> list[str]:
    return [link.attr("href") or "" for link in links]


def _own(links: list[Element]) -> list[Element]:
    """Less those of the other posts that the page lists, each of which is in an item with a linked title."""
    return [link for link in links if not _is_in_teaser(link)]


def _is_in_teaser(link: Element) -> bool:
    item = link.closest("article, li")
    title = item.select_one("h1, h2, h3, h4") if item else None
    return title is not None and title.tag != "h1" and bool(title.select_one("a[href]") or title.closest("a"))


def _in_json_ld(tree: Node) -> list[str]:
    for script in tree.select("script[type='application/ld+json']"):
        if "BreadcrumbList" in (text := script.text):
            try:
                items = next(_breadcrumb_lists(json.decode(text)), [])
            except (DecodeError, RecursionError):
                continue
            steps = sorted((item for item in items if isinstance(item, dict)), key=_position)
            return [url for step in steps if (url := _url_of(step.get("item") or step.get("url")))]
    return []


def _breadcrumb_lists(data: Any) -> Iterator[list[Any]]:
    if isinstance(data, dict):
        if "BreadcrumbList" in str(data.get("@type")) and isinstance(data.get("itemListElement"), list):
            yield data["itemListElement"]
        data = list(data.values())
    for each in data if isinstance(data, list) else ():
        yield from _breadcrumb_lists(each)


def _position(step: dict[str, Any]) -> tuple[int, str]:
    """It may be a number or a string."""
    digits = str(step.get("position", ""))
    return len(digits), digits


def _url_of(item: Any) -> str:
    url = item.get("@id") or item.get("url") if isinstance(item, dict) else item
    return url if isinstance(url, str) else ""


def _marked(tree: Node) -> list[Element]:
    """The mark may be on each step, on the trail, or on a bar that holds other links too."""
    for element in tree.select(_BREADCRUMBS):
        if element.tag in ("html", "body", "main"):
            continue
        holder = element
        if isinstance(element.parent, Element) and _is_one_step(element):
            holder = element.parent
        links = holder.select(_STEP)
        if 0 < len(links) <= _MOST_STEPS:
            inner = holder.select_one(f":is(ol, ul, {_BREADCRUMBS}):has(a[href] ~ * a, li a)")
            return (inner.select(_STEP) if inner else []) or links
    return []


def _is_one_step(element: Element) -> bool:
    after = next(
        (each for each in element.next_siblings if isinstance(each, Element) and each.tag == element.tag), None
    )
    return element.tag in ("a", "li") or (after is not None and element.tag == "span" and after.matches(_BREADCRUMBS))


def _unmarked(tree: Node) -> Iterator[tuple[str, list[str]]]:
    """The short runs of links that stand last before the page's heading. Only the whole site can tell a trail."""
    for element in islice(_before(_heading(tree)), _FARTHEST):
        links = [element] if element.matches(_STEP) else element.select(_STEP)
        block = links[-1].closest(_BLOCKS) if links else None
        if block and len(steps := block.select(_STEP)) <= _MOST_STEPS and not _is_in_menu(block):
            name = block.attr("class") or block.attr("id") or ""
            yield f"{block.tag}.{name.partition(' ')[0][:20]}", _hrefs(steps)


def _is_in_menu(block: Element) -> bool:
    menu = block.closest("nav, aside, ul, ol")
    return menu is not None and (len(menu.select("a")) > _MOST_STEPS or menu.closest("li") is not None)


def _heading(tree: Node) -> Element | None:
    """Of two <h1>, the first is the site's name. So is one that links."""
    headings = tree.select("h1:not(:has(a[href]:not([href*='#'])), a > *)")[:2] or tree.select("h2")[:1]
    return headings[-1] if headings else None


def _before(node: Node | None) -> Iterator[Element]:
    while isinstance(node, Element) and node.tag != "body":
        yield from (each for each in node.previous_siblings if isinstance(each, Element))
        node = node.parent
