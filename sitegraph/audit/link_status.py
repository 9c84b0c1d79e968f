"""What becomes of a visitor who asks for a URL: a failure, or redirects on the way to something live."""

from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from sitegraph.audit.referrers import Fault
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.record import State

_PERMANENT = (301, 308, 200)  # 200 is a refresh, which search engines take as permanent


class Detour(NamedTuple):
    hops: list[int]  # from the URL itself to where it lands
    route: str  # the same in words
    #: The URL to link to instead: as far as the redirects are permanent. Empty if the first is temporary.
    instead: str
    is_permanent: bool  # all the way


class LinkStatus:
    def __init__(self, graph: SiteGraph) -> None:
        self._graph, self._crawl = graph, graph.crawl
        self._not_ok = [url for url, record in graph.crawl.records.items() if record.state is not State.OK]

    @cached_property
    def failures(self) -> dict[int, Fault]:
        """URLs that are broken, unverified or looping, wherever their redirects end."""
        return {url: fault for url in self._not_ok if (fault := self._failure(url))}

    @cached_property
    def detours(self) -> dict[int, Detour]:
        """URLs whose redirects end in something live."""
        return {url: detour for url in self._not_ok if url not in self.failures and (detour := self._detour(url))}

    def _failure(self, url: int) -> Fault | None:
        crawl, hops = self._crawl, self._crawl.chain(url)
        if self._graph.loops_by_script(url):
            return Fault("unverified-link", "scripts redirect it in a circle, which a cookie or storage may end")
        if self._graph.loops(url):
            if hops[-1] in hops[:-1]:
                return Fault("redirect-loop", " -> ".join(map(self._short, hops)))
            return Fault("redirect-loop", f"more than {crawl.options.max_redirects} redirects")
        end = crawl.records.get(hops[-1])
        if end is None or end.state not in (State.BROKEN, State.UNVERIFIED):
            return None
        detail = end.problem or str(end.status)
        if len(hops) > 1:
            detail += f" after a redirect to {self._short(hops[-1])}"
        return Fault("broken-link" if end.state is State.BROKEN else "unverified-link", detail)

    def _detour(self, url: int) -> Detour | None:
        crawl, hops = self._crawl, self._crawl.chain(url)
        if hops[-1] not in crawl.records or crawl.records[hops[-1]].state is not State.OK:
            return None
        # Whether a host would add a folder's slash, or move http to https, its files cannot tell.
        real = (hop for hop in hops[:-1] if crawl.records[hop].status == 200 or not crawl.is_on_disk(crawl.urls[hop]))
        steps = [crawl.records[hop] for hop in real]
        if not steps:
            return None
        ends = [step.redirect for step in steps if step.redirect is not None]
        kinds = ("script" if step.scripted else "refresh" if step.status == 200 else step.status for step in steps)
        route = ", ".join(f"{kind} to {self._short(end)}" for kind, end in zip(kinds, ends, strict=True))
        lasting = list(takewhile(lambda step: step.status in _PERMANENT, steps))
        last = self._graph.landing(url) if len(lasting) == len(steps) else ends[len(lasting) - 1]
        instead = crawl.urls[last] if lasting else ""
        if fragment := next((step.redirect_fragment for step in reversed(lasting) if step.redirect_fragment), ""):
            instead += f"#{fragment}"
        return Detour([url, *ends[:-1], hops[-1]], route, instead, is_permanent=len(lasting) == len(steps))

    def _short(self, url: int) -> str:
        return self._crawl.scope.short(self._crawl.urls[url])
