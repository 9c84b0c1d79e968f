"""Links that work for no visitor, as can be told without a request."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from ipaddress import ip_address
from urllib.parse import unquote

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.holders import places_to_edit
from sitegraph.audit.referrers import VISITED, Locator, is_on_machinery, linking_to
from sitegraph.audit.witness import Witness
from sitegraph.masking import masked
from sitegraph.model.links import Link, Role
from sitegraph.model.record import Record, State
from sitegraph.model.unusable_links import Flaw, UnusableLink, meant_scheme, unusable_links_of
from sitegraph.urls import canonical, host_of, is_ip_address, origin_of, path_of

_ANY_USE = VISITED | Role.CANONICAL | Role.ALTERNATE
# RFC 6761, 6762 and 8375, and the names that networks give themselves.
_OWN_COMPUTER = re.compile(r"(?:^|\.)localhost$|^127(?:\.\d+){3}$|^0\.0\.0\.0$|^::1?$")
_PRIVATE_NAME = re.compile(r"\.(?:local|localdomain|internal|lan|home\.arpa)$")
_NAMES_OWN_COMPUTER = re.compile(r"\blocalhost\b|\b127\.0\.0\.1\b|\b0\.0\.0\.0\b|^:\d+", re.I)


@lru_cache(maxsize=4096)
def _why_not_public(host: str) -> str:
    if _OWN_COMPUTER.search(host):
        return "on the visitor's own computer"
    if is_ip_address(host):
        return "" if ip_address(host).is_global else "a private address"
    if _PRIVATE_NAME.search(host):
        return "a private address"
    return "a host name with no domain" if re.fullmatch(r"[\w-]+", host) else ""


def _is_public(site: Context) -> bool:
    """A folder that does not say where it is published is taken to be."""
    return not _why_not_public(host_of(site.crawl.scope.prefix))


def _shows_its_address(link: Link) -> bool:
    """As in a tutorial, whose reader has just started that server."""
    host = host_of(link.target)
    is_shown = re.search(rf"(?<![\w.-]){re.escape(host)}(?![\w-])", link.text, re.I)
    if is_shown and _why_not_public(host) == "a host name with no domain":
        is_shown = re.search(rf"//{re.escape(host)}|{re.escape(host)}[:/]", link.text, re.I)  # and not just the word
    return link.kind == "hyperlink" and bool(is_shown or _NAMES_OWN_COMPUTER.search(link.text))


@Check("local-link", Severity.WARNING, order=55, noun="local link", edit="Use a public address in place of {}",
       why="It works only on its author's computer or network.",
       remedy="Link to the published URL. In a tutorial, make the address itself the link's text.",
       yields_to=("broken-link",), can_pass=_is_public,
       is_fixed=lambda now, old: now.is_unlinked(old, _ANY_USE))  # fmt: skip
def local_links(site: Context) -> Iterator[Finding]:
    graph, urls, scope = site.graph, site.urls, site.crawl.scope
    others = (number for number, url in enumerate(urls) if not url.startswith(scope.prefix)) if _is_public(site) else ()
    faults = {url: why for url in others if (why := _why_not_public(host_of(urls[url])))}
    locator = Locator(graph, set(faults), _ANY_USE, lambda link: not _shows_its_address(link) and link.target)
    for target, pages in linking_to(graph, faults, _ANY_USE).items():
        url = urls[target]
        holding = locator.with_links(Finding(url, faults[target]), pages, url)
        if unmeant := [page for page in pages if next(holding.find_links([urls[graph.landing(page)]]), None)]:
            finding = locator.with_links(Finding(url, faults[target], fix=_own_url(site, url)), unmeant, url)
            if not is_on_machinery(graph, finding):
                yield finding


def _own_url(site: Context, url: str) -> str:
    """The live URL of the site that has the same path. Any site has a root, so that is no sign."""
    twin = site.graph.landing(site.urls.ids.get(site.crawl.scope.origin + path_of(url), -1))
    record = site.crawl.records.get(twin)
    return site.urls[twin] if record and record.state is State.OK and url != origin_of(url) + "/" else ""


def _unusable_on(record: Record) -> list[UnusableLink]:
    """Less those that show a path or a pattern for the reader to fill in. A slip is one whatever its text."""

    def is_shown(link: UnusableLink) -> bool:
        address = unquote(link.href.strip()).removesuffix("/")
        return link.flaw in (Flaw.FILE, Flaw.NO_URL) and link.kind == "hyperlink" and address in unquote(link.text)

    links = (link for link in unusable_links_of(record) if not is_shown(link))
    return [link._replace(href=masked(link.href), text=masked(link.text)) for link in links]


def _was_recorded(site: Context) -> bool:
    return all(site.crawl.records[page].unusable_links is not None for page in site.graph.pages)


def _is_rewritten(now: Witness, old: Sighting) -> bool:
    records = [now.crawl.records[page] for page in map(now.read, old.sources) if page is not None]
    return now.were_seen(old.sources) and all(record.unusable_links is not None for record in records)


@Check("malformed-link", Severity.WARNING, order=56, noun="malformed link", edit="Correct the link {}",
       why="It is no address that a visitor's browser can open.",
       remedy="Write a whole http or https URL, or a path on the site.", can_pass=_was_recorded,
       is_fixed=_is_rewritten)  # fmt: skip
def malformed_links(site: Context) -> Iterator[Finding]:
    """Under the href, since it has no URL."""
    graph, urls = site.graph, site.urls
    found: dict[tuple[str, Flaw], dict[str, list[Link]]] = defaultdict(dict)
    for source, record in site.crawl.records.items():
        if record.unusable_links:
            page, on_page = urls[graph.landing(source)], defaultdict(list)
            for href, flaw, kind, text, line in _unusable_on(record):
                on_page[href.strip(), flaw].append(
                    Link(page, href.strip(), href, kind, text, rel="", fragment="", line=line)
                )
            for key, links in on_page.items():
                found[key][page] = links
    for (href, flaw), by_page in found.items():
        holders = [urls.ids[page] for page in sorted(by_page)]
        places = places_to_edit(graph, holders, partial(_texts, site, by_page))
        sources = tuple(map(urls.__getitem__, places))
        finding = Finding(href, flaw.value, sources, partial(_links_on, by_page), fix=_corrected(href, flaw))
        if not is_on_machinery(graph, finding):
            yield finding


def _texts(site: Context, by_page: dict[str, list[Link]], page: int) -> set[str]:
    return {link.text for link in by_page[site.urls[page]]}


def _links_on(by_page: dict[str, list[Link]], pages: Iterable[str]) -> Iterator[Link]:
    return (link for page in pages for link in by_page.get(page, ()))


def _corrected(href: str, flaw: Flaw) -> str:
    scheme, _, rest = href.partition(":")
    meant = meant_scheme(scheme.lower()) if flaw is Flaw.SCHEME else ""
    return f"{meant}:{rest}" if meant == "mailto" or (meant and canonical(f"{meant}:{rest}")) else ""
