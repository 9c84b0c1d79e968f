"""Fragments that name nothing on the page that they lead to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from urllib.parse import unquote

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.edits.guesses import probable_anchors
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.referrers import Locator, is_on_machinery
from sitegraph.audit.witness import Witness
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role
from sitegraph.model.packing import unpack
from sitegraph.model.page_facts import ANY_FRAGMENT, NO_SCRIPT, SANITISED

_LINE_RANGE = re.compile(r"(L?\d+)-L?\d+")


def _is_anchor_sound(now: Witness, old: Sighting) -> bool:
    url, _, fragment = old.url.partition("#")
    record = now.crawl.records.get(now.side.landing(url))
    is_whole = record is not None and record.is_page and not record.is_partial
    if record and record.anchors and is_whole and now.is_alike and now.lands_for_good(url):
        return now.were_seen(old.sources) or unquote(fragment) in unpack(record.anchors)
    target = {now.side.ids.get(url, -1)}
    pages = (page for page in map(now.read, old.sources) if page is not None)
    links = (link for page in pages for link in now.crawl.links_on(page, target))
    return now.were_seen(old.sources) and all(link.fragment != fragment for link in links)


def _is_on_other_host(site: Context, finding: Finding) -> bool:
    return not site.graph.is_internal(site.graph.landing(site.urls.ids[finding.url.partition("#")[0]]))


@Check("broken-anchor", Severity.WARNING, order=40, noun="broken anchor", edit="Fix the anchor in {}",
       why="The link opens the top of the page instead of the part that it names.",
       remedy="Correct what follows the #, or give that part its id back.", can_pass=lambda _: True,
       is_fixed=_is_anchor_sound, is_note=_is_on_other_host)  # fmt: skip
def broken_anchors(site: Context) -> Iterator[Finding]:
    graph, crawl = site.graph, site.crawl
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
                for fragment in missing[targets[at]].keys() & fragments if targets[at] in lacking else ():
                    sources[targets[at], fragment].append(source)
    locator = Locator(graph, lacking, Role.CLICK, attrgetter("target", "fragment"))
    for (target, fragment), pages in sources.items():
        url, meant = crawl.urls[target], missing[target][fragment]
        finding = Finding(f"{url}#{fragment}", "no such id", fix=meant and f"{url}#{meant}")
        finding = locator.with_links(finding, pages, (url, fragment))
        if not is_on_machinery(graph, finding):
            yield finding


def _absent(graph: SiteGraph, url: int, fragments: set[str]) -> dict[str, str]:
    """Those of the fragments that name nothing where the URL lands, each with the anchor that it may mean."""
    *hops, page = map(graph.crawl.records.get, graph.crawl.chain(url))
    if page is None or not page.is_page or not page.anchors or page.is_partial:
        return {}
    # A redirect with a fragment of its own replaces the link's.
    if hops and any(hop and hop.redirect_fragment is not None for hop in hops):
        return {}
    # On another host, a temporary redirect may well lead to a notice or a sign-in in place of the page.
    is_detour = any(hop and hop.status not in (301, 308) for hop in hops)
    if is_detour and not graph.is_internal(graph.landing(url)):
        return {}
    names = unpack(page.anchors)
    fragments = fragments.difference(names)
    if not fragments:
        return {}
    anchors = set(names)
    absent = [] if ANY_FRAGMENT in anchors else [each for each in fragments if not _finds_its_place(each, anchors)]
    sanitised = {each: SANITISED + each for each in absent if SANITISED + each in anchors}
    return probable_anchors(absent, anchors - {NO_SCRIPT}) | sanitised if absent else {}


def _finds_its_place(fragment: str, anchors: set[str]) -> bool:
    if unquote(fragment) in anchors:
        return True
    # A browser drops tabs, line breaks and outer spaces from a URL; after ":~:" comes a text fragment.
    written = re.sub("[\t\r\n]", "", fragment.rstrip(" \t\r\n")).partition(":~:")[0]
    name = unquote(written)
    # Routes and key=value state are for the page's scripts.
    if name.lower() in ("", "top") or name.startswith(("!", "/")) or "=" in name:
        return True
    if lines := _LINE_RANGE.fullmatch(name):  # a source viewer's script marks them, from the first
        return lines[1] in anchors or name in anchors
    # A browser escapes spaces and non-ASCII before it looks.
    escaped = "".join(c if "!" <= c <= "~" else "%" + c.encode().hex("%").upper() for c in written)
    return not anchors.isdisjoint((written, name, escaped)) or (
        SANITISED + name in anchors and NO_SCRIPT not in anchors
    )
