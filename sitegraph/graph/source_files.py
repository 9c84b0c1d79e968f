"""Pages and links as their editor finds them."""

from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from sitegraph.fetch.folder import Folder
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Link
from sitegraph.words import clip


def file_of(graph: SiteGraph, url: str) -> str | None:
    """The file behind a URL of a crawled folder: from the working directory if it is below that."""
    crawl = graph.crawl
    if not crawl.is_folder or not url.startswith(crawl.scope.prefix):
        return None
    folder, shown_root = _folder(graph, Path.cwd())
    path = url[len(crawl.scope.prefix) :].partition("?")[0]
    found = folder.find(path)
    if not found and crawl.options.render:  # an application's route
        return None
    # The folder of a saved crawl may be gone.
    names = found or [unquote(path) + "index.html" * (path[-1:] in ("", "/"))]
    return "/".join((*shown_root, *names))


def place_of(graph: SiteGraph, url: str) -> str:
    """A page's file if it has one, else its short URL."""
    return file_of(graph, url) or graph.crawl.scope.short(url)


def where(graph: SiteGraph, link: Link, text_width: int = 60) -> str:
    """A link's file or else its page, its line, and its text or its kind."""
    if file := file_of(graph, link.source):
        return f"{file}{f':{link.line}' if link.line else ''} {_label(link, text_width)}"
    return where_on_site(graph, link, text_width)


def where_on_site(graph: SiteGraph, link: Link, text_width: int) -> str:
    """The same with no word of files."""
    is_start = link.source == graph.crawl.urls[graph.start]
    page = "the start page" if is_start else graph.crawl.scope.short(link.source)
    return f"{page}{f', line {link.line}' if link.line else ''} {_label(link, text_width)}"


def _label(link: Link, width: int) -> str:
    return f'"{clip(link.text, width)}"' if link.text and link.kind == "hyperlink" else f"({link.kind})"


def root_of(graph: SiteGraph) -> Path:
    """The folder that was crawled."""
    source = Path(graph.crawl.source)
    return source.parent if source.is_file() else source


@lru_cache(maxsize=1)
def _folder(graph: SiteGraph, here: Path) -> tuple[Folder, tuple[str, ...]]:
    root = root_of(graph)
    return Folder(root), root.relative_to(here).parts if root.is_relative_to(here) else ()
