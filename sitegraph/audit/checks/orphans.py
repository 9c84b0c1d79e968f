"""Known pages that no path of links reaches."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from sitegraph.audit.finding import Finding
from sitegraph.graph.coverage import Coverage
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.skips import LIMITS, Skip
from sitegraph.urls import could_be_page, stem_of
from sitegraph.words import count

# Error pages, the page that a search box leads to, Sphinx's own indexes, and the files that prove who owns a site.
_MEANT_TO_BE_UNLINKED = re.compile(
    r"/(?:(?:40[0134]|410|50[023x]|_?not-found|offline|search|genindex|py-modindex)(?:\.html?|/)"
    r"|(?:google[0-9a-f]{16}|yandex_[0-9a-f]+|baidu_verify_[\w-]+|pinterest-\w{5}|naver[0-9a-f]{32})\.html)$"
)


class Unreached(NamedTuple):
    findings: list[Finding]
    on_purpose: list[str]  # error pages, verification files, noindex pages


def is_meant_to_be_unlinked(url: str) -> bool:
    return bool(_MEANT_TO_BE_UNLINKED.search(url, len(url) - 60))


def unreached(graph: SiteGraph, coverage: Coverage, missing: Container[int], is_site_noindex: bool) -> Unreached:
    """Pages that are `missing` in all but their status are no orphans. On a noindex site, noindex excuses none."""
    crawl = graph.crawl
    listed_in: dict[int, str] = {}
    for known, listing in sorted(crawl.known.items(), key=lambda item: item[1]):
        if (page := graph.landing(known)) not in graph.reached and page not in missing:
            listed_in.setdefault(page, listing.name)
    # Unfetched, a listed "/docs/" cannot be told from the linked "/docs/index.html".
    reached_stems = (
        {stem_of(crawl.urls[url]) for url in graph.reached} if listed_in and not coverage.complete else set()
    )

    result = Unreached([], [])
    doubt = _doubt(graph, coverage)
    for page, source in listed_in.items():
        url, record = crawl.urls[page], crawl.records.get(page)
        if record is None:
            is_unsettled = crawl.why_skipped(page) in LIMITS and could_be_page(url)
            if not is_unsettled or ("?" not in url and stem_of(url) in reached_stems):
                continue
        elif not (graph.is_page(page) or (doubt and record.is_page and graph.is_inside(page))):
            continue
        is_hidden = record is not None and record.noindex and not is_site_noindex
        if is_hidden or is_meant_to_be_unlinked(url) or (record and _stands_in_for_home(graph, page)):
            result.on_purpose.append(url)
        else:
            check = "not-reached" if doubt else "orphan-page"
            result.findings.append(Finding(check, url, doubt or f"listed in {source}"))
    result.on_purpose.sort()
    return result


def _stands_in_for_home(graph: SiteGraph, page: int) -> bool:
    """A stub that keeps an old address of the start page alive, as Javadoc's overview-summary.html does."""
    named = graph.canonical_of(page)
    return named is not None and [graph.landing(named)] == graph.successors(page) == [graph.start]


def islands(graph: SiteGraph, findings: list[Finding]) -> Iterator[Finding]:
    """Orphans that one link would adopt together, under the URL to link to."""
    urls = graph.crawl.urls
    orphans = {urls.ids[finding.url] for finding in findings if finding.check == "orphan-page"}
    adrift = set(graph.pages) - graph.reached if orphans else set()  # nothing lists some of them
    links = {page: adrift.intersection(graph.successors(page)) for page in adrift}
    linked = set().union(*links.values())
    for entry in sorted(orphans, key=lambda page: (page in linked, -len(links[page]), len(urls[page]), urls[page])):
        island = [entry] if entry in adrift else []
        adrift.discard(entry)
        for page in island:
            island += (adopted := links[page] & adrift)
            adrift -= adopted
        if len(island) > 1:
            others = tuple(sorted(urls[page] for page in island[1:]))
            detail = f"is the way to {count(len(others), 'more cut-off page')}"
            yield Finding("island", urls[entry], detail, related=others)


def _doubt(graph: SiteGraph, coverage: Coverage) -> str:
    """Why a link to a page may have been missed; empty if none can have been."""
    if coverage.limit is Skip.DEPTH:
        return f"no link seen within {count(graph.crawl.options.depth or 0, 'click')}"
    if coverage.limit:
        return f"no link seen before {coverage.cause}"
    if coverage.blind_spots:
        return f"possible orphan: {count(len(coverage.blind_spots), 'page')} could not be read"
    return ""
