"""What becomes of a visitor who asks for a URL: a failure, or redirects on the way to something live."""

from itertools import takewhile
from typing import NamedTuple

from sitegraph.audit.finding import Finding
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import Failure, State

_PERMANENT = (301, 308, 200)  # 200 is a refresh, which search engines take as permanent


class Detour(NamedTuple):
    hops: list[int]  # from the URL itself to where it lands
    route: str  # the same in words
    first: int | str | None  # the first redirect's status, or else "refresh" or "script"
    #: The URL to link to instead: as far as the redirects are permanent. Empty if the first is temporary.
    instead: str
    is_permanent: bool  # all the way


class LinkStatus:
    def __init__(self, graph: SiteGraph) -> None:
        self._graph, self._crawl = graph, graph.crawl
        # Each URL is in one of these at most, wherever its redirects end.
        self.broken: dict[int, Finding] = {}
        self.unverified: dict[int, Finding] = {}
        self.looping: dict[int, Finding] = {}
        self.detours: dict[int, Detour] = {}
        for url, record in graph.crawl.records.items():
            if record.state is not State.OK:
                self._judge(url)
        #: Those that certainly fail.
        self.failing = self.broken | self.looping

    def _judge(self, url: int) -> None:
        crawl, hops, address = self._crawl, self._crawl.chain(url), self._crawl.urls[url]
        end = crawl.records.get(hops[-1])
        if self._graph.loops_by_script(url):
            detail = "scripts redirect it in a circle, which a cookie or storage may end"
            self.unverified[url] = Finding(address, detail)
        elif hops[-1] in hops[:-1]:
            self.looping[url] = Finding(address, " -> ".join(map(self._short, hops)))
        elif self._graph.loops(url):
            self.looping[url] = Finding(address, f"more than {crawl.options.max_redirects} redirects")
        elif end and end.failure is Failure.MISSING_PAGE:
            self.broken[url] = Finding(address, "links to a page that does not exist", failure=end.failure)
        elif end and end.state in (State.BROKEN, State.UNVERIFIED):
            detail = end.problem or str(end.status)
            if len(hops) > 1:
                detail += f" after a redirect to {self._short(hops[-1])}"
            failed = self.broken if end.state is State.BROKEN else self.unverified
            failed[url] = Finding(address, detail, status=None if end.failure else end.status, failure=end.failure)
        elif end and end.state is State.OK and (detour := self._detour(url, hops)):
            self.detours[url] = detour

    def _detour(self, url: int, hops: list[int]) -> Detour | None:
        crawl = self._crawl
        steps = [crawl.records[hop] for hop in hops[:-1] if self._is_owners(hop)]
        if not steps:
            return None
        ends = [step.redirect for step in steps if step.redirect is not None]
        kinds = ["script" if step.scripted else "refresh" if step.status == 200 else step.status for step in steps]
        route = ", ".join(f"{kind} to {self._short(end)}" for kind, end in zip(kinds, ends, strict=True))
        lasting = list(takewhile(lambda step: step.status in _PERMANENT, steps))
        last = self._graph.landing(url) if len(lasting) == len(steps) else ends[len(lasting) - 1]
        instead = crawl.urls[last] if lasting else ""
        if fragment := next((step.redirect_fragment for step in reversed(lasting) if step.redirect_fragment), ""):
            instead += f"#{fragment}"
        return Detour([url, *ends[:-1], hops[-1]], route, kinds[0], instead, is_permanent=len(lasting) == len(steps))

    def _is_owners(self, hop: int) -> bool:
        """In a folder, only a stub or a rule. Whether a host adds a slash, or moves to https, is its own setting."""
        crawl = self._crawl
        is_by_rule = crawl.hosting is not None and crawl.hosting.is_by_rule(hop)
        return is_by_rule or crawl.records[hop].status == 200 or not crawl.is_on_disk(crawl.urls[hop])

    def _short(self, url: int) -> str:
        return self._crawl.scope.short(self._crawl.urls[url])
