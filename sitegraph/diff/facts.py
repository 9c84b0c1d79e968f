"""What pages say differently in two crawls. A fact that either did not record is never a change."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from sitegraph.audit.context import visits_by_url
from sitegraph.audit.crawl_pair import Side, differing_controls, viewpoint
from sitegraph.diff.changes import Change
from sitegraph.graph.fields import fields_of
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.segments import segments_of
from sitegraph.model.imported import Told
from sitegraph.model.kinds import Kind
from sitegraph.options.table import DETAIL_CONTROLS

_NOINDEX, _ELSEWHERE = "became noindex", "became canonical to another page"
_INDEXED, _OWN_CANONICAL = "stopped being noindex", "stopped being canonical to another page"
# The costliest comes first.
_CHANGES = (
    *(_NOINDEX, _ELSEWHERE, "lost the title", "changed the canonical link", _INDEXED, _OWN_CANONICAL),
    *("changed the title", "lost the description", "lost the canonical link", "lost the field"),
    *("changed the parent", "changed the description", "changed the field"),
    *("gained the title", "gained the description", "gained the canonical link", "gained the field"),
)
_OF_ANY_KIND = ("noindex", "canonical")


class FactChange(NamedTuple):
    """The pages of one segment that changed in one way."""

    fact: str  # "noindex", "canonical", "title", "description", "parent" or "fields.NAME"
    change: str  # "became noindex"
    segment: str  # in the old crawl
    pages: list[Change]


_TOLD = {"title": Told.TITLES, "description": Told.DESCRIPTIONS, "noindex": Told.NOINDEX, "canonical": Told.CANONICALS}


class _Page(NamedTuple):
    """As one crawl saw it."""

    side: Side
    number: int

    @property
    def kind(self) -> Kind | None:
        return kinds_of(self.side.graph).of(self.number)

    def facts(self) -> dict[str, str]:
        """A fact that it lacks is empty, and one that was not recorded is left out."""
        graph, page = self.side.graph, self.number
        if not graph.is_page(page) or page in self.side.audit.context.missing:
            return {}
        records, urls = graph.crawl.records, graph.crawl.urls
        record = next(records[name] for name in graph.names_of(page) if records[name].is_read)
        if record.is_partial:
            return {}
        canonical, parent = graph.canonical_of(page), hierarchy_of(graph).parent(page)
        facts = {
            "noindex": "noindex" if records[page].noindex else "",
            "canonical": "" if canonical is None else urls[canonical],
            "title": record.title or "",
        }
        if record.description is not None:
            facts["description"] = record.description
        if not record.digest:  # it was imported, or only its links were given
            told = {Told.TITLES, Told.DESCRIPTIONS, *(graph.crawl.told or ())} if record.title is not None else ()
            return {fact: value for fact, value in facts.items() if _TOLD[fact] in told}
        if record.signposts is not None and parent is not None:
            facts["parent"] = urls[parent]
        return facts | {f"fields.{name}": value or "" for name, value in fields_of(graph, page).items()}


class FactComparison:
    def __init__(self, old: Side, new: Side, moved: list[Change], inside: Container[str] | None) -> None:
        """With `inside`, only those URLs are compared."""
        self._old, self._new, self._moves = old, new, _plain_moves(old, moved)
        self._is_alike = viewpoint(old.crawl) == viewpoint(new.crawl)
        redefined = set(old.crawl.options.field) ^ set(new.crawl.options.field)
        self._in_doubt = {f"fields.{name}" for name, _ in redefined}
        if not _has_same_clues(old, new):
            self._in_doubt.add("parent")
        self._groups: dict[tuple[str, str, str], list[Change]] = defaultdict(list)
        self._of_content: set[tuple[str, str, str]] = set()
        self._not_compared: dict[str, list[str]] = defaultdict(list)
        for url, was, now in self._pairs():
            if inside is None or url in inside or old.urls[was.number] in inside:
                self._compare(url, was, now)

    def changes(self) -> list[FactChange]:
        """Content first; then by what changed, by visits and by size."""
        groups, visits = self._groups, visits_by_url(self._new.graph)

        def cost(key: tuple[str, str, str]) -> tuple[object, ...]:
            seen = sum(visits.get(page.url, 0) for page in groups[key])
            return key not in self._of_content, _CHANGES.index(key[1]), -seen, -len(groups[key]), key

        return [FactChange(*key, sorted(groups[key])) for key in sorted(groups, key=cost)]

    def not_compared(self) -> dict[str, list[str]]:
        return {fact: sorted(urls) for fact, urls in sorted(self._not_compared.items())}

    def _pairs(self) -> Iterator[tuple[str, _Page, _Page]]:
        """Each page that is live in both crawls and was read in either, under its new URL."""
        old, new = self._old, self._new
        for page, record in old.crawl.records.items():
            if record.is_page and old.graph.landing(page) == page:
                url = old.name_for(page, new)
                url = self._moves.get(url, url)
                if new.has_page(url):
                    was, now = _Page(old, page), _Page(new, new.landing(url))
                    if was.kind or now.kind:
                        yield url, was, now

    def _compare(self, url: str, was: _Page, now: _Page) -> None:
        before, after, kinds = was.facts(), now.facts(), {was.kind, now.kind} - {None}
        for fact in before | after:
            if not _matters(fact, kinds):
                continue
            if fact not in before or fact not in after or fact in self._in_doubt or not self._is_alike:
                if Kind.CONTENT in kinds:
                    self._not_compared[fact].append(url)
            elif not self._is_same(fact, before[fact], after[fact]):
                change = _in_words(fact, before[fact], after[fact])
                if fact == "canonical" and _is_own_canonical(was) != _is_own_canonical(now):
                    change = _OWN_CANONICAL if _is_own_canonical(now) else _ELSEWHERE
                key = (fact, change, segments_of(self._old.graph).of(was.number) or "pages")
                self._groups[key].append(Change(url, before[fact] or None, after[fact] or None))
                if Kind.CONTENT in kinds:
                    self._of_content.add(key)

    def _is_same(self, fact: str, before: str, after: str) -> bool:
        """Staging may name its own address, or the live site's."""
        if before == after:
            return True
        if fact not in ("canonical", "parent"):
            return self._old.renamed_in(before) == after
        url = self._old.renamed(before)
        if after in (url, self._moves.get(url)):
            return True
        return fact == "parent" and self._new.landing(url) == self._new.landing(after)


def _is_own_canonical(page: _Page) -> bool:
    return page.side.graph.is_own_canonical(page.number)


def _matters(fact: str, kinds: set[Kind | None]) -> bool:
    """The rest of what a copy or a later page says follows from its original."""
    if fact == "parent":
        return kinds == {Kind.CONTENT}
    return fact in _OF_ANY_KIND or not kinds.isdisjoint((Kind.CONTENT, Kind.ARCHIVE))


def _in_words(fact: str, before: str, after: str) -> str:
    if fact == "noindex":
        return _NOINDEX if after else _INDEXED
    verb = "changed" if before and after else "lost" if before else "gained"
    return f"{verb} the {'canonical link' if fact == 'canonical' else 'field' if '.' in fact else fact}"


def _plain_moves(old: Side, moved: list[Change]) -> dict[str, str]:
    """A page that now redirects to one that was there before, or where others redirect too, is not that page."""
    arrivals = Counter(change.new for change in moved)
    return {url: str(to) for url, _, to in moved if arrivals[to] == 1 and not old.has_page(str(to))}


def _has_same_clues(old: Side, new: Side) -> bool:
    """Any page may be the one that places another, so both crawls must have read all that the other could."""
    blind_spots = [{side.urls[url] for url in side.audit.coverage.blind_spots} for side in (old, new)]
    hides_pages = any(old.has_page(url) or new.has_page(url) for url in blind_spots[0] ^ blind_spots[1])
    is_complete = old.audit.coverage.complete and new.audit.coverage.complete
    differing = differing_controls(old.crawl, new.crawl, also=("urls", "kinds", "parents"))
    return is_complete and not hides_pages and DETAIL_CONTROLS.issuperset(differing)
