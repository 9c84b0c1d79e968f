"""What scripts add to a page: whether it is nothing without them, and which links only they make."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from urllib.parse import unquote

from turbohtml import Node
from xxhash import xxh3_64_intdigest

from sitegraph.model import ROLE_OF_KIND, Role
from sitegraph.parse.links import Links
from sitegraph.urls import path_of

MOST_LINKS_OF_A_SHELL = 2  # one to skip to the content, and one on how to turn scripts on
_MOST_TEXT_OF_A_SHELL = 100  # "Loading…"
_CODE = 'script[src], script[type="module" i], script:not([type]), script[type$="javascript" i]'
_WAYS_ON = 'a[href]:not([href^="#"]), area[href], frame, iframe'
_MOUNTS = (
    '#root, #app, #application, #spa, #mount, #___gatsby, #__next, #__nuxt, #svelte, [id$="-root"], [id$="-app"], '
    "[data-reactroot], [ng-app], [ng-view], [ui-view]"
)
_UNSEEN = ("script", "style", "noscript", "title")

_Row = tuple[str, str, int | None, str, str]  # the arguments of `Links.add`


def is_shell(tree: Node) -> bool:
    """Whether a page is only a place for a script to build in: no way on, hardly a word, and an empty mount."""
    body = tree.find("body")
    if not body or not tree.select(_CODE) or any(not way.closest("noscript") for way in tree.select(_WAYS_ON)):
        return False
    if len(text := seen_text(body)) > _MOST_TEXT_OF_A_SHELL:
        return False
    if body.select(_MOUNTS):
        return True
    elements = [each for each in body.select("*") if each.tag not in _UNSEEN and not each.closest("noscript, svg")]
    is_bare = bool(elements) and not text and all(each.tag in ("div", "main") for each in elements)
    return is_bare or any("-" in each.tag for each in elements)


def seen_text(tree: Node, also_unseen: tuple[str, ...] = ()) -> str:
    return " ".join(" ".join(deepcopy(tree).remove(", ".join(_UNSEEN + also_unseen)).strings).split())


def digest_of(tree: Node, title: str, url: str) -> int:
    """Of what a visitor sees. Built markup has ids that vary, and a "not found" route may echo its path."""
    targets = (each.attr("href") or each.attr("src") or "" for each in tree.select(f"{_WAYS_ON}, img[src]"))
    words = f"{title} {seen_text(tree, also_unseen=('a',))}"
    if (path := path_of(url).partition("?")[0]) != "/":
        words = words.replace(path, "").replace(unquote(path), "")
        # The menu's link to it is on every page, but `/fr/gone` and `/login?next=/gone` are echoes.
        targets = (target if target == path else target.removesuffix(path) for target in targets)
    return xxh3_64_intdigest("\n".join((words, *targets)).encode(errors="replace")) >> 1


def merged(sent: Links, built: Links, resolve: Callable[[str], str | None]) -> Links:
    """The links as sent, with their lines, and those that scripts added, which are on no line."""

    def identity(row: _Row) -> tuple[str | None, str, str]:
        return resolve(row[0]), row[0].partition("#")[2], row[1]

    has_canonical = any(kind == "canonical" for kind, _ in built.others)
    standing = set(map(identity, _rows(built)))
    # A page has one canonical link, and a script may have corrected it.
    kept = [row for row in _rows(sent) if not (row[1] == "canonical" and has_canonical) or identity(row) in standing]
    known, links = set(map(identity, kept)), Links()
    for row in kept:
        links.add(*row)
    for href, kind, _, text, rel in (row for row in _rows(built) if identity(row) not in known):
        links.add(href, kind, None, text, rel)
    return links


def made_by_scripts(targets: tuple[str, ...], roles: bytes, sent: Links, resolve: Callable[[str], str | None]) -> bytes:
    """As `Record.scripted` holds it."""
    written = {resolve(href) for href, kind, *_ in _rows(sent) if ROLE_OF_KIND[kind] & Role.PAGE}
    flags = bytes(bool(role & Role.CLICK) and url not in written for url, role in zip(targets, roles, strict=True))
    return flags if any(flags) else b""


def _rows(links: Links) -> Iterator[_Row]:
    kinds = [("hyperlink", "")] * links.plain + links.others
    for href, text, line, (kind, rel) in zip(links.hrefs, links.texts, links.lines, kinds, strict=True):
        yield href, kind, line, text, rel
