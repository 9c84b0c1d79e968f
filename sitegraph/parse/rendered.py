"""What scripts add to a page: whether it is nothing without them, and which links only they make."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from urllib.parse import unquote

from turbohtml import Element, Node
from xxhash import xxh3_64_intdigest

from sitegraph.model.link_columns import Links
from sitegraph.model.links import ROLE_OF_KIND, Role
from sitegraph.urls import path_of, stem_of
from sitegraph.words import single_spaced

MOST_LINKS_OF_A_SHELL = 8  # that lead nowhere: to skip to the content, to `#/` routes, on how to turn scripts on
_MOST_TEXT_OF_A_SHELL = 100  # "Loading…"
_PROGRAMS = 'script[src], script[type="module" i]'
_CODE = f'{_PROGRAMS}, script:not([type]), script[type$="javascript" i]'
_MAY_RUN = re.compile(r"""<script(?![^<>]*\stype=["']?application/(?:ld\+)?json)|[\s"'/]on[a-z]+\s*=""", re.I)
_RUNS = re.compile(r"|module|.*script", re.I)
_WAYS_ON = 'a[href]:not([href^="#"], [href=""], [href="."]), area[href], frame, iframe'
_MOUNTS = (
    "#root, #app, #application, #spa, #mount, #___gatsby, #__next, #__nuxt, #svelte, app-root, "
    "[data-reactroot], [ng-app], [ng-view], [ui-view]"
)
_MOUNTS_OR_WIDGETS = '[id$="-root"], [id$="-app"]'  # such as #q-app, but also #fb-root
_SPINNERS = '[class*="load" i], [class*="spin" i], [class*="splash" i], [id*="load" i], [id*="splash" i]'
_WAITING = re.compile(r"\bloading\b|\bwait\b|javascript|\.\.\.|…|\{\{", re.I)
_UNSEEN = "script, style, noscript, title, link, meta"
_SHOWN = "a[href], area[href], frame, iframe, img, video, audio, source, embed, object"

_Row = tuple[str, str, int | None, str, str]  # the arguments of `Links.add`


def may_run_scripts(html: str) -> bool:
    return bool(_MAY_RUN.search(html))


def scripts_in(tree: Node) -> list[Element]:
    """Those that a browser runs, and not data such as JSON-LD."""
    return [script for script in tree.select("script") if _RUNS.fullmatch(script.attr("type") or "")]


def is_shell(tree: Node) -> bool:
    """Whether a page is only a place for a script to build in: no way on, hardly a word, and an empty mount."""
    body = tree.find("body")
    if not body or not tree.select(_CODE) or any(not way.closest("noscript") for way in tree.select(_WAYS_ON)):
        return False
    text, seen = seen_text(body), deepcopy(body).remove(f"{_UNSEEN}, svg")
    if len(text) > _MOST_TEXT_OF_A_SHELL:
        return False
    elements = seen.select("*")
    is_waiting = bool(_WAITING.search(text) or seen.select(_SPINNERS))
    if mounts := seen.select(_MOUNTS):
        return is_waiting or not all(mount.select("p, h1, h2, form, video") for mount in mounts)
    if not elements:  # Ember and Flutter build in the body itself
        return not text and bool(tree.select(_PROGRAMS))
    if mounts := seen.select(_MOUNTS_OR_WIDGETS) + [each for each in elements if "-" in each.tag]:
        return is_waiting or text in map(seen_text, mounts)
    return (is_waiting or not text) and all(each.tag in ("div", "main", "span") for each in elements)


def seen_text(tree: Node, unseen: str = _UNSEEN) -> str:
    return " ".join(" ".join(deepcopy(tree).remove(unseen).strings).split())


def digest_of(tree: Node, title: str, url: str) -> int:
    """Of what a visitor sees. Built markup has ids that vary, and a "not found" route may echo its path."""
    targets = (each.attr("href") or each.attr("src") or each.attr("data") or "" for each in tree.select(_SHOWN))
    targets = (target for target in targets if not target.startswith(("#", "blob:")))
    words = f"{title} {seen_text(tree, f'{_UNSEEN}, a')}"
    # Never an echo: a menu may name each page by its path.
    labels = (single_spaced(link.text) for link in tree.select("a"))
    if (path := path_of(stem_of(url))) != "/":  # the same for all of a page's aliases
        words = words.replace(path, "").replace(unquote(path), "")
        # The menu's link to it is on every page, but `/fr/gone` and `/login?next=/gone` are echoes.
        targets = (target if target == path else target.removesuffix(path) for target in targets)
    return xxh3_64_intdigest("\n".join((words, *labels, *targets)).encode(errors="replace")) >> 1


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
