"""Findings as a short list of edits, the most valuable first."""

from functools import cached_property

from sitegraph.audit.checks import CHECKS, ORDER, SEVERITIES
from sitegraph.audit.findings import Finding
from sitegraph.audit.grouping import Group, bare_href, first_link, groups, missing_folder, rewrite_rule
from sitegraph.graph.places import place_of, where
from sitegraph.graph.site import SiteGraph
from sitegraph.graph.templates import Templates
from sitegraph.model import Link
from sitegraph.words import clip, count, some

_KIND_OF_LINK = {"bad-canonical": "the canonical link ", "bad-hreflang": "the hreflang link "}


class Edit:
    """One change to a site, with the findings that it mends. It prints as a sentence."""

    def __init__(self, graph: SiteGraph, templates: Templates, group: Group, visits_to: dict[str, int]) -> None:
        self._graph, self._templates, self._shares = graph, templates, group.shares
        self.findings: list[Finding] = group.findings
        self._lead = next((each for each in group.findings if each.check == "island"), group.findings[0])
        self.check: str = self._lead.check
        self.severity: str = self._lead.severity
        self.is_new: bool | None = self._lead.is_new
        pages = {page for each in group.findings for page in each.sources or (each.url,)}
        #: How many pages hold the links to edit, or else have the fault.
        self.pages: int = len(pages)
        #: Clicks, views or hits of all the URLs concerned, by the `urls` lists.
        self.visits: int = sum(visits_to.get(url, 0) for url in pages.union(f.url for f in group.findings))

    def __str__(self) -> str:
        return f"{self.action} {self.place}".rstrip()

    def __repr__(self) -> str:
        return f"<Edit: {self}>"

    @cached_property
    def link(self) -> Link | None:
        """The first of the links to edit."""
        return first_link(self._lead)

    @cached_property
    def action(self) -> str:
        """What to do."""
        lead, check, many = self._lead, CHECKS[self.check], len(self.findings)
        url, fix, detail, these = (
            self._short(lead.url),
            self._short(lead.fix),
            clip(lead.detail, 70),
            count(many, check.noun),
        )
        verb = "Check by hand" if self.check == "unverified-link" else "Fix"
        match self._shares:
            case "island":
                return f"Link to {url}, which {detail}"
            case "href":
                href = clip(bare_href(lead), 60)
                has_one_fix = fix and len({_end_of(each.fix, href) for each in self.findings}) == 1
                return (
                    f"Change {href} to {_end_of(fix, href)}" if has_one_fix else check.edit.format(href)
                ) + f" ({these})"
            case "rule":
                return "Change {} to {} ({}, such as {})".format(*rewrite_rule(self._graph, lead) or (), these, url)
            case "folder":
                folder = self._short(missing_folder(self._graph, lead) or "")
                return f"{verb} {these} into {folder}, where nothing answers ({detail})"
            case "page":
                return f"{verb} {these}, such as {url} ({detail})"
        if many > 1:
            is_shared = all(each.detail == lead.detail for each in self.findings)
            return check.edit.format(some(map(self._name, self.findings), many)) + f" ({detail})" * is_shared
        if fix and lead.sources:
            return f"Change {_KIND_OF_LINK.get(self.check, '')}{url} to {_end_of(fix, url)} ({detail})"
        is_guess = bool(fix) and self.check in ("listed-broken", "sitemap-broken")
        return f"{check.edit.format(self._name(lead))} ({detail}{f'; probably now {fix}' * is_guess})"

    @cached_property
    def place(self) -> str:
        """Where the links to edit are. Empty for a fault of a page or a list, which the action names."""
        if not self.link:
            return ""
        example = where(self._graph, self.link, 24)
        section = self._lead.template if len(self.findings) == 1 else self._section()
        if section:
            inside = "" if self._graph.crawl.scope.prefix.endswith(section) else f" in {section}"
            return f"in the template of {count(self.pages, 'page')}{inside}, such as {example}"
        return f"on {example}" + f" and {count(self.pages - 1, 'more page')}" * (self.pages > 1)

    def _section(self) -> str:
        if self._shares != "href":
            return ""
        return self._templates.holding(sorted({page for each in self.findings for page in each.sources}))

    def _name(self, finding: Finding) -> str:
        """A page by its file and line, if it is the page that is to be edited."""
        if finding.line:
            return f"{place_of(self._graph, finding.url)}:{finding.line}"
        return self._short(finding.url)

    def _short(self, url: str) -> str:
        return clip(self._graph.crawl.scope.short(url), 90)


def edits(graph: SiteGraph, templates: Templates, findings: list[Finding], visits_to: dict[str, int]) -> list[Edit]:
    """New before known, then by severity, visits and reach. Notes differ too much to be compared by reach."""

    def worth(edit: Edit) -> tuple[object, ...]:
        order, grade = ORDER[edit.check], SEVERITIES.index(edit.severity)
        kind = order if edit.severity == "info" else 0
        reach = max(edit.pages, len(edit.findings))
        return edit.is_new is False, grade, -edit.visits, kind, -reach, order, edit.findings[0].url

    return sorted((Edit(graph, templates, group, visits_to) for group in groups(graph, findings)), key=worth)


def _end_of(fix: str, old: str) -> str:
    """Only the anchor, where that is all that changes."""
    return "#" + fix.partition("#")[2] if "#" in old and "#" in fix else fix
