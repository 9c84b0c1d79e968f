"""Which URLs are wanted, how badly, and in what order.

No level waits for its slowest page. Instead each URL holds the best that is known of it: the fewest clicks
and every role that it is linked in. When that improves for a page already read, its links are offered
again. So timing decides the order of requests, but not what is read in the end.
"""

import heapq
from array import array
from collections import Counter, deque
from collections.abc import Container

from sitegraph.crawler.policy import unsafe_links
from sitegraph.crawler.policy.sampling import Sampler
from sitegraph.crawler.policy.traps import Traps
from sitegraph.kinds.red_links import red_links_on
from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Role
from sitegraph.model.record import Record, State
from sitegraph.model.skips import Skip
from sitegraph.options.table import Options
from sitegraph.parse.document import SVG
from sitegraph.urls import Place, compile_patterns, could_be_page, path_of
lazy from sitegraph.crawler.policy.unsafe_when_signed_in import says_it_acts

LISTED = 256  # beside the Roles: a known URL
CHECKED = Role.ALTERNATE  # a role that has a URL requested, but not read
FAR = 1 << 29  # the clicks to what no path of links is known to reach
_LEADS_TO_PAGE = Role.PAGE | Role.GUESS | Role.NEXT
_CLICKS_OF_ROLE = [0 if role & Role.FREE else 1 if role & _LEADS_TO_PAGE else FAR for role in range(256)]
_CDN_IMAGES = ("/cdn-cgi/image/", "/cdn-cgi/imagedelivery/")
_NUMBER_BITS = 32


class Frontier:
    def __init__(self, crawl: Crawl, options: Options, passed_over: Container[int], may_sample: bool) -> None:
        self._crawl, self._options, self._passed_over = crawl, options, passed_over
        self._depth = FAR - 1 if options.depth is None else options.depth
        self._read_anywhere = LISTED | Role.PAGE | Role.NEXT if options.depth is None else LISTED
        self._include = compile_patterns(options.include or ["*"])
        self._exclude = compile_patterns(options.exclude)
        self._prefer = [compile_patterns([pattern]) for pattern in options.prefer]
        self._traps = Traps(crawl) if options.trap_guards else None
        self._roles = array("H")
        self._clicks = array("i")
        self._may_sample = options.trap_guards and may_sample
        self._sampler: Sampler | None = None
        self._hops: dict[int, int] = {}  # for URLs that only redirects have led to
        self._file_referrers: dict[int, int] = {}  # for each file not yet requested, the first page to link to it
        self._trapped: dict[int, str] = {}
        self._acting: set[int] = set()
        self._asked_as_drawing: set[int] = set()
        self._improved: deque[int] = deque()
        self._queue: list[int] = []  # a heap of priorities, each with its URL's number in the low bits
        # Checks wait until all else is done: by then a nearer link may have made them pages to read.
        self._checks: deque[int] = deque()
        self._queued: set[int] = set()
        self.busy: set[int] = set()

    def __len__(self) -> int:
        return len(self._queued)

    def begin(self) -> None:
        """The start page has been read."""
        self._sampler = Sampler(self._crawl, self._clicks.__getitem__) if self._may_sample else None
        self.add(self._crawl.start, Role.CLICK | Role.FOLLOW, 0)

    def add(self, url: int, roles: int, clicks: int) -> None:
        self._grow()
        self._offer(url, roles, clicks)
        self._pass_on()

    def visited(self, url: int) -> None:
        """The URL has a new record, or has been skipped."""
        self.busy.discard(url)
        if url in self._crawl.records and url not in self._crawl.skipped:
            self._grow()
            self._consider(url)
            self._pass_on()

    def peek(self, may_check: bool) -> int | None:
        """The URL to request next. With `may_check`, also one whose links are not wanted."""
        while self._queue and not self._is_due(self._queue[0] % (1 << _NUMBER_BITS)):
            heapq.heappop(self._queue)
        if self._queue:
            return self._queue[0] % (1 << _NUMBER_BITS)
        while self._checks and not self._is_due(self._checks[0]):
            self._checks.popleft()
        return self._checks[0] if self._checks and may_check else None

    def next_round(self) -> bool:
        """When nothing is queued or busy: queue what is to be read of the URLs that wait. False if that is none."""
        while self._sampler and not self._queued and (wanted := self._sampler.next_round()):
            for url in sorted(wanted, key=self._crawl.urls.__getitem__):
                self._consider(url)
            self._pass_on()
        return bool(self._queued)

    def _is_due(self, url: int) -> bool:
        """Traps are judged as late as can be, when most is known."""
        if url not in self._queued:
            return False
        if self._traps and not self._roles[url] & LISTED and (pattern := self._traps.bars(url)):
            self._queued.discard(url)
            self._trapped[url], self._crawl.skipped[url] = pattern, Skip.TRAP
            return False
        return True

    def take(self, url: int) -> None:
        self._queued.discard(url)
        self.busy.add(url)
        if url in self._crawl.records and self._crawl.records[url].content_type == SVG:
            self._asked_as_drawing.add(url)

    def reads_page(self, url: int) -> bool:
        """Whether the URL's links are wanted if it is HTML."""
        # With no depth limit, a link from an orphan will do.
        is_wanted = self._clicks[url] <= self._depth or self._roles[url] & self._read_anywhere
        return bool(is_wanted) and self._place(url) is Place.INSIDE

    def is_asset(self, url: int) -> bool:
        return bool(self._roles[url] & Role.ASSET)

    def referrer(self, url: int) -> int | None:
        """The page that a file is on. Not so for pages: some redirect back to it, and timing would decide where."""
        return self._file_referrers.pop(url, None)

    def is_suspect(self, url: int) -> bool:
        return self._traps is not None and self._traps.is_suspect(url, self._clicks[url] % FAR)

    def is_beyond(self, url: int) -> bool:
        return self._depth < self._clicks[url] < FAR and not self._roles[url] & LISTED

    def is_filtered_out(self, address: str) -> bool:
        return bool(self._exclude.search(address)) or not self._include.search(address)

    def why_not(self, url: int, roles: int) -> Skip | None:
        """The reason, robots.txt and limits aside, for never requesting a URL that is linked in these roles."""
        address, options, place = self._crawl.urls[url], self._options, self._place(url)
        if place is Place.EXTERNAL and not (options.external and roles & ~(Role.GUESS | Role.FOLLOW)):
            return Skip.EXTERNAL
        if self._exclude.search(address):
            return Skip.FILTER
        # Cloudflare's. Its images are plain files, though in no folder; the rest work only with its scripts.
        path = path_of(address)
        if path.startswith("/cdn-cgi/") and (self._crawl.is_on_disk(address) or not path.startswith(_CDN_IMAGES)):
            return Skip.CDN
        if roles == Role.ASSET and not options.assets:
            return Skip.ASSET
        is_asset = roles & Role.ASSET and options.assets
        if not is_asset and place is not Place.EXTERNAL and not self._include.search(address):
            return Skip.FILTER
        # Any browser loads an image, token and all; but one that could log us out is not worth the risk.
        signed_in = self._crawl.signed_in and place is not Place.EXTERNAL
        may_act = not is_asset or (signed_in and could_be_page(address))
        if may_act and (reason := unsafe_links.reason_to_leave(address, signed_in, url in self._acting)):
            return reason
        if roles & (Role.PAGE | Role.NEXT) and not roles & (Role.FOLLOW | LISTED) and not is_asset:
            return Skip.NOFOLLOW
        return None

    def trap_counts(self) -> dict[str, int]:
        skipped = self._crawl.skipped
        return Counter(pattern for url, pattern in self._trapped.items() if skipped.get(url) is Skip.TRAP)

    def finish_sampling(self) -> dict[str, int]:
        """How many URLs of each family were left unread."""
        self._grow()
        return self._sampler.finish(lambda url: bool(self._roles[url])) if self._sampler else {}

    def _place(self, url: int) -> Place:
        return self._crawl.scope.place(self._crawl.urls[url])

    def _grow(self) -> None:
        new = len(self._crawl.urls) - len(self._roles)
        self._roles.extend([0] * new)
        self._clicks.extend([FAR] * new)

    def _offer(self, url: int, roles: int, clicks: int, hops: int = 0) -> None:
        had = self._roles[url]
        fewest_hops = self._hops.get(url, 0) if had else FAR
        if not roles & ~had and clicks >= self._clicks[url] and hops >= fewest_hops:
            return
        self._roles[url] |= roles
        if had and clicks >= self._clicks[url] and (record := self._crawl.records.get(url)) and record.is_read:
            return  # its links gain nothing by a new role of its own
        self._clicks[url] = min(clicks, self._clicks[url])
        if hops < fewest_hops:
            self._hops.pop(url, None)
            if hops:
                self._hops[url] = hops
        may_lead_on = not had and (roles & _LEADS_TO_PAGE or self._crawl.urls[url].endswith(".css"))
        if may_lead_on and self._traps and self._place(url) is not Place.EXTERNAL:
            self._traps.found(url)
        self._consider(url)

    def _consider(self, url: int) -> None:
        if url in self.busy:
            return
        record = self._crawl.records.get(url)
        if not record and (reason := self._reason_to_skip(url)):
            self._crawl.skipped[url] = reason
            self._queued.discard(url)
        elif self._must_wait(url):  # even with a record, so that a resumed crawl takes the same samples
            return
        elif record and not self._is_wanted_again(url, record):
            self._improved.append(url)
        else:
            self._crawl.skipped.pop(url, None)
            self._enqueue(url)

    def _must_wait(self, url: int) -> bool:
        if not self._sampler:
            return False
        is_plain_link = not self._roles[url] & (LISTED | Role.ASSET) and self._place(url) is not Place.EXTERNAL
        if is_plain_link and url != self._crawl.start:
            return self._sampler.holds(url)
        self._sampler.free(url)
        return False

    def _free(self, url: int) -> None:
        if self._sampler and self._sampler.free(url):
            self._consider(url)

    def _is_wanted_again(self, url: int, record: Record) -> bool:
        """Whether a page that was only checked must now be read, or such a file given to the hooks."""
        if url in self._passed_over:
            return self.is_asset(url) or self.reads_page(url)
        # An SVG may have been met first in an <img>, where its links do not work.
        is_drawing = record.content_type == SVG and record.state is State.OK and url not in self._asked_as_drawing
        return (record.is_page or is_drawing) and not record.is_read and not record.is_partial and self.reads_page(url)

    def _reason_to_skip(self, url: int) -> Skip | None:
        if reason := self.why_not(url, self._roles[url]):
            return reason
        if self._hops.get(url, 0) > self._options.max_redirects:
            return Skip.REDIRECTS
        if not self._options.check_beyond and self.is_beyond(url) and not self.is_asset(url):
            return Skip.DEPTH
        return None

    def _enqueue(self, url: int) -> None:
        self._queued.add(url)
        if not self.reads_page(url) and not (self.is_asset(url) and self._place(url) is not Place.EXTERNAL):
            self._checks.append(url)
            return
        address = self._crawl.urls[url]
        rank = next((n for n, pattern in enumerate(self._prefer) if pattern.search(address)), len(self._prefer))
        # A stylesheet leads to others. Left for last, each step of their chain would cost a round trip of its own.
        clicks = 1 if address.partition("?")[0].endswith(".css") else self._clicks[url]
        heapq.heappush(self._queue, (rank * 2 * FAR + clicks) << _NUMBER_BITS | url)

    def _pass_on(self) -> None:
        """Offer the links of every visited URL of which something better is now known."""
        crawl = self._crawl
        while self._improved:
            url = self._improved.popleft()
            record, roles, clicks = crawl.records[url], self._roles[url], self._clicks[url]
            hops = self._hops.get(url, 0)
            if record.redirect is not None:
                if hops <= self._options.max_redirects:
                    self._free(record.redirect)
                    self._offer(record.redirect, roles, clicks, hops + 1)
            elif record.is_read:
                is_shown = record.is_html or record.content_type == SVG
                self._offer_links(url, record, clicks if is_shown else 0)  # a script's guesses are one click
            elif record.is_page and (twin := crawl.scope.respell(crawl.urls[url])) != crawl.urls[url]:
                number = crawl.urls.add(twin)
                self._grow()
                self._offer(number, roles, clicks, hops)

    def _note_actions(self, page: int) -> None:
        crawl = self._crawl
        acting = {crawl.urls.ids[link.target] for link in crawl.links_on(page) if says_it_acts(link)}
        self._acting |= acting
        for url in acting & self._queued:  # a link that gave no sign came first
            self._consider(url)

    def _offer_links(self, page: int, record: Record, clicks: int) -> None:
        crawl, roles_of, clicks_to, hops = self._crawl, self._roles, self._clicks, self._hops
        if crawl.signed_in:
            self._note_actions(page)
        if self._sampler and record.is_html:
            if not self._sampler.read(page):
                return
            for url in red_links_on(record):
                self._free(url)
        first_linked = []
        # This runs for every link of the site, so the common "nothing new" is decided in line.
        for target, role in record.edges():
            further = clicks + _CLICKS_OF_ROLE[role]
            if further < clicks_to[target] or role & ~roles_of[target] or target in hops:
                if not roles_of[target]:
                    first_linked.append(target)
                    if role & Role.ASSET or not could_be_page(crawl.urls[target]):
                        self._file_referrers[target] = page
                self._offer(target, role, min(further, FAR))
        for cleared in self._traps.read(page, clicks % FAR, first_linked) if self._traps and record.is_html else ():
            if self._trapped.pop(cleared, None):
                self._consider(cleared)
