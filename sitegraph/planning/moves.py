"""New URLs for pages and folders."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sitegraph.errors import OptionError
from sitegraph.graph.lookup import find_page, find_url
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.builder import CrawlBuilder
from sitegraph.model.crawl import Crawl
from sitegraph.urls import Place, folders_above, own_folder
from sitegraph.words import clip, described


def moved(site: SiteGraph, move: object) -> Crawl:
    """Of two lines that name a page, the first counts."""
    if not isinstance(move, Mapping) or not all(isinstance(each, str) for pair in move.items() for each in pair):
        raise OptionError(f'move takes old and new paths, as in {{"/blog/*": "/news/*"}}, not {described(move)}.')
    crawl, moves, parents = site.crawl, dict[str, str](), []
    heads = {own_folder(crawl.urls[page]): page for page in reversed(site.pages)}
    for old, new in move.items():
        found = {was: now for was, now in _urls(site, old, new) if was != now and was not in moves}
        moves |= found
        # Breadcrumbs and menus still say where it lay, so its top page is put under the one above its new place.
        if (top := min(found, key=len, default=None)) and _above(top) != _above(found[top]):
            parent = next((heads[folder] for folder in _above(found[top]) if folder in heads), site.start)
            parents.append((found[top] + "$", crawl.urls[parent]))
    taken = {crawl.urls[name] for page in site.pages for name in site.names_of(page)}
    for url in moves.values():
        if url in taken or crawl.scope.place(url) is not Place.INSIDE:
            name = clip(crawl.scope.short(url), 100)
            raise OptionError(f"{name} is taken, or outside the site. Remove that page, or move to another path.")
        taken.add(url)
    builder = CrawlBuilder(crawl)
    builder.move(moves)
    parents = [(page, moves.get(parent, parent)) for page, parent in parents]
    return replace(builder.crawl, options=replace(crawl.options, parents=(*parents, *crawl.options.parents)))


def _above(url: str) -> list[str]:
    return folders_above(own_folder(url))[1:]


def _urls(site: SiteGraph, old: str, new: str) -> Iterator[tuple[str, str]]:
    """A path that ends in `*` or a slash stands for all that starts so."""
    urls, names = site.crawl.urls, [name for page in site.pages for name in site.names_of(page)]
    if "*" in old.removesuffix("*") + new.removesuffix("*") or old.startswith("re:"):
        raise OptionError('move takes a * only at the end, as in {"/blog/*": "/news/*"}.')
    if not old.endswith(("*", "/")):
        yield urls[find_page(site, old)], find_url(site, new)
        return
    was, now = _prefix(site, old), _prefix(site, new)
    now = now.removesuffix("/") + "/" if was.endswith("/") else now
    if not (inside := [urls[name] for name in names if urls[name].startswith(was)]):
        raise OptionError(f"No page lies in {clip(old, 100)}. Name a folder of the site, such as /blog/*.")
    yield from ((url, now + url.removeprefix(was)) for url in inside)


def _prefix(site: SiteGraph, typed: str) -> str:
    return find_url(site, typed.removesuffix("*") or "/")
