"""Writing outputs, and making sure beforehand that they can be written."""

import os
from collections.abc import Iterable
from pathlib import Path

from sitegraph.errors import OutputError
from sitegraph.fetch.folder import Folder
from sitegraph.graph.places import root_of
from sitegraph.graph.site import SiteGraph
from sitegraph.store import is_database


def check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise OutputError(f"{path} is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise OutputError(f"Cannot write {path}: there is no folder {path.parent}. Create it, or name another.")
        if path.is_file():
            if is_database(path):
                raise OutputError(f"{path} is a saved crawl or another database. Name another file.")
            os.close(os.open(path, os.O_WRONLY))
        elif not path.exists():  # trying is the only sure test
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY))
            path.resolve().unlink()
    except OSError as error:
        raise _cannot_write(path, error) from None


def was_crawled(path: Path, graph: SiteGraph) -> bool:
    """Whether the file is one that the crawl of a folder read or checked."""
    crawl, file = graph.crawl, path.resolve()
    if not crawl.is_folder or not file.is_file():
        return False
    root = root_of(graph)
    if not file.is_relative_to(root):
        return False
    folder, base = Folder(root), len(crawl.scope.prefix)
    served = [folder.find(crawl.urls[url][base:]) for url in graph.requested]
    return file.relative_to(root).parts in (*served, ("robots.txt",), ("sitemap.xml",))


def write(path: Path, chunks: Iterable[bytes]) -> None:
    try:
        with path.open("wb") as file:
            file.writelines(chunks)
    except OSError as error:
        raise _cannot_write(path, error) from None


def _cannot_write(path: Path, error: OSError) -> OutputError:
    return OutputError(f"Cannot write {path}: {error.strerror}. Name another file.")
