"""The signposts of all the pages, with their links followed to the content that they stand for."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import Kind
from sitegraph.model.record import Record
from sitegraph.model.signposts import NO_SIGNPOSTS, NOWHERE, Signposts


@dataclass(eq=False, slots=True)
class Menu:
    """A list of links, however many pages repeat it."""

    shape: str
    labels: tuple[str, ...]
    targets: tuple[int, ...]  # as linked, or NOWHERE
    holders: list[int] = field(default_factory=list)


class Clues:
    def __init__(self, graph: SiteGraph) -> None:
        self.graph, self._kinds = graph, kinds_of(graph)
        #: The pages that can be parents.
        self.content = {graph.start, *self._kinds.content}
        #: For each first page of a list, the others.
        self.later_pages: dict[int, list[int]] = defaultdict(list)
        #: By style, then by page: the URLs of a trail.
        self.trails: dict[str, dict[int, list[int]]] = defaultdict(dict)
        #: The start page's lists, in order.
        self.on_start: list[Menu] = []
        menus: dict[object, Menu] = {}
        for page in graph.pages:
            record = self.record(page)
            if page not in self.content and self._kinds.of(page) is Kind.PAGINATION:
                self.later_pages[self.page_for(page)].append(page)
            if record.signposts and record.signposts != NO_SIGNPOSTS:
                self._read(page, Signposts.unpacked(record.signposts), record.target_ids, menus)
        self.menus = list(menus.values())

    def _read(self, page: int, signposts: Signposts, targets: Sequence[int], menus: dict[object, Menu]) -> None:
        numbers = self.graph.crawl.urls.ids
        for trail in signposts.trails:
            if page not in self.trails[trail.style]:
                steps = [numbers.get(s, NOWHERE) if isinstance(s, str) else _at(targets, s) for s in trail.steps]
                self.trails[trail.style][page] = [step for step in steps if step != NOWHERE]
        for each in signposts.lists if page in self.content else ():
            key = (each.shape, each.labels, tuple([_at(targets, place) for place in each.places]))
            if key not in menus:
                menus[key] = Menu(*key)
            if page not in menus[key].holders[-1:]:
                menus[key].holders.append(page)
                if page == self.graph.start:
                    self.on_start.append(menus[key])

    def page_for(self, url: int) -> int:
        """Where a link lands, or the page that this continues or shows."""
        page = self.graph.landing(url)
        for _ in range(3):  # as from a later page of a sorted list
            if page in self.content or (original := self._kinds.original(page)) is None:
                break
            page = original
        return page

    def record(self, page: int) -> Record:
        """An alias may be the one that was read."""
        records = self.graph.crawl.records
        if records[page].is_read:
            return records[page]
        return next((records[name] for name in self.graph.names_of(page) if records[name].is_read), records[page])

    def listed_by(self, page: int) -> list[int]:
        """The landings of its links and of its later pages' links, in order."""
        later = sorted(self.later_pages.get(page, ()), key=self.by_number)
        return [target for each in (page, *later) for target in self.graph.successors(each)]

    def by_number(self, page: int) -> tuple[int, str]:
        """A key that sorts page 9 before page 10."""
        url = self.graph.crawl.urls[page]
        return len(url), url


def _at(targets: Sequence[int], place: int) -> int:
    return targets[place] if 0 <= place < len(targets) else NOWHERE
