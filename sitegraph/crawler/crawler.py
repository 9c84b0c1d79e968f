"""The crawl itself: from the start page through its links, then the known URLs that no link led to."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import islice

from sitegraph.crawler.engine import Driver, Engine
from sitegraph.crawler.frontier import CHECKED, FAR, LISTED, Frontier
from sitegraph.crawler.hooks import Hooks
from sitegraph.crawler.http.response import Answer
from sitegraph.crawler.setup.plan import Plan
from sitegraph.crawler.steps import start_page, xml_sitemaps
from sitegraph.crawler.steps.soft_404_probe import PROBE, read_probe, send_probe
from sitegraph.crawler.visitor import Visit
from sitegraph.kinds.red_links import mark_missing_pages
from sitegraph.model.links import Role
from sitegraph.model.progress import Progress
from sitegraph.model.record import State
from sitegraph.model.skips import Skip, leaves_page_unread, weightiest_limit
from sitegraph.options.table import Options
from sitegraph.urls import Place, canonical, origin_of
from sitegraph.words import count
lazy from sitegraph.crawler.steps import folder_files
lazy from sitegraph.crawler.steps.url_lists import add_listed

_UNDER_WAY = 100  # answers, after which the nearest pages no longer have every connection to themselves
_MOST_OPEN_CHECKS = 2000  # other hosts' links queue by host, so many must be open to keep them all busy


class Crawler:
    def __init__(
        self, plan: Plan, hooks: Hooks, observe: Callable[[Progress], None], is_interrupted: Callable[[], bool]
    ) -> None:
        self._plan, self._crawl, self._options, self._observe = plan, plan.crawl, plan.options, observe
        self._engine = Engine(plan, hooks, Driver(self._issue, self._report, is_interrupted))
        self._frontier = Frontier(
            plan.crawl, plan.options, hooks.passed_over, not (plan.crawl.is_folder or hooks.wants_every_url)
        )
        self._pages: set[int] = set()  # hashes of identities, so that an alias does not count
        self._read_pages: set[int] = set()
        self._may_be_pages: set[int] = set()  # open requests that count against --max-pages
        self._open_reads: set[int] = set()
        self._open_external: set[int] = set()
        self._asked_again: set[int] = set()
        self._cookie_trails: dict[int, tuple[str, ...]] = {}  # for a URL, the redirects to it that set cookies
        self._changed: list[int] = []
        self._broken = 0
        self._has_begun = self._looks_aside = False
        most_listed = max(self._options.max_pages, Options.max_pages)
        self._sitemaps = xml_sitemaps.XmlSitemaps(plan.crawl, self._engine, most_listed, plan.options.external)
        self._probe_answers: list[Answer | None] = []

    def run(self) -> None:
        crawl = self._crawl
        with closing(self._engine) as engine:
            start_page.begin(engine, self._plan, self._changed.append)
            self._has_begun = True
            self._recall_witnesses()
            for url in crawl.records:
                self._count(url)
            self._frontier.begin()
            if engine.wait():
                self._look_aside()
            if engine.wait():
                self._visit_known_urls()
                self._visit_former_pages()
                self._read_anchors_elsewhere()
                if self._probe_answers and not engine.stop:
                    crawl.probe = read_probe(engine, crawl.scope.prefix + PROBE, self._probe_answers[0])
            engine.finish()
        crawl.stopped, crawl.traps = engine.stop, self._frontier.trap_counts()
        crawl.sampled = self._frontier.finish_sampling()
        self._changed += mark_missing_pages(crawl)
        self._changed += engine.other_hosts.finish() if engine.other_hosts else []
        self._report()
        crawl.notes += self._notes_on_pace() + (engine.renderer.notes if engine.renderer else [])
        crawl.notes += self._plan.source.notes
        if server := self._plan.source.server:
            folder_files.record_hosting(crawl, server)

    def _recall_witnesses(self) -> None:
        """A resumed or refreshed crawl may get no whole page before the site fails."""
        crawl, options, origin = self._crawl, self._options, self._crawl.scope.origin
        if not (watch := None if crawl.is_folder else self._engine.client.host(origin).watch):
            return
        watch.last_resort = self._plan.access.start_page
        # Otherwise a page that was saved with links may be sent without any, or with a sign-in form.
        if not (options.render or options.link or crawl.signed_in):
            saved = self._plan.earlier or crawl
            pages = (
                saved.urls[u] for u, each in saved.records.items() if each.is_html and each.has_links_in(Role.CLICK)
            )
            for url in islice((url for url in pages if url.startswith(origin + "/")), 3):
                watch.add_witness(url)

    def _visit_known_urls(self) -> None:
        crawl, engine, limit = self._crawl, self._engine, self._limit_met()
        self._sitemaps.finish()
        if server := self._plan.source.server:
            folder_files.add_files(crawl, server)
        if self._options.urls:
            add_listed(crawl, self._options, engine.rules.query)
        for url in sorted(crawl.known, key=crawl.urls.__getitem__):
            if not limit:
                self._frontier.add(url, LISTED, FAR)
            elif url in crawl.listed and limit in (Skip.DEPTH, Skip.TRAP) and self._options.check_beyond:
                self._frontier.add(url, CHECKED, FAR)  # where an old URL lands can be told at any depth
            elif url not in crawl.records and url not in crawl.skipped:
                # They would be read in place of nearer pages, and could settle nothing.
                crawl.skipped[url] = self._frontier.why_not(url, LISTED) or limit
                engine.robots_policy.ask(crawl.urls[url], partial(self._bar_unless, url))
        if engine.wait() and server:
            for url in folder_files.urls_to_check(crawl, server, with_rules=not limit):
                self._frontier.add(url, CHECKED, FAR)
            engine.wait()

    def _visit_former_pages(self) -> None:
        """Only a request shows whether a page that nothing leads to any more is gone."""
        crawl = self._crawl
        if self._plan.former and not (self._engine.stop or self._limit_met()):
            for url in (crawl.scope.origin + path for path in self._plan.former):
                number = crawl.urls.ids.get(url)
                is_settled = number in crawl.records or number in crawl.skipped
                if not is_settled and canonical(url) == url and crawl.scope.place(url) is Place.INSIDE:
                    self._frontier.add(crawl.urls.add(url), CHECKED, FAR)
            self._engine.wait()

    def _read_anchors_elsewhere(self) -> None:
        crawl, engine = self._crawl, self._engine
        if not engine.other_hosts or engine.stop:
            return
        checked = {url: crawl.records[url] for url in engine.other_hosts.unread()}
        for url in checked:
            engine.robots_policy.ask(crawl.urls[url], partial(self._visit_again, url))
        engine.wait()
        for url, record in checked.items():  # a second answer adds anchors, and changes no verdict
            crawl.records[url] = record
            crawl.skipped.pop(url, None)

    def _visit_again(self, url: int, is_allowed: bool) -> None:
        if is_allowed:
            self._engine.visitor.visit(Visit(url, lambda _: None))

    def _look_aside(self) -> None:
        """Begin on the XML sitemaps and the probe. After the links, each step would cost a round trip of its own."""
        if self._looks_aside:
            return
        self._looks_aside = True
        url = self._crawl.scope.prefix + PROBE
        answers_404 = (server := self._plan.source.server) and server.answer(url).status in (404, None)
        if not (answers_404 or self._engine.stop or self._frontier.is_filtered_out(url)):
            send_probe(self._engine, url, self._probe_answers.append)

    def _bar_unless(self, url: int, is_allowed: bool) -> None:
        if not is_allowed:
            self._crawl.skipped[url] = Skip.ROBOTS

    def _limit_met(self) -> Skip | None:
        """The limit, if any, that has kept a linked page from being read."""
        crawl = self._crawl

        def is_inside(url: int) -> bool:
            return crawl.scope.place(crawl.urls[url]) is Place.INSIDE

        met = {why for url, why in crawl.skipped.items() if leaves_page_unread(why, crawl.urls[url]) and is_inside(url)}
        unread = (url for url, record in crawl.records.items() if record.is_page and not record.is_read)
        beyond = (url for url in unread if self._frontier.is_beyond(url) and is_inside(url))
        if any(hash(crawl.identity(url)) not in self._read_pages for url in beyond):
            met.add(Skip.DEPTH)
        return weightiest_limit(met)

    def _report(self) -> None:
        crawl, frontier, changed = self._crawl, self._frontier, None
        if self._has_begun:
            changed, self._changed = self._changed, []
        waiting = len(frontier) + len(frontier.busy)
        self._observe(Progress(len(crawl.records), waiting, self._broken, bool(self._notes_on_pace()), changed))

    def _pages_to_parse(self) -> float:
        share_parsed = 1 - self._crawl.stats.unchanged / max(1, len(self._pages))  # little, in a refresh
        return min(len(self._frontier), self._options.max_pages - len(self._pages)) * share_parsed

    def _issue(self) -> None:
        """Hand the client its next few URLs; the rest stay in the frontier, where their order may yet change."""
        crawl, frontier, engine = self._crawl, self._frontier, self._engine
        if self._looks_aside:
            self._sitemaps.go_on()
        elif self._has_begun and len(crawl.records) >= _UNDER_WAY:
            self._look_aside()
        if engine.readers.may_start_workers:
            engine.readers.expect(self._pages_to_parse())
        room = 3 * self._options.concurrency if self._options.concurrency > 1 else 1
        while engine.client.pressing - len(self._open_external) < room and not engine.is_behind:
            url = frontier.peek(may_check=not self._open_reads)
            if url is None and not frontier.busy and frontier.next_round():
                continue
            if url is None or len(self._open_external) > _MOST_OPEN_CHECKS:
                return
            is_external = crawl.scope.place(crawl.urls[url]) is Place.EXTERNAL
            if not is_external and not frontier.is_asset(url) and url not in crawl.records:
                if len(self._pages) >= self._options.max_pages:
                    frontier.take(url)
                    self._skip(url, Skip.MAX_PAGES)
                    continue
                if len(self._pages) + len(self._may_be_pages) >= self._options.max_pages:
                    return
                self._may_be_pages.add(url)
            frontier.take(url)
            if is_external and engine.other_hosts and engine.other_hosts.recall(url):
                self._visited(url)
                continue
            if is_external:
                self._open_external.add(url)
            elif frontier.reads_page(url):
                self._open_reads.add(url)
            engine.robots_policy.ask(crawl.urls[url], partial(self._visit, url))

    def _visit(self, url: int, is_allowed: bool, came_through: tuple[str, ...] = ()) -> None:
        frontier, engine, page = self._frontier, self._engine, self._frontier.referrer(url)
        visit = Visit(
            url,
            self._visited,
            reads_page=frontier.reads_page(url),
            reads_asset=frontier.is_asset(url),
            wants_gist=frontier.is_suspect(url),
            referrer=self._plan.access.start_page if page is None else self._crawl.urls[page],
            came_through=came_through,
        )
        if is_allowed:
            engine.visitor.visit(visit, again=bool(came_through))
        elif unreadable := engine.robots_policy.unreadable.get(origin_of(self._crawl.urls[url])):
            engine.visitor.judge_by(unreadable, visit)
        else:
            self._skip(url, Skip.ROBOTS)

    def _skip(self, url: int, reason: Skip) -> None:
        self._crawl.skipped[url] = reason
        self._visited(url)

    def _visited(self, url: int) -> None:
        for still_open in (self._may_be_pages, self._open_reads, self._open_external):
            still_open.discard(url)
        self._frontier.visited(url)
        if record := self._crawl.records.get(url):
            self._changed.append(url)
            self._count(url)
            if record.redirect is not None:
                self._follow_with_cookies(url, record.redirect)
            elif url in self._cookie_trails:
                self._ask_again_if_denied(url)

    def _count(self, url: int) -> None:
        record = self._crawl.records[url]
        self._broken += record.state is State.BROKEN
        if record.is_page and record.anchors:  # else it was not downloaded: another host's
            identity = hash(self._crawl.identity(url))
            self._pages.add(identity)
            if record.is_read and self._options.depth is not None:
                self._read_pages.add(identity)

    def _follow_with_cookies(self, url: int, target: int) -> None:
        """Sites send a visitor away and back to set a cookie or a session id. Only a second round is a loop."""
        crawl, hops = self._crawl, self._crawl.chain(target)
        if url in hops:
            circle = tuple(crawl.urls[hop] for hop in hops)
            for hop in hops:
                self._ask_again(hop, circle)
        elif url in self._cookie_trails or self._plan.access.has_cookies_from(crawl.urls[url]):
            self._cookie_trails[hops[-1]] = (*self._cookie_trails.get(url, ()), crawl.urls[url])
            self._ask_again_if_denied(hops[-1])

    def _ask_again_if_denied(self, url: int) -> None:
        if (record := self._crawl.records.get(url)) and record.state in (State.BROKEN, State.UNVERIFIED):
            self._ask_again(url, self._cookie_trails[url])

    def _ask_again(self, url: int, came_through: tuple[str, ...]) -> None:
        if url in self._crawl.records and url not in self._asked_again and url not in self._frontier.busy:
            self._asked_again.add(url)
            self._frontier.take(url)
            self._engine.robots_policy.ask(self._crawl.urls[url], partial(self._visit, url, came_through=came_through))

    def _notes_on_pace(self) -> list[str]:
        origin, notes = self._crawl.scope.origin, []
        host, robots = self._engine.client.hosts.get(origin), self._engine.robots_policy.robots.get(origin)
        if robots and robots.delay and not self._options.ignore_robots:
            notes.append(f"The site slowed the crawl: robots.txt asks for {robots.delay:g} s between requests.")
        if host and ((throttle := host.throttle).refusals or throttle.lowest < throttle.most):
            sign = f"answered 429 or 503 {count(throttle.refusals, 'time')}" if throttle.refusals else "grew slower"
            notes.append(f"The site slowed the crawl: it {sign}, so requests fell to {throttle.lowest} at once.")
        if host and (watch := host.watch):
            if watch.seconds_down >= 1:
                notes.append(f"The site failed for {watch.seconds_down:.0f} s. What it missed was asked for again.")
            if watch.outage:
                notes.append(f"Pages that had worked began to give {watch.symptom}.")
        return notes
