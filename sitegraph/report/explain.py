"""All that a crawl knows about one URL."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf

from sitegraph.audit import Audit
from sitegraph.audit.baseline import Baseline
from sitegraph.audit.checks.indexing import why_not_indexable
from sitegraph.audit.context import context_of
from sitegraph.audit.edits.guesses import is_missing
from sitegraph.audit.finding import Finding
from sitegraph.audit.registry import run_checks
from sitegraph.graph.anchor_texts import AnchorText, anchor_texts_in
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.lookup import find_url, nearest_page
from sitegraph.graph.paths import click_path
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import where
from sitegraph.model.links import ROLE_OF_KIND, Link, Role
from sitegraph.model.skips import WHY_SKIPPED, Skip
from sitegraph.report.columns import Row, Site
from sitegraph.urls import Place
from sitegraph.words import clip, count, printable

_AFTER_SAMPLE = "and led to no new content (--no-trap-guards reads them all)"
_WHY_SKIPPED = WHY_SKIPPED | {
    Skip.VARIANT: f"a sample of the URLs like it were variants of other pages, {_AFTER_SAMPLE}",
    Skip.UTILITY: f"a sample of the URLs like it were utility pages, such as forms, {_AFTER_SAMPLE}",
}


class Explanation:
    """How a URL is reached, who links to it and what is wrong with it. `print()` it, or read its fields."""

    def __init__(self, graph: SiteGraph, baseline: Baseline | None, typed: str) -> None:
        self._graph, crawl = graph, graph.crawl
        self.url: str = find_url(graph, typed)
        self._id = url = crawl.urls.ids.get(self.url, -1)
        landing = graph.landing(url)
        #: The links that a visitor follows on one shortest path from the start page.
        self.path: list[Link] = [_step(graph, *pair) for pair in pairwise(click_path(graph, landing))]
        self.depth: int | None = graph.depths.get(landing)
        #: The URL and each that it redirects to.
        self.redirects: list[str] = [crawl.urls[hop] for hop in crawl.chain(url)] if url >= 0 else []
        self._names = {url} | {name for name in crawl.records if url in _leads_through(graph, name)}
        self._sources = sorted(
            (
                source
                for source, record in crawl.records.items()
                if not self._names.isdisjoint(record.target_ids) and graph.landing(source) != landing
            ),
            key=lambda source: (graph.depths.get(graph.landing(source), inf), crawl.urls[source]),
        )
        self._sources = list({graph.landing(source): source for source in self._sources}.values())
        names = {crawl.urls[name] for name in self._names if name >= 0}

        def is_about_it(finding: Finding) -> bool:
            return finding.url.partition("#")[0] in names or not names.isdisjoint(finding.sources)

        # Guessing the fixes takes all the site's broken links, so it is done only if one of them is at issue.
        found = run_checks(context_of(graph), is_quick=True).values()
        is_at_issue = any(is_missing(each) and is_about_it(each) for findings in found for each in findings)
        audit = Audit(graph, baseline, is_quick=True, guesses_fixes=is_at_issue)
        #: Findings about the URL, and about the links on it.
        self.findings: list[Finding] = list(filter(is_about_it, audit.findings))
        #: Why it was never fetched; empty if it was.
        self.not_fetched: str = "" if url in crawl.records else _why_not_fetched(graph, self.url)

    @property
    def links_in(self) -> list[Link]:
        """Every link to it from another page, nearest page first; through its aliases and redirects too."""
        return [link for source in self._sources for link in self._links_from(source)]

    @property
    def anchor_texts(self) -> list[AnchorText]:
        """The words with which other pages link to it, the commonest first."""
        graph = self._graph
        links = ((graph.landing(source), self._links_from(source)) for source in self._sources)
        return anchor_texts_in(graph, links).get(graph.landing(self._id), [])

    def _links_from(self, source: int) -> list[Link]:
        page = self._graph.crawl.urls[self._graph.landing(source)]
        return [link._replace(source=page) for link in self._graph.crawl.links_on(source, self._names)]

    def __str__(self) -> str:
        return self.to_text()

    __repr__ = __str__  # for a notebook cell

    def to_text(self, most: int | None = 20) -> str:
        """With at most `most` linking pages and findings."""
        return "".join(f"{printable(line)}\n" for line in self._lines(most))

    def _lines(self, most: int | None) -> Iterator[str]:
        crawl, scope = self._graph.crawl, self._graph.crawl.scope
        yield self.url
        yield from (f"  {fact}" for fact in self._facts())
        if self.depth is not None:
            yield from ("", f"{count(self.depth, 'click')} from the start page" if self.path else "The start page")
            yield from (f"  {where(self._graph, link)} -> {scope.short(link.target)}" for link in self.path)
        elif (record := crawl.records.get(self._id)) and record.is_page:
            yield from ("", "No path of links from the start page was found.")
        # As the column `links_in` counts them: pages that a visitor can come from.
        linking = dict.fromkeys(filter(self._is_way_in, self._sources))
        if self._id >= 0:
            yield from ("", f"Linked from {count(len(linking), 'page')}", *self._places(list(linking), most))
        if anchors := self.anchor_texts:
            yield from ("", count(len(anchors), "anchor text"), *map(_anchor, anchors[:most]))
            yield from _rest(len(anchors), most)
        if others := [source for source in self._sources if source not in linking]:
            yield from ("", f"Embedded or named by {count(len(others), 'URL')}", *self._places(others, most))
        if self.findings:
            yield from ("", count(len(self.findings), "finding"))
        for finding in self.findings[:most]:
            here = next(finding.find_links([self.url]), None)
            place = f"  at {where(self._graph, here)}" if here else ""
            fix = f"  -> {scope.short(finding.fix)}" if finding.fix else ""
            yield f"  {finding.check}  {scope.short(finding.url)}  {finding.detail}{place}{fix}"
        yield from _rest(len(self.findings), most)

    def _is_way_in(self, source: int) -> bool:
        page = self._graph.landing(source)
        return self._graph.is_page(page) and not self._names.isdisjoint(self._graph.linked(page))

    def _places(self, sources: list[int], most: int | None) -> Iterator[str]:
        for source in sources[:most]:
            first, *others = self._links_from(source)
            through = f" through {self._graph.crawl.scope.short(first.target)}" if first.target != self.url else ""
            more = f" and {count(len(others), 'more link')}" if others else ""
            yield f"  {where(self._graph, first)}{through}{more}"
        yield from _rest(len(sources), most)

    def _facts(self) -> Iterator[str]:
        graph, crawl = self._graph, self._graph.crawl
        if self.not_fetched:
            yield f"Never fetched: {self.not_fetched}" + ("" if self.not_fetched.endswith("?") else ".")
        for hop in crawl.chain(self._id)[: crawl.options.max_redirects + 1] if not self.not_fetched else ():
            record = crawl.records.get(hop)
            if record is None:
                yield f"Not followed: {_WHY_SKIPPED[crawl.why_skipped(hop)]}."
            elif record.redirect is not None:
                kind = "refresh" if record.status == 200 else "redirect"
                yield f"{record.status} {kind} to {crawl.scope.short(crawl.urls[record.redirect])}"
            else:
                title = graph.title(graph.landing(hop))
                parts = (record.status, record.state, record.problem, record.is_page and title and f'"{title}"')
                yield "  ".join(str(part) for part in parts if part)
                if hop in graph.alias_of:
                    yield f"The same page as {crawl.scope.short(crawl.urls[graph.alias_of[hop]])}."
                elif record.is_page and not graph.is_page(hop):
                    yield "Only checked: no click within the crawl's depth and scope leads to it, so it was not read."
        if graph.is_page(page := graph.landing(self._id)):
            yield from _place(graph, page)
        names = [url for url in crawl.known if graph.landing(url) == self._id or url == self._id]
        if listed_in := crawl.listed_in(*sorted(names, key=crawl.known.__getitem__)):
            yield f"Listed in {listed_in}."


def _place(graph: SiteGraph, page: int) -> Iterator[str]:
    """What the page is, and where it lies in the site, with the evidence."""
    row, verdict = Row(Site(graph), page), kinds_of(graph).others.get(page)
    yield f"Kind: {row.kind}, since {verdict.evidence}." if verdict else f"Kind: {row.kind}."
    if row.parent:
        yield f"Parent: {graph.crawl.scope.short(row.parent)}, since {hierarchy_of(graph).evidence(page)}."
    yield f"Section: {row.section}."
    yield f"Segment: {row.segment}."
    if reason := why_not_indexable(graph, page):
        yield f"Not indexable: {reason[0]}."


def _anchor(anchor: AnchorText) -> str:
    text = f'"{clip(anchor.text, 80)}"' if anchor.text else "(no text)"
    return f"  {text} in the {anchor.position} of {count(anchor.pages, 'page')}"


def _rest(total: int, most: int | None) -> Iterator[str]:
    if most is not None and total > most:
        yield f"  and {total - most:,} more (--all lists them)"


def _leads_through(graph: SiteGraph, url: int) -> list[int]:
    return [*graph.crawl.chain(url), *graph.names_of(graph.landing(url))]


def _step(graph: SiteGraph, page: int, target: int) -> Link:
    crawl = graph.crawl
    linked = {url for url in graph.linked(page) if graph.landing(url) == target}
    links = (link for reading in graph.names_of(page) for link in crawl.links_on(reading, linked))
    role = Role.FREE if graph.depths[page] == graph.depths[target] else Role.CLICK
    step = next(link for link in links if ROLE_OF_KIND[link.kind] & role or link.kind == "exempt")
    return step._replace(source=crawl.urls[page])


def _why_not_fetched(graph: SiteGraph, url: str) -> str:
    crawl, scope = graph.crawl, graph.crawl.scope
    if url in crawl.urls.ids:
        return _WHY_SKIPPED[crawl.why_skipped(crawl.urls.ids[url])]
    if scope.place(url) is Place.EXTERNAL:
        return "it is outside the site, and no page links to it"
    why = "no page that was read links to it, and nothing lists it"
    if cause := context_of(graph).coverage.cause:
        why += f" (the crawl is incomplete: {cause})"
    return why + (f".{hint}" if (hint := nearest_page(graph, url)) else "")
