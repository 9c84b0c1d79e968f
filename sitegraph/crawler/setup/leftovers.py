"""What generators leave in a folder beside the pages that link to each other."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from sitegraph.fetch.folder import Folder, Names
from sitegraph.hosts.server import facts_of
from sitegraph.urls import canonical

_VERSION = re.compile(r"v?\d+(?:\.(?:\d+|x))+[\w.+-]*|v\d+|latest|stable|current|dev|devel|main|master|next|nightly")
_SWITCHERS = ("versions.json", "switcher.json", "versions.js")  # of mike, the PyData theme and Documenter
_QUOTED = re.compile(r'"([^"\s]{1,200})"')
_TAG = rb"\{\{|\{%|\{#|<%|<\?php"  # of Jinja, Liquid, Go, Handlebars, ERB and the like
_TITLE = re.compile(rb"<title[^<>]*>(.{0,300}?)</title", re.I | re.S)
_LIKELY_STARTS = ("latest", "stable", "current", "en", "docs", "html", "home", "main", "readme", "contents", "start")
_NO_START = re.compile(r"\d{3}\.html?|search\.html")
_HEAD = 100_000  # bytes
_MOST_FILES = 50  # that are opened to settle one question


def is_version(name: str) -> bool:
    return bool(_VERSION.fullmatch(name))


def is_template(folder: Folder, file: Names) -> bool:
    """A page about templates has their tags too, but it has a title, and that has none."""
    head = folder.read(file, _HEAD)
    title = _TITLE.search(head)
    return bool(re.search(_TAG, title[1] if title else head))


def front_pages(folder: Folder) -> list[Names]:
    """Where visitors come in if the root has no index: the topmost folders' pages. The likeliest start is first."""
    pages = [page for page in folder.pages() if not _NO_START.fullmatch(page[-1])] or list(folder.pages())
    indexes = [page for page in pages if page[-1] in ("index.html", "index.htm")]
    if not indexes:
        candidates = [page for page in pages[:_MOST_FILES] if len(page) == len(pages[0])]
        return sorted(candidates, key=lambda page: (_rank(page), -len(facts_of(folder, page).targets)))[:1]
    tops = {page[:-1] for page in indexes}
    fronts = [page for page in indexes if not any(page[:end] in tops for end in range(len(page) - 1))]
    sizes = Counter(page[:end] for page in pages for end in range(len(page)))
    return sorted(fronts, key=lambda page: (_rank(page[:-1]), -sizes[page[:-1]]))


def _rank(names: Names) -> int:
    name = names[-1].lower().partition(".")[0] if names else ""
    return _LIKELY_STARTS.index(name) if name in _LIKELY_STARTS else len(_LIKELY_STARTS)


def versions(folder: Folder, base: str, start: Names) -> Iterator[Names]:
    """The front page of each: those that a switcher's file names, and those beside the start page's own version."""
    for end, name in enumerate(start[:-1]):
        if is_version(name):
            for sibling in filter(is_version, sorted(folder.entries(start[:end]))):
                if folder.is_file(front := (*start[:end], sibling, "index.html")):
                    yield front
    files = ((*above, name) for above in folder.folders() for name in _SWITCHERS if folder.is_file((*above, name)))
    for file in islice(files, _MOST_FILES):
        for word in dict.fromkeys(_QUOTED.findall(folder.read(file, _HEAD).decode(errors="replace"))):
            for origin in (folder.url_of(file, base), base):
                url = canonical(word.removesuffix("/") + "/", origin) or ""
                if url.startswith(base) and (named := folder.find(url[len(base) :])):
                    yield named
