"""Sites that might be: a part of one, or one with edits made."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sitegraph.errors import OptionError
from sitegraph.graph.lookup import find_number, find_page
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.builder import CrawlBuilder
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Role
from sitegraph.model.skips import Skip
from sitegraph.urls import own_folder

Edits = Iterable[Sequence[str]] | Mapping[str, str | Iterable[str]]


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
            wanted += (onward := {*targets, *whole.chain(url), urls.ids.get(fixes.get(urls[url], ""), url)} - seen)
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


def edited(graph: SiteGraph, add: Edits, remove: Edits | str) -> Crawl:
    """With links added and removed, and pages deleted."""
    whole, builder = graph.crawl, CrawlBuilder(graph.crawl)
    (added, lone), (removed, deleted) = _read_edits(graph, add), _read_edits(graph, remove)
    if lone:
        raise OptionError('what_if adds links, each a page and a target, as in add=[("/", "/offers/")].')
    for page, target in removed:
        if not (ends := {url for url in graph.linked(page, Role.ANY) if graph.landing(url) == graph.landing(target)}):
            source, end = (whole.scope.short(whole.urls[url]) for url in (page, target))
            raise OptionError(f"{source} has no link to {end} to remove. site.explain shows who links to it.")
        for name in graph.names_of(page):
            builder.remove_links(name, ends)
    for page, target in added:
        builder.add_link(page, target)
    for page in deleted:
        if page == graph.start:
            raise OptionError("The start page cannot be removed. Remove its links instead.")
        for name in graph.names_of(page):
            builder.remove_page(name)
    # A page that loses its path is known to exist: it was crawled.
    for page in (graph.reached - SiteGraph(builder.crawl).reached).intersection(graph.pages):
        builder.make_known(page, "the crawl")
    return builder.crawl


def _read_edits(graph: SiteGraph, edits: Edits | str) -> tuple[list[tuple[int, int]], list[int]]:
    """The links, and the pages that are named alone."""
    items: Iterable[Sequence[str]]
    if isinstance(edits, Mapping):
        items = [(page, end) for page, ends in edits.items() for end in ([ends] if isinstance(ends, str) else ends)]
    else:
        is_one = isinstance(edits, str | tuple) and edits and isinstance(edits[0], str)
        items = [edits] if is_one else list(edits)  # type: ignore[list-item]
    for item in items:
        if not isinstance(item, str) and not (isinstance(item, Sequence) and len(item) >= 2):
            raise OptionError(f'{item!r} is no link. Give a page and a target, as in [("/", "/offers/")].')
    links = [(find_page(graph, item[0]), find_number(graph, item[1])) for item in items if not isinstance(item, str)]
    return links, [find_page(graph, item) for item in items if isinstance(item, str)]
