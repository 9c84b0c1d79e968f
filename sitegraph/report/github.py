"""The edits as GitHub Actions workflow commands, which mark the lines to change."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sitegraph.audit import Audit
from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.registry import CHECKS
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import file_of, root_of
from sitegraph.model.record import State
from sitegraph.words import clip, count, printable

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_MOST_OF_A_KIND = 10  # GitHub drops the rest of a step's
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def lines(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    """With a baseline, only the edits that mend something new."""
    seen: Counter[str] = Counter()
    for edit in (edit for edit in audit.edits if edit.is_new is not False):
        seen[edit.severity] += 1
        if seen[edit.severity] <= _MOST_OF_A_KIND:
            yield _command(graph, edit)
    if rest := sum(max(0, number - _MOST_OF_A_KIND) for number in seen.values()):
        yield f"GitHub has no room to mark {count(rest, 'more edit')}. --csv and --html list them."


def _command(graph: SiteGraph, edit: Edit) -> str:
    file, line = file_and_line(graph, edit)
    if file and (repository := os.environ.get("GITHUB_WORKSPACE")):  # a step may run in another folder
        here = Path.cwd() if root_of(graph).is_relative_to(Path.cwd()) else root_of(graph)
        try:
            file = os.path.relpath(here / file, repository).replace(os.sep, "/")
        except ValueError:  # on another drive, so it is none of the repository's files
            file = line = None
    properties = {"file": file, "line": line, "title": f"sitegraph: {CHECKS[edit.check].noun}"}
    listed = ",".join(f"{name}={printable(str(v)).translate(_PROPERTY)}" for name, v in properties.items() if v)
    message = f"{clip(printable(str(edit)), 1000)}\n{CHECKS[edit.check].why}"
    return f"::{_COMMANDS[edit.severity]} {listed}::{message.translate(_DATA)}"


def file_and_line(graph: SiteGraph, edit: Edit) -> tuple[str | None, int | None]:
    """Where to make an edit, if that is in a file of a crawled folder."""
    crawl = graph.crawl
    url, line = (edit.link.source, edit.link.line) if edit.link else (edit.findings[0].url, edit.findings[0].line)
    record = crawl.records.get(crawl.urls.ids.get(url, -1))
    file = file_of(graph, url) if record and record.state is State.OK else None
    return (file, line) if file else (None, None)
