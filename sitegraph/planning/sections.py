"""One folder of a site, as a site of its own."""

from collections.abc import Mapping
from dataclasses import replace

from sitegraph.errors import OptionError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.builder import CrawlBuilder
from sitegraph.model.crawl import Crawl
from sitegraph.model.skips import Skip
from sitegraph.urls import own_folder


def section(graph: SiteGraph, folder: str, fixes: Mapping[str, str]) -> Crawl:
    """The pages in a folder, from its own first page. What they link to elsewhere is only checked.

    So are the `fixes` of their broken links, since the section's audit can offer only URLs that it knows.
    """
    whole, urls, depths = graph.crawl, graph.crawl.urls, graph.depths
    is_inside = replace(whole, section=folder).is_in_section
    if not (pages := list(filter(is_inside, graph.pages))):
        raise OptionError(f"No page lies in {whole.scope.short(folder)}. Name a folder of the site, such as /docs/.")
    wanted = [name for page in pages for name in graph.names_of(page)] + list(filter(is_inside, whole.known))
    seen = set(wanted)
    for url in wanted:
        if record := whole.records.get(url):
            targets = record.target_ids if is_inside(url) or not record.is_page else ()
            onward = {*targets, *whole.chain(url), urls.ids.get(fixes.get(urls[url], ""), url)} - seen
            wanted += onward
            seen |= onward

    builder = CrawlBuilder(whole)
    builder.keep_only(folder, seen)
    crawl, limit = builder.crawl, whole.options.depth
    crawl.start = min(pages, key=lambda page: (own_folder(urls[page]) != folder, depths.get(page, len(urls))))
    if limit is not None:
        crawl.skipped = {u: Skip.DEPTH for u in seen if depths.get(u, 0) > limit and is_inside(u)} | crawl.skipped
    # A page that the rest of the site leads to is no orphan, though the section does not.
    only_from_outside = graph.reached - SiteGraph(crawl).reached
    builder.forget({url for url in crawl.known if graph.landing(url) in only_from_outside})
    return crawl
