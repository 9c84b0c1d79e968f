"""The findings of each check as a table, and the pages that each finding is on."""

from array import array
from collections.abc import Iterator, Sequence
from http.client import responses
from itertools import groupby

from msgspec import Struct

from sitegraph.audit import Audit
from sitegraph.audit.finding import Finding
from sitegraph.audit.registry import CHECKS, SEVERITIES
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import with_origins
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Link
from sitegraph.report.html.table import MOST_ROWS, Line, Table, line, lines, numbers, sentence, table, texts
from sitegraph.urls import Scope
from sitegraph.words import clip, count, some

SEVERITY_NAMES = {"error": "Error", "warning": "Warning", "info": "Note"}

# A fault in a template is on every page. Its first few places say where to edit; the explorer has every page.
_MOST_PAGES = 50  # of one finding
_PAGES_A_CHECK = 10_000
_MOST_LINES = 4  # of one page


class Problem(Struct):
    """A check that found something. Its table goes by the check's name."""

    check: str
    severity: str
    name: str  # "Broken link"
    title: str  # "12 broken links"
    why: str
    remedy: str
    page_sets: list[int]  # for each row of the table, the pages that it is on
    in_template: list[bool]  # for each row


class PageSets:
    """Numbers each distinct set of pages once, since the faults of one template are all on the same pages."""

    def __init__(self, graph: SiteGraph) -> None:
        self._rows = {graph.crawl.urls[page]: row for row, page in enumerate(graph.pages)}
        self._numbers: dict[tuple[str, ...], int] = {}
        self.lists: list[Sequence[int]] = []

    def add(self, urls: tuple[str, ...]) -> int:
        number = self._numbers.setdefault(urls, len(self.lists))
        if number == len(self.lists):
            self.lists.append(array("I", sorted({self._rows[url] for url in urls if url in self._rows})))
        return number


def problems_of(graph: SiteGraph, audit: Audit, page_sets: PageSets) -> tuple[list[Problem], dict[str, Table]]:
    problems, tables = [], {}
    for name, group in groupby(audit.findings, lambda finding: finding.check):
        check, findings = CHECKS[name], list(group)
        kept = findings[:MOST_ROWS]
        sets = [page_sets.add(finding.sources or (finding.url,)) for finding in kept]
        words = sentence(check.noun), count(len(findings), check.noun), check.why, check.remedy
        severity = min({finding.severity for finding in findings}, key=SEVERITIES.index)
        problems.append(Problem(name, severity, *words, sets, [bool(finding.template) for finding in kept]))
        tables[name] = _table(graph, kept, len(findings))
    return sorted(problems, key=lambda each: (each.check != "site-noindex", SEVERITIES.index(each.severity))), tables


def _table(graph: SiteGraph, findings: list[Finding], total: int) -> Table:
    scope = graph.crawl.scope
    most = max(1, min(_MOST_PAGES, _PAGES_A_CHECK // len(findings)))
    is_regraded = len({finding.severity for finding in findings}) > 1
    return table(
        total,
        url=lines("Address", (_subject(finding, scope) for finding in findings)),
        detail=lines("Detail", (_detail(finding, graph.crawl, most) for finding in findings)),
        places=lines("Found on", (_places(graph, finding, most) for finding in findings)),
        severity=texts("Severity", (SEVERITY_NAMES[finding.severity] if is_regraded else "" for finding in findings)),
        pages=numbers("Pages", (len(finding.sources) or None for finding in findings)),
        visits=numbers(visits_title(graph), (finding.visits or None for finding in findings)),
        new=texts("Since last time", ("New" if finding.is_new else "" for finding in findings)),
    )


def visits_title(graph: SiteGraph) -> str:
    unit = graph.crawl.visits_unit or "visits"
    return "Search clicks" if unit == "clicks" else sentence(unit)  # depth is in clicks too


def in_words(status: int | None) -> str:
    """
    >>> in_words(404), in_words(499)
    ('404 Not Found', '499')
    """
    return f"{status} {responses.get(status or 0, '')}".rstrip()


def _subject(finding: Finding, scope: Scope) -> Iterator[Line]:
    yield line("", scope.short(finding.url), f", line {finding.line}" if finding.line else "")
    if finding.fix:
        yield line("Probable fix: ", scope.short(finding.fix))


def _detail(finding: Finding, crawl: Crawl, most: int) -> Iterator[Line]:
    if finding.status:
        yield line(sentence(finding.detail.replace(str(finding.status), in_words(finding.status), 1)))
    elif finding.detail:
        yield line(sentence(finding.detail))
    if finding.check == "not-reached" and (listing := crawl.known.get(crawl.urls.ids[finding.url])):
        yield line(f"Listed in {listing.name}")
    if section := finding.template:
        yield line("In the template of " + ("the site" if crawl.scope.prefix.endswith(section) else section))
    for url in finding.related[:most]:
        yield line("See also ", crawl.scope.short(url))
    if len(finding.related) > most:
        yield line(f"and {len(finding.related) - most:,} more")


def _places(graph: SiteGraph, finding: Finding, most: int) -> Iterator[Line]:
    for page in finding.sources[:most]:
        links = list(finding.find_links([page]))
        written = list(dict.fromkeys(f"{at.name}:{at.line}" for _, at in with_origins(graph, links) if at))
        origins = f", from {some(written, len(written))}" if written else ""
        yield line("", graph.crawl.scope.short(page), _where(links) + origins)
    if len(finding.sources) > most:
        yield line(f"and {count(len(finding.sources) - most, 'more page')}, listed only in the explorer")


def _where(links: list[Link]) -> str:
    """The lines of one page's links, and what the first says."""
    if not links:
        return ""
    first, at = links[0], list(dict.fromkeys(str(link.line) for link in links if link.line))
    label = f"“{clip(first.text, 60)}”" if first.text and first.kind == "hyperlink" else f"({first.kind})"
    others = f" and {len(at) - _MOST_LINES:,} more" if len(at) > _MOST_LINES else ""
    return f" line{'s' * (len(at) > 1)} {', '.join(at[:_MOST_LINES])}{others} {label}" if at else f" {label}"
