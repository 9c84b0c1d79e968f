"""Two crawls compared, as data."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from sitegraph.audit.breakdown import holders, is_of_every_page
from sitegraph.audit.checks.indexing import once_indexable
from sitegraph.audit.crawl_pair import Side, viewpoint
from sitegraph.audit.finding import Finding
from sitegraph.audit.registry import compare
from sitegraph.audit.witness import Witness
from sitegraph.diff.causes import Step, Trace, trace
from sitegraph.diff.changes import Change, PageChanges, page_changes
from sitegraph.diff.facts import FactChange, FactComparison
from sitegraph.diff.moved_findings import not_carried
from sitegraph.graph.cuts import Cut


class Cause(NamedTuple):
    """One edit, and the pages that it affected."""

    edit: str  # "removed-link", "added-link", "changed-redirect", "broken-page" or "restored-page"
    source: str
    target: str
    effect: str  # "cut-off", "deeper", "reached" or "nearer"
    pages: list[str]


class Changes:
    def __init__(self, old: Side, new: Side, cut: Cut | None = None) -> None:
        self._old, self._new, self._cut = old, new, cut
        worse, better = trace(old, new), trace(new, old)
        pages = page_changes(old, new, worse.lost, better.lost)
        #: The URLs of the pages in the cut, in either crawl. None without one.
        self._inside = _urls_in(cut, old) | _urls_in(cut, new) if cut else None
        facts = FactComparison(old, new, pages.moved, self._inside)
        #: What pages say differently, by what changed and by segment. The costliest comes first.
        self.fact_changes: list[FactChange] = facts.changes()
        #: For each fact, the content pages for which one crawl does not have it for certain.
        self.facts_not_compared: dict[str, list[str]] = facts.not_compared()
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
        #: Archives, later pages, copies and forms that changed in any such way. The lists above are of content.
        self.other_changes: list[str] = pages.others
        before, after = not_carried(old, new, pages.moved)
        new_findings, unplaced = _only_in(after, new, old, absent=_newcomers(old, new, pages, better))
        fixed_findings, unsettled = _only_in(before, old, new)
        if old.crawl.scope.origin == new.crawl.scope.origin:
            new_findings = list(map(once_indexable, new_findings))
        self.new_findings: list[Finding] = new_findings
        self.fixed_findings: list[Finding] = fixed_findings
        #: Findings of one crawl whose fault the other neither found nor saw to be absent.
        self.findings_not_compared: dict[str, list[Finding]] = {"old": unsettled, "new": unplaced}
        # Neither a move nor what became of a list or a copy is an effect to tell of.
        untold = {*(str(url) for change in self.moved for url in change[1:]), *self.other_changes, *self.not_compared}
        self.causes: list[Cause] = [
            *_causes(worse.unreached, "cut-off", untold),
            *_causes(worse.deeper, "deeper", untold),
            *_causes(better.unreached, "reached", untold),
            *_causes(better.deeper, "nearer", untold),
        ]
        if self._inside is not None:
            self._keep_to(self._inside)

    def _keep_to(self, inside: set[str]) -> None:
        """Only afterwards, since the cause of a change may lie anywhere."""
        for urls in (self.added, self.gone, self.cut_off, self.not_compared, self.other_changes):
            urls[:] = filter(inside.__contains__, urls)
        for changes in (self.moved, self.status_changes, self.depth_changes):
            changes[:] = [change for change in changes if change.url in inside or change.new in inside]
        unsettled = self.findings_not_compared
        for side, lists in (
            (self._old, (self.fixed_findings, unsettled["old"])),
            (self._new, (self.new_findings, unsettled["new"])),
        ):
            for findings in lists:
                findings[:] = [
                    each
                    for each in findings
                    if is_of_every_page(each) or not inside.isdisjoint(map(side.renamed, holders(each)))
                ]
        causes = (cause._replace(pages=list(filter(inside.__contains__, cause.pages))) for cause in self.causes)
        self.causes = [cause for cause in causes if cause.pages]


def _urls_in(cut: Cut, side: Side) -> set[str]:
    return {side.urls[name] for page in cut.pages(side.graph) for name in side.graph.names_of(page)}


def _only_in(
    findings: list[Finding], one: Side, other: Side, absent: Container[str] = ()
) -> tuple[list[Finding], list[Finding]]:
    """The findings of one crawl that the other rules out, and those of which it cannot say."""
    is_alike = viewpoint(one.crawl) == viewpoint(other.crawl)
    ruled_out, not_compared = compare(map(one.sighting, findings), Witness(other, is_alike=is_alike, absent=absent))
    return [findings[place] for place in ruled_out], [findings[place] for place in not_compared]


def _newcomers(old: Side, new: Side, pages: PageChanges, better: Trace) -> set[str]:
    """URLs that have joined the site, and so bring only new findings. Those that a failure had hidden have not."""
    if viewpoint(old.crawl) != viewpoint(new.crawl):
        return set()
    arrived = {*pages.added, *pages.others, *(str(change.new) for change in pages.moved)}
    for step, behind in better.unreached.items():
        if step.kind == "page" and not old.is_removed(step.source):
            arrived.difference_update(behind)
    if old.audit.coverage.is_whole:  # such as a new stylesheet
        arrived.update(
            new.urls[url] for url, record in new.crawl.records.items() if record.is_read and not record.is_page
        )
    return {url for url in arrived if url not in old.ids}


def _causes(steps: Mapping[Step, list[str]], effect: str, untold: set[str]) -> list[Cause]:
    is_worse = effect in ("cut-off", "deeper")
    link, page = ("removed-link", "broken-page") if is_worse else ("added-link", "restored-page")
    edits = {"link": link, "page": page, "redirect": "changed-redirect"}
    causes = [
        Cause(edits[step.kind], step.source, step.target, effect, sorted(affected))
        for step, pages in steps.items()
        if (affected := set(pages) - untold)
    ]
    return sorted(causes, key=lambda cause: (-len(cause.pages), cause.source, cause.target))
