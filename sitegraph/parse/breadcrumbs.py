"""Where a page says that it lies: its Up link, its breadcrumbs, marked or not, and its categories."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec import DecodeError, json
from turbohtml import Element, Node

from sitegraph.model.signposts import Mark

_BREADCRUMBS = (
    "[class*=crumb i], [id*=crumb], [aria-label*=crumb], [itemtype*=crumb], [typeof*=crumb], [itemprop*=crumb]"
)
# MediaWiki keeps its hidden categories, which are for upkeep, in another box.
_CATEGORY_BOX = "mw-normal-catlinks"
_BLOCKS = "ol, ul, p, nav, div, td, header, section, body"
_MOST_STEPS = 10
_MOST_UNMARKED = 2
_FARTHEST = 8  # elements before the heading


def trails_in(tree: Node, source: bytes, ids: list[str], rels: str) -> Iterator[tuple[str, list[str]]]:
    """The style and the hrefs of each. The page's source, ids and rel values spare it most searches."""
    up = tree.select("link[rel=up]") or tree.select(
        "a[rel~=up], a[accesskey=u i]" if "up" in rels else "a[accesskey=u i]"
    )
    if up:
        yield Mark.UP, _hrefs(up[:1])
    if "category" in rels:
        yield Mark.CATEGORIES, _hrefs([link for link in tree.select("a[rel~=category]") if not _is_in_teaser(link)])
    elif _CATEGORY_BOX in ids:
        yield Mark.CATEGORIES, _hrefs(tree.select(f"#{_CATEGORY_BOX} li a"))
    marked = []
    if b"readcrumb" in source:
        if hrefs := _in_json_ld(tree):
            yield Mark.DATA, hrefs
        marked = _marked(tree)
    if marked:
        yield Mark.BREADCRUMBS, _hrefs(marked)
    elif not up:
        yield from islice(_unmarked(tree), _MOST_UNMARKED)


def _hrefs(links: list[Element]) -> list[str]:
    return [link.attr("href") or "" for link in links]


def _steps(holder: Element) -> list[Element]:
    """Its links, less "next" and the like, and less the menus that drop down from a step."""
    return holder.select("a[href]:not([href^='#'], [rel~=next], [rel~=prev], li li a)")


def _is_in_teaser(link: Element) -> bool:
    """Whether it is about another post, which the page lists under a linked title."""
    item = link.closest("article, li")
    title = item.select_one("h1, h2, h3, h4") if item else None
    return title is not None and title.tag != "h1" and bool(title.select_one("a[href]") or title.closest("a"))


def _in_json_ld(tree: Node) -> list[str]:
    for script in tree.select("script[type='application/ld+json']"):
        if "BreadcrumbList" in (text := script.text):
            try:
                items = next(_breadcrumb_lists(json.decode(text)), [])
            except DecodeError, RecursionError:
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
    for element in _marks(tree):
        holder = element.parent if isinstance(element.parent, Element) and _is_one_step(element) else element
        if 0 < len(links := _steps(holder)) <= _MOST_STEPS and holder.tag not in ("html", "body", "main"):
            inner = holder.find(["ol", "ul"])
            return (_steps(inner) if inner else []) or links
    return []


def _marks(tree: Node) -> Iterator[Element]:
    """The first nearly always serves, and is found without a search of the whole page."""
    if first := tree.select_one(_BREADCRUMBS):
        yield first
        yield from tree.select(_BREADCRUMBS)[1:]


def _is_one_step(element: Element) -> bool:
    if element.tag in ("a", "li"):
        return True
    return element.tag == "span" and len(element.select("a")) == 1


def _unmarked(tree: Node) -> Iterator[tuple[str, list[str]]]:
    """The short runs of links that stand last before the page's heading. Only the whole site can tell a trail."""
    for element in islice(_before(_heading(tree)), _FARTHEST):
        links = [element] if element.tag == "a" else element.select("a")
        if links and (block := links[-1].closest(_BLOCKS)) and not _is_in_menu(block):
            name = block.attr("class") or block.attr("id") or ""
            if hrefs := [href for href in _hrefs(block.select("a")) if href[:1] not in ("", "#")]:
                yield f"{block.tag}.{name.partition(' ')[0][:20]}", hrefs


def _is_in_menu(block: Element) -> bool:
    menu = block.closest("nav, aside") or block
    return len(menu.select("a")) > _MOST_STEPS or block.closest("li") is not None


def _heading(tree: Node) -> Element | None:
    """Of two <h1>, the first is the site's name. So is one that is a link, as a rule."""
    headings = tree.select("h1")[:2]
    if len(headings) == 2:
        return headings[1]
    if headings and not ((link := headings[0].find("a")) and link.text.strip() == headings[0].text.strip()):
        return headings[0]
    return tree.find("h2") or next(iter(headings), None)


def _before(node: Node | None) -> Iterator[Element]:
    while isinstance(node, Element) and node.tag != "body":
        yield from (each for each in node.previous_siblings if isinstance(each, Element))
        node = node.parent
