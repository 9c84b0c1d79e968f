"""One change to a site, in words."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

from sitegraph.audit.edits.grouping import Group, Shared, bare_href, first_link, missing_folder, rewrite_rule
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.registry import CHECKS
from sitegraph.audit.waste import Family, wasteful_families
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import file_of, origin_of, where
from sitegraph.model.links import Link
from sitegraph.model.record import Failure
from sitegraph.words import and_more, clip, count, some, with_and

_KIND_OF_LINK = {"bad-canonical": "the canonical link ", "bad-hreflang": "the hreflang link "}
_ICON = re.compile(r"/(?:favicon|apple-touch-icon|safari-pinned-tab|android-chrome|mstile)[^/]*$|\.ico(?:\?|$)", re.I)
_MOST_SEGMENTS = 3
_WIDEST = 90  # characters of a URL
_WIDEST_LIST = 60
_WIDEST_DETAIL = 70


class Edit:
    """One change to a site, with the findings that it mends. It prints as a sentence."""

    def __init__(self, graph: SiteGraph, group: Group, visits_to: dict[str, int]) -> None:
        self._graph, self._shares = graph, group.shares
        self.findings: list[Finding] = group.findings
        self._lead = next((each for each in group.findings if each.check == "island"), group.findings[0])
        self.check: str = self._lead.check
        self.severity: Severity = self._lead.severity
        self.is_new: bool | None = self._lead.is_new
        pages = {page for each in group.findings for page in each.sources or (each.url,)}
        #: How many pages hold the links to edit, or else have the fault.
        self.pages: int = len(pages) + sum(each.stands_for - 1 for each in group.findings)
        if group.shares is Shared.FAMILY:
            self.pages = self._family.urls
        #: Clicks, views or hits of all the URLs concerned, by the `urls` lists.
        self.visits: int = sum(visits_to.get(url, 0) for url in pages.union(f.url for f in group.findings))

    def __str__(self) -> str:
        return f"{self.action} {self.place}".rstrip()

    def __repr__(self) -> str:
        return f"<Edit: {self}>"

    @property
    def is_cosmetic(self) -> bool:
        """Whether it mends only the icons that browsers show beside a page."""
        return all(_ICON.search(each.url) for each in self.findings)

    @cached_property
    def link(self) -> Link | None:
        """The first of the links to edit."""
        return first_link(self._lead)

    @cached_property
    def action(self) -> str:
        """What to do."""
        lead, many = self._lead, len(self.findings)
        url, detail, these = (
            self._short(lead.url),
            clip(lead.detail, _WIDEST_DETAIL),
            count(many, CHECKS[self.check].noun),
        )
        verb = "Check by hand" if self.check == "unverified-link" else "Fix"
        match self._shares:
            case Shared.ISLAND:
                return f"Add a link to {url}: {detail}"
            case Shared.FAULT:
                return self._for_pages()
            case Shared.NOT_CONTENT:
                return f"Take out of the XML sitemap: {self._names(self.findings)} (not indexable, and not content)"
            case Shared.MACHINERY:
                return (
                    f"Look at {count(many, 'broken link')} on utility pages or URL variants, such as {url} ({detail})"
                )
            case Shared.FAMILY:
                return self._for_family()
            case Shared.SEGMENTS:
                return self._for_segments()
            case Shared.HABIT:
                return self._for_habit()
            case Shared.MOVE:
                move = f"{url} ({detail}) to {self._short(lead.fix)}"
                return f"Redirect {these}, such as {move}" if many > 1 else f"Redirect {move}"
            case Shared.HREF:
                return self._for_href(f"{detail} in {count(many, 'page' if '#' in lead.url else 'folder')}")
            case Shared.RULE:
                return "Change {} to {} ({}, such as {})".format(*rewrite_rule(self._graph, lead) or (), these, url)
            case Shared.FOLDER:
                folder = self._short(missing_folder(self._graph, lead) or "")
                return f"{verb} {these} to URLs under {folder} ({detail})"
            case Shared.TARGET:
                anchors = _listed([clip("#" + each.url.partition("#")[2], 60) for each in self.findings])
                return f"Fix {these} into {self._short(lead.url.partition('#')[0])}: {anchors} ({detail})"
            case Shared.PLACE:
                kinds = dict.fromkeys(each.detail for each in self.findings)
                details = some(kinds, len(kinds))
                return f"{verb} {these}: {_listed([self._short(each.url) for each in self.findings])} ({details})"
            case Shared.CHECK:
                return f"Update {these}, such as {url} ({detail}) to {self._short(lead.fix)}"
        return self._for_link()

    def _for_link(self) -> str:
        lead = self._lead
        url, fix, detail = self._short(lead.url), self._short(lead.fix), clip(lead.detail, _WIDEST_DETAIL)
        if not fix and lead.failure is Failure.MISSING_PAGE:
            return f"Write the page, or remove the link to {url} ({detail})"
        if not fix:
            return f"{CHECKS[self.check].edit.format(url)} ({detail})"
        # Its URL would hide that the href lacks only a scheme.
        href = self.link.href.strip() if self.link else ""
        old = clip(href, _WIDEST) if href and lead.fix.endswith((f"://{href}", f"mailto:{href}")) else url
        return f"Change {_KIND_OF_LINK.get(self.check, '')}{old} ({detail}) to {_end_of(fix, url)}"

    @cached_property
    def _family(self) -> Family:
        page = self._graph.crawl.urls.ids[self._lead.url]
        return next(family for family, pages in wasteful_families(self._graph).items() if page in pages)

    def _for_family(self) -> str:
        family = self._family
        seen = f"{family.indexable:,} of {family.urls - family.unread:,} read are indexable"
        return f"{CHECKS[self.check].edit.format(family.name)} ({seen}): {family.first_step}"

    def _for_segments(self) -> str:
        pages = Counter[str]()
        for finding in self.findings:
            pages[finding.share] += finding.stands_for
        (largest, _), *others = pages.most_common(_MOST_SEGMENTS)
        shares = [largest, *(share for share, number in others if number > 1)]
        if rest := pages.total() - sum(map(pages.__getitem__, shares)):
            shares.append(f"{rest:,} more")
        example = next(each for each in self.findings if each.share == largest)
        listed = with_and(shares)
        edit, url = CHECKS[self.check].edit, self._short(example.url)
        return edit.format(f"{listed}, such as {url}" if pages.total() > 1 else f"{url} ({listed})")

    def _for_habit(self) -> str:
        lead, edit = self._lead, CHECKS[self.check].edit
        links = sum(1 if each.template else len(each.sources) for each in self.findings)
        if len(self.findings) > 1:
            return edit.format(f"{count(links, 'link')}, such as that to {self._short(lead.url)}")
        return (
            self._for_link()
            if lead.fix
            else edit.format(f"the link{'s' if links > 1 else ''} to {self._short(lead.url)}")
        )

    def _for_href(self, detail: str) -> str:
        href = clip(bare_href(self._lead), 60)
        if self._lead.fix and len({_end_of(each.fix, href) for each in self.findings}) == 1:
            return f"Change {href} ({detail}) to {_end_of(self._short(self._lead.fix), href)}"
        return f"{CHECKS[self.check].edit.format(href)} ({detail})"

    def _for_pages(self) -> str:
        lead, edit, many = self._lead, CHECKS[self.check].edit, len(self.findings)
        alike, detail = (
            [each for each in self.findings if each.detail == lead.detail],
            clip(lead.detail, _WIDEST_DETAIL),
        )
        if len(alike) < many and self.check == "duplicate-title":
            return f"{edit.format(count(many, 'page'))}, such as {self._names(alike)} ({detail})"
        if many == 1 and lead.fix and self.check == "sitemap-broken":
            detail += f"; probably now {self._short(lead.fix)}"
        action = edit.format(self._names(self.findings))
        return f"{action} ({detail})" if len(alike) == many else action

    @cached_property
    def place(self) -> str:
        """Where the links to edit are. Empty for a fault of a page or a list, which the action names."""
        return self.place_by(where)

    def place_by(self, locate: Callable[[SiteGraph, Link, int], str]) -> str:
        """The same, with its first link put as `locate` puts it."""
        if not self.link:
            return ""
        example = locate(self._graph, self.link, 24)
        section = self._section()
        if section:
            inside = "" if self._graph.crawl.scope.prefix.endswith(section) else f" in {section}"
            lead_in = "at" if origin_of(self._graph, self.link) else "such as"
            return f"in the template of {count(self.pages, 'page')}{inside}, {lead_in} {example}"
        return f"on {example} and {count(self.pages - 1, 'more page')}" if self.pages > 1 else f"on {example}"

    def _section(self) -> str:
        if self._shares != Shared.HREF:
            return self._lead.template if all(each.template == self._lead.template for each in self.findings) else ""
        return menus_of(self._graph).holding(sorted({page for each in self.findings for page in each.sources}))

    def _names(self, findings: list[Finding]) -> str:
        return some(map(self._name, findings), len(findings), _WIDEST)

    def _name(self, finding: Finding) -> str:
        """A page by its file and line, if it is the page that is to be edited."""
        if not finding.line:
            return self._short(finding.url)
        file = file_of(self._graph, finding.url)
        return f"{file}:{finding.line}" if file else f"{self._short(finding.url)} line {finding.line}"

    def _short(self, url: str) -> str:
        return clip(self._graph.crawl.scope.short(url), _WIDEST)


def _listed(names: list[str]) -> str:
    """As many as fit, and at least one."""
    fitting = sum(end <= _WIDEST_LIST for end in accumulate(len(name) + 2 for name in names)) or 1
    return and_more(names[:fitting], len(names))


def _end_of(fix: str, old: str) -> str:
    """Only the anchor, where that is all that changes."""
    return "#" + fix.partition("#")[2] if "#" in old and "#" in fix else fix
