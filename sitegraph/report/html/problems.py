"""The findings of each check as a table, and the pages that each finding is on."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from http.client import responses
from itertools import groupby

from msgspec import Struct

from sitegraph.audit import Audit
from sitegraph.audit.breakdown import holders, is_of_every_page
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.registry import CHECKS, SEVERITIES
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import with_origins
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Link
from sitegraph.report.html.table import MOST_ROWS, Line, Table, fair_share, line, lines, numbers, table, texts
from sitegraph.urls import Scope
from sitegraph.words import capitalised, clip, count, printable, some

SEVERITY_NAMES = {severity.value: severity.noun.capitalize() for severity in Severity}

MOST_EDITS = 5000  # nobody works through more, and the findings have the rest

# To find a link's line takes a second look at its page, and a fault in a template is on every page.
# Past these limits a page is still listed, from its page set, but without its line.
_MOST_PAGES = 1000  # of one finding
_PAGES_A_CHECK = 20_000
_MOST_LINKS = 500  # of one finding, in one page


class Problem(Struct):
    """A check that found something. Its table goes by the check's name."""

    check: str
    severity: str
    noun: str  # "broken link"
    name: str  # "Broken link"
    title: str  # "12 broken links"
    why: str
    remedy: str
    page_sets: list[int]  # for each row of the table, the pages that it is on
    in_template: list[bool]  # for each row
    is_of_every_page: bool  # and so of every section


class PageSets:
    """Numbers each distinct set of pages once, since the faults of one template are all on the same pages."""

    def __init__(self, graph: SiteGraph) -> None:
        urls = graph.crawl.urls
        self._rows = {urls[name]: row for row, page in enumerate(graph.pages) for name in graph.names_of(page)}
        self._numbers: dict[Sequence[str], int] = {}
        self.lists: list[Sequence[int]] = []

    def add(self, urls: Sequence[str]) -> int:
        number = self._numbers.setdefault(urls, len(self.lists))
        if number == len(self.lists):
            self.lists.append(array("I", sorted({self._rows[url] for url in urls if url in self._rows})))
        return number


def problems_of(graph: SiteGraph, audit: Audit, page_sets: PageSets) -> tuple[list[Problem], dict[str, Table]]:
    problems, tables = [], {}
    edits = {id(each): rank for rank, edit in enumerate(audit.edits[:MOST_EDITS], 1) for each in edit.findings}
    for name, group in groupby(audit.findings, lambda finding: finding.check):
        check, findings = CHECKS[name], list(group)
        kept = findings[:MOST_ROWS]
        problem = Problem(
            check=name,
            severity=min({finding.severity for finding in findings}, key=SEVERITIES.index),
            noun=check.noun,
            name=capitalised(check.noun),
            title=count(len(findings), check.noun),
            why=check.why,
            remedy=check.remedy,
            page_sets=[page_sets.add(holders(finding)) for finding in kept],
            in_template=[bool(finding.template) for finding in kept],
            is_of_every_page=is_of_every_page(findings[0]),
        )
        problems.append(problem)
        tables[name] = _table(graph, kept, len(findings), edits)
    return sorted(problems, key=lambda each: (not each.is_of_every_page, SEVERITIES.index(each.severity))), tables


def _table(graph: SiteGraph, findings: list[Finding], total: int, edits: dict[int, int]) -> Table:
    """`edits` has the number in the work list for the id of each finding."""
    scope = graph.crawl.scope
    most = fair_share([len(each.sources) + len(each.related) for each in findings], _PAGES_A_CHECK, _MOST_PAGES)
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
        edit=numbers("Edit no.", (edits.get(id(finding)) for finding in findings)),
    )


def visits_title(graph: SiteGraph) -> str:
    unit = graph.crawl.visits_unit or "visits"
    return "Search clicks" if unit == "clicks" else capitalised(unit)  # depth is in clicks too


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
        yield line(capitalised(finding.detail.replace(str(finding.status), in_words(finding.status), 1)))
    elif finding.detail:
        yield line(capitalised(finding.detail))
    if finding.check == "not-reached" and (listed_in := crawl.listed_in(crawl.urls.ids[finding.url])):
        yield line(f"Listed in {listed_in}")
    if section := finding.template:
        yield line("In the template of " + ("the site" if crawl.scope.prefix.endswith(section) else section))
    for url in finding.related[:most]:
        yield line("See also ", crawl.scope.short(url))
    if len(finding.related) > most:
        listed_by = "--csv" if finding.stands_for > 1 else "--json"
        yield line(f"and {len(finding.related) - most:,} more, which {listed_by} lists")


def _places(graph: SiteGraph, finding: Finding, most: int) -> Iterator[Line]:
    """The column "pages" tells how many were left out."""
    for page in finding.sources[:most]:
        links = list(finding.find_links([page]))
        written = list(dict.fromkeys(f"{at.name}:{at.line}" for _, at in with_origins(graph, links) if at))
        origins = f", from {some(written, len(written))}" if written else ""
        yield "", printable(graph.crawl.scope.short(page)), printable(_where(links) + origins)


def _where(links: list[Link]) -> str:
    """The lines of one page's links, by what each says, as in: lines 4, 9 “Terms”; line 30 (image)."""
    by_label = defaultdict[str, list[str]](list)
    for link in links[:_MOST_LINKS]:
        label = f"“{clip(link.text, 60)}”" if link.text and link.kind == "hyperlink" else f"({link.kind})"
        by_label[label].append(str(link.line or ""))
    parts = [_on_lines(label, list(dict.fromkeys(filter(None, at)))) for label, at in by_label.items()]
    if len(links) > _MOST_LINKS:
        parts.append(f" and {count(len(links) - _MOST_LINKS, 'more link')}, which --csv lists")
    return ";".join(parts)


def _on_lines(label: str, at: list[str]) -> str:
    return f" {'line' if len(at) == 1 else 'lines'} {', '.join(at)} {label}" if at else f" {label}"
