"""A site with edits made: new pages first, then links and menus, then deletions, and moves last."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sitegraph.errors import OptionError
from sitegraph.graph.lookup import find_number, find_page, find_url
from sitegraph.graph.main_menu import main_menu
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.builder import CrawlBuilder
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Role
from sitegraph.options import values
from sitegraph.planning.moves import moved
from sitegraph.urls import Place, compile_patterns, folders_above
from sitegraph.words import clip, described

type Edits = Iterable[Sequence[str]] | Mapping[str, str | Iterable[str]]


def edited(graph: SiteGraph, *, add: object, remove: object, pages: object, menu: object, move: object) -> Crawl:
    site = SiteGraph(_with_pages(graph, pages)) if pages is not None else graph
    builder = CrawlBuilder(site.crawl)
    (added, lone), (removed, deleted) = _read_edits("add", add), _read_edits("remove", remove)
    if lone:
        raise OptionError('add takes links, each a page and a target, as in [("/", "/offers/")]. pages= adds pages.')
    for source, target in removed:
        _remove_links(builder, site, source, target)
    wanted: dict[int, list[int]] = defaultdict(list)
    for source, target in added:
        ends = _matching(site, target) or [find_number(site, target)]
        for page in _pages(site, source):
            wanted[page] += (end for end in ends if end != page or not (_is_pattern(source) or _is_pattern(target)))
    for page, ends in wanted.items():
        builder.add_links(_as_read(site, page), _texts(site, ends))
    if entries := [find_page(site, each) for each in _names("menu", menu)]:
        _add_to_menu(builder, site, entries, known_by=main_menu(graph) or _template(graph, graph.crawl.scope.prefix))
    for page in (page for typed in deleted for page in _pages(site, typed)):
        if page == site.start:
            raise OptionError("The start page cannot be removed. Remove its links instead.")
        for name in site.names_of(page):
            builder.remove_page(name)
    # A page that loses its path is known to exist: it was crawled.
    for page in (site.reached - SiteGraph(builder.crawl).reached).intersection(site.pages):
        builder.make_known(page, "the crawl")
    return builder.crawl if move is None else moved(SiteGraph(builder.crawl), move)


def _with_pages(graph: SiteGraph, pages: object) -> Crawl:
    """Each with the links that its folder's template would give it."""
    builder = CrawlBuilder(graph.crawl)
    for typed in _names("pages", pages):
        url, title = find_url(graph, typed), pages[typed] if isinstance(pages, Mapping) else None
        if not isinstance(title, str | None):
            raise OptionError(f'pages takes a title for each, as in {{"/hub/": "Guides"}}, not {described(title)}.')
        number = graph.crawl.urls.ids.get(url, -1)
        if graph.is_page(graph.alias_of.get(number, number)) or graph.crawl.scope.place(url) is not Place.INSIDE:
            raise OptionError(f"{clip(typed, 100)} is a page already, or outside the site. Give a new page a new path.")
        page = builder.add_page(url, title=title, status=200)
        builder.crawl.skipped.pop(page, None)
        builder.add_links(page, _texts(graph, _template(graph, url)))
        builder.make_known(page, "the plan")
    return builder.crawl


def _template(graph: SiteGraph, url: str) -> set[int]:
    """The pages that menus and footers link to, around a URL."""
    return set(filter(graph.is_page, (t for folder in folders_above(url) for t in menus_of(graph).of_folder(folder))))


def _remove_links(builder: CrawlBuilder, site: SiteGraph, source: str, target: str) -> None:
    unwanted, has_any = set(_matching(site, target) or [site.landing(find_number(site, target))]), False
    for page in _pages(site, source):
        if ends := {url for url in site.linked(page, Role.ANY) if site.landing(url) in unwanted}:
            has_any = True
            for name in site.names_of(page):
                builder.remove_links(name, ends)
    if not has_any:
        source, target = clip(source, 80), clip(target, 80)
        raise OptionError(f"{source} has no link to {target} to remove. site.explain shows who links to it.")


def _add_to_menu(builder: CrawlBuilder, site: SiteGraph, entries: list[int], known_by: set[int]) -> None:
    """A page or a list has the menu if it has most of its links. With no menu to go by, every page gets them."""

    def has_menu(targets: set[int]) -> bool:
        return 2 * len(known_by.intersection(site.landings(targets))) > len(known_by)

    texts = _texts(site, entries)
    for page in site.pages:
        if not known_by or has_menu({page, *site.linked(page)}):
            name = _as_read(site, page)
            builder.add_links(name, texts)
            builder.add_to_list(name, has_menu, texts)


def _as_read(site: SiteGraph, page: int) -> int:
    """Of a page and its aliases, the one that has the links."""
    return next(name for name in site.names_of(page) if site.crawl.records[name].is_read)


def _texts(site: SiteGraph, targets: Iterable[int]) -> dict[int, str]:
    return {target: site.title(site.landing(target)) or "" for target in targets}


def _is_pattern(typed: str) -> bool:
    return "*" in typed or typed.startswith("re:")


def _matching(site: SiteGraph, typed: str) -> list[int]:
    """The pages of a pattern. Empty if it is none, but one URL."""
    if not _is_pattern(typed) or (typed.startswith(("/", "http")) and find_url(site, typed) in site.crawl.urls.ids):
        return []
    try:
        matches = compile_patterns([values.pattern(typed)]).search
    except ValueError as error:
        raise OptionError(clip(f"what_if {error}.", 200)) from None
    if not (pages := [page for page in site.pages if matches(site.crawl.urls[page])]):
        raise OptionError(f"No page matches {clip(typed, 100)}. Give a pattern such as /blog/*.")
    return pages


def _pages(site: SiteGraph, typed: str) -> list[int]:
    return _matching(site, typed) or [find_page(site, typed)]


def _names(keyword: str, given: object) -> list[str]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if given is not None and not all(isinstance(name, str) for name in names):
        raise OptionError(f"{keyword} takes a URL or a list of URLs, not {described(given)}.")
    return [name for name in names if isinstance(name, str)]


def _read_edits(keyword: str, edits: object) -> tuple[list[tuple[str, str]], list[str]]:
    """The links, and the pages that are named alone."""
    items: list[object]
    if isinstance(edits, Mapping):
        items = [(page, end) for page, ends in edits.items() for end in _names(keyword, ends)]
    elif hasattr(edits, "itertuples"):
        items = list(edits.itertuples(index=False))
    else:
        is_one = isinstance(edits, str) or (isinstance(edits, tuple) and edits and isinstance(edits[0], str))
        items = list(edits) if isinstance(edits, Iterable) and not is_one else [] if edits is None else [edits]
    links = []
    for item in items:
        match item:
            case [str(page), str(target), *_]:
                links.append((page, target))
            case str():
                pass
            case _:
                example = 'a page and a target, as in [("/", "/offers/")]'
                raise OptionError(f"In {keyword}, {described(item)} is no link. Give {example}.")
    return links, [item for item in items if isinstance(item, str)]
