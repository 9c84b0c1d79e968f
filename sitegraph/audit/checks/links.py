"""Links to edit: those that fail, that redirect, or that load something insecurely."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from sitegraph.audit.check import Check
from sitegraph.audit.checks.redirect_rules import is_rule_gone, with_rules
from sitegraph.audit.context import Context, is_error_page
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.referrers import VISITED, findings_for, is_on_machinery, linking_to, with_sources
from sitegraph.audit.witness import Witness
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.kinds.red_links import red_links_on
from sitegraph.kinds.url_conventions import hint, is_wiki_machinery
from sitegraph.model.hosting import RuleFault
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.model.record import Failure, State
from sitegraph.urls import canonical, could_be_page, host_of

_LOADED = Role.ASSET | Role.FREE
_ONLY_ADVERTISED = ("share", "feed")
_OF_ANY_HOST = re.compile(r"(?:index\.html|(?:favicon|apple-touch-icon)[^/]*)?")
_WORSE_THAN_A_REDIRECT = ("soft-404", "mixed-content")


def _works_or_is_unlinked(now: Witness, old: Sighting) -> bool:
    return now.works(old.url) or now.is_unlinked(old)


def _and_listed(site: Context, linked: Iterable[Finding], faults: Mapping[int, Finding]) -> Iterable[Finding]:
    """With the faults of listed URLs that nothing links to."""
    listed = {site.urls[url]: faults[url] for url in faults.keys() & site.crawl.listed.keys() - site.sent_home}
    return (listed | {finding.url: finding for finding in linked}).values()


@Check("broken-link", Severity.ERROR, order=20, noun="broken link", edit="Fix or remove the link to {}",
       why="Visitors who follow it get an error, or a page lacks an image, a script or a style.",
       remedy="Correct or remove the link, or restore what it leads to.", can_pass=lambda site: site.has_all_answers,
       is_fixed=_works_or_is_unlinked)  # fmt: skip
def broken_links(site: Context) -> Iterable[Finding]:
    """Under the URL as linked, which is the one to edit, wherever its redirects end."""
    return (each for each in findings_for(site.graph, site.links.broken, VISITED) if not _is_by_design(site, each))


@Check("broken-utility-link", Severity.INFO, order=215, noun="broken utility link",
       edit="Fix or remove the link to {}",
       why="Only utility pages or URL variants link to it, so few visitors will meet the error.",
       remedy="Correct the link, if it is yours and not your software's.",
       yields_to=("listed-broken",), can_pass=lambda _: False, is_fixed=_works_or_is_unlinked)  # fmt: skip
def broken_utility_links(site: Context) -> Iterable[Finding]:
    found = with_sources(site.graph, site.links.broken, VISITED) if site.machinery else ()
    own = (each for each in found if is_on_machinery(site.graph, each) and each.failure is not Failure.MISSING_PAGE)
    return (each for each in own if not _is_by_design(site, each))


def _is_by_design(site: Context, finding: Finding) -> bool:
    """A wiki answers 404 for a special list with no rows, and for a page that a tab only invites one to write."""
    if finding.status != 404:
        return False
    if is_error_page(finding.url) and all(map(is_error_page, finding.sources)):
        return True  # a theme gives the error page a switch to its other languages, as it does every page
    url = site.urls.ids[finding.url]
    holders = [site.crawl.records[site.urls.ids[source]] for source in finding.sources]
    if is_wiki_machinery(finding.url):
        return not any(url in red_links_on(record) for record in holders)
    return all(url in map(record.target_ids.__getitem__, signs_of(record).invited) for record in holders)


def _is_tool(site: Context, url: int) -> bool:
    """A link to sign in, edit or buy may well turn a stranger away, or send one elsewhere."""
    landing, named = site.graph.landing(url), hint(site.urls[url])
    if kind := site.kinds.of(landing):
        return kind is Kind.UTILITY or is_wiki_machinery(site.urls[url])
    return site.graph.is_internal(url) and named is not None and named.is_tool


@Check("listed-broken", Severity.WARNING, order=110, noun="broken listed URL", edit="Redirect or restore {}",
       why="Your list says that people come to this URL, and they now get an error.",
       remedy="Redirect it to the page that replaced it.", yields_to=("broken-link",), is_fixed=_works_or_is_unlinked,
       can_pass=lambda site: site.has_all_answers and bool(site.crawl.listed))  # fmt: skip
def broken_listed_urls(site: Context) -> Iterable[Finding]:
    return _and_listed(site, (), site.links.broken)


@Check("redirect-loop", Severity.ERROR, order=30, noun="redirect loop", edit="End the redirect loop at {}",
       why="The redirects never end, so browsers give up with an error.",
       remedy="Correct the server's rule that sends visitors back.", can_pass=lambda site: site.has_all_answers,
       is_fixed=lambda now, old: _works_or_is_unlinked(now, old) or is_rule_gone(now, old))  # fmt: skip
def redirect_loops(site: Context) -> Iterable[Finding]:
    linked = _and_listed(site, findings_for(site.graph, site.links.looping, VISITED), site.links.looping)
    return with_rules(site, linked, RuleFault.LOOP)


@Check("unverified-link", Severity.INFO, order=210, noun="unverified link", edit="Check by hand {}",
       why="The server would not say whether it is there.",
       remedy="Open it in a browser.", can_pass=lambda _: True, is_fixed=_works_or_is_unlinked)  # fmt: skip
def unverified_links(site: Context) -> Iterable[Finding]:
    denied = {url for url, each in site.links.unverified.items() if each.status in (401, 403) and _is_tool(site, url)}
    unverified = {url: finding for url, finding in site.links.unverified.items() if url not in denied}
    return _and_listed(site, findings_for(site.graph, unverified, VISITED), unverified)


def _answers_truly(now: Witness, old: Sighting) -> bool:
    # A crawl that was stopped never asked for a made-up URL to compare with.
    return now.is_gone(old.url) or (now.was_examined(old.url) and not now.crawl.stopped) or now.is_unlinked(old)


@Check("soft-404", Severity.WARNING, order=50, noun="suspected soft 404", edit="Restore the page or answer 404 at {}",
       why="It seems to be missing but does not answer 404, which hides broken links "
           "and wastes search engines' visits.",
       remedy="Have the server answer 404 or 410, and correct the links to it.",
       can_pass=lambda site: site.has_all_answers, is_fixed=_answers_truly)  # fmt: skip
def soft_404s(site: Context) -> Iterable[Finding]:
    """A server that answers every URL with a page does so for a missing image or script too."""
    graph, urls = site.graph, site.urls
    answered = (url for url, record in site.crawl.records.items() if record.is_page and not record.is_read)
    suspects = (url for url in answered if not could_be_page(urls[url]) and graph.is_internal(url))
    files = {url: Finding(urls[url], "answers with a web page in place of the file") for url in suspects}
    known = (site.missing[url] for url in site.missing.keys() & site.crawl.known.keys() - site.sent_home)
    found = (*known, *findings_for(graph, files, Role.ASSET), *findings_for(graph, site.missing, Role.PAGE))
    return {finding.url: finding for finding in found}.values()


def _is_shortened(now: Witness, old: Sighting) -> bool:
    return now.works(old.url, most_redirects=1) or now.is_unlinked(old) or is_rule_gone(now, old)


@Check("redirect-chain", Severity.WARNING, order=130, noun="redirect chain", edit="Shorten the redirects from {}",
       why="Each further redirect keeps visitors waiting, and search engines follow only a few.",
       remedy="Link to the final URL, and have the first redirect lead straight there.",
       yields_to=_WORSE_THAN_A_REDIRECT, can_pass=lambda site: site.has_all_answers,
       is_fixed=_is_shortened)  # fmt: skip
def redirect_chains(site: Context) -> Iterable[Finding]:
    long = ((url, detour) for url, detour in site.links.detours.items() if len(detour.hops) > 2)
    chains = {url: Finding(site.urls[url], detour.route, fix=detour.instead) for url, detour in long}
    return with_rules(site, _and_listed(site, _linked_within_site(site, chains), chains), RuleFault.CHAIN)


@Check("redirected-link", Severity.INFO, order=220, noun="redirected link", edit="Update the link to {}",
       why="It works, but each visitor waits for a redirect.",
       remedy="Link to the final URL.", yields_to=_WORSE_THAN_A_REDIRECT, can_pass=lambda site: site.has_all_answers,
       is_fixed=lambda now, old: now.works(old.url, most_redirects=0) or now.is_unlinked(old))  # fmt: skip
def redirected_links(site: Context) -> Iterable[Finding]:
    """One temporary redirect, as to a sign-in page or the latest version, is there to be linked to."""
    moved = {}
    for url, detour in site.links.detours.items():
        if detour.instead and (len(detour.hops) == 2 or not site.graph.is_internal(url)):
            status = detour.first if isinstance(detour.first, int) else None
            moved[url] = Finding(site.urls[url], str(detour.first), fix=detour.instead, status=status)
    elsewhere = {url: finding for url, finding in moved.items() if not site.graph.is_internal(url)}
    return [*_linked_within_site(site, moved), *findings_for(site.graph, elsewhere, VISITED)]


def _linked_within_site(site: Context, redirects: Mapping[int, Finding]) -> Iterable[Finding]:
    is_internal, detours = site.graph.is_internal, site.links.detours
    own = (url for url in redirects if is_internal(url) and is_internal(detours[url].hops[-1]))
    return findings_for(site.graph, {url: redirects[url] for url in own if not _is_tool(site, url)}, VISITED)


def _has_base_path(site: Context) -> bool:
    return site.crawl.is_folder and site.crawl.scope.prefix != site.crawl.scope.origin + "/"


@Check("missing-base", Severity.WARNING, order=60, noun="link without the base path", edit="Add the base path to {}",
       why="It starts at the host's root and so leaves the site, though the site has that very path.",
       remedy="Put the site's base path before it, or make it relative.", can_pass=_has_base_path,
       yields_to=("broken-link",), is_fixed=Witness.is_unlinked)  # fmt: skip
def missing_bases(site: Context) -> Iterator[Finding]:
    """A folder published at /docs/ that links to /usage/ for /docs/usage/. The rest of its host is not in view."""
    return (finding for finding in _leaving_base(site) if finding.fix)


@Check("outside-base", Severity.INFO, order=208, noun="unchecked path", edit="Check by hand {}",
       why="It leads out of the site's base path, so it works only if something else on that host answers there.",
       remedy="If it is meant, write the whole URL. If not, correct or remove it.", can_pass=_has_base_path,
       yields_to=("broken-link", "unverified-link"), is_fixed=_works_or_is_unlinked)  # fmt: skip
def outside_bases(site: Context) -> Iterator[Finding]:
    """Only a note, since on a shared host such as GitHub Pages /press/ may well be another of the owner's sites."""
    return (finding for finding in _leaving_base(site) if not finding.fix)


def _leaving_base(site: Context) -> Iterator[Finding]:
    """Links by a path to the rest of the host, each with the page of that path under the base, if there is one."""
    graph, crawl, scope = site.graph, site.crawl, site.crawl.scope
    faults, root = {}, scope.origin + "/"
    outside = (number for number, url in enumerate(crawl.urls) if url.startswith(root) and not graph.is_inside(number))
    for url in outside if _has_base_path(site) else ():
        path = crawl.urls[url].removeprefix(root)
        is_elsewhere = url in crawl.records and url not in site.links.failing  # --external found it there
        if not is_elsewhere and not _OF_ANY_HOST.fullmatch(path):
            meant = crawl.records.get(graph.landing(crawl.urls.ids.get(scope.prefix + path, -1)))
            fix = scope.prefix + path if meant and meant.state is State.OK else ""
            faults[url] = Finding(crawl.urls[url], f"outside {scope.short(scope.prefix)}", fix=fix)
    for finding in findings_for(graph, faults, VISITED):
        if any(not canonical(link.href) for link in finding.find_links(finding.sources)):  # a whole URL is meant
            yield finding


def _is_secure(site: Context) -> bool:
    return site.crawl.scope.prefix.startswith("https:")


@Check("mixed-content", Severity.WARNING, order=70, noun="mixed-content link", edit="Use https for {}",
       why="Browsers block or rewrite what an https page loads over http.",
       remedy="Load it over https.", can_pass=_is_secure,
       is_fixed=lambda now, old: now.is_unlinked(old, _LOADED))  # fmt: skip
def mixed_content(site: Context) -> Iterator[Finding]:
    graph, urls = site.graph, site.urls
    if not _is_secure(site):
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
    faults = {url: Finding(urls[url], "loaded over http", fix=_over_https(graph, url)) for url in sources}
    yield from with_sources(graph, faults, _LOADED, sources)  # a sign-in form has the most to lose by it


def _is_local(host: str) -> bool:
    """Browsers trust these without TLS (Secure Contexts §3.1)."""
    return host in ("localhost", "::1") or host.startswith("127.") or host.endswith(".localhost")


def _over_https(graph: SiteGraph, url: int) -> str:
    """For the site's own files. Another host may have no https."""
    crawl, record = graph.crawl, graph.crawl.records.get(graph.landing(url))
    is_sound = graph.is_internal(url) and record and record.state is State.OK
    return crawl.scope.respell(crawl.urls[url]) if is_sound else ""
