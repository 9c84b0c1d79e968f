"""The edits as Markdown, short enough for a comment on a pull request or a job summary."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from sitegraph.audit import Audit
from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.edits.grouping import first_link
from sitegraph.audit.finding import Severity
from sitegraph.audit.registry import CHECKS
from sitegraph.audit.waste import Family
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import where
from sitegraph.report.summary import coverage_lines, notes
from sitegraph.words import capitalised, clip, count, printable, readable_pattern

MOST_EDITS = 30  # in a list
_MOST_MEMBERS = 10  # findings under one edit
_MOST_CAVEATS = 10
_MOST_FAMILIES = 10
_LONGEST_LIST = 15_000  # characters; GitHub refuses a comment of more than 65,536
_LONGEST_SENTENCE = 500
_PLAIN_WORD = re.compile(r"""["(]?[^\W_]+(?:(?:['’,-]|\.(?=\d))[^\W_]+)*…?[")]?[.,:;!?]?""")


def chunks(graph: SiteGraph, audit: Audit) -> Iterator[bytes]:
    return (f"{paragraph}\n\n".encode() for paragraph in _paragraphs(graph, audit))


def _paragraphs(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    yield f"## sitegraph: {_verdict(audit)}"
    # Markdown would collapse the wide gaps that part the depths.
    yield "  \n".join(_prose(line.text.replace("   ", "; ")) for line in coverage_lines(graph, audit))
    if figures := audit.indexability:
        yield _prose(str(figures))
    if audit.baseline is None:
        yield from _edits(graph, "Edits, most valuable first", audit.edits)
    else:
        yield f"Compared with {code(audit.baseline.name)}: {audit.baseline.tally()}."
        new = [edit for edit in audit.edits if edit.is_new]
        yield from _edits(graph, "New", [edit for edit in new if edit.severity != "info"])
        yield from _edits(graph, "Already in the baseline", [edit for edit in audit.edits if not edit.is_new])
        yield from _edits(graph, "New notes", [edit for edit in new if edit.severity == "info"])
    if figures and figures.families:
        yield "### URLs that waste a crawler's time"
        yield "\n".join(_families(figures.families))
    if caveats := list(notes(graph, audit))[:_MOST_CAVEATS]:
        yield "### About this crawl"
        yield "\n".join(f"- {_prose(note)}" for note in caveats)


def _verdict(audit: Audit) -> str:
    findings, new = (audit.baseline.new, "new ") if audit.baseline else (audit.findings, "")
    counts = Counter[str](finding.severity for finding in findings)
    said = ", ".join(count(counts[severity], new + severity.noun) for severity in Severity if counts[severity])
    if not audit.coverage.complete:
        return f"{said or f'no {new}findings'} in an incomplete crawl"
    return said or f"no {new}findings" + ("" if audit.coverage.is_whole else " in the pages that could be read")


def _families(families: list[Family]) -> Iterator[str]:
    yield "| Family | URLs | Indexable | Rule |"
    yield "|---|--:|--:|---|"
    for family in families[:_MOST_FAMILIES]:
        indexable = f"{family.indexable:,} of {family.urls - family.unread:,} read"
        rule = _prose(family.rule.removesuffix(family.robots)) + (f" {code(family.robots)}" if family.robots else "")
        cells = code(clip(readable_pattern(family.pattern), 100)), f"{family.urls:,}", indexable, rule
        # A bar ends a cell even inside a code span, and a backslash before it would undo its escape.
        yield "| " + " | ".join(cell.replace("\\", "%5C").replace("|", "%7C") for cell in cells) + " |"
    if (rest := len(families) - _MOST_FAMILIES) > 0:
        yield f"| and {rest:,} more, which `--json` lists | | | |"


def _members(graph: SiteGraph, edit: Edit) -> Iterator[str]:
    for finding in edit.findings[:_MOST_MEMBERS]:
        link = first_link(finding)
        yield _prose(graph.crawl.scope.short(finding.url) + (f" on {where(graph, link)}" if link else ""))
    if (rest := len(edit.findings) - _MOST_MEMBERS) > 0:
        yield f"and {rest:,} more"


def _edits(graph: SiteGraph, title: str, edits: list[Edit]) -> Iterator[str]:
    items: list[str] = []
    for number, edit in enumerate(edits[:MOST_EDITS], 1):
        noun = CHECKS[edit.check].noun
        items.append(f"{number}. **{capitalised(noun)}** ({edit.severity.noun}): {_prose(str(edit))}")
        if len(edit.findings) > 1 and edit.severity != "info":
            items[-1] += "".join(f"\n    - {line}" for line in _members(graph, edit))
        if sum(map(len, items)) > _LONGEST_LIST:
            break
    if items:
        yield f"### {title}"
        yield "\n".join(items)
    if rest := len(edits) - len(items):
        yield f"And {count(rest, 'more edit')}, which `--csv` and `--html` list."


def _prose(sentence: str) -> str:
    """Whatever is not a plain word goes in a code span. Backslashes would not stop a mention or an autolink."""
    runs = groupby(clip(printable(sentence), _LONGEST_SENTENCE).split(), lambda word: not _PLAIN_WORD.fullmatch(word))
    return " ".join(_quoted(" ".join(words)) if is_odd else " ".join(words) for is_odd, words in runs)


def _quoted(run: str) -> str:
    opening = "(" if run.startswith("(") and len(run) > 1 and ")" not in run else ""
    run = run[len(opening) :]
    text = run.rstrip(".,:;" if "(" in run else ".,:;)") or run
    return opening + code(text) + run[len(text) :]


def code(text: str) -> str:
    """A code span, inside which a site's text can only be text."""
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"
