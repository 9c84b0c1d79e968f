"""Links to edit: those that fail, that redirect, or that load something insecurely."""

import re
from collections.abc import Container, Iterator
from functools import cache

from sitegraph.audit.finding import Finding
from sitegraph.audit.link_status import LinkStatus
from sitegraph.audit.referrers import VISITED, Fault, findings_for, linking_to
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role
from sitegraph.model.record import State
from sitegraph.urls import canonical, could_be_page, host_of

_LOADED = Role.ASSET | Role.FREE
_ONLY_ADVERTISED = ("share", "feed")
_OF_ANY_HOST = re.compile(r"(?:index\.html|(?:favicon|apple-touch-icon)[^/]*)?")


def failed_links(graph: SiteGraph, outcomes: LinkStatus) -> Iterator[Finding]:
    """Findings under the URL as linked, which is the one to edit, wherever its redirects end."""
    return findings_for(graph, outcomes.failures, VISITED)


def pages_for_files(graph: SiteGraph) -> Iterator[Finding]:
    """A server that answers every URL with a page does so for a missing image or script too."""
    crawl = graph.crawl
    answered = (url for url, record in crawl.records.items() if record.is_page and not record.is_read)
    suspects = (url for url in answered if not could_be_page(crawl.urls[url]) and graph.is_internal(url))
    fault = Fault("soft-404", "answers with a web page in place of the file")
    return findings_for(graph, dict.fromkeys(suspects, fault), Role.ASSET)


def redirected_links(graph: SiteGraph, outcomes: LinkStatus, reported: Container[str]) -> Iterator[Finding]:
    """Within the site. One temporary redirect, as to a sign-in page or the latest version, is there to be linked to."""
    faults = {}
    for url, detour in outcomes.detours.items():
        if graph.is_internal(url) and graph.is_internal(detour.hops[-1]) and graph.crawl.urls[url] not in reported:
            if len(detour.hops) > 2:
                faults[url] = Fault("redirect-chain", detour.route, detour.instead)
            elif detour.instead:
                faults[url] = Fault("redirected-link", detour.route.partition(" ")[0], detour.instead)
    return findings_for(graph, faults, VISITED)


def missing_bases(graph: SiteGraph) -> Iterator[Finding]:
    """A folder published at /docs/ that links to /usage/ for /docs/usage/. The rest of its host is not in view."""
    crawl, scope = graph.crawl, graph.crawl.scope
    if not crawl.is_folder or scope.prefix == scope.origin + "/":
        return
    faults = {}
    for url in crawl.skipped:
        path = crawl.urls[url].removeprefix(scope.origin + "/")
        meant = crawl.records.get(graph.landing(crawl.urls.ids.get(scope.prefix + path, -1)))
        if meant and meant.state is State.OK and not _OF_ANY_HOST.fullmatch(path):
            faults[url] = Fault("missing-base", f"outside {scope.short(scope.prefix)}", scope.prefix + path)
    for finding in findings_for(graph, faults, VISITED):
        if any(not canonical(link.href) for link in finding.find_links(finding.sources)):  # a whole URL is meant
            yield finding


def mixed_content(graph: SiteGraph) -> Iterator[Finding]:
    urls = graph.crawl.urls
    if not graph.crawl.scope.prefix.startswith("https:"):
        return
    plain = (number for number, url in enumerate(urls) if url.startswith("http:") and not _is_local(host_of(url)))

    @cache
    def loaded_by(page: int) -> set[str]:
        return {link.target for link in graph.crawl.links_on(page) if link.kind not in _ONLY_ADVERTISED}

    sources = {
        target: secure
        for target, pages in linking_to(graph, plain, _LOADED).items()
        if (secure := [page for page in pages if urls[page].startswith("https:") and urls[target] in loaded_by(page)])
    }
    faults = {target: Fault("mixed-content", "loaded over http", _over_https(graph, target)) for target in sources}
    yield from findings_for(graph, faults, _LOADED, sources)


def _is_local(host: str) -> bool:
    """Browsers trust these without TLS (Secure Contexts §3.1)."""
    return host in ("localhost", "::1") or host.startswith("127.") or host.endswith(".localhost")


def _over_https(graph: SiteGraph, url: int) -> str:
    """For the site's own files. Another host may have no https."""
    crawl, record = graph.crawl, graph.crawl.records.get(graph.landing(url))
    is_sound = graph.is_internal(url) and record and record.state is State.OK
    return crawl.scope.respell(crawl.urls[url]) if is_sound else ""
