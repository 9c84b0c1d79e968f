"""From a URL to its Record: request it, judge the answer, have the body parsed."""

import dataclasses
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from sitegraph.crawler.hooks import HookedAnswer, Hooks
from sitegraph.crawler.http.client import Client, Request
from sitegraph.crawler.http.credentials import Access
from sitegraph.crawler.http.echoed_credentials import credentials_of
from sitegraph.crawler.http.response import Answer
from sitegraph.crawler.http.user_session import echoes_of
from sitegraph.crawler.setup.plan import keeps_pages
from sitegraph.crawler.workers.parsing import Readers
from sitegraph.model.crawl import Crawl
from sitegraph.model.kept_pages import LONGEST_DICTIONARY
from sitegraph.model.record import Failure, Record, State
from sitegraph.model.skips import Skip
from sitegraph.options.table import Options
from sitegraph.parse.document import MANIFEST, SVG, is_html, to_keep
from sitegraph.parse.types import Document, Reading, Rules
from sitegraph.urls import Place, as_written, canonical, escape_bytes, origin_of
from sitegraph.words import byte_size

if TYPE_CHECKING:
    from sitegraph.browser import Rendering
    from sitegraph.crawler.other_hosts import OtherHosts
    from sitegraph.crawler.workers.rendering import Renderer

_SCRIPT_TYPES = ("*script", "*json", "text/plain")
_UNTYPED = ("text/plain", "application/octet-stream")
_MOST_READ_ELSEWHERE = 4_000_000  # bytes of another host's page, for its anchors
_SHORTEST_DICTIONARY = 2000  # bytes; less is a stub with no template


class Visit(NamedTuple):
    url: int
    done: Callable[[int], None]
    reads_page: bool = False  # take its links if it is HTML
    reads_asset: bool = False  # take its links if it is something else that is searched
    wants_gist: bool = False
    referrer: str = ""
    came_through: tuple[str, ...] = ()  # redirects whose cookies it brings along


class Visitor:
    def __init__(
        self,
        crawl: Crawl,
        options: Options,
        client: Client,
        readers: Readers,
        renderer: Renderer | None,
        earlier: Crawl | None,
        hooks: Hooks,
        access: Access,
        other_hosts: OtherHosts | None,
    ) -> None:
        self._hooks, self._secrets, self._renderer = hooks, echoes_of(access.session), renderer
        self._access, self._other_hosts = access, other_hosts
        self._kept = crawl.kept if keeps_pages(options, crawl.signed_in) else None
        if self._kept:
            readers.rules = readers.rules._replace(dictionary=self._kept.dictionary)
        self._crawl, self._options, self._client, self._readers = crawl, options, client, readers
        self._earlier = earlier  # whose records are reused where the site says that nothing has changed
        self._query = Rules.of(options).query
        searched = options.search_types + (_SCRIPT_TYPES if options.guess_urls else ())
        self._is_searched_type = type_test(searched)
        self._is_downloaded_type = type_test(options.download_types or ("*",))
        # A redirect's target as the server wrote it, where the canonical URL drops something from that.
        self._addresses: dict[int, str] = {}

    def visit(self, visit: Visit, *, again: bool = False) -> None:
        """Give the URL a record, or a reason in `skipped`. `again` asks for it just as a redirect named it."""
        url = self._crawl.urls[visit.url]
        on_site = self._crawl.scope.place(url) is not Place.EXTERNAL
        other_hosts = None if on_site else self._other_hosts
        wants_anchors = other_hosts is not None and other_hosts.wants_anchors(visit.url)
        old = None if again or wants_anchors else self._reusable(url, visit)
        validators = old and {"If-None-Match": old.etag, "If-Modified-Since": old.modified}
        request = Request(
            self._addresses.pop(visit.url, url) if again else url,
            partial(self._wants, visit) if on_site else _wants_nothing,
            self._options.max_size,
            partial(self._answered, visit, on_site, old),
            {name: value for name, value in validators.items() if value} if validators else None,
            referrer=visit.referrer,
            came_through=visit.came_through,
        )
        if other_hosts:
            request.headers = (request.headers or {}) | other_hosts.headers_for(request.url)
            if wants_anchors:
                request.wanted, request.limit = is_html, min(request.limit, _MOST_READ_ELSEWHERE)
        if self._hooks.on_headers or self._hooks.on_page:
            is_in_scope = partial(_is_in_scope, visit) if on_site else _wants_nothing
            is_searched = partial(self._is_searched, visit)
            request.new_answer = partial(
                HookedAnswer, hooks=self._hooks, url=url, is_in_scope=is_in_scope, is_searched=is_searched
            )
            self._hooks.passed_over.discard(visit.url)
        self._client.send(request)

    def judge_by(self, robots_answer: Answer, visit: Visit) -> None:
        """Give a URL the verdict of its host, which did not answer even for robots.txt."""
        exchange = robots_answer.exchange
        if exchange.status is None and origin_of(exchange.url) == origin_of(self._crawl.urls[visit.url]):
            self._answered(visit, False, None, robots_answer)
        else:
            problem = f"its robots.txt could not be read ({exchange.status or exchange.failure})"
            self._finish(visit, Record(State.UNVERIFIED, problem=problem))

    def _wants(self, visit: Visit, content_type: str) -> bool:
        # Pages that are only checked come too: for their anchors, and to tell an alias from a page.
        if not content_type:
            return True
        is_of_use = bool(self._options.download_types) or self._is_searched(visit, content_type)
        return is_of_use and self._is_downloaded_type(content_type)

    def _is_searched(self, visit: Visit, content_type: str) -> bool:
        """A drawing and a manifest are parts of a page. In an <img>, an SVG loads nothing and leads nowhere."""
        if self._is_searched_type(content_type):
            return True
        is_part = visit.reads_page if content_type == SVG else self._is_manifest(visit, content_type)
        return is_part and self._is_searched_type("text/html")

    def _is_manifest(self, visit: Visit, content_type: str) -> bool:
        if content_type in _UNTYPED:
            return visit.reads_asset and "manifest" in self._crawl.urls[visit.url].rpartition("/")[2]
        return visit.reads_asset and content_type in (MANIFEST, "application/json")

    def _reusable(self, url: str, visit: Visit) -> Record | None:
        old = self._earlier and self._earlier.records.get(self._earlier.urls.ids.get(url, -1))
        if not old or old.state is not State.OK or old.is_partial:
            return None
        if old.is_html and old.is_read and self._lacks_facts(old):
            return None
        if old.is_html and self._renderer:  # a shell stays the same while its scripts and data change
            return None
        is_searched = self._is_searched(visit, old.content_type) and self._wants(visit, old.content_type)
        return old if old.is_read or not (is_searched and _is_in_scope(visit, old.content_type)) else None

    def _lacks_facts(self, old: Record) -> bool:
        """An earlier release read less of a page, and an earlier crawl may have kept less."""
        if old.signs is None or old.description is None:
            return True
        return old.kept is None if self._kept else not self._options.selectors <= old.field_values().keys()

    def _answered(self, visit: Visit, on_site: bool, old: Record | None, answer: Answer | None) -> None:
        if answer is None or answer.exchange.failure is Failure.PRIVATE:
            self._skip(visit, Skip.PRIVATE if answer else Skip.REFUSED)
            return
        exchange = answer.exchange
        if self._other_hosts and not on_site:
            self._other_hosts.take(visit.url, answer)
        if isinstance(answer, HookedAnswer) and not self._pass_hooks(visit, on_site, answer):
            return
        if old and exchange.status == 304:
            self._crawl.stats.unchanged += 1
            self._finish(visit, self._renumbered(old, visit))  # with the time that the whole answer took then
            return
        record = answer.verdict(on_site)
        record.response_time = round(exchange.latency, 3) if exchange.latency > 0 and exchange.status else None
        if record.state is State.REDIRECT:
            self._note_redirect(record, answer.location or "", exchange.url)
        elif record.state is State.OK:
            record.etag, record.modified = exchange.header("etag"), exchange.header("last-modified")
            record.is_html = is_html(answer.content_type) and exchange.status not in (204, 205)
            record.size = len(answer.body) if answer.has_body else _declared_size(answer)
            if answer.is_cut:
                record.is_partial, record.problem = True, _too_large(answer)
            is_searched = on_site and answer.has_body and self._is_searched(visit, answer.content_type)
            if record.is_html and on_site and not is_searched:
                record.is_partial, record.problem = True, f"{answer.content_type} is not searched"
            record.is_read = is_searched and _is_in_scope(visit, record.content_type)
            if record.is_read or (is_searched and record.is_html):
                document = self._document(visit, answer, record)
                if self._renderer and record.is_html:
                    self._renderer.add(document, partial(self._rendered, visit, record, document))
                else:
                    self._read(document, partial(self._parsed, visit, record, ""))
                return
        self._finish(visit, record)

    def _pass_hooks(self, visit: Visit, on_site: bool, answer: HookedAnswer) -> bool:
        """Give the hooks their turn. False if that has settled the visit."""
        status, content_type = answer.exchange.status, answer.content_type
        problem = "" if status == 304 else answer.verdict(on_site).problem
        if not answer.deliver(problem or (_too_large(answer) if answer.is_cut else "")):
            self._skip(visit, Skip.INTERRUPTED)
            return False
        if answer.is_declined and not problem and on_site and self._wants(visit, content_type):
            # Not a page, of which something would be known, but a blind spot.
            record = Record(
                State.OK, status, Failure.DECLINED.value, content_type, _declared_size(answer), Failure.DECLINED
            )
            record.is_partial = not content_type or is_html(content_type)
            self._finish(visit, record)
            return False
        is_file = on_site and answer.is_success and not is_html(content_type)
        if is_file and self._hooks.on_page and not _is_in_scope(visit, content_type):
            self._hooks.passed_over.add(visit.url)
        return True

    def _skip(self, visit: Visit, reason: Skip) -> None:
        self._crawl.skipped[visit.url] = reason
        visit.done(visit.url)

    def _document(self, visit: Visit, answer: Answer, record: Record) -> Document:
        url, headers = self._crawl.urls[visit.url], answer.exchange.headers
        body, link = answer.body, headers.get("link", "").replace("\n", ", ").encode("latin-1")
        if self._secrets:
            body, link = self._secrets.sub(b"", body), self._secrets.sub(b"", link)
        keep = self._kept is not None and record.is_read and record.is_html
        may_echo = keep and self._crawl.signed_in
        return Document(
            url,
            body,
            MANIFEST if self._is_manifest(visit, answer.content_type) else answer.content_type,
            answer.charset,
            refresh=answer.url_header("refresh") if "refresh" in headers else "",
            robots=headers.get("x-robots-tag", ""),
            link=escape_bytes(link),
            take_links=record.is_read,
            take_gist=visit.wants_gist,
            is_start=visit.url in self._crawl.chain(self._crawl.start),
            signed_in=self._crawl.signed_in,
            keep=keep,
            credentials=credentials_of(answer.exchange, self._access, self._options) if may_echo else (),
        )

    def _note_redirect(self, record: Record, location: str, base: str) -> None:
        target = canonical(location, base, self._query)
        if target is None:  # to mailto: or an app, which a browser hands on
            record.state = State.OK
            return
        record.redirect = self._crawl.urls.add(target)
        record.redirect_fragment = location.partition("#")[2] if "#" in location else None
        if (address := as_written(location, base)) != target:
            self._addresses[record.redirect] = address

    def _rendered(self, visit: Visit, record: Record, document: Document, rendering: Rendering) -> None:
        target = rendering.redirect and canonical(rendering.redirect, rule=self._query)
        # A page that was denied its data may leave for an error page that no visitor sees.
        if target and target != document.url and not rendering.problem:
            self._parsed(visit, record, "", Reading(redirect=target, redirect_fragment="", scripted=b"\1"))
            return
        html = rendering.html
        document.rendered = self._secrets.sub(b"", html.encode()).decode() if self._secrets else html
        problem = rendering.problem or ("a script left the page" if rendering.redirect and not html else "")
        self._read(document, partial(self._parsed, visit, record, problem))

    def _read(self, document: Document, done: Callable[[Reading], None]) -> None:
        if self._kept and document.keep and not self._kept.dictionary and len(document.body) > _SHORTEST_DICTIONARY:
            self._kept.dictionary = to_keep(document).body[:LONGEST_DICTIONARY]
            self._readers.rules = self._readers.rules._replace(dictionary=self._kept.dictionary)
        self._readers.add(document, done)

    def _parsed(self, visit: Visit, record: Record, unrendered: str, facts: Reading) -> None:
        """`unrendered` says why the page's scripts may not have finished."""
        urls = self._crawl.urls
        if facts.redirect:
            record = Record(
                State.REDIRECT, record.status, "", record.content_type, record.size, response_time=record.response_time
            )
            record.redirect, record.redirect_fragment = urls.add(facts.redirect), facts.redirect_fragment
            record.scripted = facts.scripted
        elif facts.problem:
            record.is_partial, record.problem = True, facts.problem
        else:
            record.take_facts(facts)
            record.targets = urls.add_all(facts.targets)
            if self._kept and facts.compressed:
                record.kept = self._kept.put(visit.url, facts.compressed)
            if facts.failed_selector in self._readers.rules.selectors:
                self._give_up(facts.failed_selector, urls[visit.url])
            if record.is_partial or unrendered:
                record.digest = 0
            if unrendered or facts.is_shell:
                _mark_unseen(record, Failure.NOT_RENDERED if unrendered else Failure.SHELL, unrendered)
        self._finish(visit, record)

    def _give_up(self, selector: str, url: str) -> None:
        """A field is not worth the crawl, nor a wait on every page."""
        crawl = self._crawl
        self._readers.rules = self._readers.rules.without(selector)
        crawl.notes.append(f"{crawl.options.failure_of(selector, url)} It was left out; simplify it.")
        others = tuple(field for field in crawl.options.field if field[1] != selector)
        crawl.options = dataclasses.replace(crawl.options, field=others)

    def _renumbered(self, old: Record, visit: Visit) -> Record:
        """An earlier crawl's record, as this crawl would have made it."""
        earlier, urls = self._earlier, self._crawl.urls
        assert earlier is not None
        if not _is_in_scope(visit, old.content_type):
            record = old.only_checked()
            is_external = self._other_hosts and self._crawl.scope.place(urls[visit.url]) is Place.EXTERNAL
            return replace(record, anchors=b"") if is_external else record
        record = replace(old, targets=urls.add_all([earlier.urls[t] for t in old.target_ids]), kept=None)
        if self._kept and earlier.kept and old.kept is not None:
            record.kept = self._kept.put(visit.url, earlier.kept.get(earlier.urls.ids[urls[visit.url]], old.kept))
        return record

    def _finish(self, visit: Visit, record: Record) -> None:
        self._crawl.records[visit.url] = record
        if self._other_hosts:
            self._other_hosts.note(visit.url, record)
        visit.done(visit.url)


def _mark_unseen(record: Record, failure: Failure, why: str) -> None:
    """Scripts may give the page more links and anchors than it was seen to have."""
    if not record.is_read:  # a partial page would not be asked for again, should a nearer link turn up
        record.anchors = b""
    elif not record.is_partial:
        record.is_partial, record.failure = True, failure
        record.problem = f"{failure}: {why}" if why else failure.value


def _is_in_scope(visit: Visit, content_type: str) -> bool:
    return visit.reads_page or (visit.reads_asset and not is_html(content_type))


def type_test(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Tells whether a content type matches any of these."""
    return cache(lambda content_type: any(fnmatchcase(content_type, pattern) for pattern in patterns))


def _too_large(answer: Answer) -> str:
    return f"larger than {byte_size(answer.limit)}"


def _wants_nothing(_content_type: str) -> bool:
    return False


def _declared_size(answer: Answer) -> int:
    if not answer.exchange.has_deadline:  # it went to a file
        return answer.exchange.received
    length = answer.exchange.header("content-length")
    return int(length) if length.isdecimal() and len(length) < 18 else 0
