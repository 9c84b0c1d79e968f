"""Links and pages that exist only once scripts have run, and so are missed by whatever runs none."""

from collections.abc import Iterator

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.witness import Witness
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role
from sitegraph.words import count

_MOST_RELATED = 5


def _has_written_path(now: Witness, old: Sighting) -> bool:
    is_whole = now.site.coverage.is_whole
    return now.read_page_is(old, lambda page: is_whole and page in now.site.public and page in now.graph.depths)


@Check("script-only-page", Severity.INFO, order=250, noun="script-only page", edit="Link in plain HTML to {}",
       why="Crawlers that run no scripts, as many search engines' do, find no path to it.",
       remedy="Link to it in the HTML that the server sends, or render the site ahead of time.", needs="render",
       is_fixed=_has_written_path)  # fmt: skip
def script_only_pages(site: Context) -> Iterator[Finding]:
    without_scripts = site.graph.depths_by(lambda page: _clicks(site.graph, page, by_script=False))
    for page in site.public if site.coverage.is_whole else ():
        if page in site.graph.depths and page not in without_scripts:
            yield Finding(site.urls[page], "every path to it needs a link that a script makes")


@Check("script-only-links", Severity.INFO, order=260, noun="script-linking page",
       edit="Put the links that scripts make into the HTML of {}",
       why="Some of its links exist only once scripts have run, so crawlers that run none miss them.",
       remedy="Put those links in the HTML that the server sends.", needs="render",
       is_fixed=lambda now, old: now.read_page_is(old, now.site.public.__contains__))  # fmt: skip
def script_only_links(site: Context) -> Iterator[Finding]:
    graph, urls = site.graph, site.urls
    for page in site.public:
        written = {page, *graph.landings(_clicks(graph, page, by_script=False))}
        landings = dict.fromkeys(graph.landings(_clicks(graph, page, by_script=True)))
        if made := [urls[url] for url in landings if url not in written and graph.is_internal(url)]:
            detail = f"only scripts link it to {count(len(made), 'page')}"
            yield Finding(urls[page], detail, related=tuple(made[:_MOST_RELATED]))


def _clicks(graph: SiteGraph, page: int, *, by_script: bool) -> list[int]:
    records = filter(None, map(graph.crawl.records.get, graph.names_of(page)))
    return [
        target
        for record in records
        if record.redirect is None
        for (target, role), is_made in zip(record.edges(), record.scripted or bytes(len(record.roles)), strict=True)
        if role & Role.CLICK and is_made == by_script
    ]
