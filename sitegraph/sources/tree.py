"""The files that a site may have been written in. Each is read at most once, and only when it is asked for."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from sitegraph.sources.roots import Roots

MARKDOWN = frozenset(("md", "markdown", "mdown", "mkd", "mdx", "mdoc", "qmd", "rmd"))
PROSE = MARKDOWN | {"rst", "rest", "txt", "inc", "adoc"}
TEMPLATES = frozenset(
    ("html", "htm", "liquid", "njk", "jinja", "jinja2", "j2", "hbs", "ejs", "erb", "tmpl", "astro", "vue", "svelte")
)
STYLES = frozenset(("css", "scss", "sass", "less"))
DATA = frozenset(("yml", "yaml", "toml"))
SCRIPTS = frozenset(("js", "mjs", "cjs", "jsx", "ts", "mts", "tsx", "json", "py"))
_READ = PROSE | TEMPLATES | STYLES | DATA
# A repository's other scripts are its product, and there may be thousands.
_SITES_SCRIPT = re.compile(
    r"conf|sidebar|nav|menu|footer|header|theme|layout|(?:pages|data|components)/|_meta|press/", re.I
)
TEMPLATES_FOLDER = re.compile(r"_?(?:layouts?|includes|partials|templates|overrides|themes?|components)")

_NEVER_SOURCES = frozenset(("node_modules", "__pycache__", "site-packages", "_site", "_build", "bower_components"))
_HIDDEN_SOURCES = (".vitepress", ".vuepress")
_MARKS_OF_A_TOOL = frozenset(("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta", ".buildinfo"))
# An author may give a folder one of these names too, so it is left out only if it holds a build or packages.
_USUAL_OUTPUTS = frozenset(("public", "site", "build", "dist", "out", "output", "book", "vendor", "cache"))
_MARKS_OF_OUTPUT = frozenset(("index.html", "404.html", "html", "bundle", "deps"))
MOST_ENTRIES = 200_000
_LONGEST_FILE = 1_000_000  # bytes


def ending_of(file: str) -> str:
    return file.rpartition(".")[2].lower()


class Tree:
    """Files go by their path from the project's folder, with forward slashes."""

    def __init__(self, roots: Roots, built: Path | None) -> None:
        self.project = roots.project
        self._built = str(built)
        self._texts: dict[str, str] = {}
        self.is_too_large = False
        if roots.folder == built:
            self.files = []
        elif roots.folder == roots.project:
            self.files = self._walk([""])
        else:
            beside = self._entries("")
            tops = {roots.folder.name, *filter(TEMPLATES_FOLDER.fullmatch, self._folders_among(beside))}
            self.files = self._walk([f"{top}/" for top in tops]) + [each.name for each in beside if _is_config(each)]

    def text(self, file: str) -> str:
        """Empty if it cannot be read."""
        if file not in self._texts:
            try:
                with open(f"{self.project}/{file}", "rb", buffering=0) as stream:  # noqa: PTH123  (pathlib is slow)
                    data = stream.read() if os.fstat(stream.fileno()).st_size <= _LONGEST_FILE else b""
            except OSError:
                data = b""
            text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8", "replace")
            self._texts[file] = text.removeprefix("\ufeff").replace("\r\n", "\n")
        return self._texts[file]

    def lower_case(self, file: str) -> bytes:
        """To look for ASCII words in. Bytes are lowered ten times as fast as text that has one curly quote."""
        return self.text(file).encode().lower()

    def ending_in(self, path: str) -> list[str]:
        """The files whose paths end in these names."""
        return [file for file in self._by_name.get(posixpath.basename(path), ()) if f"/{file}".endswith(f"/{path}")]

    def find(self, path: str, beside: str) -> str | None:
        """The file that another names: from its own folder or one above, else by the end of its path."""
        folders = beside.split("/")[:-1]
        for end in range(len(folders), -1, -1):
            file = posixpath.normpath("/".join((*folders[:end], path.lstrip("/"))))
            if file in self._known or self._is_within_reach(file):
                return file
        found = self.ending_in(path.lstrip("./@"))
        return found[0] if len(found) == 1 else None

    def _is_within_reach(self, file: str) -> bool:
        """A page may include a file from outside the sources, such as the project's README."""
        if "\0" in file or not os.path.isfile(self.project / file):  # noqa: PTH113  (pathlib's may raise)
            return False
        real = (self.project / file).resolve()
        return real.is_relative_to(self.project.parent) or real.is_relative_to(Path.cwd())

    @cached_property
    def _known(self) -> set[str]:
        return set(self.files)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for file in self.files:
            by_name[file.rpartition("/")[2]].append(file)
        return by_name

    def _walk(self, tops: list[str]) -> list[str]:
        """None at all of a tree that is too large, since a part of it cannot show that a line is the only one."""
        files: list[str] = []
        folders, seen = list(tops), 0
        for folder in folders:
            entries = self._entries(folder)
            seen += len(entries)
            if seen > MOST_ENTRIES:
                self.is_too_large = True
                return []
            if folder not in tops and _is_made_by_a_tool(folder, {entry.name for entry in entries}):
                continue
            folders += (f"{folder}{name}/" for name in self._folders_among(entries))
            files += (folder + entry.name for entry in entries if _is_source(folder, entry))
        return sorted(files)

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(self.project / folder))
        except OSError:
            return []

    def _folders_among(self, entries: list[os.DirEntry[str]]) -> Iterator[str]:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and entry.path != self._built:
                is_hidden = entry.name.startswith(".") and entry.name not in _HIDDEN_SOURCES
                if not is_hidden and entry.name not in _NEVER_SOURCES:
                    yield entry.name


def _is_made_by_a_tool(folder: str, names: set[str]) -> bool:
    if not names.isdisjoint(_MARKS_OF_A_TOOL):
        return True
    return posixpath.basename(folder[:-1]) in _USUAL_OUTPUTS and not names.isdisjoint(_MARKS_OF_OUTPUT)


def _is_source(folder: str, entry: os.DirEntry[str]) -> bool:
    ending = ending_of(entry.name)
    if ending not in _READ and not (ending in SCRIPTS and _SITES_SCRIPT.search(folder + entry.name)):
        return False
    if ".min." in entry.name or "-lock." in entry.name:
        return False
    return os.path.isfile(entry) if entry.is_symlink() else entry.is_file()  # noqa: PTH113  (a link may loop)


def _is_config(entry: os.DirEntry[str]) -> bool:
    return ending_of(entry.name) in DATA | SCRIPTS and _is_source("", entry)
