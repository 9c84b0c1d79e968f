"""Languages and versions that mirror each other, so that only one of them need be drawn."""

import re
from collections import defaultdict
from typing import NamedTuple

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role
from sitegraph.urls import stem_of

# ISO 639-1, less those that are more often a word or an abbreviation, such as /my/, /os/ and /ts/.
_LANGUAGES = (
    "af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu he hi hr hu hy id is it ja ka kk km "
    "kn ko lt lv mk ml mn mr ms mt nb ne nl nn no pa pl pt ro ru si sk sl sq sr sv sw ta te th tl tr uk ur uz vi zh"
)
_LANGUAGE = rf"(?:{_LANGUAGES.replace(' ', '|')})(?:[-_][a-z]{{2,4}})?"
_VERSION = r"v\d+(?:\.[\dx]+)*|\d{1,2}(?:\.[\dx]+)*|latest|stable|current|next|dev|devel|nightly|main|master"
_EDITION = re.compile(rf"/(?:(?P<language>{_LANGUAGE})|{_VERSION})(?=/)", re.I)
_FAVOURITES = ("", "en", "en-us", "en-gb", "stable", "current", "latest")
_FEWEST_SHARED = 3  # /2024/01/ and /2024/02/ share their first page
_LEAST_SHARE = 0.6


class Mirror(NamedTuple):
    """An edition that is not drawn."""

    name: str  # as its URLs have it: "de", "v2"
    noun: str  # "language" or "version"
    pages: list[int]
    original: str  # the folder of the edition that is drawn


def mirrors(graph: SiteGraph, pages: list[int], top: int | None) -> list[Mirror]:
    """The edition that holds `top` is never one."""
    urls = graph.crawl.urls
    # By the folder above them, then by name: each page by the rest of its URL.
    editions: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    past_the_host = len(graph.crawl.scope.origin)
    for page in pages:
        if steps := list(_EDITION.finditer(urls[page], past_the_host)):
            address = _address(urls[page])
            for step in steps:
                editions[address[: step.start() + 1]][step[0][1:]][address[step.end() + 1 :]] = page
    addresses = {_address(urls[page]) for page in pages} if editions else set()
    found: list[Mirror] = []
    taken: set[int] = set()
    for folder, named in sorted(editions.items()):
        if not taken.issuperset(page for edition in named.values() for page in edition.values()):
            for mirror in _mirrors_in(graph, folder, named, addresses, top):
                found.append(mirror)
                taken.update(mirror.pages)
    return found


def _address(url: str) -> str:
    return url if "?" in url else stem_of(url)


def _mirrors_in(
    graph: SiteGraph, folder: str, named: dict[str, dict[str, int]], addresses: set[str], top: int | None
) -> list[Mirror]:
    """The main edition may have no name, as when /fr/about mirrors /about."""

    def repeats(name: str, original: str) -> bool:
        home = f"{folder}{original}/" if original else folder
        shared = sum(
            home + rest in addresses or _has_alternate(graph, page, folder, original, named)
            for rest, page in named[name].items()
        )
        return shared >= max(_FEWEST_SHARED, _LEAST_SHARE * len(named[name]))

    def standing(name: str) -> tuple[bool, bool, bool, list[int], int]:
        is_full = 2 * len(named[name]) >= largest
        number = [int(digits) for digits in re.findall(r"\d+", name)]
        return top in named[name].values(), is_full, name.lower() in _FAVOURITES, number, len(named[name])

    largest = max(map(len, named.values()))
    original = max(sorted(named), key=standing)
    if top not in named[original].values() and repeats(original, ""):
        original = ""
    home = f"{folder}{original}/" if original else folder
    return [
        Mirror(name, _noun(name), list(named[name].values()), home)
        for name in sorted(named)
        if name != original and repeats(name, original)
    ]


def _has_alternate(graph: SiteGraph, page: int, folder: str, original: str, named: dict[str, dict[str, int]]) -> bool:
    """A translation often has its URL translated too, and names its original by hreflang."""
    for alternate in filter(graph.is_page, graph.landings(graph.linked(page, Role.ALTERNATE))):
        url = graph.crawl.urls[alternate]
        step = url[len(folder) :].partition("/")[0]
        if url.startswith(folder) and (step if step in named else "") == original:
            return True
    return False


def _noun(name: str) -> str:
    return "language" if re.fullmatch(_LANGUAGE, name, re.I) else "version"
