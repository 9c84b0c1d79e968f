"""The report's other tables: the work list, sections, listed URLs, bottlenecks, suggested links and changes."""

from collections.abc import Sequence

from sitegraph.audit import Audit
from sitegraph.audit.breakdown import breakdown
from sitegraph.audit.registry import CHECKS
from sitegraph.graph.cuts import DIVISIONS
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.html.edits import fix_of
from sitegraph.report.html.indexability import families_table
from sitegraph.report.html.problems import MOST_EDITS, SEVERITY_NAMES, in_words, visits_title
from sitegraph.report.html.table import MOST_ROWS, Table, line, lines, numbers, table, texts, urls
from sitegraph.words import capitalised

_FIGURES = {
    "content": "Content",
    "pages": "All pages",
    "indexable": "Indexable",
    "deepest": "Clicks deep",
    "errors": "Errors",
    "warnings": "Warnings",
    "notes": "Notes",
}


def lists_of(graph: SiteGraph, audit: Audit) -> dict[str, Table]:
    """Those that have rows."""
    tables = {
        "edits": _edits(graph, audit),
        "families": families_table(graph, audit.indexability),
        **{f"{division}s": _breakdown(graph, audit, division) for division in DIVISIONS},
        "listed": _listed(graph, audit),
        "bottlenecks": _bottlenecks(graph, audit),
        "suggestions": _suggestions(graph, audit),
        "unlinked": table(len(audit.unlinked), url=urls("Page", map(graph.crawl.scope.short, audit.unlinked))),
    }
    if baseline := audit.baseline:
        tables["new"] = _changes(graph, [(finding.check, finding.url) for finding in baseline.new])
        tables["fixed"] = _changes(graph, baseline.fixed)
        tables["not-compared"] = _changes(graph, baseline.not_compared)
    return {name: made for name, made in tables.items() if made.size}


def _edits(graph: SiteGraph, audit: Audit) -> Table:
    fixes = [fix_of(graph, edit) for edit in audit.edits[:MOST_EDITS]]
    return table(
        len(audit.edits),
        rank=numbers("No.", range(1, len(fixes) + 1)),
        action=texts("What to do", (fix.action for fix in fixes)),
        place=texts("Where", (capitalised(fix.place) for fix in fixes)),
        new=texts("Since last time", ("New" if fix.edit.is_new else "" for fix in fixes)),
        severity=texts("Severity", (SEVERITY_NAMES[fix.edit.severity] for fix in fixes)),
        check=texts("Fixes", (fix.kind for fix in fixes)),
        pages=numbers("Pages", (fix.edit.pages for fix in fixes)),
        visits=numbers(visits_title(graph), (fix.edit.visits or None for fix in fixes)),
    )


def _breakdown(graph: SiteGraph, audit: Audit, division: str) -> Table:
    rows = breakdown(graph, audit.findings, division)
    figures = {name: numbers(title, [getattr(row, name) for row in rows]) for name, title in _FIGURES.items()}
    return table(len(rows), name=texts(capitalised(division), (row.name for row in rows)), **figures)


def _listed(graph: SiteGraph, audit: Audit) -> Table:
    short, listed = graph.crawl.scope.short, audit.listed[:MOST_ROWS]
    return table(
        len(audit.listed),
        url=urls("Listed address", (short(each.url) for each in listed)),
        lands_on=urls("Lands on", (short(each.lands_on) if each.hops and each.lands_on else "" for each in listed)),
        listed_in=texts("Listed in", (each.listed_in for each in listed)),
        status=texts("Answer", (in_words(each.status) for each in listed)),
        hops=numbers("Redirects", (each.hops for each in listed)),
        visits=numbers(visits_title(graph), (each.visits or None for each in listed)),
    )


def _bottlenecks(graph: SiteGraph, audit: Audit) -> Table:
    short, necks = graph.crawl.scope.short, audit.bottlenecks[:MOST_ROWS]
    return table(
        len(audit.bottlenecks),
        url=urls("Page", (short(neck.url) for neck in necks)),
        examples=lines("Such as", ([line("", short(url)) for url in neck.pages[:2]] for neck in necks)),
        pages=numbers("Pages behind it", (len(neck.pages) for neck in necks)),
    )


def _suggestions(graph: SiteGraph, audit: Audit) -> Table:
    short, links = graph.crawl.scope.short, audit.suggested_links[:MOST_ROWS]
    return table(
        len(audit.suggested_links),
        source=urls("On this page", (short(link.source) for link in links)),
        target=urls("Add a link to", (short(link.target) for link in links)),
        reason=texts("Why this page", (capitalised(link.reason) for link in links)),
        effect=texts("Effect", (capitalised(link.effect) for link in links)),
    )


def _changes(graph: SiteGraph, changes: Sequence[tuple[str, str]]) -> Table:
    kept = changes[:MOST_ROWS]
    return table(
        len(changes),
        url=urls("Address", (graph.crawl.scope.short(url) for _, url in kept)),
        check=texts("Finding", (capitalised(CHECKS[check].noun) if check in CHECKS else check for check, _ in kept)),
    )
