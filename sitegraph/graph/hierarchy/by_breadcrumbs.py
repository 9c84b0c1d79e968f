"""Parents from what a page says of itself: its Up link, its breadcrumbs and its categories."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

from sitegraph.graph.hierarchy.claims import Claim, Evidence
from sitegraph.graph.hierarchy.clues import Clues
from sitegraph.model.signposts import Mark

_MARKED: dict[str, Evidence] = {
    Mark.UP: Evidence.UP,
    Mark.BREADCRUMBS: Evidence.BREADCRUMBS,
    Mark.DATA: Evidence.BREADCRUMBS,
}
_MOSTLY = 0.75
_SAMPLE = 60
_FEWEST_JUDGED = 5  # fewer trails can form a chain by chance

_Trails = dict[int, list[int]]  # for each page, the content above it, from the top


class Trails:
    def __init__(self, clues: Clues) -> None:
        start = clues.graph.start
        #: From the trails that pass through some page.
        self.claims: list[Claim] = []
        #: From those that lead straight home, on a site whose trails mostly do not. Plug-ins give
        #: such a trail to every page that they cannot place.
        self.at_the_top: list[Claim] = []
        unmarked = clues.trails.keys() - set(Mark)
        fullest_first = sorted(unmarked, key=lambda style: (-sum(map(len, clues.trails[style].values())), style))
        for style in filter(clues.trails.__contains__, [*_MARKED, *fullest_first]):
            if style not in _MARKED and not _can_be_trails(clues, clues.trails[style]):
                continue
            trails = {page: _above(clues, page, steps) for page, steps in clues.trails[style].items()}
            evidence = _MARKED.get(style, Evidence.TRAIL)
            claims = [(page, trail[-1], evidence) for page, trail in trails.items() if trail]
            if style == Mark.UP:
                self.claims += claims
            elif _is_a_hierarchy(trails, start):
                deep = [claim for claim in claims if claim[1] != start]
                self.claims += deep
                if len(deep) >= _MOSTLY * len(claims):
                    self.at_the_top += [claim for claim in claims if claim[1] == start]


def _above(clues: Clues, page: int, steps: list[int]) -> list[int]:
    pages = list(dict.fromkeys(map(clues.page_for, steps)))
    if page in pages:
        del pages[pages.index(page) :]
    return [each for each in pages if each in clues.content]


def _is_a_hierarchy(trails: _Trails, start: int) -> bool:
    """A true trail is its parent's and one step more. A list of the pages last visited is not, or is one chain."""
    distinct = {tuple(trail) for trail in trails.values() if trail and trail[-1] != start}
    followers = sum(bool(trail) and trail[-1] != start for trail in trails.values())
    if followers >= _FEWEST_JUDGED and len(distinct) > 0.8 * followers:
        return False
    agreeing = sum(_agrees(trail, trails.get(trail[-1]), start) for trail in distinct)
    return agreeing >= 0.6 * len(distinct)


def _agrees(trail: tuple[int, ...], parents_trail: list[int] | None, start: int) -> bool:
    if not parents_trail or len(trail) == 1:
        return True
    return [step for step in trail[:-1] if step != start] == [step for step in parents_trail if step != start]


def _can_be_trails(clues: Clues, written: _Trails) -> bool:
    """Whether runs of links that nothing marks are trails, and not menus, teasers or "previous" links."""
    graph = clues.graph
    listed_by = cache(lambda page: set(clues.listed_by(page)))
    sample = islice(written.items(), 0, None, len(written) // _SAMPLE + 1)
    trails = {page: _above(clues, page, steps) for page, steps in sample if page in clues.content}
    trails = {page: trail for page, trail in trails.items() if trail and trail[-1] != graph.start}

    def is_trail(page: int, trail: list[int]) -> bool:
        parent = trail[-1]
        parents_own = written.get(parent, [])
        # The pages in a menu have that same menu.
        if parents_own == written[page] or _above(clues, parent, parents_own)[-1:] == [page]:
            return False
        if any(parent in map(clues.page_for, written.get(step, ())) for step in trail[-2:-1]):
            return False
        if (folder := graph.crawl.urls[parent]).endswith("/") and graph.crawl.urls[page].startswith(folder):
            return True
        if page not in listed_by(parent):
            return False
        # A lone link may be the end of a menu, and then any page that has it lists the others.
        fellows = (other for other, its in trails.items() if its == trail and other != page)
        return len(trail) > 1 or not any(page in listed_by(other) for other in islice(fellows, 1))

    right = sum(is_trail(page, trail) for page, trail in trails.items())
    return right >= max(2, _MOSTLY * len(trails))


def by_categories(clues: Clues) -> Iterator[Claim]:
    """The first that a page names, unless a later one is a part of that."""
    named = {
        page: [each for each in map(clues.page_for, steps) if each in clues.content and each != page]
        for page, steps in clues.trails.get(Mark.CATEGORIES, {}).items()
    }
    members: dict[int, set[int]] = defaultdict(set)
    for page, categories in named.items():
        for category in categories:
            members[category].add(page)
    urls = clues.graph.crawl.urls

    @cache
    def is_part_of(part: int, whole: int) -> bool:
        is_under = urls[whole].endswith("/") and urls[part].startswith(urls[whole])
        return is_under or part in members[whole] or (len(members[part]) > 1 and members[part] < members[whole])

    for page, categories in named.items():
        if categories:
            chosen = categories[0]
            for category in categories[1:]:
                if is_part_of(category, chosen):
                    chosen = category
            yield page, chosen, Evidence.CATEGORY
