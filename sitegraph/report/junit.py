"""The edits as a JUnit report: one test each, failed if it fails the gate and skipped if not."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sitegraph.audit import Audit
from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.edits.grouping import first_link
from sitegraph.audit.registry import CHECKS
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import where
from sitegraph.report.github import place_of_edit
from sitegraph.report.summary import coverage_lines, notes
from sitegraph.words import clip, count, printable

MOST_TESTS = 2000  # GitLab refuses a report of 30 MB
_MOST_URLS = 10  # in a test


def chunks(graph: SiteGraph, audit: Audit, level: str) -> Iterator[bytes]:
    """`level` is that of `--fail-on`."""
    failures = set(map(id, audit.failures(level)))
    judged = [(edit, not failures.isdisjoint(map(id, edit.findings))) for edit in audit.edits]
    judged.sort(key=lambda pair: not pair[1])

    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=printable(f"sitegraph {graph.site_name}"))
    # Jenkins takes a report with no tests for an error, so the crawl itself is one.
    crawl_test = SubElement(suite, "testcase", classname="sitegraph.crawl", name="Read the site")
    told = [*(line.text for line in coverage_lines(graph, audit)), *notes(graph, audit)]
    if len(judged) > MOST_TESTS:
        told.append(f"This report leaves out {count(len(judged) - MOST_TESTS, 'edit')}, which --csv lists.")
    if audit.coverage.has_site_failed:
        SubElement(crawl_test, "failure", type="error", message=f"Incomplete: {audit.coverage.cause}.")
    SubElement(crawl_test, "system-out").text = _text(told)

    names: Counter[tuple[str, str]] = Counter()
    for edit, fails in judged[:MOST_TESTS]:
        name = clip(printable(edit.action), 250)
        names[edit.check, name] += 1
        if names[edit.check, name] > 1:  # of tests with one name, GitLab shows only the first
            name += f" ({names[edit.check, name]})"
        test = SubElement(suite, "testcase", classname=f"sitegraph.{edit.check}", name=name)
        place = place_of_edit(graph, edit)
        if place.file:
            test.set("file", printable(place.file))
        if place.line:
            test.set("line", str(place.line))
        if fails:
            outcome = SubElement(test, "failure", type=edit.severity, message=_text([str(edit)]))
        else:
            why = (
                "already in the baseline" if edit.is_new is False else f"{edit.severity.noun}, below --fail-on {level}"
            )
            SubElement(test, "skipped", message=why)
            outcome = SubElement(test, "system-out")
        outcome.text = _text(list(_account(graph, edit)))

    totals = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib.update({name: str(len(suite.findall(path))) for name, path in totals.items()})
    indent(root)
    return iter([tostring(root, encoding="utf-8", xml_declaration=True), b"\n"])


def _account(graph: SiteGraph, edit: Edit) -> Iterator[str]:
    """GitLab shows only a failure's text, so this says it all."""
    short = graph.crawl.scope.short
    yield str(edit)
    yield CHECKS[edit.check].why
    for finding in edit.findings[:_MOST_URLS]:
        fix = f"  -> {short(finding.fix)}" if finding.fix else ""
        place = f"  at {where(graph, link)}" if (link := first_link(finding)) else ""
        yield f"  {short(finding.url)}  {finding.detail}{place}{fix}"
    if len(edit.findings) > _MOST_URLS:
        yield f"  and {len(edit.findings) - _MOST_URLS:,} more"


def _text(lines: list[str]) -> str:
    return "\n".join(clip(printable(line).rstrip(), 500) for line in lines)
