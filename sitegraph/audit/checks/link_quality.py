"""Links that work, as search engines read them: their words, their marks, and where they come from."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.edits.grouping import first_link
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.referrers import VISITED, Locator, findings_for
from sitegraph.audit.witness import Witness
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.model.record import State
from sitegraph.model.weak_links import Weakness, weak_links_of
from sitegraph.urls import host_of, path_of

_WORSE = ("broken-link", "redirect-loop", "soft-404")
_STAGING = re.compile(r"(?:^|[.-])(?:staging|stg|uat|preprod)\d*[.-]")
_MAY_BE_STAGING = re.compile(r"(?:stage|dev|test|preview)\d*\.")  # or a portal for developers, or a theatre
_NOT_PUBLIC = re.compile(r"(?:^|\.)(?:localhost|local|test|invalid)$|^127\.")


@per_graph
def _weak_links(graph: SiteGraph) -> dict[Weakness, dict[int, list[int]]]:
    """For each weakness, the URLs that are linked so, each with the pages that do it."""
    crawl, pairs_in = graph.crawl, {}
    found: dict[Weakness, dict[int, list[int]]] = {weakness: defaultdict(list) for weakness in Weakness}
    for source, record in crawl.records.items():
        if record.weak_links:
            if record.weak_links not in pairs_in:  # a template's are the same on every page
                pairs_in[record.weak_links] = weak_links_of(record)
            for weakness, url in pairs_in[record.weak_links]:
                if (target := crawl.urls.ids.get(url, -1)) in record.target_ids:  # a what-if may have removed it
                    found[weakness][target].append(source)
    return found


def _findings(site: Context, weakness: Weakness, detail: str, matters: Callable[[int], bool]) -> Iterator[Finding]:
    """Of the links that content holds. `matters` is asked about where each lands."""
    graph, linked = site.graph, _weak_links(site.graph)[weakness]
    locator = Locator(graph, set(linked), Role.CLICK, lambda link: weakness.marks(link) and link.target)
    for target, holders in linked.items():
        landing, url = graph.landing(target), site.urls[target]
        pages = [page for page in holders if _is_content(site, page) and graph.landing(page) != landing]
        if pages and matters(landing):
            yield locator.with_links(Finding(url, detail), pages, url)


def _is_content(site: Context, url: int) -> bool:
    return site.kinds.of(site.graph.landing(url)) is Kind.CONTENT


def _is_live(site: Context, url: int) -> bool:
    """A page or a file. The icon of a basket or a search box is no concern of search engines."""
    record = site.crawl.records.get(url)
    return record is not None and record.state is State.OK and site.kinds.of(url) is not Kind.UTILITY


def _were_all_judged(site: Context) -> bool:
    records = site.crawl.records
    return site.has_all_answers and all(records[page].weak_links is not None for page in site.kinds.content)


def _is_mended(weakness: Weakness, now: Witness, old: Sighting) -> bool:
    def is_sound(source: str) -> bool:
        if (page := now.read(source)) is None:
            return now.is_gone(source)
        links = now.crawl.links_on(page, {now.side.ids.get(old.url, -1)})
        is_judged = now.crawl.records[page].weak_links is not None
        return is_judged and not any(link.kind == "hyperlink" and weakness.marks(link) for link in links)

    return all(map(is_sound, old.sources))


@Check("tracked-link", Severity.INFO, order=222, noun="tracked link", edit="Take the tracking parameters out of {}",
       why="Analytics counts the click as a new visit from a campaign, and search engines meet a second URL.",
       remedy="Link to the URL without them.", is_advice=True, yields_to=_WORSE, can_pass=_were_all_judged,
       is_fixed=partial(_is_mended, Weakness.TRACKED))  # fmt: skip
def tracked_links(site: Context) -> Iterator[Finding]:
    return _findings(site, Weakness.TRACKED, "a tracking parameter", site.graph.is_internal)


@Check("nofollow-link", Severity.INFO, order=224, noun="nofollow link", edit="Take nofollow off {}",
       why="It asks search engines not to follow a link to your own content.",
       remedy="Take nofollow out of its rel.", is_advice=True, can_pass=_were_all_judged,
       is_fixed=partial(_is_mended, Weakness.NOFOLLOW))  # fmt: skip
def nofollow_links(site: Context) -> Iterator[Finding]:
    """A link that reaches content only through a redirect, as a forum's "last post" does, is rightly nofollow."""
    found = _findings(site, Weakness.NOFOLLOW, "nofollow", site.public.__contains__)
    return (each for each in found if site.crawl.records[site.urls.ids[each.url]].is_page)


@Check("empty-link-text", Severity.INFO, order=296, noun="textless link",
       edit="Add anchor text or alt text to {}",
       why="Search engines and screen readers have nothing to tell them where it leads.",
       remedy="Give the link words, or its image alt text.", is_advice=True, yields_to=_WORSE,
       can_pass=_were_all_judged, is_fixed=partial(_is_mended, Weakness.NO_TEXT))  # fmt: skip
def empty_link_texts(site: Context) -> Iterator[Finding]:
    return _findings(site, Weakness.NO_TEXT, "no text or alt text", partial(_is_live, site))


@Check("vague-link-text", Severity.INFO, order=298, noun="vague link", edit="Write descriptive anchor text for {}",
       why="Search engines learn what a page is about from the words that link to it.",
       remedy="Make the words that name the target the link.", is_advice=True, yields_to=_WORSE,
       can_pass=_were_all_judged, is_fixed=partial(_is_mended, Weakness.VAGUE))  # fmt: skip
def vague_link_texts(site: Context) -> Iterator[Finding]:
    return _findings(site, Weakness.VAGUE, 'only "click here" or the like', partial(_is_live, site))


@Check("staging-link", Severity.INFO, order=205, noun="staging link", edit="Use the live site's URL in {}",
       why="It leads visitors and search engines to a working copy of the site, which most cannot open.",
       remedy="Link to the live site.", is_advice=True, yields_to=("broken-link", "local-link"),
       is_fixed=Witness.is_unlinked)  # fmt: skip
def staging_links(site: Context) -> Iterator[Finding]:
    """Another site's staging host may well be meant, so the host's name must be backed by a second sign."""
    graph, scope = site.graph, site.crawl.scope
    own = host_of(scope.prefix).removeprefix("www.")
    if _STAGING.search(own):
        return
    is_public = not site.crawl.has_address or not _NOT_PUBLIC.search(own)
    is_suspect = cache(lambda host: _STAGING.search(host) or _MAY_BE_STAGING.match(host) or _NOT_PUBLIC.search(host))
    faults = {}
    for number, url in enumerate(site.urls):
        if url.startswith(scope.prefix) or not is_suspect(host := host_of(url)) or host.removeprefix("www.") == own:
            continue
        twin = graph.landing(site.urls.ids.get(scope.origin + path_of(url), -1))
        has_twin = _is_live(site, twin)
        is_our_path, is_our_domain = has_twin and twin != graph.start, host.endswith("." + own)
        if _STAGING.search(host):
            is_ours = is_our_domain or is_our_path or bool(_NOT_PUBLIC.search(host))
        else:
            is_ours = is_our_path and (is_our_domain or (is_public and bool(_NOT_PUBLIC.search(host))))
        if is_ours:
            faults[number] = Finding(url, f"on {host}", fix=site.urls[twin] if has_twin else "")
    for finding in findings_for(graph, faults, VISITED):
        link = first_link(finding)
        # A link that shows its address, as in instructions for developers, is meant.
        if link and host_of(finding.url) not in link.text:
            yield finding
