"""Links that lead nowhere: broken, looping or unverified targets, and missing anchors."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from urllib.parse import unquote

from sitegraph.audit.findings import Finding
from sitegraph.graph.site import SiteGraph
from sitegraph.model import ROLE_OF_KIND, Link, Role, State, unpack

_VISITED = Role.PAGE | Role.ASSET  # what a visitor's browser asks for
_LINE_RANGE = re.compile(r"(L?\d+)-L?\d+")
_CHECKS_OF_ROLE = {Role.CANONICAL: "bad-canonical", Role.ALTERNATE: "bad-hreflang"}


def failed_targets(graph: SiteGraph) -> Iterator[Finding]:
    """Findings under the URL as linked, which is the one to edit, wherever its redirects end."""
    crawl = graph.crawl
    failures = {
        url: failure
        for url, record in crawl.records.items()
        if record.state is not State.OK and (failure := _failure(graph, url))
    }
    sources: dict[tuple[str, int, int], list[int]] = defaultdict(list)
    failed = set(failures)
    for source, record in crawl.records.items() if failed else ():
        if failed.isdisjoint(record.target_ids):
            continue
        for target, role in record.edges():
            if target in failed:
                check = failures[target][0]
                if role & _VISITED:
                    sources[check, target, 0].append(source)
                for bit, own_check in _CHECKS_OF_ROLE.items():
                    if role & bit and check != "unverified-link":
                        sources[own_check, target, bit].append(source)
    locator = _Locator(graph, failed, _target_and_role)
    for (check, target, role), pages in sources.items():
        url = crawl.urls[target]
        yield locator.finding(check, url, failures[target][1], pages, (url, role))


def _target_and_role(link: Link) -> tuple[str, int]:
    return link.target, ROLE_OF_KIND[link.kind] & ~_VISITED


def _failure(graph: SiteGraph, url: int) -> tuple[str, str] | None:
    """The check that a link to this URL fails, and why."""
    crawl = graph.crawl
    hops = crawl.chain(url)
    if graph.loops(url):
        if hops[-1] in hops[:-1]:
            return "redirect-loop", " -> ".join(crawl.scope.short(crawl.urls[hop]) for hop in hops)
        return "redirect-loop", f"more than {crawl.max_redirects} redirects"
    end = crawl.records.get(hops[-1])
    if end is None or end.state not in (State.BROKEN, State.UNVERIFIED):
        return None
    detail = end.problem or str(end.status)
    if len(hops) > 1:
        detail += f" after a redirect to {crawl.scope.short(crawl.urls[hops[-1]])}"
    return "broken-link" if end.state is State.BROKEN else "unverified-link", detail


def broken_anchors(graph: SiteGraph) -> Iterator[Finding]:
    crawl = graph.crawl
    wanted: dict[int, set[str]] = defaultdict(set)
    for record in crawl.records.values():
        if record.fragments:
            targets = record.target_ids
            for at, fragments in unpack(record.fragments):
                wanted[targets[at]].update(fragments)
    missing = {url: absent for url, fragments in wanted.items() if (absent := _absent(graph, url, fragments))}
    del wanted

    sources: dict[tuple[int, str], list[int]] = defaultdict(list)
    lacking = set(missing)
    for source, record in crawl.records.items() if lacking else ():
        if record.fragments and not lacking.isdisjoint(targets := record.target_ids):
            for at, fragments in unpack(record.fragments):
                for fragment in missing[targets[at]].intersection(fragments) if targets[at] in lacking else ():
                    sources[targets[at], fragment].append(source)
    locator = _Locator(graph, lacking, attrgetter("target", "fragment", "kind"))
    for (target, fragment), pages in sources.items():
        url = crawl.urls[target]
        yield locator.finding("broken-anchor", f"{url}#{fragment}", "no such id", pages, (url, fragment, "hyperlink"))


def _absent(graph: SiteGraph, url: int, fragments: set[str]) -> set[str]:
    """Those of the fragments that name nothing on the page where the URL lands."""
    *hops, page = (graph.crawl.records.get(hop) for hop in graph.crawl.chain(url))
    if page is None or not page.is_page or not page.anchors or page.is_partial:
        return set()
    # A redirect with a fragment of its own replaces the link's, and a refresh drops it.
    if any(hop and hop.redirect_fragment is not None for hop in hops):
        return set()
    anchors = set(unpack(page.anchors))
    return {fragment for fragment in fragments - anchors if not _finds_its_place(fragment, anchors)}


def _finds_its_place(fragment: str, anchors: set[str]) -> bool:
    # A browser drops tabs, line breaks and outer spaces from a URL; after ":~:" comes a text fragment.
    written = re.sub("[\t\r\n]", "", fragment.rstrip(" \t\r\n")).partition(":~:")[0]
    name = unquote(written)
    # Routes and key=value state are for the page's scripts.
    if name.lower() in ("", "top") or name.startswith(("!", "/")) or "=" in name:
        return True
    if lines := _LINE_RANGE.fullmatch(name):  # a source viewer's script marks them, from the first
        return lines[1] in anchors or name in anchors
    # A browser escapes spaces and non-ASCII before it looks. Markdown sanitisers prefix every id.
    escaped = "".join(c if "!" <= c <= "~" else "%" + c.encode().hex("%").upper() for c in written)
    return not anchors.isdisjoint((written, name, escaped, f"user-content-{name}"))


class _Locator:
    """Finds the links behind findings when they are asked for, unpacking each page at most once."""

    def __init__(self, graph: SiteGraph, targets: set[int], key_of: Callable[[Link], Hashable]) -> None:
        self._graph, self._targets, self._key_of = graph, targets, key_of
        self._links: dict[int, dict[Hashable, list[Link]]] = {}

    def finding(self, check: str, url: str, detail: str, sources: list[int], key: Hashable) -> Finding:
        urls = self._graph.crawl.urls
        # A page and its aliases are one place to edit.
        by_page = {urls[self._graph.landing(s)]: s for s in sorted(sources, key=urls.__getitem__, reverse=True)}
        return Finding(check, url, detail, tuple(sorted(by_page)), partial(self._find, by_page, key))

    def _find(self, sources: dict[str, int], key: Hashable, pages: Iterable[str]) -> Iterator[Link]:
        for page in filter(sources.__contains__, pages):
            source = sources[page]
            if source not in self._links:
                by_key = self._links[source] = {}
                for link in self._graph.crawl.links_on(source, self._targets):
                    by_key.setdefault(self._key_of(link), []).append(link._replace(source=page))
            yield from self._links[source].get(key, ())
