"""A folder's own redirects, in its host's rules and in stubs, whether or not anything links to them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.referrers import VISITED, linking_to
from sitegraph.audit.witness import Witness
from sitegraph.model.hosting import RuleFault
from sitegraph.model.record import State


def is_rule_gone(now: Witness, old: Sighting) -> bool:
    """A complete crawl of a folder judges every rule, and asks for the URL of each that has no pattern."""
    is_judged = now.crawl.hosting is not None and now.site.coverage.complete
    return is_judged and not old.sources and now.side.record(old.url) is None


@Check("broken-redirect", Severity.WARNING, order=105, noun="broken redirect", edit="Fix or remove the redirect at {}",
       why="Visitors who come by the old URL are sent on to an error.",
       remedy="Have it lead to a page that exists.", yields_to=("sitemap-broken", "listed-broken"),
       can_pass=lambda site: site.crawl.hosting is not None and site.has_all_answers,
       is_fixed=lambda now, old: now.works(old.url) or is_rule_gone(now, old))  # fmt: skip
def broken_redirects(site: Context) -> Iterable[Finding]:
    found = {finding.url: finding for finding in _of_rules(site, RuleFault.DEAD)}
    for url, line in _unlinked_redirects(site, site.links.broken.keys()):
        end, short = site.crawl.chain(url)[-1], site.crawl.scope.short
        # A rule that answers 404 or 410 by name says that the page is meant to be gone.
        if not (site.crawl.hosting and site.crawl.hosting.is_by_rule(end)):
            detail = f"{site.links.broken[end].detail} at {short(site.urls[end])}"
            found.setdefault(site.urls[url], Finding(site.urls[url], detail, line=line))
    return found.values()


def with_rules(site: Context, linked: Iterable[Finding], fault: RuleFault) -> Iterable[Finding]:
    """With the rules that have the fault. A finding that is about links names the rule in its detail."""
    found = {finding.url: finding for finding in _of_rules(site, fault)}
    for url, line in _unlinked_redirects(site, site.links.looping.keys() if fault is RuleFault.LOOP else ()):
        found.setdefault(site.urls[url], replace(site.links.looping[url], line=line))
    answerers = site.crawl.hosting.by_url if site.crawl.hosting else {}
    for finding in linked:
        rule = answerers.get(site.urls.ids[finding.url])
        place = f"{rule.file.rpartition('../')[2]}:{rule.line}: " if rule and rule.line else ""
        found[finding.url] = replace(finding, detail=place + finding.detail)
    return found.values()


def _of_rules(site: Context, fault: RuleFault) -> Iterator[Finding]:
    for rule in site.crawl.hosting.answerers if site.crawl.hosting else ():
        if rule.fault is fault:
            yield Finding(site.urls[rule.url], rule.detail, line=rule.line)


def _unlinked_redirects(site: Context, among: Iterable[int]) -> Iterator[tuple[int, int | None]]:
    """Stubs, and rules with their lines. Only the crawl has followed these into a stub, or to another host."""
    crawl, lines = site.crawl, dict[int, int | None]()
    if not crawl.hosting:
        return
    for url in among:
        record, rule = crawl.records[url], crawl.hosting.by_url.get(url)
        if rule and rule.is_own_url and record.state is State.REDIRECT:
            lines[url] = rule.line
        elif record.state is State.REDIRECT and record.status == 200 and crawl.is_on_disk(crawl.urls[url]):
            lines[url] = None
    linked = linking_to(site.graph, (url for url in lines if lines[url] is None), VISITED)
    yield from ((url, line) for url, line in lines.items() if url not in linked)
