"""A file name for each URL: readable, legal on every system, and distinct even where case is ignored."""

import mimetypes
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from email.message import Message
from itertools import count
from pathlib import Path
from posixpath import splitext
from urllib.parse import unquote

from xxhash import xxh3_64_hexdigest

from sitegraph.urls import Scope, folder_of, origin_of, path_of

_LONGEST_NAME, _LONGEST_FOLDER = 100, 140  # bytes
_LONGEST_ENDING = 10  # characters; a longer one is only a name with a dot in it
_DEVICES = r"con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]"
# What Windows forbids, and a leading dot, by which a site could plant a .git or an .htaccess.
_UNSAFE = re.compile(rf'[<>:"/\\|?*]|^[. ]|[. ]\Z|^(?=(?:{_DEVICES}) *(?:\.|\Z))', re.I)
# On disk, a browser knows these only by their endings.
_NEEDED_ENDINGS = {
    "text/html": (".html", ".htm"),
    "application/xhtml+xml": (".xhtml",),
    "text/css": (".css",),
    "image/svg+xml": (".svg",),
    "application/pdf": (".pdf",),
}
_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".php", ".asp", ".aspx", ".ashx", ".jsp", ".cgi")
_TYPES = mimetypes.MimeTypes()  # Python's own table and not the machine's, so that names are the same everywhere


def choose_names(
    root: Path,
    scope: Scope,
    named: Mapping[str, str],
    types: Mapping[str, str],
    endings: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """A path below `root` for each URL in `types`, clear of those already `named` and of all that is on disk.

    The order in which URLs were fetched plays no part, and one that needs no change keeps its own name.
    """
    claims = _Claims(root)
    for url, name in named.items():
        claims.restore([address for address, _ in _folders(url, scope)], name)
    folders = {url: _folders(url, scope) for url in types}
    steps = {step: levels[: depth + 1] for levels in folders.values() for depth, step in enumerate(levels)}
    for step in sorted(steps, key=lambda step: (len(steps[step]), *_rank(*step))):
        claims.folder(steps[step])
    wishes = {url: file_name(url, content_type, (endings or {}).get(url, "")) for url, content_type in types.items()}
    urls = sorted(types, key=lambda url: (_rank(url + "index.html" if url.endswith("/") else url, wishes[url]), url))
    return {url: claims.file(claims.folder(folders[url]), wishes[url], url) for url in urls}


def file_name(url: str, content_type: str, offered: str = "") -> str:
    """The name that a URL would like, within its folder. `offered` is the ending that the server gave it.

    >>> file_name("http://a.example/list.php?page=2", "text/html"), file_name("http://a.example/aux", "image/png")
    ('list.php@page=2.html', '_aux.png')
    """
    address, _, query = url.partition("?")
    name = unquote(address.rpartition("/")[2]) or "index"
    stem, ending = splitext(name + _missing_ending(name, content_type, offered))
    return _legal(f"{stem}@{unquote(query)}{ending}" if query else stem + ending)


def download_ending(disposition: str) -> str:
    """The ending of the file name in a Content-Disposition header (RFC 6266). The rest of it is not trusted."""
    header = Message()
    header["Content-Disposition"] = disposition
    ending = re.search(r"(?:\.tar)?\.[a-z\d]{1,8}\Z", header.get_filename("").lower())
    return ending[0] if ending and ending[0] not in _PAGE_ENDINGS else ""


def _missing_ending(name: str, content_type: str, offered: str) -> str:
    ending = splitext(name)[1].lower()
    if needed := _NEEDED_ENDINGS.get(content_type):
        return "" if ending in needed else needed[0]
    if offered:
        return "" if name.lower().endswith(offered) else offered
    if ending in _PAGE_ENDINGS or (not ending and content_type != "application/octet-stream"):
        return _TYPES.guess_extension(content_type, strict=False) or (".bin" if ending else "")
    return ""


def _legal(name: str) -> str:
    name = "".join(c if c.isprintable() else "_" for c in unicodedata.normalize("NFC", name))
    name = _UNSAFE.sub("_", name) or "_"
    return name if len(name.encode()) <= _LONGEST_NAME else _marked(name, name)


def _marked(name: str, identity: str) -> str:
    """The name with a short hash before its ending, and cut to fit."""
    stem, ending = splitext(name)
    tail = f"-{xxh3_64_hexdigest(identity.encode())[:8]}{ending if len(ending) <= _LONGEST_ENDING else ''}"
    return stem.encode()[: _LONGEST_NAME - len(tail.encode())].decode(errors="ignore") + tail


def _folders(url: str, scope: Scope) -> list[tuple[str, str]]:
    """Each folder on the way to a URL: its own URL, and the name that it would like."""
    folder = folder_of(scope.respell(url))
    address = origin_of(folder) + "/"
    levels = [] if address == scope.origin + "/" else [(address, _legal(address.split("/")[2]))]
    for segment in path_of(folder).split("/")[1:-1]:
        address += segment + "/"
        levels.append((address, _legal(unquote(segment))))
        if sum(len(name.encode()) + 1 for _, name in levels) > _LONGEST_FOLDER:
            return [*levels[:-1], (folder, _marked("deep", folder))]
    return levels


def _rank(url: str, wish: str) -> tuple[bool, str]:
    """Of two that want one name, the first is the one whose URL spells it, then the one in lower case."""
    return unquote(url.removesuffix("/").rpartition("/")[2]) != wish, url.swapcase()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name.upper().casefold())


class _Claims:
    """Which names are taken. A folder's path is "" or ends in a slash."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._paths: dict[str, str] = {}  # of each folder, by its URL
        #: For each folder, the folded names in it. With the real name, if that is a folder which no URL has yet.
        self._taken: dict[str, dict[str, str | None]] = {}

    def restore(self, addresses: list[str], name: str) -> None:
        parent, parts = "", name.split("/")
        for depth, part in enumerate(parts):
            self._taken_in(parent)[_folded(part)] = None
            parent += part + "/"
            if depth < len(addresses) == len(parts) - 1:
                self._paths[addresses[depth]] = parent

    def folder(self, levels: list[tuple[str, str]]) -> str:
        parent = ""
        for address, wish in levels:
            if address not in self._paths:
                taken = self._taken_in(parent)
                name = next(name for name in _choices(wish, address) if taken.get(_folded(name), name) == name)
                taken[_folded(name)], self._paths[address] = None, f"{parent}{name}/"
            parent = self._paths[address]
        return parent

    def file(self, parent: str, wish: str, url: str) -> str:
        taken = self._taken_in(parent)
        name = next(name for name in _choices(wish, url) if _folded(name) not in taken)
        taken[_folded(name)] = None
        return parent + name

    def _taken_in(self, folder: str) -> dict[str, str | None]:
        if folder not in self._taken:
            taken = self._taken[folder] = {}
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self._root / folder) as entries:
                taken |= {_folded(e.name): e.name if e.is_dir(follow_symlinks=False) else None for e in entries}
        return self._taken[folder]


def _choices(wish: str, url: str) -> Iterator[str]:
    yield wish
    yield from (_marked(wish, f"{path_of(url)} {attempt}") for attempt in count())
