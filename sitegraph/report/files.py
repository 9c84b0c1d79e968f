"""Writing outputs whole or not at all, and making sure beforehand that they can be written and destroy nothing."""

import errno
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sitegraph.errors import OutputError
from sitegraph.fetch.folder import Folder, Names
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import root_of
from sitegraph.report.marks import Recogniser
from sitegraph.store.database import is_database

File = str | os.PathLike[str]

_DESCRIPTORS = re.compile(r"/dev/fd|/proc/.+/fd")
_MOST_LINKS = 40  # in a row, as in Linux
_ALWAYS_READ = (("robots.txt",), ("sitemap.xml",))


def check_writable(path: Path) -> None:
    with _writing(path):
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


def check_ours(path: Path, is_ours: Recogniser, remedy: str) -> None:
    """For a file that the user did not name. `remedy` says how to write elsewhere."""
    with _writing(path):
        if path.is_file() and path.stat().st_size and not is_ours(path):
            raise OutputError(f"{path} would be replaced, and sitegraph did not write it. Move it, or {remedy}.")


def check_no_input(path: Path, inputs: Iterable[File], remedy: str = "name another file") -> None:
    if identity(path) in map(identity, inputs):
        raise OutputError(f"{path} would be replaced, and is an input. Move it, or {remedy}.")


def identity(path: File) -> object:
    """The same for every name of a file: through symbolic links, hard links, or another case of its letters."""
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        if stat.S_ISREG(status.st_mode) and status.st_ino:  # some network drives number no files
            return status.st_dev, status.st_ino
    return os.path.realpath(path)


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe or an open descriptor such as /dev/stdout: written to, and never replaced."""
    with suppress(OSError):
        if path.exists() and not path.is_file():
            return True
        for _ in range(_MOST_LINKS):
            if _DESCRIPTORS.fullmatch(os.path.realpath(path.parent)):
                return True
            path = path.parent / path.readlink()  # raises at the first that is no link
    return False


def check_no_page(path: Path, root: Path, is_ours: Recogniser) -> None:
    """Before the crawl of a folder: its pages are known, but not yet which other files they use."""
    with _writing(path):
        if path.is_file() and not is_ours(path):
            _check_not_among(path, root, Folder(root).pages())


def check_not_crawled(path: Path, graph: SiteGraph) -> None:
    """Refuse a file that the crawl of a folder read or checked."""
    crawl = graph.crawl
    if crawl.is_folder:
        folder, base = Folder(root_of(graph)), len(crawl.scope.prefix)
        served = (folder.find(crawl.urls[url][base:]) for url in graph.requested)
        _check_not_among(path, folder.root, filter(None, served))


def _check_not_among(path: Path, root: Path, files: Iterable[Names]) -> None:
    may_be = path.is_file() and (path.resolve().is_relative_to(root) or path.stat().st_nlink > 1)
    if may_be and identity(path) in (identity(root.joinpath(*file)) for file in (*_ALWAYS_READ, *files)):
        raise OutputError(f"{path} is part of the site that is crawled. Name another file.")


def write(files: Iterable[tuple[Path, Iterable[bytes]]]) -> list[Path]:
    """Write the files of one output. None takes its place until all are whole."""
    written, drafts = [], {}
    with ExitStack() as cleanup:
        for path, chunks in files:
            with _writing(path):
                if is_stream(path):
                    destination = path
                else:
                    destination = drafts[path] = cleanup.enter_context(_draft_of(path.resolve()))
                with destination.open("ab") as file:
                    file.writelines(chunks)
            written.append(path)
        for path, draft in drafts.items():
            with _writing(path):
                _put_in_place(draft, path.resolve())
    return written


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    """An empty file with the target's owner and mode; beside it, unless the folder takes no new file."""
    folder = target.parent if os.access(target.parent, os.W_OK) else Path(tempfile.gettempdir())
    draft = folder / f".sitegraph-{os.urandom(8).hex()}.tmp"
    try:
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        with suppress(OSError):  # there may be no target, and some file systems keep neither
            shutil.copymode(target, draft)
            if hasattr(os, "chown"):
                os.chown(draft, -1, target.stat().st_gid)
                os.chown(draft, target.stat().st_uid, -1)
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _put_in_place(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except OSError as error:
        # A file that is mounted by itself, or lies in a folder that is not ours, can only be written over.
        if error.errno not in (errno.EBUSY, errno.EXDEV, errno.EACCES, errno.EPERM):
            raise
        with draft.open("rb") as new, target.open("r+b") as old:
            if hasattr(os, "posix_fallocate") and (size := draft.stat().st_size):
                os.posix_fallocate(old.fileno(), 0, size)  # a full disk shows before anything is lost
            shutil.copyfileobj(new, old)
            old.truncate()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Make room, or name" if error.errno in (errno.ENOSPC, errno.EFBIG) else "Name"
        raise OutputError(f"Cannot write {path}: {error.strerror}. {remedy} another file.") from None
