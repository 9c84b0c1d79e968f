"""A redirect map: the new page for each old URL that has gone."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from sitegraph.api.loading import load
from sitegraph.api.sitemap import File, Sitemap
from sitegraph.errors import OptionError
from sitegraph.migration import old_site, review
from sitegraph.migration.new_site import NewSite
from sitegraph.migration.proposal import propose
from sitegraph.migration.redirect_map import RedirectMap
from sitegraph.store.database import is_database
from sitegraph.urls import canonical, origin_of, path_of


def redirects(old: File | Sitemap | Iterable[str], new: File | Sitemap, *, to: str | None = None) -> RedirectMap:
    """The page of `new` for each URL of `old` that has gone, most visited first. No request is made.

    `old` is a crawl, a URL list, or this map's CSV after review. Only paths are compared, so `new` may be a staging
    copy. If the site moves to another host, name that with `to`: then every old URL has gone.

    >>> new = Sitemap.from_links({"https://example.com/": ["/guides/make-compost/"]})
    >>> [(row.new, row.confident) for row in redirects(["/blog/make-compost.html"], new)]
    [('https://example.com/guides/make-compost/', True)]
    """
    if not isinstance(new, Sitemap | str | PathLike):
        raise OptionError(f"The new site must be a Sitemap or a saved crawl, not {type(new).__name__}.")
    origin = None if to is None else _origin(to)
    after = (new if isinstance(new, Sitemap) else load(new))._uncut
    site, file = NewSite(after._graph, origin), Path(old) if isinstance(old, str | PathLike) else None
    if file and not is_database(file) and (table := review.read(file)) is not None:
        return RedirectMap(review.decide(table, site), site, [after], file)
    before = old if isinstance(old, Sitemap) else load(file) if file and is_database(file) else None
    graph = before._graph if before is not None else old_site.listed(file or old, site.crawl.scope.origin)
    return RedirectMap(propose(graph, site), site, [after] if before is None else [before, after], file)


def _origin(address: str) -> str:
    url = canonical(address if "://" in address else f"https://{address}")
    if not url or path_of(url) != "/":
        raise OptionError("--to takes the new site's host with no path, such as https://new.example.")
    return origin_of(url)
