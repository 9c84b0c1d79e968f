"""What a crawl can say of a finding that it lacks. It must have seen that the fault is gone."""

from collections.abc import Callable, Container, Sequence

from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Side, Sighting
from sitegraph.audit.referrers import VISITED
from sitegraph.model.record import State
from sitegraph.model.skips import Skip


class Witness:
    def __init__(self, side: Side, *, is_alike: bool, absent: Container[str] = ()) -> None:
        """`is_alike` says that both crawls had one viewpoint. `absent` holds URLs that were not yet part of this."""
        self.side, self.is_alike, self._absent = side, is_alike, absent
        self.graph, self.crawl = side.graph, side.crawl
        self.site: Context = side.audit.context
        self._targets: dict[int, set[int]] = {}

    def works(self, url: str, most_redirects: int | None = None) -> bool:
        number, landing = self.side.ids.get(url, -1), self.side.landing(url)
        record, detour = self.crawl.records.get(landing), self.site.links.detours.get(number)
        if record is None or record.state is not State.OK or number in self.site.missing:
            return False
        if ("soft-404", url) in self.side.found or ("redirect-to-home", url) in self.side.found:
            return False
        return most_redirects is None or detour is None or len(detour.hops) - 1 <= most_redirects

    def is_gone(self, url: str) -> bool:
        """Removed, which a server's failure does not show."""
        return url in self._absent or (self.is_alike and self.side.is_removed(url))

    def lands_for_good(self, url: str) -> bool:
        """A temporary redirect, as to a sign-in form or a notice, hides the page and does not replace it."""
        detour = self.site.links.detours.get(self.side.ids.get(url, -1))
        return detour is None or detour.is_permanent

    def read(self, url: str) -> int | None:
        """The page or stylesheet at a URL, if all of it was read as the first crawl read it."""
        landing = self.side.landing(url)
        return landing if self._is_read(landing) and self.lands_for_good(url) else None

    def _is_read(self, landing: int) -> bool:
        record = self.crawl.records.get(landing)
        if record is None or record.state is not State.OK or record.is_partial or landing in self.site.missing:
            return False
        if self.crawl.skipped.get(landing) is Skip.IMPORT:
            return False
        return self.is_alike and (record.is_read or self.graph.is_page(landing))

    def was_examined(self, url: str) -> bool:
        """Whether it works and, if it is a linked page of the site, was read."""
        landing = self.side.landing(url)
        if not self.works(url):
            return False
        is_to_read = self.crawl.records[landing].is_page and self.graph.is_inside(landing)
        if is_to_read and landing in self.graph.depths:  # one that only a hint names is never more than checked
            return self.read(self.side.urls[landing]) is not None
        return True

    def were_seen(self, sources: Sequence[str]) -> bool:
        """Copies that a sample spared need not be, if the link had other sources."""
        sources = [source for source in sources if not self.side.has_spared(source)]
        return bool(sources) and all(self.read(source) is not None or self.is_gone(source) for source in sources)

    def is_unlinked(self, sighting: Sighting, roles: int = VISITED) -> bool:
        """Whether each page that held the link was seen without it, and no other holds it but a copy or a form."""
        records, url = self.crawl.records, self.side.ids.get(sighting.url)
        if self.crawl.told is not None:  # an export may leave out a whole type of link
            return False
        if roles not in self._targets:
            holders = records.keys() - self.site.machinery
            self._targets[roles] = {*records[each].targets_in(roles) for each in holders}
        if url in self._targets[roles] or not self.were_seen(sighting.sources):
            return False
        machinery = self.site.machinery.intersection(map(self.side.landing, sighting.sources))
        return not any(url in self.graph.linked(page, roles) for page in machinery)

    def page_is(self, sighting: Sighting, is_sound: Callable[[int], object]) -> bool:
        """Whether a faulty page is gone, or what is now at its URL is sound."""
        side = self.side
        url = next(filter(side.has_page, (sighting.url, *sighting.aliases)), sighting.url)
        if self.is_gone(url):
            return True
        landing = side.landing(url)
        is_found = landing >= 0 and (sighting.check, side.urls[landing]) in side.found
        return self.lands_for_good(url) and not is_found and bool(is_sound(landing))

    def read_page_is(self, sighting: Sighting, is_sound: Callable[[int], object] = lambda _: True) -> bool:
        """The same, for a fault that shows only if the page is read and the check is run."""
        was_run = sighting.check in self.side.audit.found_by
        return self.page_is(sighting, lambda page: was_run and self._is_read(page) and is_sound(page))

    def is_withdrawn(self, page: int) -> bool:
        """Marked noindex, which is a remedy that some checks offer."""
        return self.crawl.records[page].noindex and not self.site.is_site_noindex
