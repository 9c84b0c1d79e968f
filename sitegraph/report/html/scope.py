"""What the audit covered and what it did not, in words for a client who never saw the command line."""

from collections import Counter
from collections.abc import Iterator

from sitegraph.audit import Audit
from sitegraph.audit.registry import CHECKS
from sitegraph.graph.headline import other_pages
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import State
from sitegraph.model.skips import LIMITS, SAMPLED, WHY_SKIPPED, Skip
from sitegraph.report.summary import sampled_families, what_was_imported
from sitegraph.words import capitalised, clip, count

_WHY_INCOMPLETE = {
    Skip.REFUSED: "the site stopped working during the crawl",
    Skip.MAX_PAGES: "the crawl reached its limit of pages",
    Skip.MAX_TIME: "the crawl reached its time limit",
    Skip.MAX_TRAFFIC: "the crawl reached its download limit",
    Skip.TRAP: "endless series of addresses, such as a calendar's or a shop's filters, were cut short",
}
_WHY_SKIPPED = WHY_SKIPPED | {
    Skip.EXTERNAL: "to other sites",
    Skip.FILTER: "left out on purpose",
    Skip.ASSET: "to images, scripts and styles",
    Skip.ACTION: "that would do something, such as sign out",
    Skip.POSSIBLE_ACTION: "that might do something, such as delete",
    Skip.REDIRECTS: "behind too many redirects",
}


def covered(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    crawl = graph.crawl
    whose = ", read from the site's files" if crawl.is_folder else ", signed in" if crawl.signed_in else ""
    pages, others = count(len(kinds_of(graph).content), "page"), other_pages(graph)
    read = f"{pages}, as well as {others} ({count(len(graph.pages), 'URL')} in all)," if others else pages
    yield f"{read} and the links on them{whose}." + (" No linked page was missed." if audit.coverage.is_whole else "")
    outside = len(crawl.records.keys() - graph.hidden) - len(graph.requested)
    records = map(crawl.records.__getitem__, graph.requested)
    if files := sum(record.state is State.OK and not record.is_html for record in records):
        yield f"{count(files, 'other file')}, such as images and styles."
    if outside:
        yield f"{count(outside, 'link')} to other sites."
    if audit.can_detect_orphans:
        yield _searched_for_orphans(graph)


def _searched_for_orphans(graph: SiteGraph) -> str:
    """With how that number squares with the pages, since a list has its own gaps and dead entries."""
    known = list(filter(graph.is_inside, graph.crawl.known))
    pages = set(filter(graph.is_page, graph.landings(known)))
    lists = "the site's files and lists" if graph.crawl.is_folder else "XML sitemaps or lists"
    searched = f"{count(len(known), 'URL')} known from {lists}, searched for any that no link leads to"
    if len(known) == len(pages) == len(graph.pages):
        return f"{searched}."
    others = len(known) - len(pages)
    share = "all the URLs" if len(pages) == len(graph.pages) else f"{len(pages):,} of the {len(graph.pages):,} URLs"
    rest = f", and {others:,} more that led to no further page" if others else ""
    return f"{searched}. They include {share} above{rest}."


def not_covered(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    crawl, coverage = graph.crawl, audit.coverage
    if crawl.told is not None:
        yield what_was_imported(graph, audit)
    elif coverage.limit:
        unread = coverage.unread.total()
        what = f"At least {count(unread, 'more page')}" if unread else "Part of the site"
        yield f"{what}: {_why_incomplete(graph, audit, coverage.limit)}."
    if blind_spots := sorted(crawl.scope.short(crawl.urls[url]) for url in coverage.blind_spots):
        yield f"{count(len(blind_spots), 'page')} that could not be read in full, such as {clip(blind_spots[0], 60)}."
    if crawl.scope.reach == "path" and (folder := crawl.scope.short(crawl.scope.prefix)) != "/":
        yield f"Pages outside {clip(folder, 60)}, though links to them were checked."
    if crawl.sampled:
        families = sampled_families(crawl)
        yield f"URLs of which a sample held no new content: {families}. --no-trap-guards reads them all."
    for reason, links in Counter(crawl.skipped.values()).most_common():
        if reason not in (*LIMITS, *SAMPLED):
            yield f"{count(links, 'link')} {_WHY_SKIPPED[reason]}."
    if not audit.can_detect_orphans:
        yield "Orphan pages cannot be detected: no XML sitemap or list says which pages exist."
    elif coverage.complete and audit.orphan_doubt:
        yield f"Some orphan pages may have been missed: {audit.orphan_doubt}."
    if coverage.may_hide_path_within(audit.click_goal):
        yield "Which pages are deep, since one that was not read may hold a shorter path."
    if crawl.options.render:
        yield "Links that appear only after a click or a scroll, and pages that only a form leads to."
    else:
        yield "Links that only scripts make, and pages that only a form leads to."
    for name in audit.not_checked:
        yield f"{capitalised(CHECKS[name].noun)}s, since this crawl did not keep its pages."
    if audit.ignored:
        yield f"{count(audit.ignored.total(), 'finding')}, left out of this report on purpose."


def passed(audit: Audit) -> list[str]:
    """The kinds of fault that were looked for and not found. Orphans have their own section."""
    return [f"{CHECKS[name].noun}s" for name in audit.passed if name != "site-noindex"]


def _why_incomplete(graph: SiteGraph, audit: Audit, limit: Skip) -> str:
    if limit is Skip.DEPTH:
        return f"the crawl stopped {count(graph.crawl.options.depth or 0, 'click')} from the start page"
    return _WHY_INCOMPLETE.get(limit, audit.coverage.cause)
