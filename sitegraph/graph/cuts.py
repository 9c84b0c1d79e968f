"""Some sections or segments of a site, in which each page is all that it is in the whole."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sitegraph.errors import OptionError
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.segments import segments_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Role
from sitegraph.model.skips import Skip
from sitegraph.words import clip, count, printable

Names = str | Iterable[str] | None

#: The ways to divide a site. Each gives the function that names a page's group.
DIVISIONS: dict[str, Callable[[SiteGraph], Callable[[int], str | None]]] = {
    "section": lambda graph: hierarchy_of(graph).section,
    "segment": lambda graph: segments_of(graph).of,
}
_MOST_NAMES = 40  # in a message


def groups_of(graph: SiteGraph, division: str) -> dict[str, list[int]]:
    """The pages of each section, or of each segment. The largest comes first."""
    name_of = DIVISIONS[division](graph)
    groups: dict[str, list[int]] = {}
    for page in graph.pages:
        groups.setdefault(name_of(page) or "", []).append(page)
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])))


class Cut(NamedTuple):
    """The pages that are in one of the sections and in one of the segments. No names means any."""

    section: tuple[str, ...] = ()
    segment: tuple[str, ...] = ()

    @classmethod
    def named(cls, graphs: Sequence[SiteGraph], section: Names, segment: Names) -> Cut | None:
        """From names as a user types them, each of which some graph must have. None if there are none."""
        cut = cls(_own_names(graphs, "section", section), _own_names(graphs, "segment", segment))
        if all(cut) and not any(map(cut.pages, graphs)):
            raise OptionError(printable(f"No page is in both {cut}. Drop one of them."))
        return cut if any(cut) else None

    def pages(self, graph: SiteGraph) -> list[int]:
        pages = graph.pages
        for division, names in self._asdict().items():
            if names:
                name_of = DIVISIONS[division](graph)
                pages = [page for page in pages if name_of(page) in names]
        return pages

    def __str__(self) -> str:
        return " and ".join(f"{division} {' or '.join(names)}" for division, names in self._asdict().items() if names)


def _own_names(graphs: Sequence[SiteGraph], division: str, typed: Names) -> tuple[str, ...]:
    if not isinstance(typed, Iterable) and typed is not None:
        raise OptionError(f"{division} takes a name or a list of names, not {typed!r}.")
    wanted = [typed] if isinstance(typed, str) else list(map(str, () if typed is None else typed))
    known = list(dict.fromkeys(name for graph in graphs for name in groups_of(graph, division))) if wanted else []
    found = []
    for each in wanted:
        # Two names may differ in case alone.
        if not (names := [each] if each in known else [name for name in known if _plain(name) == _plain(each)]):
            choices = ", ".join(f'"{name}"' for name in known[:_MOST_NAMES]) or "none"
            rest = f" and {len(known) - _MOST_NAMES:,} more, which --json lists" if len(known) > _MOST_NAMES else ""
            raise OptionError(printable(f'There is no {division} "{clip(each, 60)}". Choose from {choices}{rest}.'))
        found += names
    return tuple(dict.fromkeys(found))


def _plain(name: str) -> str:
    return " ".join(printable(name).casefold().split())


class PartialGraph(SiteGraph):
    """The hidden URLs are no pages, but paths still lead through them."""

    def __init__(self, whole: SiteGraph, crawl: Crawl, hidden: set[int]) -> None:
        super().__init__(crawl)
        self.hidden = hidden
        self.pages = [page for page in whole.pages if page not in hidden]
        self.requested = [url for url in whole.requested if url not in hidden]
        self.depths, self.reached, self.inlinks = whole.depths, whole.reached, whole.inlinks

    def is_page(self, url: int) -> bool:
        return url not in self.hidden and super().is_page(url)

    def successors(self, page: int, roles: int = Role.PAGE) -> list[int]:
        """Pictures and tables ask for every kind of link at once. A path asks for one kind, and gets all of it."""
        found = super().successors(page, roles)
        return [url for url in found if url not in self.hidden] if roles == Role.PAGE else found

    def nodes(self) -> list[int]:
        return [url for url in super().nodes() if url not in self.hidden]

    @property
    def link_count(self) -> int:
        shown = set(self.pages)
        return sum(len(self.successor_set(page) & shown) for page in shown)


class CutGraph(PartialGraph):
    whole: SiteGraph

    def __init__(self, whole: SiteGraph, cut: Cut) -> None:
        crawl, pages = whole.crawl, cut.pages(whole)
        shown = _with_what_they_use(whole, pages) - whole.hidden
        note = f"Only {cut}: {len(pages):,} of the {count(len(whole.pages), 'page')} read."
        part = replace(
            crawl,
            known={url: listing for url, listing in crawl.known.items() if url in shown},
            skipped={url: reason for url, reason in crawl.skipped.items() if url in shown},
            notes=[*crawl.notes, f"{note} Depths, scores and coverage are the whole site's."],
        )
        super().__init__(whole, part, set(range(len(crawl.urls))) - shown)
        self.whole, self.cut = whole, cut

    @property
    def site_name(self) -> str:
        return f"{self.whole.site_name} ({self.cut})"

    def skipped(self) -> dict[str, Skip]:
        ids = self.crawl.urls.ids
        return {url: reason for url, reason in self.whole.skipped().items() if ids[url] not in self.hidden}


def _with_what_they_use(graph: SiteGraph, pages: list[int]) -> set[int]:
    """The pages, every URL that lands on one, and all that they link to which is no page of the Sitemap."""
    crawl, own = graph.crawl, set(pages)
    targets = {target for page in pages for target in graph.linked(page, Role.ANY)}
    used = {hop for target in targets for hop in crawl.chain(target) if not graph.is_page(graph.landing(hop))}
    return used | own | {url for url in crawl.records if graph.landing(url) in own}
