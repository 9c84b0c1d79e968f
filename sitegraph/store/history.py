"""The `.sitegraph` folder, where crawls are saved unless they are given a name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from sitegraph.errors import StoreError
from sitegraph.model.crawl import Crawl
from sitegraph.store.database import read_header

FOLDER = Path(".sitegraph")
LINK_CACHE = FOLDER / "cache"
_NAME = re.compile(r"(.*)-(\d{8}-\d{6}-\d{3})\.db")


def new_path(source: str, folder: Path = FOLDER) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), (folder / ".gitignore").open("x") as file:
            file.write("*\n")
    except OSError as error:
        raise StoreError(
            f"Cannot save the crawl in {folder}: {error.strerror}. Name another place with --save, or add --no-save."
        ) from None
    return folder / f"{_label(source)}-{datetime.now(UTC).strftime('%Y%m%d-%H%M%S-%f')[:-3]}.db"


def saved(source: str | None = None, folder: Path = FOLDER) -> Iterator[Path]:
    """The crawls in the folder, newest first; with a source, only those of that site."""
    names = filter(None, (_NAME.fullmatch(path.name) for path in folder.glob("*.db")))
    for name in sorted(names, key=lambda name: name[2], reverse=True):
        path = folder / name[0]
        if source is None or (name[1] == _label(source) and read_header(path).source == source):
            yield path


def is_in_history(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def before(path: Path) -> Iterator[tuple[Path, Crawl]]:
    """The same site's earlier crawls with their headers, newest first. One that cannot be opened is passed over."""
    own_name = _NAME.fullmatch(path.name)
    with suppress(StoreError):
        own = read_header(path)
        for other in saved(folder=path.parent if own_name else FOLDER):
            if other.name.startswith(f"{_label(own.source)}-"):
                with suppress(StoreError):
                    header = read_header(other)
                    # A name has the milliseconds, which tell apart two crawls of one second.
                    is_earlier = other.name < path.name if own_name else header.began < own.began
                    if header.source == own.source and is_earlier:
                        yield other, header


def figures_file(path: Path) -> Path:
    """Where a crawl's figures are kept for the trend."""
    return path.with_suffix(".figures")


def newest(source: str | None = None) -> Path:
    if path := next(saved(source), None):
        return path
    which = f"crawl of {source}" if source else "crawl"
    raise StoreError(f"There is no saved {which} in {FOLDER}. Crawl first, or name the file that it was saved to.")


def newest_with(url: str) -> Path:
    """The newest crawl of the URL's host; failing that, the newest of all."""
    has_host = "://" in url or re.match(r"[^/]*[.:]|localhost", url)
    host = _label(url if "://" in url else f"http://{url}")
    return next((path for path in saved() if has_host and path.name.startswith(f"{host}-2")), None) or newest()


def successor_of(old: Path) -> Path:
    """The newest other crawl of the same site; failing that, the newest of all."""
    return next((path for path in saved(read_header(old).source) if not path.samefile(old)), None) or newest()


def last_two() -> tuple[Path, Path]:
    """The newest crawl, after the one before it of the same site."""
    source = read_header(newest()).source
    crawls = saved(source)
    new, old = next(crawls), next(crawls, None)
    if old is None:
        raise StoreError(f"There is only one saved crawl of {source}. Crawl it again, or name two files.")
    return old, new


def _label(source: str) -> str:
    """The host of a URL, or the name of a folder."""
    name = source.split("/")[2] if "://" in source else Path(source).name
    return re.sub(r"[^\w.-]+", "_", name)[:80].strip("._") or "site"
