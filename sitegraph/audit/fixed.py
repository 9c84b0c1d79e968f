"""Whether a finding of one crawl is absent from another: the one decision behind "fixed" and "new".

That the other crawl lacks the finding proves nothing. It must have seen that the fault is not there.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from sitegraph.audit.checks.pages import leads_on
from sitegraph.audit.crawl_pair import Side, Sighting
from sitegraph.audit.referrers import VISITED
from sitegraph.audit.registry import CHECKS
from sitegraph.model.links import Role
from sitegraph.model.packing import unpack
from sitegraph.model.record import State

_ROLES = {"mixed-content": Role.ASSET | Role.FREE, "bad-canonical": Role.CANONICAL, "bad-hreflang": Role.ALTERNATE}


class Verdicts(NamedTuple):
    """Places in the list of sightings. Those that both crawls have are in neither."""

    ruled_out: list[int]
    not_compared: list[int]


def compare(sightings: Iterable[Sighting], other: Side, *, is_alike: bool, absent: Container[str] = ()) -> Verdicts:
    """`is_alike` says that both crawls had one viewpoint. `absent` holds URLs that were not yet part of the other."""
    witness, verdicts = _Witness(other, is_alike, absent), Verdicts([], [])
    for place, sighting in enumerate(sightings):
        # "Not reached" tells of a crawl's limits, not of the site.
        if sighting.check != "not-reached" and not other.has(sighting):
            (verdicts.ruled_out if witness.rules_out(sighting) else verdicts.not_compared).append(place)
    return verdicts


class _Witness:
    """What a crawl can say of a finding that it lacks."""

    def __init__(self, side: Side, is_alike: bool, absent: Container[str]) -> None:
        self._side, self._is_alike, self._absent = side, is_alike, absent
        self._graph, self._crawl, self._survey = side.graph, side.crawl, side.audit.survey
        self._targets: dict[int, set[int]] = {}

    def rules_out(self, sighting: Sighting) -> bool:
        check, url = sighting.check, sighting.url
        match check:
            case "broken-link" | "redirect-loop" | "unverified-link" | "listed-broken":
                return self._works(url) or self._is_unlinked(sighting)
            case "redirected-link":
                return self._works(url, most_redirects=0) or self._is_unlinked(sighting)
            case "redirect-chain":
                return self._works(url, most_redirects=1) or self._is_unlinked(sighting)
            case "soft-404":
                return self._answers_truly(url) or self._is_unlinked(sighting)
            case "mixed-content" | "missing-base":
                return self._is_unlinked(sighting)
            case "broken-anchor":
                return self._is_anchor_sound(sighting)
            case "bad-canonical" | "bad-hreflang":
                return all(self._is_hint_sound(sighting, source) for source in sighting.sources)
            case "redirect-to-home":
                return self._is_gone(url) or (self._works(url) and self._side.landing(url) != self._graph.start)
            case "sitemap-broken":
                return self._works(url) or self._is_unlisted(url)
            case "sitemap-redirected":
                return self._works(url, most_redirects=0) or self._is_unlisted(url)
            case "sitemap-not-indexable":
                page = self._read(url)
                return (page is not None and self._graph.is_indexable(page)) or self._is_unlisted(url)
        name = next(filter(self._side.has_page, (url, *sighting.aliases)), url)
        return check in CHECKS and self._is_page_sound(sighting, name)

    # What became of a URL.

    def _works(self, url: str, most_redirects: int | None = None) -> bool:
        number, landing = self._side.ids.get(url, -1), self._side.landing(url)
        record, detour = self._crawl.records.get(landing), self._survey.outcomes.detours.get(number)
        if record is None or record.state is not State.OK or number in self._survey.missing:
            return False
        if ("soft-404", url) in self._side.found or ("redirect-to-home", url) in self._side.found:
            return False
        return most_redirects is None or detour is None or len(detour.hops) - 1 <= most_redirects

    def _is_gone(self, url: str) -> bool:
        """Removed, which a server's failure does not show."""
        return url in self._absent or (self._is_alike and self._side.is_removed(url))

    def _lands_for_good(self, url: str) -> bool:
        """A temporary redirect, as to a sign-in form or a notice, hides the page and does not replace it."""
        detour = self._survey.outcomes.detours.get(self._side.ids.get(url, -1))
        return detour is None or detour.is_permanent

    def _read(self, url: str) -> int | None:
        """The page or stylesheet at a URL, if all of it was read as the first crawl read it."""
        landing = self._side.landing(url)
        record = self._crawl.records.get(landing)
        if record is None or record.state is not State.OK or record.is_partial or landing in self._survey.missing:
            return None
        is_read = record.is_read or self._graph.is_page(landing)
        return landing if is_read and self._is_alike and self._lands_for_good(url) else None

    def _was_examined(self, url: str) -> bool:
        """Whether it works and, if it is a linked page of the site, was read."""
        landing = self._side.landing(url)
        if not self._works(url):
            return False
        is_to_read = self._crawl.records[landing].is_page and self._graph.is_inside(landing)
        if is_to_read and landing in self._graph.depths:  # one that only a hint names is never more than checked
            return self._read(self._side.urls[landing]) is not None
        return True

    def _answers_truly(self, url: str) -> bool:
        # A crawl that was stopped never asked for a made-up URL to compare with.
        return self._is_gone(url) or (self._was_examined(url) and not self._crawl.stopped)

    def _is_unlisted(self, url: str) -> bool:
        return self._crawl.has_whole_xml_sitemap and not self._crawl.is_in_xml_sitemap(self._side.ids.get(url, -1))

    # Faults of links.

    def _were_seen(self, sources: Sequence[str]) -> bool:
        return bool(sources) and all(self._read(source) is not None or self._is_gone(source) for source in sources)

    def _is_unlinked(self, sighting: Sighting) -> bool:
        """Whether each page that held the link was seen without it, and no other page holds it."""
        roles = _ROLES.get(sighting.check, VISITED)
        if roles not in self._targets:
            records = self._crawl.records.values()
            self._targets[roles] = set(chain.from_iterable(record.targets_in(roles) for record in records))
        return self._side.ids.get(sighting.url) not in self._targets[roles] and self._were_seen(sighting.sources)

    def _is_anchor_sound(self, sighting: Sighting) -> bool:
        url, _, fragment = sighting.url.partition("#")
        record = self._crawl.records.get(self._side.landing(url))
        is_whole = record is not None and record.is_page and not record.is_partial
        if record and record.anchors and is_whole and self._is_alike and self._lands_for_good(url):
            return self._were_seen(sighting.sources) or unquote(fragment) in unpack(record.anchors)
        target = {self._side.ids.get(url, -1)}
        pages = (page for page in map(self._read, sighting.sources) if page is not None)
        links = (link for page in pages for link in self._crawl.links_on(page, target))
        return self._were_seen(sighting.sources) and all(link.fragment != fragment for link in links)

    def _is_hint_sound(self, sighting: Sighting, source: str) -> bool:
        if (page := self._read(source)) is None:
            return self._is_gone(source)
        if self._side.ids.get(sighting.url) not in self._graph.linked(page, _ROLES[sighting.check]):
            return True
        # The hints of a page that is kept out of search engines are not judged in full.
        if sighting.check == "bad-hreflang" and not self._graph.is_indexable(page):
            return False
        return not self._crawl.records[page].noindex and self._was_examined(sighting.url)

    # Faults of pages.

    def _is_page_sound(self, sighting: Sighting, url: str) -> bool:
        check, graph, landing = sighting.check, self._graph, self._side.landing(url)
        if self._is_gone(url):
            return True
        if not self._lands_for_good(url) or (landing >= 0 and (check, self._side.urls[landing]) in self._side.found):
            return False
        match check:
            case "orphan-page" | "island":
                return self._is_alike and landing in graph.reached
            case "deep-page":  # a laxer goal brings no page nearer
                depth = graph.depths.get(landing)
                is_nearer = depth is not None and depth <= self._side.audit.click_goal and depth != sighting.depth
                return self._is_alike and is_nearer
            case "sitemap-omission" if landing in self._in_xml_sitemap:
                return True
        page = self._read(url)
        return page is not None and CHECKS[check].was_run(self._crawl.options) and self._reads_well(sighting, page)

    def _reads_well(self, sighting: Sighting, page: int) -> bool:
        graph, record = self._graph, self._crawl.records[page]
        is_withdrawn = record.noindex and not self._survey.is_site_noindex  # the remedy that two checks offer
        match sighting.check:
            case "site-noindex":
                return not record.noindex
            case "missing-title":
                return bool(graph.title(page))
            case "dead-end":
                return leads_on(graph, page)
            case "harmful-markup" | "markup-error":
                return True
            case "sitemap-omission":
                return is_withdrawn
            case "thin-page":
                return is_withdrawn or graph.is_indexable(page)
            case "duplicate-title":
                return bool(graph.title(page)) and self._differs(page, sighting.related, self._have_one_title)
            case "duplicate-page":
                return self._defers(page) or self._differs(page, sighting.related, self._are_rival_copies)
            case "script-only-page":
                return page in self._public and page in graph.depths and self._side.audit.coverage.is_whole
        return page in self._public

    def _differs(self, page: int, others: Iterable[str], are_alike: Callable[[int, int], bool]) -> bool:
        def is_distinct(url: str) -> bool:
            other = self._read(url)
            return self._is_gone(url) if other is None else other == page or not are_alike(page, other)

        return all(map(is_distinct, others))

    def _have_one_title(self, page: int, other: int) -> bool:
        return self._graph.title(page) == self._graph.title(other)

    def _are_rival_copies(self, page: int, other: int) -> bool:
        return self._crawl.records[page].digest == self._crawl.records[other].digest and not self._defers(other)

    def _defers(self, page: int) -> bool:
        """Whether it names another page as canonical."""
        return not self._crawl.records[page].noindex and not self._graph.is_indexable(page)

    @cached_property
    def _public(self) -> set[int]:
        return set(self._survey.public)

    @cached_property
    def _in_xml_sitemap(self) -> set[int]:
        return set(self._graph.landings(list(filter(self._crawl.is_in_xml_sitemap, self._crawl.known))))
