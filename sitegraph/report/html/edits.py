"""Edits as a client reads them. A page goes by its address, since its file's path tells of the auditor's machine."""

from typing import NamedTuple

from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.registry import CHECKS
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import where_on_site
from sitegraph.report.html.table import shown
from sitegraph.words import capitalised, some


class Fix(NamedTuple):
    action: str
    place: str
    kind: str  # "Broken link"
    edit: Edit


def fix_of(graph: SiteGraph, edit: Edit) -> Fix:
    short, check = graph.crawl.scope.short, CHECKS[edit.check]
    action = edit.action
    if edit.findings[0].line:
        names = some((f"{short(each.url)} line {each.line}" for each in edit.findings), len(edit.findings))
        action = f"{check.edit.format(names)} ({edit.findings[0].detail})"
    return Fix(shown(action), shown(edit.place_by(where_on_site)), capitalised(check.noun), edit)
