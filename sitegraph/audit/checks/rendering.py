"""Links and pages that exist only once scripts have run, and so are missed by whatever runs none."""

from collections.abc import Iterator

from sitegraph.audit.finding import Finding
from sitegraph.graph.coverage import Coverage
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.links import Role
from sitegraph.words import count

_MOST_RELATED = 5


def script_only(graph: SiteGraph, pages: list[int], coverage: Coverage) -> Iterator[Finding]:
    if not graph.crawl.options.render:
        return
    urls = graph.crawl.urls
    without_scripts = graph.depths_by(lambda page: _clicks(graph, page, by_script=False))
    for page in pages:
        if coverage.is_whole and page in graph.depths and page not in without_scripts:
            yield Finding("script-only-page", urls[page], "every path to it needs a link that a script makes")
        written = {page, *graph.landings(_clicks(graph, page, by_script=False))}
        landings = dict.fromkeys(graph.landings(_clicks(graph, page, by_script=True)))
        if made := [urls[url] for url in landings if url not in written and graph.is_internal(url)]:
            detail = f"only scripts link it to {count(len(made), 'page')}"
            yield Finding("script-only-links", urls[page], detail, related=tuple(made[:_MOST_RELATED]))


def _clicks(graph: SiteGraph, page: int, *, by_script: bool) -> list[int]:
    records = filter(None, map(graph.crawl.records.get, graph.names_of(page)))
    return [
        target
        for record in records
        if record.redirect is None
        for (target, role), is_made in zip(record.edges(), record.scripted or bytes(len(record.roles)), strict=True)
        if role & Role.CLICK and is_made == by_script
    ]
