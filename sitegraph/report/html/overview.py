"""The report's prose: a verdict, a few figures, what was covered and the top fixes."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.audit.finding import Severity
from sitegraph.audit.registry import CHECKS
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.site_name import public_address, site_name
from sitegraph.graph.cuts import CutGraph
from sitegraph.graph.headline import clicks_to_content, headline
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import Kind
from sitegraph.report.html.edits import Fix, fix_of
from sitegraph.report.html.indexability import in_a_sentence
from sitegraph.report.html.scope import covered, not_covered, passed
from sitegraph.words import count, with_and

_TOP_FIXES = 5
_KINDS_EXPLAINED = {
    Kind.ARCHIVE: "An archive lists pages by tag, author or date.",
    Kind.PAGINATION: "A paginated page is page 2 or later of a list.",
    Kind.VARIANT: "A URL variant is another view of a page, such as a sorted or filtered one.",
    Kind.UTILITY: "A utility page is one such as a login form, a basket or an error page.",
}


class Figure(NamedTuple):
    name: str  # by which scripts/summary.js counts it again for one section
    value: str
    label: str
    tone: str = ""  # a severity


class Overview(NamedTuple):
    site: str
    address: str
    part: str  # "Only section Blog"
    date: str
    pages: int
    headline: str
    verdict: str
    indexability: str
    figures: list[Figure]
    what_is_counted: str
    covered: list[str]
    not_covered: list[str]
    notes: list[str]
    fixes: list[Fix]
    findings: str  # "6 errors and 30 notes"
    passed: list[str]
    has_no_orphans: bool
    visits_unit: str


def overview_of(graph: SiteGraph, audit: Audit) -> Overview:
    crawl, whole = graph.crawl, graph.whole if isinstance(graph, CutGraph) else graph
    name, address = site_name(whole, Names(whole)), public_address(crawl)
    began = datetime.fromisoformat(crawl.began)
    return Overview(
        site=name,
        address="" if address == name else address,
        part=f"Only {graph.cut}" if isinstance(graph, CutGraph) else "",
        date=f"{began.day} {began:%B %Y}",
        pages=len(kinds_of(graph).content),
        headline=headline(graph, audit.coverage.complete),
        verdict=" ".join(filter(None, (_noindex(audit), _faults(audit), _depth(graph, audit)))),
        indexability=in_a_sentence(audit.indexability),
        figures=_figures(graph, audit),
        what_is_counted=_what_is_counted(graph, audit),
        covered=list(covered(graph, audit)),
        not_covered=list(not_covered(graph, audit)),
        notes=crawl.notes,
        fixes=[fix_of(graph, edit) for edit in audit.edits[:_TOP_FIXES]],
        findings=_findings(audit),
        passed=passed(audit),
        has_no_orphans=audit.has_no_orphans,
        visits_unit=crawl.visits_unit or "visits",
    )


def _noindex(audit: Audit) -> str:
    return "The site is hidden from search engines." if audit.of("site-noindex") else ""


def _faults(audit: Audit) -> str:
    """The two commonest kinds of fault of the worst severity."""
    for severity in ("error", "warning"):
        kinds = Counter(finding.check for finding in audit.findings if finding.severity == severity)
        if kinds:
            named = " and ".join(count(size, CHECKS[check].noun) for check, size in kinds.most_common(2))
            if severity == "warning":
                return f"No errors were found. The warnings {'include' if len(kinds) > 2 else 'are'} {named}."
            return f"The audit found {named}{', among other errors' if len(kinds) > 2 else ''}."
    return "No errors or warnings were found."


def _depth(graph: SiteGraph, audit: Audit) -> str:
    depths = clicks_to_content(graph)
    far = sum(depth > audit.click_goal for depth in depths)
    if not audit.coverage.complete:
        return "The crawl did not reach the whole site, so there may be more."
    if not audit.coverage.is_whole:
        return f"{count(len(audit.coverage.blind_spots), 'page')} could not be read in full, so there may be more."
    if far:
        percent, goal = round(100 * far / len(depths)), count(audit.click_goal, "click")
        if percent < 5:
            return f"Nearly every linked page is within {goal} of the start page."
        return f"{percent}% of the linked pages are more than {goal} from the start page."
    return ""  # the headline has the depth


def _findings(audit: Audit) -> str:
    severities = Counter[str](finding.severity for finding in audit.findings)
    return with_and([count(severities[each], each.noun) for each in Severity if severities[each]])


def _what_is_counted(graph: SiteGraph, audit: Audit) -> str:
    kinds = {verdict.kind for verdict in kinds_of(graph).others.values()}
    said = ["Pages are content only; links join URLs of every kind."] if kinds else []
    said += (meaning for kind, meaning in _KINDS_EXPLAINED.items() if kind in kinds)
    if any(finding.severity != "info" for finding in audit.findings):
        said.append("A fault counts once, however many pages link to it.")
    if {finding.severity for finding in audit.orphans.values()} == {"warning"}:
        said.append("Orphans are among the warnings.")
    return " ".join(said)


def _figures(graph: SiteGraph, audit: Audit) -> list[Figure]:
    severities = Counter[str](finding.severity for finding in audit.findings)
    deepest = _figure("depth", max(clicks_to_content(graph), default=0), "click", after=" deep")
    figures = [
        _figure("pages", len(kinds_of(graph).content), "page"),
        _figure("links", graph.link_count, "link"),
        Figure("least-depth", f"{deepest.value}+", "clicks deep") if audit.coverage.unread else deepest,
        _figure("errors", severities["error"], "error", tone="error"),
        _figure("warnings", severities["warning"], "warning", tone="warning"),
    ]
    if not_reached := len(audit.not_reached):
        figures.append(_figure("not-reached", not_reached, "page", tone="warning", after=" not reached"))
    elif audit.orphans or audit.has_no_orphans:
        figures.append(_figure("orphans", len(audit.orphans), "orphan page", tone="warning"))
    if baseline := audit.baseline:
        figures.append(_figure("new", len(baseline.new), "new finding", tone="error"))
        figures.append(Figure("fixed", f"{len(baseline.fixed):,}", "fixed", "good" if baseline.fixed else ""))
        if baseline.not_compared:
            figures.append(Figure("not-compared", f"{len(baseline.not_compared):,}", "not compared"))
    return figures


def _figure(name: str, number: int, noun: str, *, tone: str = "", after: str = "") -> Figure:
    digits, _, words = count(number, noun).partition(" ")
    return Figure(name, digits, words + after, tone if number else "")
