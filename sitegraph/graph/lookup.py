"""From what a person types to the URL that is meant."""

from collections.abc import Iterable
from typing import Any

from sitegraph.errors import OptionError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import root_of
from sitegraph.masking import masked
from sitegraph.urls import QueryRule, canonical, stem_of
from sitegraph.words import described, did_you_mean, one_line


class ByUrl[Value](dict[str, Value]):
    """A dict by normalised URL, which also answers to any other spelling, and to a path."""

    def __init__(self, base: str, items: Iterable[tuple[str, Value]]) -> None:
        super().__init__(items)
        self._base = base

    def _key(self, typed: Any) -> Any:
        if not isinstance(typed, str) or not typed or super().__contains__(typed):
            return typed
        url, (_, mark, fragment) = masked(canonical(typed, self._base) or typed), typed.partition("#")
        return url + mark + fragment if super().__contains__(url + mark + fragment) else url

    # Not `__missing__`, which pandas takes for a promise that every key has a value.
    def __getitem__(self, url: str) -> Value:
        return super().__getitem__(self._key(url))

    def __contains__(self, url: object) -> bool:
        return super().__contains__(self._key(url))

    def get(self, url: str, default: Any = None) -> Any:
        return super().get(self._key(url), default)


def find_url(graph: SiteGraph, typed: str) -> str:
    """By a whole URL, a host and path, a path from the root or from the base, or a folder's file."""
    crawl, scope = graph.crawl, graph.crawl.scope
    if not isinstance(typed, str):
        raise _no_url(typed)
    rule = QueryRule.of(crawl.options.query, crawl.options.drop_param, crawl.options.map)
    readings = [(typed, scope.prefix), (typed, scope.origin), ("./" + typed.lstrip("/"), scope.prefix)]
    if (with_scheme := canonical(f"http://{typed}")) and scope.respell(with_scheme).startswith(scope.origin + "/"):
        readings.insert(0, (with_scheme, ""))
    if crawl.is_folder:
        readings.append((f"/{typed}".partition(f"/{root_of(graph).name}/")[2] or typed, scope.prefix))
    urls = [masked(url) for href, base in readings if (url := canonical(href, base, rule))]
    if not urls:
        raise _no_url(typed)
    urls += [scope.respell(url) for url in urls]
    if crawl.is_folder:
        urls += [form(url) for url in urls for form in (stem_of, lambda url: url.removesuffix(".html"))]
    return next((url for url in urls if url in crawl.urls.ids), urls[0])


def _no_url(typed: object) -> OptionError:
    return OptionError(f"{masked(described(typed))} is not a URL or a path. Give one such as /about/.")


def find_folder(graph: SiteGraph, typed: str) -> str:
    """A folder's URL, whether or not a page answers there."""
    scope, urls = graph.crawl.scope, graph.crawl.urls
    readings = (find_url(graph, typed), canonical("./" + typed.lstrip("/"), scope.prefix) or scope.prefix)
    folders = [stem_of(scope.respell(url)).removesuffix("/") + "/" for url in readings]
    return next((each for each in folders if any(urls[page].startswith(each) for page in graph.pages)), folders[0])


def find_number(graph: SiteGraph, typed: str) -> int:
    url = find_url(graph, typed)
    if url not in graph.crawl.urls.ids:
        hint = nearest_page(graph, url) or " Name a URL that it did."
        raise OptionError(f"The crawl never saw {one_line(masked(typed), 100)}.{hint}")
    return graph.crawl.urls.ids[url]


def find_page(graph: SiteGraph, typed: str) -> int:
    page = graph.landing(find_number(graph, typed))
    if not graph.is_page(page):
        raise OptionError(f"{one_line(masked(typed), 100)} is not a page that the crawl read. Name one that is.")
    return page


def nearest_page(graph: SiteGraph, url: str) -> str:
    """A sentence that names it, or nothing."""
    urls, short = graph.crawl.urls, graph.crawl.scope.short
    # Comparing with every page of a big site would take longer than the crawl.
    name = url.rstrip("/").rpartition("/")[2][:2].lower()
    return did_you_mean(short(url), [short(urls[page]) for page in graph.pages if name in urls[page].lower()][:2000])
