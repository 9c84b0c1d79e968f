"""Spares a site the requests for its copies and its machinery.

A URL that may be either waits until nothing else is left to read, when what is known no longer depends on
timing. A sample of its family is then read. If that holds only variants and utility pages, and is the way to no
content, the rest are left.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from operator import itemgetter

from sitegraph.crawler.policy.url_families import Family, may_be_spared, pattern_of
from sitegraph.kinds import url_conventions
from sitegraph.kinds.judge import Judge
from sitegraph.model.crawl import Crawl
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.model.record import State
from sitegraph.model.skips import Skip
from sitegraph.model.weak_links import Weakness, weak_links_of
from sitegraph.urls import Place

_SKIP_OF_KIND = {Kind.VARIANT: Skip.VARIANT, Kind.UTILITY: Skip.UTILITY}
_INNER = "what only utility pages link to"
_LEADS_ON = Role.PAGE | Role.NEXT | Role.CANONICAL | Role.GUESS


class Sampler:
    def __init__(self, crawl: Crawl, clicks_to: Callable[[int], int]) -> None:
        self._crawl, self._clicks_to = crawl, clicks_to
        self._judge = Judge(crawl)
        self._evidence = self._judge.evidence
        self._unlearnt: dict[int, None] = {}
        self._learnt: set[int] = set()
        self._free: set[int] = set()  # URLs that need not wait
        self._content_shapes: set[str] = set()  # nor need those of these shapes
        self._new: set[int] = set()  # waiting, and in no family yet
        self._families: dict[str, Family] = {}
        self._family_of: dict[int, Family] = {}
        self._unsettled: set[Family] = set()
        self._unweighed: set[Family] = set()  # those of them that have not yet been found to lead nowhere
        self._spared: set[Family] = set()
        self._sought: set[str] = set()  # pages of which only a view was linked, and has been read
        self._closed: set[int] = set()  # tools whose links are not followed
        self._nofollow: set[int] = set()  # linked so by some page
        self._reached: set[int] = set()  # without the help of a sample that has yet to be weighed
        self._opened: list[int] = []  # read as ways to content, which is then no longer new
        self._ends: set[int] = {crawl.start}  # where those paths may now go on

    def holds(self, url: int) -> bool:
        """Whether a linked URL must wait."""
        if url in self._free:
            return False
        if url in self._new or url in self._family_of:
            return True
        address = self._crawl.urls[url]
        is_held = may_be_spared(address) and url_conventions.shape_of(address) not in self._content_shapes
        is_held = is_held and self._judge.given(address) in (None, *_SKIP_OF_KIND)
        (self._new if is_held else self._free).add(url)
        return is_held

    def free(self, url: int) -> bool:
        """It is to be read in any case. True if it was waiting."""
        was_waiting = url in self._new or url in self._family_of
        self._free.add(url)
        self._new.discard(url)
        if family := self._family_of.pop(url, None):
            del family.waiting[url]
            if url in self._reached:
                self._ends.add(url)
        return was_waiting

    def read(self, page: int) -> bool:
        """Take note of a page. False if its links are not to be followed."""
        if page not in self._learnt:
            self._unlearnt[page] = None
        if self._judge.is_closed_tool(page):
            self._closed.add(page)
        return page not in self._closed

    def next_round(self) -> list[int]:
        """With nothing else left to read: the URLs to read now. If there are none, the rest have their reasons."""
        if not (self._new or self._unsettled):
            return []
        self._judge.learn(list(self._unlearnt))
        self._learnt.update(self._unlearnt)
        for weakness, to in chain.from_iterable(weak_links_of(self._crawl.records[page]) for page in self._unlearnt):
            if weakness is Weakness.NOFOLLOW:
                self._nofollow.add(self._crawl.urls.ids.get(to, -1))
        self._unlearnt.clear()
        self._sort_into_families()
        # A chain of pages may take thousands of rounds, so the other families are looked at only when it ends.
        if not (wanted := self._weigh()):
            self._unweighed = self._unsettled.copy()
            wanted = self._weigh() or self._exceptions()
        for url in wanted:
            self.free(url)
        if not wanted:
            self._spare()
        return wanted

    def finish(self, is_wanted: Callable[[int], bool]) -> dict[str, int]:
        """Give their reason to the URLs that only closed tools link to. Returns how many each family has left."""
        crawl = self._crawl
        linked = set(chain.from_iterable(crawl.records[page].target_ids for page in self._closed))
        unasked = [url for url in linked.difference(crawl.records, crawl.skipped) if not is_wanted(url)]
        crawl.skipped.update(dict.fromkeys(unasked, Skip.UTILITY))
        inner = [url for url in unasked if crawl.why_skipped(url) is Skip.UTILITY]
        left = {family.pattern: len(family.waiting) for family in self._spared} | {_INNER: len(inner)}
        return {pattern: count for pattern, count in left.items() if count}

    def _sort_into_families(self) -> None:
        for url in self._new:
            pattern = pattern_of(url, self._evidence)
            family = self._families.get(pattern) or self._families.setdefault(pattern, Family(pattern))
            family.waiting[url], self._family_of[url] = self._crawl.urls[url], family
            self._unsettled.add(family)
            if not family.sample:
                self._unweighed.add(family)
        self._new.clear()

    def _weigh(self) -> list[int]:
        return self._originals() or self._of_content() or self._samples() or self._ways_to_content()

    def _originals(self) -> list[int]:
        """What a sample may be a copy of. While that waits too, the sample looks like content."""
        crawl, found = self._crawl, set[int | None]()
        for url in (url for family in self._unweighed for url in family.sample):
            if self._is_page(url) and not self._kind_to_spare(url):
                found.update(crawl.records[url].targets_in(Role.CANONICAL))
                found.update(map(crawl.urls.ids.get, url_conventions.plainer_urls(crawl.urls[url])))
        return [url for url in found if url is not None and url in self._family_of]

    def _of_content(self) -> list[int]:
        """All of each family whose sample has anything that is worth reading."""
        opened = [family for family in self._unweighed if not all(map(self._kind_to_spare, family.sample))]
        for family in opened:
            pages = (url for url in family.sample if self._is_page(url) and not self._kind_to_spare(url))
            self._content_shapes.update(url_conventions.shape_of(self._crawl.urls[url]) for url in pages)
        return self._open(opened)

    def _samples(self) -> list[int]:
        chosen = {url: family for family in self._unweighed for url in family.to_sample()}
        for url, family in chosen.items():
            family.sample[url] = family.waiting[url]
        return list(chosen)

    def _ways_to_content(self) -> list[int]:
        """All of each family whose sample links, itself or through others, to content that nothing else does."""
        families, self._unweighed = self._unweighed, set()
        if not any(family.waiting for family in families):
            return []
        self._ends.update(filter(self._is_content, set(chain.from_iterable(map(self._links_of, self._opened)))))
        self._opened.clear()
        self._reach()
        sampled = [url for family in families for url in family.sample]
        news = {url: set(self._links_of(url)) - self._reached for url in sampled}
        found = {url for url in set(chain.from_iterable(news.values())) if self._is_content(url)}
        self._ends |= found
        ways: set[int] = set()
        while found := {url for url, links in news.items() if url not in ways and not found.isdisjoint(links)}:
            ways |= found
        self._opened = self._open([family for family in families if not ways.isdisjoint(family.sample)])
        return self._opened.copy()

    def _open(self, families: list[Family]) -> list[int]:
        """What is found of them later is sampled afresh, so that endless filters end once their content is had."""
        for family in families:
            family.sample.clear()
            self._unsettled.discard(family)
            self._unweighed.discard(family)
            self._spared.discard(family)
        return [url for family in families for url in family.waiting]

    def _exceptions(self) -> list[int]:
        """Those that cost no request, as when resuming, and views that are the only or a shorter way to a page."""
        waiting = (url for family in self._unsettled for url in family.waiting)
        found = [url for url in waiting if url in self._crawl.records or self._is_short_cut(url)]
        return [*found, *chain.from_iterable(map(self._views_of_unknown_pages, self._unsettled))]

    def _views_of_unknown_pages(self, family: Family) -> list[int]:
        """If `?id=5&from=menu` shows `?id=5`, then `?id=7&from=menu` is a copy only if `?id=7` is known."""
        naming: dict[str, set[str]] = {}  # by address: the parameters that its pages are told apart by
        for url in filter(self._is_page, family.sample):
            verdict = self._judge.verdict(url)
            if verdict and verdict.original is not None and self._judge.verdict(verdict.original) is None:
                kept = self._evidence.parameters(url) & self._evidence.parameters(verdict.original)
                naming.setdefault(self._evidence.address(url), set()).update(each.split("=")[0] for each in kept)
        unknown: dict[str, int] = {}  # one view of each will do
        for url, whole in sorted(family.waiting.items(), key=itemgetter(1)) if any(naming.values()) else ():
            address = self._evidence.address(url)
            query = [
                each for each in url_conventions.parameters_of(whole) if each.split("=")[0] in naming.get(address, ())
            ]
            plain = f"{address}?{'&'.join(query)}"
            if query and plain not in self._sought and self._evidence.page_at([plain], url) is None:
                unknown.setdefault(plain, url)
        self._sought.update(unknown)
        return list(unknown.values())

    def _is_short_cut(self, url: int) -> bool:
        address = self._crawl.urls[url]
        page = self._evidence.page_at(url_conventions.plainer_urls(address), url)
        hint = url_conventions.hint(address)
        if page is None or (hint and hint.kind is Kind.UTILITY):
            return False
        return self._clicks_to(url) < self._clicks_to(page)

    def _spare(self) -> None:
        for family in self._unsettled:
            if family.waiting:
                kinds = Counter(sorted(filter(None, map(self._kind_to_spare, family.sample))))
                self._crawl.skipped.update(dict.fromkeys(family.waiting, _SKIP_OF_KIND[kinds.most_common(1)[0][0]]))
                self._spared.add(family)
        self._unsettled.clear()

    def _kind_to_spare(self, url: int) -> Kind | None:
        """Variant or utility, if nothing would have been lost had this URL not been asked for."""
        crawl, address = self._crawl, self._crawl.urls[url]
        hint, landing = url_conventions.hint(address), crawl.chain(url)[-1]
        record = crawl.records.get(landing)
        is_tool = hint is not None and hint.kind is Kind.UTILITY
        if url_conventions.is_wiki_machinery(address):
            return Kind.UTILITY
        if hint and "=" in hint.word and record and record.state is State.OK and not record.is_page:
            return hint.kind  # a feed of changes, or an export
        if record is None or not record.is_page:
            is_denied = record is not None and record.state is State.UNVERIFIED and record.status in (401, 403)
            return Kind.UTILITY if is_tool and is_denied else None
        verdict = self._judge.verdict(landing)
        # That some of `?id=` are for members, or lead back to their list, says nothing of the others.
        may_be_item = not hint and any(map(url_conventions.is_identifier, url_conventions.parameters_of(address)))
        if not hint and "?" not in address:  # /course/5/intro/ may be for members, and /course/6/intro/ for all
            may_be_item = url not in self._nofollow and (landing != url or self._asks_for_password(url))
        if verdict and verdict.kind is Kind.UTILITY:
            return None if may_be_item else Kind.UTILITY
        if may_be_item and landing != url and "?" not in crawl.urls[landing]:
            return None
        if landing == url and not (verdict and verdict.kind is Kind.VARIANT):
            return None
        # Under another path, a copy may be the only link to its page, or lead nowhere.
        original = verdict.original if verdict and landing == url else landing
        is_own_view = original is not None and crawl.urls[original].partition("?")[0] == address.partition("?")[0]
        return Kind.VARIANT if hint or is_own_view else None

    def _reach(self) -> None:
        """Follow the links of all but variants and utility pages."""
        level, self._ends = self._ends, set()
        while level:
            self._reached |= level
            onward = (url for url in level if not (self._is_page(url) and self._is_machinery(url)))
            level = set(chain.from_iterable(map(self._links_of, onward))) - self._reached

    def _links_of(self, url: int) -> Iterable[int]:
        record = self._crawl.records.get(url)
        if record is None or url in self._family_of or url in self._closed:
            return ()
        return record.targets_in(_LEADS_ON) if record.redirect is None else [record.redirect]

    def _is_page(self, url: int) -> bool:
        return url in self._crawl.records and self._crawl.records[url].is_page

    def _asks_for_password(self, page: int) -> bool:
        return any(form % 2 for form in self._evidence.own_forms(page))

    def _is_machinery(self, page: int) -> bool:
        verdict = self._judge.verdict(page) if may_be_spared(self._crawl.urls[page]) else None
        return verdict is not None and verdict.kind in _SKIP_OF_KIND

    def _is_content(self, url: int) -> bool:
        landing = self._crawl.chain(url)[-1]
        record, address = self._crawl.records.get(landing), self._crawl.urls[landing]
        if landing in self._reached or record is None or self._crawl.scope.place(address) is Place.EXTERNAL:
            return False
        if record.status is None or record.status == 429 or record.status >= 500:
            return not may_be_spared(address)  # when in doubt
        return record.is_page and bool(record.anchors) and self._judge.verdict(landing) is None
