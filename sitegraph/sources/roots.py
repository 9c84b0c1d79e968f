"""Where a site's sources are, if the user says so or the evidence is plain."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

_GENERATORS_CONFIG = re.compile(
    r"(?:mkdocs|_config|_quarto|antora|hugo)\.ya?ml|(?:hugo|config|book|zensical)\.toml|(?:pelican)?conf\.py"
    r"|\.(?:vitepress|vuepress|eleventy\.js)|(?:docusaurus|astro|eleventy|next|nuxt|svelte|rspress)\.config\.\w+"
)
_USUAL_FOLDERS = ("", "source", "docs", "doc")
_MOST_STEPS_UP = 3  # as from docs/_build/html to the project
_EDIT_LINK = re.compile(r"/_?edit/([^?#]+\.\w+)(?:[?#]|$)")
_MOST_EDIT_LINKS = 20  # to try, since they all point into one tree


class Roots(NamedTuple):
    folder: Path  # every source file below it is looked at
    project: Path  # the same, or a folder above it, that has the generator's config and files to include


def find_roots(named: str | None, built: Path | None, urls: Iterable[str]) -> Roots | None:
    """From the folder that was `named`, else from a generator's config near the `built` one, else from edit links."""
    folder = Path(named).resolve() if named else (built and _configured(built)) or _edited(urls)
    if folder is None:
        return None
    is_inner = not has_config(folder) and has_config(folder.parent)
    return Roots(folder, folder.parent if is_inner else folder)


def edited_path(url: str) -> list[str]:
    """The names in an "edit this page" link, of which the first few are those of a branch."""
    found = _EDIT_LINK.search(url) if "edit/" in url else None
    return unquote(found[1]).split("/") if found else []


def _configured(built: Path) -> Path | None:
    for above in built.parents[:_MOST_STEPS_UP]:
        for name in _USUAL_FOLDERS:
            if above / name != built and has_config(above / name):
                return above / name
        if os.path.exists(above / ".git"):  # noqa: PTH110  (pathlib's may raise)
            break
    return None


def has_config(folder: Path) -> bool:
    try:
        return any(map(_GENERATORS_CONFIG.fullmatch, os.listdir(folder)))  # noqa: PTH208
    except OSError:
        return False


def _edited(urls: Iterable[str]) -> Path | None:
    """The top folder, in the working directory, of the files that the pages offer to edit."""
    paths = zip(range(_MOST_EDIT_LINKS), filter(None, map(edited_path, urls)), strict=False)
    found = [next(_files_here(names), None) for _, names in paths]
    tops = {names[0] if len(names) > 1 else "" for names in found if names}
    # Any checkout has a README.md: most of the links must fit this one.
    if found.count(None) * 2 >= len(found):
        return None
    return Path.cwd() / tops.pop() if len(tops) == 1 else Path.cwd()


def _files_here(names: list[str]) -> Iterator[list[str]]:
    for start in range(1, len(names)):
        if {"", ".."}.isdisjoint(names[start:]) and os.path.isfile("/".join(names[start:])):  # noqa: PTH113
            yield names[start:]
