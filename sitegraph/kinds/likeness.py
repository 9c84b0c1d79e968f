"""What pages have in common with others, and so what each adds of its own."""

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote_plus

from sitegraph.kinds import conventions
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import Record
from sitegraph.model.signs import signs_of

_WORD = re.compile(r"[^\W_]+")
_FEW = 3


class Likeness:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._start = crawl.records.get(crawl.chain(crawl.start)[-1])
        self._everywhere = self._gist(self._start) if self._start else set()
        self._shortest: dict[tuple[str, str | None, bytes | None], int] = {}  # by address, title and gist
        self._siblings: Counter[str] = Counter()  # by shape
        self._passages: Counter[tuple[str, int]] = Counter()
        self._plain_holders: Counter[int] = Counter()  # of each form: the pages whose URL gives no hint

    def learn(self, pages: Iterable[int]) -> None:
        """Each page that was read must be given once."""
        urls = self._crawl.urls
        for page in pages:
            record, url = self._crawl.records[page], urls[page]
            signs = signs_of(record)
            if signs.forms and "?" not in url and (record.gist is None or not conventions.hint(url)):
                self._plain_holders.update(signs.forms)
            if record.gist is None:
                continue
            if self._gist(record) - self._everywhere:
                key = (url.partition("?")[0], record.title, record.gist)
                self._shortest[key] = min(self._shortest.get(key, page), page, key=lambda u: (len(urls[u]), urls[u]))
            if "?" in url:
                shape = shape_of(url)
                self._siblings[shape] += 1
                self._passages.update((shape, passage) for passage in self._gist(record))

    def repeated_page(self, page: int) -> int | None:
        """A page at a shorter URL of the same path, with the same title and prose."""
        record = self._crawl.records[page]
        twin = self._shortest.get((self._crawl.urls[page].partition("?")[0], record.title, record.gist), page)
        return None if twin == page else twin

    def own_passages(self, page: int, beyond: int | None = None) -> int | None:
        """How many are not on the start page, on most pages of its shape, or on `beyond`. None if not recorded."""
        record = self._crawl.records[page]
        if record.gist is None:
            return None
        shape = shape_of(self._crawl.urls[page])
        most = max(_FEW, self._siblings[shape] / 2)
        passages = self._gist(record) - self._everywhere
        if beyond is not None:
            passages -= self._gist(self._crawl.records[beyond])
        return sum(self._passages[shape, passage] < most for passage in passages)

    def own_links(self, page: int) -> int:
        """How many URLs it links to that the start page does not."""
        return len(set(self._crawl.records[page].target_ids).difference(self._start.target_ids if self._start else ()))

    def own_forms(self, page: int, beyond: int | None = None) -> list[int]:
        """Those that are not the template's, as a search box and a comment form are."""
        others = (self._start, None if beyond is None else self._crawl.records[beyond])
        shared = {form for other in others if other for form in signs_of(other).forms}
        forms = [form for form in signs_of(self._crawl.records[page]).forms if form not in shared]
        return forms if beyond is not None else [form for form in forms if self._plain_holders[form] < _FEW]

    def has_same_name(self, page: int, other: int, echoed: str = "") -> bool:
        """Whether it has the other's title and heading, with perhaps some `echoed` words of its URL."""
        record, others = self._crawl.records[page], self._crawl.records[other]
        pairs = [(record.title, others.title)]
        if record.gist is not None and others.gist is not None:
            pairs.append((record.h1, others.h1))
        if not echoed:
            return all(own == theirs for own, theirs in pairs)
        spare = _words(unquote_plus(echoed))
        return all(_words(theirs) <= _words(own) <= _words(theirs) | spare for own, theirs in pairs)

    def has_title_of(self, page: int, other: int) -> bool:
        """Whether its title has all the other's words, and at most a few more. "Page 1" counts as no number."""
        own, others = (_words(self._crawl.records[each].title) for each in (page, other))
        return others - {"1"} <= own and sum(not word.isdecimal() for word in own - others) <= _FEW

    @staticmethod
    def _gist(record: Record) -> set[int]:
        return set(memoryview(record.gist or b"").cast("I"))


def _words(text: str | None) -> set[str]:
    return set(_WORD.findall((text or "").lower()))


def shape_of(url: str) -> str:
    """The URL with `*` for each value in its query."""
    address, mark, query = url.partition("?")
    return address + mark + re.sub("=[^&]*", "=*", query)
