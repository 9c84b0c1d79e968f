"""What a broken link was probably meant to be. No guess is better than a bad one, so each must be the only match."""

import re
from collections import defaultdict
from dataclasses import replace
from urllib.parse import unquote

from sitegraph.audit.finding import Finding
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import Failure, State
from sitegraph.urls import canonical, host_of, path_of
lazy from sitegraph.matching.spelling import slips
lazy from sitegraph.matching.sure import only, sure_matches
lazy from sitegraph.matching.types import Match, Page

_HOST = r"(?:www\.[\w-]+(?:\.[\w-]+)+|[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|edu|gov|io|dev|co\.uk|de|fr|nl|eu|example))"
_NO_SCHEME = re.compile(rf"\s*(?:https?:?/+|ttps?://)?({_HOST}(?:[/?#].*)?)", re.I)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.(?!png|jpe?g|gif|svg|webp|avif|html?|css|js)[a-z]{2,}", re.I)


def with_probable_fixes(graph: SiteGraph, findings: list[Finding]) -> list[Finding]:
    missing = [each for each in findings if not each.fix and is_missing(each)]
    if not missing:
        return findings
    guesses = {url: match.url for url, match in _pages_meant(graph, missing).items()}
    fixes = {id(each): _with_scheme(graph, each) or guesses.get(each.url) for each in missing}
    return [replace(each, fix=fix) if (fix := fixes.get(id(each))) else each for each in findings]


def is_missing(finding: Finding) -> bool:
    return finding.status in (404, 410) or finding.failure in (Failure.NO_HOST, Failure.MISSING_PAGE)


def probable_anchors(fragments: list[str], anchors: set[str]) -> dict[str, str]:
    """Each fragment with the anchor that differs only by case, punctuation or a slip, or else with ""."""
    by_letters = defaultdict(list)
    for anchor in anchors:
        by_letters[_letters(anchor)].append(anchor)

    def meant(name: str) -> str:
        near = (anchor for slip in slips(name) for anchor in by_letters.get(_letters(slip), ()))
        return only(by_letters.get(_letters(name)) or near) if _letters(name) else ""

    return {fragment: meant(unquote(fragment)) for fragment in fragments}


def _letters(name: str) -> str:
    """Separators between digits stay: section 1.11 is not 11.1."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", re.sub(r"[\W_]+", "-", name.casefold()))


def _with_scheme(graph: SiteGraph, finding: Finding) -> str:
    """`www.example.com/a` and `me@example.com` are relative paths to a browser."""
    crawl, path = graph.crawl, path_of(finding.url)
    if not ("@" in path or ("." in path and re.search(_HOST, path, re.I)) or host_of(crawl.scope.prefix) in path):
        return ""
    href = next((link.href.strip() for link in finding.find_links(finding.sources)), "")
    if _ADDRESS.fullmatch(href):
        return f"mailto:{href}"
    own = href.startswith(host_of(crawl.scope.prefix) + "/")
    if not (own or (match := _NO_SCHEME.fullmatch(href))) or canonical(href):
        return ""
    url = crawl.scope.respell(canonical(f"https://{href if own or not match else match[1]}") or finding.url)
    record = crawl.records.get(graph.landing(crawl.urls.ids.get(url, -1)))
    return "" if record and record.state is State.BROKEN else url


def _pages_meant(graph: SiteGraph, missing: list[Finding]) -> dict[str, Match]:
    urls, records = graph.crawl.urls, graph.crawl.records
    lost = [each for each in missing if graph.is_internal(urls.ids[each.url]) and "?" not in each.url]
    if not lost:
        return {}
    sources = {finding.url: finding.sources for finding in lost}

    def links_to_itself(url: str, page: str) -> bool:
        """Outside its menus a page seldom links to itself, so it is not what its own link means."""
        return page in sources[url] and not menus_of(graph).holding(sources[url])

    live = {
        urls[url]: Page(urls[landing])
        for url, landing in zip(graph.requested, graph.landings(graph.requested), strict=True)
        if landing in records and records[landing].state is State.OK
    }
    return sure_matches(list(map(Page, sources)), live, rules_out=links_to_itself)
