"""Two crawls, made comparable URL by URL."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from sitegraph.audit.finding import Finding
from sitegraph.errors import OptionError
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.machinery import least_depths
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import Record, State
from sitegraph.model.skips import SAMPLED, Skip
from sitegraph.options.table import CONTROLS
from sitegraph.urls import origin_of, prefix_named_by, stem_of

if TYPE_CHECKING:
    from sitegraph.audit import Audit

# These change what a page is seen to hold, or how its links are spelt.
_VIEWPOINT = ("render", "query", "drop_param")
_OF_THE_ADDRESS = ("base_url", "map")  # they differ between a site and its preview


class Sighting(NamedTuple):
    """As much of a finding as it takes to look for it in another crawl."""

    check: str
    url: str
    sources: Sequence[str] = ()
    related: Sequence[str] = ()
    aliases: Sequence[str] = ()  # if it is about a page itself
    depth: int | None = None
    template: str = ""  # the path of the section whose template holds the link

    @property
    def keys(self) -> list[tuple[str, str]]:
        """Two findings that share one of these are the same."""
        return [(self.check, url) for url in (self.url, *self.aliases)]

    def renamed(self, rename: Callable[[str], str]) -> Sighting:
        sources, related, aliases = (list(map(rename, urls)) for urls in (self.sources, self.related, self.aliases))
        return self._replace(url=rename(self.url), sources=sources, related=related, aliases=aliases)


def viewpoint(crawl: Crawl) -> list[str]:
    """The ways in which a crawl saw pages otherwise than a plain one does."""
    ways = [name for name in _VIEWPOINT if name in crawl.options.changed()]
    return [*ways, "signed_in"] if crawl.signed_in else ways


def differing_controls(one: Crawl, other: Crawl, also: Container[str] = ()) -> list[str]:
    """Of those that decide what a page's record holds, and `also` these."""
    names = (name for name, each in CONTROLS.items() if (each.shapes and name not in _OF_THE_ADDRESS) or name in also)
    return [name for name in names if getattr(one.options, name) != getattr(other.options, name)]


class Side:
    """One crawl, under the URLs by which the two are compared."""

    def __init__(self, graph: SiteGraph, audit: Audit, renames: Mapping[str, str]) -> None:
        self.graph, self.audit, self.crawl = graph, audit, graph.crawl
        self._renames = sorted(renames.items(), key=lambda pair: -len(pair[0]))
        self._prefix = self.renamed(self.crawl.scope.prefix)
        self.urls: list[str] = self.crawl.urls
        self.ids = self.crawl.urls.ids
        if renames:
            self.urls = [self.renamed(url) for url in self.crawl.urls]
            # Staging may link to production too; of the two URLs, the one that it answered counts.
            self.ids = {url: n for n, url in enumerate(self.urls)} | {self.urls[n]: n for n in self.crawl.records}

    def renamed(self, url: str) -> str:
        return next((new + url[len(old) :] for old, new in self._renames if url.startswith(old)), url)

    def renamed_in(self, text: str) -> str:
        """A title or a field may quote the site's address, with or without its scheme."""
        for old, new in self._renames:
            was, now = old.removesuffix("/"), new.removesuffix("/")
            text = text.replace(was, now) if was in text else text.replace(was.split("//")[1], now.split("//")[1])
        return text

    def record(self, url: str) -> Record | None:
        return self.crawl.records.get(self.ids.get(url, -1))

    def landing(self, url: str) -> int:
        return self.graph.landing(self.ids.get(url, -1))

    def depth(self, url: str) -> int | None:
        return self.graph.depths.get(self.landing(url))

    def is_deeper(self, url: str, clicks: int) -> bool:
        """Whether it certainly takes more clicks than this."""
        return least_depths(self.graph).get(self.landing(url), 0) > clicks

    def name_for(self, page: int, other: Side) -> str:
        """Of a page's aliases, one that the other crawl answered, if it answered any."""
        names = [self.urls[url] for url in self.graph.names_of(page)]
        return next((name for name in names if other.record(name)), names[0])

    def sighting(self, finding: Finding) -> Sighting:
        """Under the URLs by which the two crawls are compared."""
        seen = Sighting(finding.check, finding.url, finding.sources, finding.related, template=finding.template)
        if not finding.sources:
            page = self.crawl.urls.ids[finding.url]
            aliases = [self.crawl.urls[url] for url in self.graph.names_of(page)[1:]]
            seen = seen._replace(aliases=aliases, depth=self.graph.depths.get(page))
        return seen.renamed(self.renamed) if self._renames else seen

    @cached_property
    def found(self) -> set[tuple[str, str]]:
        """The keys of its findings, the ignored ones too: to ignore a fault is not to fix it."""
        findings = chain.from_iterable(self.audit.found_by.values())
        return {key for finding in findings for key in self.sighting(finding).keys}

    def has(self, sighting: Sighting) -> bool:
        return not self.found.isdisjoint(sighting.keys)

    def has_page(self, url: str) -> bool:
        """Whether the URL itself was a live page, read or only checked."""
        record = self.record(url)
        return record is not None and record.is_page

    def has_spared(self, url: str) -> bool:
        """Whether the URL was left unread as one more copy or form."""
        return self.record(url) is None and self.crawl.skipped.get(self.ids.get(url, -1)) in SAMPLED

    def is_aside(self, url: str) -> bool:
        """Whether it is a page, but not content."""
        number = self.ids.get(url, -1)
        return self.graph.alias_of.get(number, number) in kinds_of(self.graph).others

    def is_broken(self, url: str) -> bool:
        record = self.crawl.records.get(self.landing(url))
        return record is not None and (record.state is State.BROKEN or self.graph.loops(self.ids[url]))

    def is_removed(self, url: str) -> bool:
        record = self.crawl.records.get(self.landing(url))
        return record.status in (404, 410) if record else self.lacks_file(url)

    def lacks_file(self, url: str) -> bool:
        """A folder's listing is certain: a page that a complete crawl never came to is not there."""
        is_certain = self.crawl.is_folder and self.audit.coverage.complete and url.startswith(self._prefix)
        if self.crawl.hosting and url.startswith(tuple(map(self.renamed, self.crawl.hosting.moved))):
            return False
        stem = stem_of(url).removesuffix(".html")
        return is_certain and not any(name in self.ids for name in (url, stem, f"{stem}.html", f"{stem}index.html"))

    def has_no_path_to(self, url: str, other_depth: int) -> bool:
        """Whether this crawl would have come to a link to the URL, had there been one at that depth."""
        if self.landing(url) in self.graph.reached:
            return False
        limit = self.audit.coverage.limit
        if limit is Skip.IMPORT:  # any export has a few pages without links
            return not self.crawl.stopped
        return limit is None or (limit is Skip.DEPTH and other_depth <= (self.crawl.options.depth or 0))


def sides(
    old: SiteGraph, old_audit: Audit, new: SiteGraph, new_audit: Audit, renames: Mapping[str, str]
) -> tuple[Side, Side]:
    """`renames` holds URL prefixes of the old crawl, and what they are in the new, as a user types them."""
    old_side = Side(old, old_audit, {_prefix(was, old): _prefix(now, new) for was, now in renames.items()})
    start = old_side.urls[old.start]
    if start not in new.crawl.urls.ids and origin_of(start) != origin_of(new.crawl.urls[new.start]):
        hint = f"{old.crawl.scope.prefix}={new.crawl.scope.prefix}"
        raise OptionError(f"These are crawls of different sites. To compare them, add --map {hint}")
    return old_side, Side(new, new_audit, {})


def _prefix(typed: str, graph: SiteGraph) -> str:
    if url := prefix_named_by(typed, graph.crawl.urls[graph.start]):
        return url
    raise OptionError(f"--map takes OLD=NEW, each a URL or a host, not {typed!r}.")
