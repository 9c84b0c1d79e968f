"""What the crawl shows of a page: where it lies, what it has in common with others, and what it adds of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple
from urllib.parse import unquote_plus

from sitegraph.kinds import url_conventions
from sitegraph.model.crawl import Crawl
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.model.record import Record
from sitegraph.urls import folders_above

_WORD = re.compile(r"\d+|[^\W\d_]+")
_FEW = 3
_THIN = 2  # passages: a list's introduction, or a form's instructions


class Verdict(NamedTuple):
    kind: Kind
    evidence: str  # as a clause: "it names another page as canonical"
    original: int | None = None  # the page that it continues or shows


VerdictOf = Callable[[int], Verdict | None]


class Evidence:
    def __init__(self, crawl: Crawl) -> None:
        self.crawl, self.urls, self.records = crawl, crawl.urls, crawl.records
        self.start = crawl.chain(crawl.start)[-1]
        self._home = crawl.records.get(self.start)
        self._everywhere = _gist(self._home) if self._home else set()
        self._home_forms = set(signs_of(self._home).forms if self._home else ())
        self._shortest: dict[tuple[str, str | None, bytes | None], int] = {}  # by address, title and gist
        # Each of a list's thousands of items is compared with it, so what its links show is kept.
        self._named: dict[int, int] = {}
        self._views: dict[int, dict[str, list[int]]] = {}
        self._linked: dict[int, set[int]] = {}
        self._siblings: Counter[str] = Counter()  # by shape
        self._passages: Counter[tuple[str, int]] = Counter()
        # Of pages whose URL names no tool: the first few that differ with each form, and its count under each title.
        self._holders: defaultdict[int, set[tuple[object, ...]]] = defaultdict(set)
        self._namesakes: Counter[tuple[int, str | None]] = Counter()

    def learn(self, pages: Iterable[int]) -> None:
        """Each page that was read must be given once."""
        urls = self.urls
        for kept in (self._named, self._views, self._linked):
            kept.clear()
        for page in pages:
            record, url = self.records[page], urls[page]
            signs, address = signs_of(record), url.partition("?")[0]
            if not self._home_forms.issuperset(signs.forms) and (record.gist is None or not _may_be_form(url)):
                for form in signs.forms:
                    self._namesakes[form, record.title] += 1
                    if len(self._holders[form]) < _FEW:
                        self._holders[form].add((address, record.title, record.gist, record.h1, _files_of(url, record)))
            if record.gist is None:
                continue
            if _gist(record) - self._everywhere:
                key = (address, record.title, record.gist)
                self._shortest[key] = min(self._shortest.get(key, page), page, key=lambda u: (len(urls[u]), urls[u]))
            if "?" in url:
                shape = url_conventions.shape_of(url)
                self._siblings[shape] += 1
                self._passages.update((shape, passage) for passage in _gist(record))

    def page_at(self, urls: Iterable[str], other_than: int) -> int | None:
        """Where the first of these that leads to a live page leads."""
        for number in map(self.urls.ids.get, urls):
            if number is not None:
                landing = self.crawl.chain(number)[-1]
                if landing != other_than and landing in self.records and self.records[landing].is_page:
                    return landing
        return None

    def page_above(self, url: int) -> int | None:
        """The nearest live page whose path this one's extends."""
        address = self.address(url)
        folders = (folder for folder in folders_above(address) if folder != address)
        return self.page_at((each for folder in folders for each in (folder, folder[:-1])), url)

    def address(self, url: int) -> str:
        """The URL without its query."""
        return self.urls[url].partition("?")[0]

    def parameters(self, url: int) -> set[str]:
        return set(url_conventions.parameters_of(self.urls[url]))

    def canonical_of(self, page: int) -> int | None:
        """The other live page that it names."""
        if page not in self._named:
            self._named[page] = next(self.records[page].targets_in(Role.CANONICAL), page)
        named = self._named[page]
        return None if named == page else self.page_at([self.urls[named]], page)

    def views_by_shape(self, page: int) -> dict[str, list[int]]:
        """Its links to its own path."""
        if page not in self._views:
            address, views = self.address(page), defaultdict(list)
            for url in self.records[page].targets_in(Role.CLICK):
                if self.address(url) == address:
                    views[url_conventions.shape_of(self.urls[url])].append(url)
            self._views[page] = dict(views)
        return self._views[page]

    def views_offered(self, page: int) -> list[int]:
        return [url for views in self.views_by_shape(page).values() for url in views]

    def repeated_page(self, page: int) -> int | None:
        """A page at a shorter URL of the same path, with the same title and prose."""
        record = self.records[page]
        twin = self._shortest.get((self.address(page), record.title, record.gist), page)
        return None if twin == page else twin

    def is_hidden(self, page: int) -> bool:
        """Noindex, unlike the site as a whole."""
        return self.records[page].noindex and not (self._home and self._home.noindex)

    def is_thin(self, page: int) -> bool:
        return (self.own_passages(page) or 0) <= _THIN

    def own_passages(self, page: int, beyond: int | None = None) -> int | None:
        """How many are not on the start page, on most pages of its shape, or on `beyond`. None if not recorded."""
        record = self.records[page]
        if record.gist is None:
            return None
        shape = url_conventions.shape_of(self.urls[page])
        most = max(_FEW, self._siblings[shape] / 2)
        passages = _gist(record) - self._everywhere
        if beyond is not None:
            passages -= _gist(self.records[beyond])
        return sum(self._passages[shape, passage] < most for passage in passages)

    def adds_prose(self, page: int, other: int) -> bool:
        """True if that is not known."""
        return self.own_passages(page, other) != 0

    def own_links(self, page: int, beyond: int, roles: int = Role.CLICK) -> list[int]:
        """The URLs that it links to and `beyond` does not."""
        if beyond not in self._linked:
            self._linked[beyond] = {beyond, *self.records[beyond].target_ids}
        return [url for url in self.records[page].targets_in(roles) if url not in self._linked[beyond]]

    def lists_more(self, page: int, other: int) -> bool:
        """Whether it links to an item of the site that the other does not."""
        origin, address = self.crawl.scope.origin, self.address(page)
        linked = map(self.urls.__getitem__, self.own_links(page, other))
        return any(
            url.startswith(origin) and url.partition("?")[0] != address and not url_conventions.hint(url)
            for url in linked
        )

    def own_forms(self, page: int) -> list[int]:
        """Those that are not the template's, as a search box, a comment form and a buy button are."""
        forms = signs_of(self.records[page]).forms
        return [form for form in forms if form not in self._home_forms and len(self._holders.get(form, ())) < _FEW]

    def adds_form(self, page: int, other: int) -> bool:
        """Whether it has one that the other lacks, as do most pages of its title."""
        record = self.records[page]
        added = set(signs_of(record).forms).difference(self._home_forms, signs_of(self.records[other]).forms)
        return any(self._namesakes[form, record.title] < _FEW for form in added)

    def has_same_name(self, page: int, other: int, echoed: str = "") -> bool:
        """Whether it has the other's title and heading, with perhaps some `echoed` words of its URL."""
        record, others = self.records[page], self.records[other]
        pairs = [(record.title, others.title)]
        if record.gist is not None and others.gist is not None:
            pairs.append((record.h1, others.h1))
        if not echoed:
            return all(own == theirs for own, theirs in pairs)
        spare = _words(unquote_plus(echoed))
        return all(_words(theirs) <= _words(own) <= _words(theirs) | spare for own, theirs in pairs)

    def has_telling_title(self, page: int, other: int) -> bool:
        """The other's title, which is not simply the whole site's."""
        title = self.records[page].title
        return title == self.records[other].title and not (self._home and title == self._home.title)

    def has_title_of(self, page: int, other: int) -> bool:
        """Whether its title has all the other's words, and at most a few more. "Page 1" counts as no number."""
        own, others = (_words(self.records[each].title) for each in (page, other))
        return others - {"1"} <= own and sum(not word.isdecimal() for word in own - others) <= _FEW

    def has_numbered_title_of(self, page: int, other: int) -> bool:
        """The same, but any more words come with a number: "Acme, page 2", and not "Prices, Acme"."""
        more = _words(self.records[page].title) - _words(self.records[other].title)
        return self.has_title_of(page, other) and (not more or any(map(str.isdecimal, more)))


def _may_be_form(url: str) -> bool:
    hint = url_conventions.hint(url)
    return hint is not None and hint.kind is Kind.UTILITY


def _files_of(url: str, record: Record) -> frozenset[int]:
    """An item may have nothing of its own but a picture. Elsewhere, one that differs may be a captcha."""
    may_be_item = any(map(url_conventions.is_identifier, url_conventions.parameters_of(url)))
    return frozenset(record.targets_in(Role.ASSET) if may_be_item else ())


def _gist(record: Record) -> set[int]:
    return set(memoryview(record.gist or b"").cast("I"))


def _words(text: str | None) -> set[str]:
    """A number is a word of its own, also in scripts that use no spaces."""
    return set(_WORD.findall((text or "").lower()))
