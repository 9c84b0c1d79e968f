"""The comparison of two crawls, for a terminal, as Markdown or as JSON."""

import json
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from sitegraph.audit.crawl_pair import Side, viewpoint
from sitegraph.audit.finding import Finding
from sitegraph.audit.fixed import compare
from sitegraph.audit.registry import CHECKS
from sitegraph.diff.causes import Step, Trace, trace
from sitegraph.diff.changes import Change, PageChanges, page_changes
from sitegraph.options.table import CONTROLS, flag_of
from sitegraph.report.json import finding_as_dict, inert
from sitegraph.report.markdown import code
from sitegraph.words import count, printable


class Cause(NamedTuple):
    """One edit, and the pages that it affected."""

    edit: str  # "removed-link", "added-link", "changed-redirect", "broken-page" or "restored-page"
    source: str
    target: str
    effect: str  # "cut-off", "deeper", "reached" or "nearer"
    pages: list[str]


_EDITS = {
    "removed-link": "removing the link {source} -> {target}",
    "added-link": "adding the link {source} -> {target}",
    "changed-redirect": "changing where {source} leads",
    "broken-page": "breaking the page {target}",
    "restored-page": "restoring the page {target}",
}
_EFFECTS = {
    "cut-off": "cut off {}",
    "deeper": "pushed {} deeper",
    "reached": "brought in {}",
    "nearer": "brought {} nearer",
}


class Diff:
    """What changed from one crawl to another. `print()` it, or read its lists."""

    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new = old, new
        worse, better = trace(old, new), trace(new, old)
        pages = page_changes(old, new, worse.lost, better.lost)
        self.added: list[str] = pages.added
        #: Pages that answered before and are broken now.
        self.gone: list[str] = pages.gone
        self.moved: list[Change] = pages.moved
        #: Pages that no path of links leads to any more. They may well still exist.
        self.cut_off: list[str] = pages.cut_off
        #: Pages that one of the crawls never visited.
        self.not_compared: list[str] = pages.not_compared
        self.status_changes: list[Change] = pages.status
        self.depth_changes: list[Change] = pages.depth
        new_findings, unplaced = _only_in(new, old, absent=_newcomers(old, new, pages, better))
        fixed_findings, unsettled = _only_in(old, new)
        self.new_findings: list[Finding] = [_graded(each, old, new) for each in new_findings]
        self.fixed_findings: list[Finding] = fixed_findings
        #: Findings of one crawl whose fault the other neither found nor saw to be absent.
        self.findings_not_compared: dict[str, list[Finding]] = {"old": unsettled, "new": unplaced}
        renamed = {str(url) for change in self.moved for url in change[1:]}
        self.causes: list[Cause] = [
            *_causes(worse.unreached, "cut-off", renamed),
            *_causes(worse.deeper, "deeper", renamed),
            *_causes(better.unreached, "reached", renamed),
            *_causes(better.deeper, "nearer", renamed),
        ]

    def __str__(self) -> str:
        return self.to_text()

    __repr__ = __str__  # for a notebook cell

    def to_text(self, most: int = 10) -> str:
        """The first `most` items of each kind."""
        lines = [self._heading(printable)]
        for title, items in self._sections(printable):
            lines += ["", title, *(f"  {item}" for item in _first(items, most))]
        return "\n".join(lines) + "\n"

    def to_markdown(self, most: int = 50) -> str:
        lines = [f"## {self._heading(code)}"]
        for title, items in self._sections(code):
            lines += ["", f"### {title}", "", *(f"- {item}" for item in _first(items, most))]
        return "\n".join(lines) + "\n"

    def to_json(self) -> str:
        """Everything, with whole URLs."""
        crawls = {"old": self._old, "new": self._new}
        data = {
            **{
                name: {
                    "start": s.crawl.urls[s.graph.start],
                    "began": s.crawl.began,
                    "complete": s.audit.coverage.complete,
                }
                for name, s in crawls.items()
            },
            "causes": [cause._asdict() | {"text": self._sentence(cause, printable)} for cause in self.causes],
            "added": self.added,
            "gone": self.gone,
            "moved": [{"old": change.old, "new": change.new} for change in self.moved],
            "cut_off": self.cut_off,
            "not_compared": self.not_compared,
            "status_changes": [change._asdict() for change in self.status_changes],
            "depth_changes": [change._asdict() for change in self.depth_changes],
            "new_findings": [finding_as_dict(self._new.graph, each) for each in self.new_findings],
            "fixed_findings": [finding_as_dict(self._old.graph, each) for each in self.fixed_findings],
            "findings_not_compared": [
                {"only_in": name, **finding_as_dict(crawls[name].graph, each)}
                for name, findings in self.findings_not_compared.items()
                for each in findings
            ],
        }
        return inert(json.dumps(data, indent=1, ensure_ascii=False)) + "\n"

    def _heading(self, quote: Callable[[str], str]) -> str:
        old, new = (side.crawl.began[:16].replace("T", " ") for side in (self._old, self._new))
        sizes = f"{len(self._old.graph.pages):,} -> {count(len(self._new.graph.pages), 'page')}"
        verdict = "" if any(self._sections(quote)) else ", no changes"
        before, now = self._old.crawl.options, self._new.crawl.options
        shaping = (name for name, control in CONTROLS.items() if control.shapes and name != "base_url")
        flags = ", ".join(flag_of(name) for name in shaping if getattr(before, name) != getattr(now, name))
        caveat = f". The crawls differ in {quote(flags)}, so some changes may not be the site's" if flags else ""
        when = f"at {new}" if old == new else f"from {old} to {new}"
        return f"{quote(self._new.graph.site_name)} {when} UTC: {sizes}{verdict}{caveat}"

    def told_causes(self, quote: Callable[[str], str] = printable) -> list[str]:
        return [self._sentence(cause, quote) for cause in self.causes]

    def _sentence(self, cause: Cause, quote: Callable[[str], str]) -> str:
        source, target = (quote(self._new.crawl.scope.short(url)) for url in (cause.source, cause.target))
        edit = _EDITS[cause.edit].format(source=source, target=target)
        return f"{edit} {_EFFECTS[cause.effect].format(count(len(cause.pages), 'page'))}"

    def _sections(self, quote: Callable[[str], str]) -> Iterator[tuple[str, list[str]]]:
        def name(url: object) -> str:
            return quote(self._new.crawl.scope.short(str(url)))

        def change(each: Change) -> str:
            old, new = ("no answer" if value is None else value for value in each[1:])
            return f"{name(each.url)}  {old} -> {new}"

        def findings(listed: list[Finding], side: Side) -> list[str]:
            return [f"{each.check}  {name(side.renamed(each.url))}  {quote(each.detail)}" for each in listed]

        leads = "leads" if self._new.audit.coverage.is_whole else "was seen to lead"
        sections = {
            "Causes": self.told_causes(quote),
            "New findings": findings(self.new_findings, self._new),
            "Fixed findings": findings(self.fixed_findings, self._old),
            "Findings not compared: not seen to be fixed": findings(self.findings_not_compared["old"], self._old),
            "Findings not compared: not seen to be new": findings(self.findings_not_compared["new"], self._new),
            "Gone": list(map(name, self.gone)),
            f"Cut off: no path of links {leads} to them now": list(map(name, self.cut_off)),
            "Moved": [f"{name(each.old)} -> {name(each.new)}" for each in self.moved],
            "Added": list(map(name, self.added)),
            "Status changed": list(map(change, self.status_changes)),
            "Depth changed": list(map(change, self.depth_changes)),
            "Not compared: one crawl never visited them": list(map(name, self.not_compared)),
        }
        return ((f"{title} ({len(items):,})", items) for title, items in sections.items() if items)


def _only_in(one: Side, other: Side, absent: Container[str] = ()) -> tuple[list[Finding], list[Finding]]:
    """The findings of one crawl that the other rules out, and those of which it cannot say."""
    findings, is_alike = one.audit.findings, viewpoint(one.crawl) == viewpoint(other.crawl)
    verdicts = compare(map(one.sighting, findings), other, is_alike=is_alike, absent=absent)
    return [findings[place] for place in verdicts.ruled_out], [findings[place] for place in verdicts.not_compared]


def _graded(finding: Finding, old: Side, new: Side) -> Finding:
    """As against a baseline, it is an error that a site has turned noindex where it stands."""
    is_plain = finding.check == "site-noindex" and finding.severity == CHECKS[finding.check].severity
    return (
        replace(finding, severity="error") if is_plain and old.crawl.scope.origin == new.crawl.scope.origin else finding
    )


def _newcomers(old: Side, new: Side, pages: PageChanges, better: Trace) -> set[str]:
    """URLs that have joined the site, and so bring only new findings. Those that a failure had hidden have not."""
    if viewpoint(old.crawl) != viewpoint(new.crawl):
        return set()
    arrived = {*pages.added, *(str(change.new) for change in pages.moved)}
    for step, behind in better.unreached.items():
        if step.kind == "page" and not old.is_removed(step.source):
            arrived.difference_update(behind)
    if old.audit.coverage.is_whole:  # such as a new stylesheet
        arrived.update(
            new.urls[url] for url, record in new.crawl.records.items() if record.is_read and not record.is_page
        )
    return {url for url in arrived if url not in old.ids}


def _causes(steps: Mapping[Step, list[str]], effect: str, renamed: set[str]) -> list[Cause]:
    is_worse = effect in ("cut-off", "deeper")
    link, page = ("removed-link", "broken-page") if is_worse else ("added-link", "restored-page")
    edits = {"link": link, "page": page, "redirect": "changed-redirect"}
    causes = [
        Cause(edits[step.kind], step.source, step.target, effect, sorted(affected))
        for step, pages in steps.items()
        if (affected := set(pages) - renamed)
    ]
    return sorted(causes, key=lambda cause: (-len(cause.pages), cause.source, cause.target))


def _first(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most else [*items[: most - 1], f"and {len(items) - most + 1:,} more (see --json)"]
