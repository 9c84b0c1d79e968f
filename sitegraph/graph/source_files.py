"""Pages and links as their editor finds them."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from sitegraph.fetch.folder import Folder
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.links import Link
from sitegraph.sources.origin import Origin
from sitegraph.words import clip
lazy from sitegraph.sources.placer import Placer
lazy from sitegraph.sources.roots import find_roots


def file_of(graph: SiteGraph, url: str) -> str | None:
    """The file behind a URL of a crawled folder: from the working directory if it is below that."""
    crawl = graph.crawl
    if not crawl.is_folder or not url.startswith(crawl.scope.prefix):
        return None
    folder, shown_root = _folder(graph, Path.cwd())
    if crawl.hosting and (answerer := crawl.hosting.by_url.get(crawl.urls.ids.get(url, -1))):
        return posixpath.normpath("/".join((*shown_root, answerer.file)))
    path = url[len(crawl.scope.prefix) :].partition("?")[0]
    found = folder.find(path)
    if not found and crawl.options.render:  # an application's route
        return None
    # The folder of a saved crawl may be gone.
    names = found or [unquote(path) + ("index.html" if path[-1:] in ("", "/") else "")]
    return "/".join((*shown_root, *names))


def has_file(graph: SiteGraph, url: str) -> bool:
    """Whether a file of a crawled folder answers the URL, with its content or by a rule."""
    crawl, number = graph.crawl, graph.crawl.urls.ids.get(url, -1)
    record = crawl.records.get(number)
    return bool((record and record.status == 200) or (crawl.hosting and crawl.hosting.is_by_rule(number)))


def place_of(graph: SiteGraph, url: str) -> str:
    """A page's file if it has one, else its short URL."""
    return file_of(graph, url) or graph.crawl.scope.short(url)


def origin_of(graph: SiteGraph, link: Link) -> Origin | None:
    """Where a link was written, if the site's sources are at hand and leave no doubt."""
    placer = _placer(graph)
    return placer.origin(link) if placer else None


def with_origins(graph: SiteGraph, links: Iterable[Link]) -> Iterator[tuple[Link, Origin | None]]:
    """The same for all of a finding's links, of which two on one line may be equal."""
    earlier = Counter[Link]()
    for link in links:
        placer = _placer(graph)
        yield link, placer.origin(link, twin=earlier[link]) if placer else None
        earlier[link] += 1


def untraced_sources(graph: SiteGraph) -> str | None:
    """Why the folder that the user named is of no use."""
    placer = _placer(graph) if graph.crawl.options.sources else None
    return placer.problem if placer else None


def where(graph: SiteGraph, link: Link, text_width: int = 60) -> str:
    """A link's source file, else its built file, else its page; its line; and its text or its kind."""
    return where_from(graph, link, origin_of(graph, link), text_width)


def where_from(graph: SiteGraph, link: Link, origin: Origin | None, text_width: int = 60) -> str:
    if origin:
        return f"{origin.file}:{origin.line} {_label(link, text_width)}"
    if file := file_of(graph, link.source):
        return f"{file}{f':{link.line}' if link.line else ''} {_label(link, text_width)}"
    return where_on_site(graph, link, text_width)


def where_on_site(graph: SiteGraph, link: Link, text_width: int) -> str:
    """The same with no word of where files lie on this machine."""
    if origin := origin_of(graph, link):
        return f"{origin.name}:{origin.line} {_label(link, text_width)}"
    is_start = link.source == graph.crawl.urls[graph.start]
    page = "the start page" if is_start else graph.crawl.scope.short(link.source)
    return f"{page}{f', line {link.line}' if link.line else ''} {_label(link, text_width)}"


def _label(link: Link, width: int) -> str:
    return f'"{clip(link.text, width)}"' if link.text and link.kind == "hyperlink" else f"({link.kind})"


def root_of(graph: SiteGraph) -> Path:
    """The folder that was crawled."""
    source = Path(graph.crawl.source)
    return source.parent if source.is_file() else source


@per_graph
def _placer(graph: SiteGraph) -> Placer | None:
    """Made when the first link is to be placed."""
    crawl, built = graph.crawl, root_of(graph).resolve() if graph.crawl.is_folder else None
    roots = find_roots(crawl.options.sources, built, crawl.urls)
    return Placer(crawl, roots, built) if roots else None


@lru_cache(maxsize=1)
def _folder(graph: SiteGraph, here: Path) -> tuple[Folder, tuple[str, ...]]:
    root = root_of(graph)
    return Folder(root), root.relative_to(here).parts if root.is_relative_to(here) else ()
