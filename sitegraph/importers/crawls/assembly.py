"""From what some files say to a Crawl that claims no more than they do."""

import re
from collections import Counter
from itertools import batched

from sitegraph.errors import OptionError
from sitegraph.importers.crawls.reading import Reading, Said
from sitegraph.model.builder import CrawlBuilder
from sitegraph.model.crawl import Crawl
from sitegraph.model.imported import Told
from sitegraph.model.links import ROLE_OF_KIND, Link, Role
from sitegraph.model.record import Record, State, judge_status
from sitegraph.model.skips import Skip
from sitegraph.urls import NO_BASE_URL, Place, canonical, could_be_page, origin_of, path_of

_HTML = ("text/html", "application/xhtml+xml")
_BARRED = re.compile(r"robots\.?txt", re.I)
_NOTHING = Said()


class Assembly:
    def __init__(self, reading: Reading, start: str | None) -> None:
        self._reading, self._written, self._wordings = reading, reading.addresses.written, list(reading.wordings)
        reading.addresses.clear()
        base = _base(reading, start)
        #: For each address, its normalised URL; empty if it has none.
        self._urls = [_normalised(address, base) for address in self._written]
        self._said = self._said_by_url()
        self._sources: dict[str, list[int]] = {}
        for source in reading.links:
            self._sources.setdefault(self._urls[source], []).append(source)
        self._sources.pop("", None)
        first = _normalised(start, base) if start else self._likely_start(base)
        self._builder = CrawlBuilder.starting_at(first, lands_on=self._landing(first))
        self._crawl = self._builder.crawl
        self._clicked: set[str] = set()
        #: How many pages of each were left out.
        self.other_hosts: Counter[str] = Counter()

    def _said_by_url(self) -> dict[str, Said]:
        """`/a?utm_source=x` may redirect to `/a`, and speaks for it only where nothing else does."""
        urls, found = self._urls, dict[str, Said]()
        for address, said in self._reading.said.items():
            url = urls[address]
            if said.redirect is not None and not urls[said.redirect]:
                said.redirect = None
            is_exact = self._written[address].partition("#")[0] == url
            is_to_itself = said.redirect is not None and urls[said.redirect] == url
            if url and (is_exact or not is_to_itself):
                earlier = found.get(url)
                if earlier is None or (_weight(said), is_exact) > (_weight(earlier), False):
                    found[url] = said
        self._reading.said.clear()
        return found

    def _likely_start(self, base: str) -> str:
        """The home page if the files have it, or else the page that is nearest to it. The first of equals wins."""
        rows = (url for url, said in self._said.items() if said.has_row and (said.status or 200) < 300)
        pages = [url for url in self._sources or rows if url.startswith(base)]
        if base in self._said and self._landing(base) in pages:
            return base
        return min(pages, key=lambda url: (not could_be_page(url), _levels(url)), default=base)

    def _landing(self, url: str) -> str:
        seen = set()
        while url not in seen and (target := self._said.get(url, _NOTHING).redirect) is not None:
            seen.add(url)
            url = self._urls[target]
        return url

    def finish(self) -> Crawl:
        crawl, told = self._crawl, self._reading.told
        kinds = {kind for kind, _, _ in self._wordings}
        found = {
            Told.LINKS: "hyperlink" in kinds,
            Told.TEXTS: any(text for _, text, _ in self._wordings),
            Told.CANONICALS: "canonical" in kinds or any(said.canonical is not None for said in self._said.values()),
        }
        told.update(fact for fact, is_told in found.items() if is_told)
        for url in self._sources:
            self._add_page(url)
        for url, said in self._said.items():
            if said.has_row and url not in self._sources:
                self._add_page(url)
        for number, url in enumerate(crawl.urls):  # a redirect adds its target to these
            if number not in crawl.records:
                self._add_target(number, url)
        start = crawl.records.get(crawl.chain(crawl.start)[-1])
        if not (start and start.is_page and start.is_read):
            name = crawl.scope.short(crawl.urls[crawl.start])
            raise OptionError(f"The files have no live page at {name} to start from. Name one with --start.")
        crawl.told = [fact for fact in Told if fact in told]
        return crawl

    def _add_page(self, url: str) -> None:
        """A URL that the files give a row or links of its own."""
        crawl, said, told = self._crawl, self._said.get(url, _NOTHING), self._reading.told
        if crawl.scope.place(url) is Place.EXTERNAL:
            if url in self._sources:
                self.other_hosts[origin_of(url)] += 1
            return
        links, number = self._links_on(url, said), crawl.urls.add(url)
        clicked = {link.target for link in links if ROLE_OF_KIND[link.kind] & Role.PAGE} - {url}
        is_html = said.content_type in _HTML if said.content_type else bool(clicked) or could_be_page(url)
        if not self._add_answer(number, said, is_html):
            return
        record = crawl.records[number]
        record.is_read = is_html or bool(links)  # a stylesheet has links too
        if links:
            self._builder.set_links(number, links)
        if is_html:
            self._clicked |= clicked
            record = crawl.records[number]
            record.title = said.title if Told.TITLES in told else None
            record.description = said.description if Told.DESCRIPTIONS in told else None
            record.h1 = said.h1 if Told.HEADINGS in told else None
            record.noindex = said.noindex
            self._builder.make_known(number, "the imported files")
            # An export may be filtered, so having no links in it does not show that a page has none.
            leads_on = any(crawl.scope.place(target) is not Place.EXTERNAL for target in clicked)
            if not leads_on and not (said.has_all_links and Told.LINKS in told):
                crawl.skipped[number] = Skip.IMPORT
            elif not links:
                self._builder.set_links(number, [])

    def _links_on(self, url: str, said: Said) -> list[Link]:
        """If several addresses are one page, the links of the one that has most."""
        numbers = max(map(self._reading.links.pop, self._sources.get(url, ())), key=len, default=())
        links = []
        for address, wording in batched(numbers, 2, strict=True):
            if target := self._urls[address]:
                kind, text, rel = self._wordings[wording]
                links.append(Link(url, target, self._written[address], kind, text, rel, "", None))
        named = "" if said.canonical is None else self._urls[said.canonical]
        if named and not any(link.kind == "canonical" for link in links):
            links.append(Link(url, named, named, "canonical", "", "", "", None))
        return links

    def _add_target(self, number: int, url: str) -> None:
        """A URL that is only linked to."""
        crawl, said = self._crawl, self._said.get(url, _NOTHING)
        is_outside = crawl.scope.place(url) is Place.EXTERNAL
        is_page = not is_outside and url in self._clicked and could_be_page(url)
        if said.redirect is not None and url in self._clicked:
            self._clicked.add(self._urls[said.redirect])
        # Where no status is told, links alone say which pages there are.
        if said.status is None and said.redirect is None and not (is_page and Told.STATUSES not in self._reading.told):
            crawl.skipped[number] = Skip.EXTERNAL if is_outside else Skip.IMPORT
        elif self._add_answer(number, said, is_page) and is_page:
            crawl.records[number].is_read, crawl.skipped[number] = True, Skip.IMPORT

    def _add_answer(self, number: int, said: Said, is_html: bool) -> bool:
        """Returns whether it is live."""
        crawl, url = self._crawl, self._crawl.urls[number]
        if said.redirect is not None:
            self._builder.add_redirect(url, self._urls[said.redirect], said.status or None)
        elif said.status == 0 and _BARRED.search(said.problem):
            crawl.skipped[number] = Skip.ROBOTS
        elif said.status == 0:
            crawl.records[number] = Record(State.UNVERIFIED, problem="the other crawler got no answer")
        elif said.status and 300 <= said.status < 400:
            problem = f"{said.status}; the files do not say where to"
            crawl.records[number] = Record(State.UNVERIFIED, said.status, problem)
        else:
            state, _ = judge_status(said.status or 200, crawl.scope.place(url) is not Place.EXTERNAL)
            crawl.records[number] = Record(state, said.status, content_type=said.content_type, is_html=is_html)
            return state is State.OK
        return False

    def unlinked(self) -> set[int]:
        """The pages that the other crawler says it found by no link."""
        ids = self._crawl.urls.ids
        return {ids[url] for url, said in self._said.items() if said.depth in (-1, 0) and url in ids}


def _weight(said: Said) -> tuple[bool, bool]:
    return said.has_row, said.status is not None and not (300 <= said.status < 400 and said.redirect is None)


def _base(reading: Reading, start: str | None) -> str:
    """The root of the site: the start page's, or else that of most pages."""
    if start and (url := canonical(start)):
        return origin_of(url) + "/"
    pages = reading.links or [address for address, said in reading.said.items() if said.has_row]
    written = (reading.addresses.written[page] for page in pages)
    hosts = Counter("/".join(each.split("/", 3)[:3]) for each in written if "//" in each[:8])
    roots = filter(None, (canonical(host, "https://host/") for host, _ in hosts.most_common()))
    return origin_of(next(roots, NO_BASE_URL)) + "/"


def _normalised(address: str, base: str) -> str:
    url = canonical(address, base) or ""
    return address if url == address else url  # one string in place of two


def _levels(url: str) -> tuple[bool, int]:
    path = re.sub(r"/(?:index|default)\.\w+$", "/", path_of(url))
    return "?" in path, len(list(filter(None, path.split("/"))))
