"""From a graph to findings."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from html import escape

from sitegraph.audit.baseline import Baseline, Comparison, compared, marked
from sitegraph.audit.checks.indexing import once_indexable
from sitegraph.audit.checks.orphans import unlinked_on_purpose, why_orphans_may_hide
from sitegraph.audit.checks.removed_pages import removed_pages
from sitegraph.audit.checks.sitemaps import Listed, listed_urls
from sitegraph.audit.context import context_of, visits_by_url
from sitegraph.audit.crawl_pair import Side
from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.edits.guesses import with_probable_fixes
from sitegraph.audit.edits.ranking import edits
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.indexability import Indexability, indexability
from sitegraph.audit.overrides import Overrides
from sitegraph.audit.registry import CHECKS, ORPHAN_CHECKS, SEVERITIES, is_advice, run_checks
from sitegraph.errors import OptionError
from sitegraph.graph.bottlenecks import Bottleneck, bottlenecks
from sitegraph.graph.lookup import ByUrl
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.suggestions import Suggestion, suggested_links
from sitegraph.model.imported import Told
from sitegraph.urls import origin_of
from sitegraph.words import count, described, did_you_mean, one_line, printable
lazy from sitegraph.graph.pagerank import link_scores

_MOST_ROWS = 25  # in Jupyter


class Audit:
    """What is wrong with a site, what to edit, and how its links hold it together.

    >>> from sitegraph import Sitemap
    >>> site = Sitemap.from_links({"/": ["/about", "/About"]}, statuses={"/About": 404})
    >>> site.audit().edits[0].action
    'Change /About (404) to /about'
    """

    def __init__(
        self, graph: SiteGraph, baseline: Baseline | None = None, *, is_quick: bool = False, guesses_fixes: bool = True
    ) -> None:
        self._graph, crawl = graph, graph.crawl
        self.context = context_of(graph)
        self.coverage = self.context.coverage
        self.menus = menus_of(graph)
        #: Pages further than this many clicks from the start page are deep.
        self.click_goal: int = crawl.options.click_goal
        self._visits = visits_by_url(graph)
        baseline = baseline and baseline.at(origin_of(crawl.urls[graph.start]))
        #: What each check that was run found, whatever is ignored.
        self.found_by = run_checks(self.context, is_quick=is_quick)
        if baseline:
            self.found_by["removed-page"] = list(removed_pages(self.context, baseline.pages_to_ask_for(crawl)))
        #: The checks that need each page's HTML and were not run, as when the crawl kept no pages.
        self.not_checked = [name for name, check in CHECKS.items() if check.is_costly and name not in self.found_by]
        found = [*each for each in self.found_by.values()]
        found = with_probable_fixes(graph, found) if guesses_fixes else found
        if baseline and baseline.was_indexable:
            found = list(map(once_indexable, found))
        kept = list(map(self._weighed, Overrides(crawl.options).apply(found)))
        kept.sort(key=lambda each: (CHECKS[each.check].order, -each.visits, -len(each.sources), each.url))
        #: Every finding: by check, then the most visited and the most linked first.
        self.findings: list[Finding] = kept
        #: How many findings of each check the `ignore` control left out.
        self.ignored: Counter[str] = Counter(f.check for f in found) - Counter(f.check for f in kept)
        #: Known pages that are meant to have no links to them, such as `404.html`.
        self.unlinked: list[str] = unlinked_on_purpose(self.context)
        #: False when nothing but links says which pages exist. Then no orphans is no good news.
        self.can_detect_orphans: bool = crawl.tells(Told.ORPHANS) and any(map(graph.is_inside, crawl.known))
        #: What is `new`, `fixed` and `not_compared`, if there was a baseline.
        self.baseline: Comparison | None = None
        if baseline:
            side = Side(graph, self, {})
            self.findings = marked(baseline, side, kept)
            self.baseline = compared(baseline, side, self.findings)

    def _weighed(self, finding: Finding) -> Finding:
        """With its template and its visits."""
        template = self.menus.holding(finding.sources)
        visits = sum(self._visits.get(url, 0) for url in {finding.url, *finding.sources}) if self._visits else 0
        return replace(finding, template=template, visits=visits) if template or visits else finding

    def of(self, check: str) -> dict[str, Finding]:
        """The findings of one check, by URL."""
        if not isinstance(check, str):
            raise OptionError(f"of takes the name of a check, not {described(check)}.")
        if check not in CHECKS:
            raise OptionError(f"There is no check named {one_line(check, 60)}.{did_you_mean(check[:60], CHECKS)}")
        found = ((finding.url, finding) for finding in self.findings if finding.check == check)
        return ByUrl(self._graph.crawl.scope.prefix, found)

    def failures(self, level: str = "error") -> list[Finding]:
        """The findings of this severity or worse that the baseline, if any, does not have.

        Advice, which is the notes that are a matter of taste, is left out.
        A crawl during which the site failed passes no gate, so it has one more, of the check "outage".
        """
        if not isinstance(level, str) or level not in SEVERITIES:
            raise OptionError(f"The level must be error, warning or info, not {described(level)}.")
        failing = SEVERITIES[: SEVERITIES.index(level) + 1]
        found = [finding for finding in self.findings if finding.severity in failing and finding.is_new is not False]
        found = [finding for finding in found if not is_advice(finding)]
        if self.coverage.has_site_failed:
            start = self._graph.crawl.urls[self._graph.start]
            found.append(Finding(start, self.coverage.cause, check="outage", severity=Severity.ERROR))
        return found

    @cached_property
    def edits(self) -> list[Edit]:
        """The findings, grouped by the edit that mends them. The most valuable comes first."""
        return edits(self._graph, self.findings, self._visits)

    @property
    def broken_links(self) -> dict[str, Finding]:
        """Each broken URL with its finding. Anchors are in `of("broken-anchor")`."""
        return self.of("broken-link")

    @property
    def orphans(self) -> dict[str, Finding]:
        """Each known page that certainly has no path of links from the start page."""
        return self.of("orphan-page")

    @property
    def not_reached(self) -> dict[str, Finding]:
        """Each known page that no link led to, in a crawl that could not see every link."""
        return self.of("not-reached")

    @property
    def has_no_orphans(self) -> bool:
        """Whether every known page is certainly reached. One whose finding is ignored is not."""
        is_any_found = self.orphans or self.not_reached or not self.ignored.keys().isdisjoint(ORPHAN_CHECKS)
        return self.can_detect_orphans and not is_any_found and not self.orphan_doubt

    @cached_property
    def orphan_doubt(self) -> str:
        """Why there may be orphans beyond those that were found, as a clause. Empty if there cannot be."""
        return why_orphans_may_hide(self.context)

    @cached_property
    def passed(self) -> list[str]:
        """The checks that were made on the whole site and found nothing, other than those for orphans."""
        clear = {name for name, found in self.found_by.items() if not found and name not in ORPHAN_CHECKS}
        made = CHECKS.values() if self.coverage.is_whole else ()
        return [check.name for check in made if check.name in clear and check.can_pass(self.context)]

    @cached_property
    def indexability(self) -> Indexability | None:
        """What search engines may list, and the URL families that waste their visits. None if only links were given."""
        return indexability(self.context)

    @cached_property
    def listed(self) -> list[Listed]:
        """Each URL of the `urls` lists, with where it lands and in how many hops."""
        return listed_urls(self._graph)

    @cached_property
    def depths(self) -> dict[str, int]:
        """The fewest clicks from the start page to each page that has a path."""
        return self._by_url(self._graph.depths)

    @cached_property
    def content_depths(self) -> dict[str, int]:
        """The same for a visitor who never uses a menu or a footer."""
        return self._by_url(self._graph.depths_by(self.menus.content_successors))

    @cached_property
    def link_scores(self) -> dict[str, float]:
        """Each page's PageRank, on a logarithmic scale from 0 to 100."""
        return self._by_url(link_scores(self._graph, self._graph.successors))

    @cached_property
    def content_scores(self) -> dict[str, float]:
        """The same without the links of menus and footers."""
        return self._by_url(link_scores(self._graph, self.menus.content_successors))

    @cached_property
    def bottlenecks(self) -> list[Bottleneck]:
        """Single pages through which every path to many others leads. The largest comes first."""
        return bottlenecks(self._graph) if self.coverage.is_whole else []  # an unread page may lead round one

    @cached_property
    def suggested_links(self) -> list[Suggestion]:
        """The few links that would adopt orphans, or bring the most pages within the click goal."""
        if not self.coverage.is_whole:  # a page that was not read may hold a shorter path
            return []
        ids = self._graph.crawl.urls.ids
        orphans = [ids[url] for url in self.orphans]
        return suggested_links(self._graph, orphans, self.click_goal)

    def _by_url[Value](self, values: Mapping[int, Value]) -> dict[str, Value]:
        crawl, pages = self._graph.crawl, self._graph.pages
        return ByUrl(crawl.scope.prefix, ((crawl.urls[page], values[page]) for page in pages if page in values))

    def tally(self) -> str:
        """How many findings each check has, in words. Advice is counted together, by its edits."""
        counts = Counter(finding.check for finding in self.findings if not is_advice(finding))
        parts = [count(number, CHECKS[check].noun) for check, number in counts.items()]
        if tips := sum(is_advice(edit.findings[0]) for edit in self.edits):
            parts.append(count(tips, "other note" if parts else "note"))
        return ", ".join(parts)

    def __repr__(self) -> str:
        return f"<Audit: {self.tally() or 'no findings'}>"

    def _repr_html_(self) -> str:
        rows = [("th", "severity", "check", "edit", "where", "pages")]
        rows += (("td", e.severity.noun, e.check, e.action, e.place, f"{e.pages:,}") for e in self.edits[:_MOST_ROWS])
        body = "".join(f"<tr>{''.join(_cell(tag, text) for text in cells)}</tr>" for tag, *cells in rows)
        rest = f" The table leaves out {count(more, 'edit')}." if (more := len(self.edits) - _MOST_ROWS) > 0 else ""
        # The classes keep MathJax from reading a site's dollar signs as formulas.
        table = f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'
        return f"{table}<p>Found {self.tally()}.{rest}</p>" if self.edits else "<p>No findings.</p>"


def _cell(tag: str, text: str) -> str:
    return f'<{tag} style="text-align:left">{escape(printable(text))}</{tag}>'
