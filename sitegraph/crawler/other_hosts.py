"""What `--external` does beyond one request a link: it sends headers, reads anchors, and remembers good answers."""

import math
import time
from collections import defaultdict
from urllib.parse import quote

from sitegraph.crawler.http.response import Answer
from sitegraph.crawler.setup.plan import Plan
from sitegraph.masking import WITHHELD, is_masked, masked
from sitegraph.model.packing import pack, unpack
from sitegraph.model.page_facts import ANY_FRAGMENT
from sitegraph.model.record import Record, State
from sitegraph.parse.document import is_html
from sitegraph.parse.foreign_anchors import anchors_in
from sitegraph.store import link_cache
from sitegraph.store.link_cache import Good, digest
from sitegraph.urls import Place, origin_of
from sitegraph.words import count

_SHORTEST_SECRET = 8  # characters; a shorter value may be an ordinary word


class OtherHosts:
    def __init__(self, plan: Plan, *, may_recall: bool) -> None:
        self._crawl, self._options, self._access, self._folder = plan.crawl, plan.options, plan.access, plan.link_cache
        self._headers: dict[str, dict[str, str]] = defaultdict(dict)
        for origin, line in plan.options.external_header:
            name, _, value = line.encode().decode("latin-1").partition(":")
            self._headers[origin][name.strip().title()] = value.strip()
        seconds = plan.options.remember if may_recall else None
        self._remembered = link_cache.load(self._folder, seconds) if self._folder and seconds else {}
        self._recalled: dict[int, Good] = {}
        self._asked_at: dict[int, float] = {}
        self._fragments: dict[int, set[str]] = defaultdict(set)
        # They join the records only at the end: while a crawl runs, a record with anchors is one of its pages.
        self._anchors: dict[int, list[str]] = {}
        for url, record in self._crawl.records.items():
            if record.anchors and self._is_external(url):
                self._anchors[url], record.anchors = unpack(record.anchors), b""
            self.note(url, record)

    def _is_external(self, url: int) -> bool:
        return self._crawl.scope.place(self._crawl.urls[url]) is Place.EXTERNAL

    def note(self, url: int, record: Record) -> None:
        """Learn from any new record which anchors will be looked for."""
        targets = record.target_ids
        for at, fragments in unpack(record.fragments) if record.fragments else ():
            if self._is_external(targets[at]):
                self._fragments[targets[at]].update(fragments)
        if record.redirect is not None and url in self._fragments:
            self._fragments[record.redirect] |= self._fragments[url]

    def wants_anchors(self, url: int) -> bool:
        return url in self._fragments

    def headers_for(self, url: str) -> dict[str, str]:
        """Only for the check of a link, each hop of which is a request of its own. A page's scripts get none."""
        return self._headers.get(origin_of(url), {})

    def take(self, url: int, answer: Answer) -> None:
        """Before the answer is judged."""
        exchange = answer.exchange
        self._asked_at[url] = time.time()
        self._recalled.pop(url, None)
        for secret in self._secrets_for(url):  # a host may repeat one, even in a redirect to another host
            exchange.headers.update({name: each.replace(secret, WITHHELD) for name, each in exchange.headers.items()})
            answer.body = answer.body.replace(secret.encode("latin-1"), WITHHELD.encode())
        if self.wants_anchors(url) and answer.has_body and is_html(answer.content_type):
            is_whole = not (exchange.failure or answer.is_cut or "refresh" in exchange.headers)
            self._anchors[url] = anchors_in(answer.body, answer.charset) if is_whole else [ANY_FRAGMENT]
            exchange.failure, answer.is_cut = None, False  # the link works, whatever became of the body

    def _secrets_for(self, url: int) -> list[str]:
        values = (value.rpartition(" ")[2] for value in self.headers_for(self._crawl.urls[url]).values())
        secrets = (value for value in values if len(value) >= _SHORTEST_SECRET)
        return [spelling for value in secrets for spelling in (value, quote(value, safe=""))]

    def recall(self, url: int) -> bool:
        """Give the URL its record without a request, if its good answer is remembered."""
        good = self._remembered.get(self._key(url)) if self._remembered else None
        if good is None or not self._settles_anchors(url, good):
            return False
        record = Record(State.REDIRECT if good.redirect else State.OK, good.status, "", good.content_type, good.size)
        if good.redirect:
            record.redirect, record.redirect_fragment = self._crawl.urls.add(good.redirect), good.redirect_fragment
        record.is_html = _is_page(good)
        if good.anchors is not None:
            self._anchors[url] = good.anchors
        self._crawl.records[url], self._recalled[url] = record, good
        self.note(url, record)
        return True

    def _settles_anchors(self, url: int, good: Good) -> bool:
        """A new link may lead to an anchor that is newer than the answer."""
        if not (self.wants_anchors(url) and _is_page(good)):
            return True
        if good.anchors is None:
            return False
        absent = () if ANY_FRAGMENT in good.anchors else self._fragments[url].difference(good.anchors)
        return set(good.looked_for).issuperset(map(digest, absent))

    def unread(self) -> list[int]:
        """The pages that were checked before any link, or redirect, showed that their anchors are wanted."""
        crawl, pages = self._crawl, set[int]()
        for url in list(self._fragments):
            page = crawl.chain(url)[-1]
            self._fragments[page] |= self._fragments[url]
            if page in crawl.records and crawl.records[page].is_page and self._is_external(page):
                pages.add(page)
        stale = (
            page for page in pages & self._recalled.keys() if not self._settles_anchors(page, self._recalled[page])
        )
        return sorted({*stale, *(pages - self._anchors.keys())})

    def finish(self) -> list[int]:
        """Remember what was good, and say what was recalled. Returns the URLs whose records have changed."""
        crawl = self._crawl
        # Only those that links ask for, so that the cache makes no difference to the result.
        pages = [url for url in self._anchors if self.wants_anchors(url) and url in crawl.records]
        for url in pages:
            crawl.records[url].anchors = pack(self._anchors[url])
        if self._recalled:
            hours = math.ceil((time.time() - min(good.at for good in self._recalled.values())) / 3600)
            crawl.notes.append(
                f"Remembered, and not asked for again: {count(len(self._recalled), 'good answer')} of other hosts, "
                f"under {count(hours, 'hour')} old. --remember none asks for all."
            )
        if self._folder and self._asked_at:
            try:
                link_cache.update(self._folder, {self._key(url): self._good(url) for url in self._asked_at})
            except OSError as error:
                crawl.notes.append(f"No answer could be remembered in {self._folder}: {error.strerror}.")
        return pages

    def _good(self, url: int) -> Good | None:
        """None if its answer was bad, or led to a bad one, or may hold a secret."""
        crawl = self._crawl
        record, end = crawl.records.get(url), crawl.records.get(crawl.chain(url)[-1])
        if not (record and record.status and end and end.state is State.OK):
            return None
        good = Good(self._asked_at[url], record.status, record.content_type, record.size)
        if record.redirect is not None:
            good.redirect, good.redirect_fragment = crawl.urls[record.redirect], record.redirect_fragment
            whole = f"{good.redirect}#{good.redirect_fragment}"
            # Where a token leads may be private, and a temporary address may be signed in any way.
            is_for_all = not self._has_credentials(url) and (record.status in (301, 308) or "?" not in good.redirect)
            return good if is_for_all and masked(whole) == whole and not is_masked(whole) else None
        anchors = self._anchors.get(url)
        if anchors == [ANY_FRAGMENT] or not self._has_credentials(url):
            good.anchors, good.looked_for = anchors, sorted(map(digest, self._fragments.get(url, ())))
        return good

    def _has_credentials(self, url: int) -> bool:
        address = self._crawl.urls[url]
        return bool(self.headers_for(address)) or self._access.has_login_for(address)

    def _key(self, url: int) -> str:
        """With the controls under which a link may work that otherwise does not, or may lead elsewhere."""
        options, address = self._options, self._crawl.urls[url]
        way = (self._has_credentials(url), options.insecure, bool(options.ca_file), options.ignore_robots)
        return digest(repr((address, way, options.query, options.drop_param, options.map)))


def _is_page(good: Good) -> bool:
    return not good.redirect and is_html(good.content_type) and good.status not in (204, 205)
