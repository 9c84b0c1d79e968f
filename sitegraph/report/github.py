"""The edits as GitHub Actions workflow commands, which mark the lines to change."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.registry import CHECKS
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import file_of, has_file, origin_of, root_of, with_origins
from sitegraph.words import clip, count, printable

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_MOST_OF_A_KIND = 10  # GitHub drops the rest of a step's
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


class Place(NamedTuple):
    file: str | None = None
    line: int | None = None
    is_source: bool = False


def lines(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    """With a baseline, only the edits that mend something new. Each gets a mark before any gets a second."""
    edits: dict[str, list[Edit]] = defaultdict(list)
    for edit in audit.edits:
        if edit.is_new is not False:
            edits[edit.severity].append(edit)
    for alike in edits.values():
        marked = alike[:_MOST_OF_A_KIND]
        yield from (_command(graph, edit, place_of_edit(graph, edit), str(edit)) for edit in marked)
        further = (command for edit in marked for command in _further_commands(graph, edit))
        yield from islice(further, _MOST_OF_A_KIND - len(marked))
    if rest := sum(len(alike[_MOST_OF_A_KIND:]) for alike in edits.values()):
        yield f"GitHub has no room to mark {count(rest, 'more edit')}. --csv and --html list them."


def _further_commands(graph: SiteGraph, edit: Edit) -> Iterator[str]:
    """An edit's other source lines, any of which may be the one in a pull request's diff."""
    seen = {edit.link and origin_of(graph, edit.link), None}
    for finding in edit.findings:
        for link, origin in with_origins(graph, finding.find_links(finding.sources)):
            if origin and origin not in seen:
                seen.add(origin)
                fix = f"; try {graph.crawl.scope.short(finding.fix)}" if finding.fix else ""
                place = Place(origin.file, origin.line, is_source=True)
                yield _command(graph, edit, place, f"{link.href} ({finding.detail}{fix})")


def _command(graph: SiteGraph, edit: Edit, place: Place, words: str) -> str:
    file, line = place.file, place.line
    if file and (repository := os.environ.get("GITHUB_WORKSPACE")):  # a step may run in another folder
        is_from_here = place.is_source or root_of(graph).is_relative_to(Path.cwd())
        here = Path.cwd() if is_from_here else root_of(graph)
        try:
            file = os.path.relpath(here / file, repository).replace(os.sep, "/")
        except ValueError:  # on another drive, so it is none of the repository's files
            file = line = None
    properties = {"file": file, "line": line, "title": f"sitegraph: {CHECKS[edit.check].noun}"}
    listed = ",".join(f"{name}={printable(str(v)).translate(_PROPERTY)}" for name, v in properties.items() if v)
    message = f"{clip(printable(words), 1000)}\n{CHECKS[edit.check].why}"
    return f"::{_COMMANDS[edit.severity]} {listed}::{message.translate(_DATA)}"


def place_of_edit(graph: SiteGraph, edit: Edit) -> Place:
    """Where to make an edit, if that is in a source file or in a file of a crawled folder."""
    if edit.link and (origin := origin_of(graph, edit.link)):
        return Place(origin.file, origin.line, is_source=True)
    url, line = (edit.link.source, edit.link.line) if edit.link else (edit.findings[0].url, edit.findings[0].line)
    file = file_of(graph, url) if has_file(graph, url) else None
    return Place(file, line) if file else Place()
