"""Known URLs: the evidence, apart from links, that pages exist."""

from collections.abc import Iterator
from functools import partial

from sitegraph.crawler.engine import Engine
from sitegraph.crawler.http.client import Request
from sitegraph.crawler.http.response import Answer
from sitegraph.model.crawl import Crawl, Listing, ListKind
from sitegraph.parse import robots, xml_sitemap
from sitegraph.urls import Place, QueryRule, canonical, origin_of
from sitegraph.words import count

_MOST_FILES = 5000
_AT_ONCE = 4
_HOPS = 5
# Where Yoast, Astro and Gatsby, WordPress itself and MkDocs put theirs. Tried in turn, until one is found.
OTHER_NAMES = ("sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml", "sitemap.xml.gz")


class XmlSitemaps:
    """Reads those that robots.txt or the start page names, those at the usual places, and all that these lead to.

    It works beside the crawl of links, and tells the crawl nothing until `finish`.
    """

    def __init__(self, crawl: Crawl, engine: Engine, most_urls: int, external: bool) -> None:
        self._crawl, self._client, self._robots_policy = crawl, engine.client, engine.robots_policy
        self._rule, self._most_urls, self._external = engine.rules.query, most_urls, external
        self._files: dict[str, bool] = {}  # whether the site named it, rather than we guessed it
        self._pending: list[str] = []
        self._problems: dict[str, str] = {}
        self._listed: dict[str, tuple[Listing, ...]] = {}
        self._has_found_one = False  # though it may have failed
        self._unanswered = 0
        self._rounds = self._each_round()

    def go_on(self) -> None:
        """Send the next few requests, if the last have all been answered."""
        while not self._unanswered and next(self._rounds, False):
            pass

    def finish(self) -> None:
        crawl = self._crawl
        for url, listings in self._listed.items():
            for listing in listings:
                crawl.add_listing(crawl.urls.add(url), listing)
        crawl.has_whole_xml_sitemap = bool(self._listed) and not self._problems and not self._pending
        crawl.has_unread_listings |= bool(self._problems or self._pending)
        self._listed.clear()
        self._take_notes()

    def _each_round(self) -> Iterator[bool]:
        scope = self._crawl.scope
        root = scope.prefix if self._crawl.is_folder else scope.origin + "/"
        self._unanswered = 1
        if self._crawl.is_folder:
            self._client.follow(Request(root + "robots.txt", _anything, robots.MAX_SIZE, self._read_own_robots), 0)
        else:
            self._robots_policy.load(scope.origin, partial(self._read_robots, root))
        yield True
        for folder in (root, scope.prefix):
            self._add(["sitemap.xml"], folder, is_named=False)
        # The start page may offer a sitemap for people just as well, so these too count as guesses.
        self._add(self._offered_by_start_page(), root, is_named=False)
        guesses = [scope.prefix + name for name in OTHER_NAMES]
        while len(self._listed) < self._most_urls:
            while guesses and not self._pending and not self._has_found_one:
                self._add([guesses.pop(0)], root, is_named=False)
            if not self._pending:
                break
            batch, self._pending = self._pending[:_AT_ONCE], self._pending[_AT_ONCE:]
            self._unanswered = len(batch)
            for url in batch:
                self._robots_policy.ask(url, partial(self._fetch, url))
            yield True

    def _offered_by_start_page(self) -> list[str]:
        crawl = self._crawl
        start = crawl.chain(crawl.start)[-1]
        links = crawl.links_on(start) if start in crawl.records else []
        return [link.target for link in links if link.kind == "sitemap" and self._may_contact(link.target)]

    def _read_robots(self, root: str) -> None:
        self._unanswered -= 1
        self._add(self._robots_policy.robots[self._crawl.scope.origin].sitemaps, root)

    def _read_own_robots(self, answer: Answer | None) -> None:
        self._unanswered -= 1
        if answer and answer.has_body:
            self._add(robots.Robots(answer.body, "*").sitemaps, answer.exchange.url)

    def _add(self, hrefs: list[str], base: str, *, is_named: bool = True) -> None:
        for url in filter(None, (canonical(href, base, QueryRule(map=self._rule.map)) for href in hrefs)):
            url = self._crawl.scope.respell(url)
            if url not in self._files and len(self._files) >= _MOST_FILES:
                self._problems[base] = f"names more files than the {_MOST_FILES:,} that are read"
            elif url not in self._files:
                self._files[url] = is_named
                if self._may_contact(url):
                    self._pending.append(url)
                else:
                    self._problems[url] = "is on another host; --external reads it"

    def _may_contact(self, url: str) -> bool:
        return self._external or self._crawl.scope.place(url) is not Place.EXTERNAL

    def _fetch(self, url: str, is_allowed: bool) -> None:
        if is_allowed or self._files[url]:  # to name a file to robots is to invite them
            request = Request(
                url, _anything, xml_sitemap.MAX_SIZE, partial(self._take, url), is_guess=not self._files[url]
            )
            self._client.follow(request, _HOPS, self._may_contact)
        else:
            self._unanswered -= 1

    def _take(self, url: str, answer: Answer | None) -> None:
        self._unanswered -= 1
        crawl = self._crawl
        listing = xml_sitemap.Entries([], [])
        if answer and answer.has_body:
            listing = xml_sitemap.read(answer.body, is_cut=answer.is_cut or bool(answer.exchange.failure))
        self._add(listing.sitemaps, url)
        here = Listing(crawl.scope.short(url), ListKind.XML_SITEMAP)
        pages = [crawl.scope.respell(page) for href in listing.pages if (page := canonical(href, url, self._rule))]
        for page in dict.fromkeys(pages):
            if crawl.scope.place(page) is Place.INSIDE:
                self._listed[page] = (*self._listed.get(page, ()), here)
        if failure := _failure(answer, listing):
            self._problems[url] = failure
        elif pages and all(crawl.scope.place(page) is Place.EXTERNAL for page in pages):
            self._problems[url] = f"lists only URLs outside this site, such as {origin_of(pages[0])}/"
        elif not pages and not listing.sitemaps and self._files[url]:
            status = answer and not answer.has_body and answer.exchange.status
            self._problems[url] = f"could not be read ({status})" if status else "lists no URLs"
        self._has_found_one |= bool(failure or pages or listing.sitemaps)

    def _take_notes(self) -> None:
        crawl, problems = self._crawl, sorted(self._problems.items())
        crawl.notes += [f"The XML sitemap {crawl.scope.short(url)} {problem}." for url, problem in problems[:2]]
        if len(problems) > 2:
            crawl.notes.append(f"{count(len(problems) - 2, 'more XML sitemap')} could not be used.")
        if self._pending:
            unread = count(len(self._pending), "XML sitemap")
            crawl.notes.append(f"{unread} not read: the others already list more than --max-pages.")


def _failure(answer: Answer | None, listing: xml_sitemap.Entries) -> str:
    """Why a file may list more than was seen, even one that was only guessed at. Empty if it cannot."""
    if answer is None:
        return "could not be read (no answer)"
    status = answer.exchange.status or 0
    if isinstance(listing, xml_sitemap.PartialEntries):
        return "is damaged or cut short"
    if answer.exchange.failure or status >= 500 or status == 429:
        return f"could not be read ({answer.exchange.failure or status})"
    return ""


def _anything(_content_type: str) -> bool:
    return True
