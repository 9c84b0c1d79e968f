"""The kind of one page. Each rule wants two signs, and a page that meets none is content."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sitegraph.kinds import conventions
from sitegraph.kinds.conventions import Hint, Numbered
from sitegraph.kinds.likeness import Likeness
from sitegraph.model.crawl import Crawl
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.model.signs import signs_of
from sitegraph.urls import compile_patterns, folders_above, stem_of

_THIN = 2  # passages: a list's introduction, or a form's instructions
_FEW_LINKS = 8
_IDENTIFIER = re.compile(r"[^=]*id=|[^=]*=\d+$", re.I)


class Verdict(NamedTuple):
    kind: Kind
    evidence: str  # as a clause: "it names another page as canonical"
    original: int | None = None  # the page that it continues or shows


class Judge:
    def __init__(self, crawl: Crawl) -> None:
        self._crawl, self._urls, self._records = crawl, crawl.urls, crawl.records
        self._likeness = Likeness(crawl)
        self._start = crawl.chain(crawl.start)[-1]
        self._is_site_noindex = self._start in crawl.records and crawl.records[self._start].noindex
        self._given = [(Kind(name), compile_patterns(patterns)) for name, patterns in crawl.options.kinds]
        self._invited: set[int] = set()
        self._verdicts: dict[int, Verdict | None] = {}

    def learn(self, pages: list[int]) -> None:
        """Each page that was read must be given once, before any verdict that it bears on."""
        self._likeness.learn(pages)
        for record in map(self._records.__getitem__, pages):
            if invited := signs_of(record).invited:
                self._invited.update(map(record.target_ids.__getitem__, invited))
        self._verdicts.clear()

    def given(self, url: str) -> Kind | None:
        """The user's word."""
        return next((kind for kind, pattern in self._given if pattern.search(url)), None)

    def verdict(self, page: int) -> Verdict | None:
        """None for content."""
        if page not in self._verdicts:
            self._verdicts[page] = None  # pages may name each other
            found = None if page == self._start else self._judge(page)
            if given := self._given and self.given(self._urls[page]):
                original = found.original if found else None
                found = None if given is Kind.CONTENT else Verdict(given, "the config says so", original)
            self._verdicts[page] = found
        return self._verdicts[page]

    def is_closed_tool(self, page: int) -> bool:
        """A tool or an old revision that says both noindex and nofollow. It can be told without any other page."""
        if not (self._is_hidden(page) and signs_of(self._records[page]).nofollow):
            return False
        hint = conventions.hint(self._urls[page])
        return hint is not None and hint.is_tool and self.given(self._urls[page]) is not Kind.CONTENT

    def page_at(self, urls: Iterable[str], other_than: int) -> int | None:
        """Where the first of these that leads to a live page leads."""
        for number in map(self._urls.ids.get, urls):
            if number is not None:
                landing = self._crawl.chain(number)[-1]
                if landing != other_than and landing in self._records and self._records[landing].is_page:
                    return landing
        return None

    def page_above(self, url: int) -> int | None:
        """The nearest live page whose path this one's extends."""
        address = self._urls[url].partition("?")[0]
        folders = (folder for folder in folders_above(address) if folder != address)
        return self.page_at((each for folder in folders for each in (folder, folder[:-1])), url)

    def _judge(self, page: int) -> Verdict | None:
        url = self._urls[page]
        if page in self._invited:
            return Verdict(Kind.UTILITY, "the wiki marks it as not yet written")
        # A page whose gist was not taken has a plain URL, unless it is from a crawl that took none.
        may_hint = not self._records[page].signs or self._records[page].gist is not None
        hint = conventions.hint(url) if may_hint else None
        return (
            self._utility(page, hint)
            or self._later_page(page)
            or self._by_canonical(page)
            or (self._variant(page, hint) if hint or "?" in url else None)
            or self._attachment(page)
            or self._archive(page, may_hint)
        )

    def _is_hidden(self, page: int) -> bool:
        return self._records[page].noindex and not self._is_site_noindex

    def _is_thin(self, page: int) -> bool:
        passages = self._likeness.own_passages(page)
        return passages is None or passages <= _THIN

    def _utility(self, page: int, hint: Hint | None) -> Verdict | None:
        likeness, signs = self._likeness, signs_of(self._records[page])
        if "ns-special" in signs.classes or "ns-talk" in signs.classes:
            return Verdict(Kind.UTILITY, "it is a wiki's special page or talk page")
        if hint and hint.kind is Kind.UTILITY:
            named = f"its URL has {hint.word!r}"
            if self._is_hidden(page) or conventions.is_wiki_machinery(self._urls[page]):
                return Verdict(Kind.UTILITY, f"{named}, and it is not for search engines")
            if self._is_form(page, hint):
                return Verdict(Kind.UTILITY, f"{named}, and it is a form")
            is_bare = likeness.own_links(page) <= _FEW_LINKS or "?" in self._urls[page]
            if hint.is_tool and is_bare and not likeness.own_passages(page):
                return Verdict(Kind.UTILITY, f"{named}, and it has no prose of its own")
        if not signs.forms:
            return None
        if any(form % 2 for form in signs.forms) and any(form % 2 for form in likeness.own_forms(page)):
            return Verdict(Kind.UTILITY, "it asks for a password") if self._is_thin(page) else None
        above = self.page_above(page)
        is_namesake = above is not None and above != self._start and self._has_telling_title(page, above)
        if is_namesake and likeness.own_forms(page, above):
            return Verdict(Kind.UTILITY, "it adds a form to the page above it, under the same title")
        return None

    def _is_form(self, page: int, hint: Hint) -> bool:
        """A manual's page about logging in or searching may show such a form too, amid its prose."""
        if not self._likeness.own_forms(page, self._start if hint.is_tool else None):
            return False
        above = self.page_above(page)
        if self._is_thin(page) or (hint.is_tool and above in (None, self._start)):
            return True
        heading = self._records[page].h1 if self._records[page].gist is not None else None
        return bool(heading and above is not None and heading in (self._records[above].title or ""))

    def _has_telling_title(self, page: int, other: int) -> bool:
        """The other's title, which is not simply the whole site's."""
        title = self._records[page].title
        return title == self._records[other].title and title != self._records[self._start].title

    def _later_page(self, page: int) -> Verdict | None:
        for numbered in conventions.numbered(self._urls[page]):
            first = self.page_at(numbered.firsts, page)
            if first is None or (numbered.number < 2 and len(self._urls[first]) >= len(self._urls[page])):
                continue
            # "page2.html" beside "page1.html" may be two pages, so two of the three signs are needed.
            is_plainly_numbered = numbered.is_conventional and (
                len(self._urls[first]) < len(numbered.before) or numbered.before.endswith("=")
            )
            is_titled_alike = self._likeness.has_title_of(page, first)
            signs = is_plainly_numbered + is_titled_alike
            if signs == 0 or (signs == 1 and not self._has_pager(page, first, numbered)):
                continue
            verdict = self.verdict(first)
            if verdict and verdict.kind is not Kind.ARCHIVE:
                return verdict
            if numbered.number < 2 and self._urls[first] in numbered.firsts[:3]:
                return Verdict(Kind.VARIANT, "it is the first page of a list, by another URL", first)
            return Verdict(Kind.PAGINATION, "its URL adds a page number", first)
        return None

    def _has_pager(self, page: int, first: int, numbered: Numbered) -> bool:
        """Whether it links back to the first or the previous page, by its number or as `rel=prev`."""
        previous = f"{numbered.before}{numbered.number - 1}{numbered.after}"
        earlier = {first, *(self._urls.ids.get(url, first) for url in (previous, *numbered.firsts))}
        if earlier.isdisjoint(self._records[page].target_ids):
            return False
        return any(
            (link.text.isdecimal() and not link.fragment) or (numbered.is_conventional and "prev" in link.rel.split())
            for link in self._crawl.links_on(page, earlier)
        )

    def _by_canonical(self, page: int) -> Verdict | None:
        """A canonical link is often a mistake, so the two pages must also be alike."""
        original = self._named_by(page)
        if original is None:
            return None
        url = self._urls[page]
        if original == self._start:
            has_prose = self._likeness.own_passages(page)
            is_alike = stem_of(url) == stem_of(self._urls[original]) and not has_prose
            is_alike = is_alike and self._likeness.has_same_name(page, original)
        else:
            is_second_step = self._named_by(original) not in (None, page)  # as in a wiki's double redirect
            is_alike = self._likeness.has_same_name(page, original) or is_second_step
            is_alike = is_alike or (
                self._likeness.has_title_of(page, original) and not self._adds_prose(page, original)
            )
        if not is_alike or (self._named_by(original) == page and url < self._urls[original]):
            return None
        return Verdict(Kind.VARIANT, "it names a page like itself as canonical", original)

    def _adds_prose(self, page: int, other: int) -> bool:
        """True if that is not known."""
        return self._likeness.own_passages(page, other) != 0

    def _named_by(self, page: int) -> int | None:
        named = next(self._records[page].targets_in(Role.CANONICAL), page)
        return None if named == page else self.page_at([self._urls[named]], page)

    def _variant(self, page: int, hint: Hint | None) -> Verdict | None:
        url, likeness = self._urls[page], self._likeness
        parameters = conventions.parameters_of(url)
        plainer = self.page_at(conventions.plainer_urls(url), page)
        if hint and hint.kind is Kind.VARIANT:
            named = f"its URL has {hint.word!r}"
            if not any(map(conventions.is_view, parameters)):  # the word is in its path
                unviewed = re.sub(rf"/{hint.word}(?=/|$)", "", url)
                original = self.page_at((unviewed, unviewed + "/"), page)
                if original is not None and (self._is_hidden(page) or self._has_telling_title(page, original)):
                    return Verdict(Kind.VARIANT, f"{named}, and it repeats a page", original)
            elif (original := self.page_at([next(conventions.plainer_urls(url))], page)) is not None:
                if likeness.has_title_of(page, original) or self._is_hidden(page) or self._is_thin(page):
                    return Verdict(Kind.VARIANT, f"{named}, and there is a page without it", original)
            elif self._is_hidden(page) or hint.word == "redirect=":
                return Verdict(Kind.VARIANT, f"{named}, and it is not for search engines")
        if not parameters:
            return None
        if (twin := likeness.repeated_page(page)) is not None and likeness.has_same_name(page, twin):
            return Verdict(Kind.VARIANT, "it has the title and prose of a page at a shorter URL", twin)
        if plainer is None:
            return None
        if self._records[page].digest == self._records[plainer].digest != 0:
            return Verdict(Kind.VARIANT, "it is the same as the page without its query", plainer)
        if self._is_hidden(page) and plainer != self._start and likeness.has_title_of(page, plainer):
            return Verdict(Kind.VARIANT, "it is noindex, and has the title of the page without its query", plainer)
        if not self._adds_prose(page, plainer) and self._is_filtered(page, plainer):
            return Verdict(Kind.VARIANT, "it filters the page without its query, and adds no prose", plainer)
        return None

    def _is_filtered(self, page: int, plainer: int) -> bool:
        """A filtered list keeps its name, or adds the filter's, and offers other filters."""
        own = set(conventions.parameters_of(self._urls[page]))
        added = own.difference(conventions.parameters_of(self._urls[plainer]))
        if (verdict := self.verdict(plainer)) and verdict.kind is Kind.VARIANT:
            return True
        # One filter with a title of its own may be a landing page, as "Red shoes" is.
        if not self._likeness.has_same_name(page, plainer, echoed=" ".join(added) if added != own else ""):
            return False
        views = self._views_offered(page)
        if not any(map(_IDENTIFIER.match, added)):
            return bool(views)
        # A number may name a product as well as a brand. Only filters pile up.
        further = {each for view in views if own < view for each in view - own if not conventions.is_view(each)}
        return len(further) > 1 and any(not further.isdisjoint(view) for view in self._views_offered(plainer))

    def _views_offered(self, page: int) -> list[set[str]]:
        """The parameters of each link to the page's own path."""
        address = self._urls[page].partition("?")[0]
        linked = map(self._urls.__getitem__, self._records[page].targets_in(Role.CLICK))
        return [set(conventions.parameters_of(url)) for url in linked if url.partition("?")[0] == address]

    def _attachment(self, page: int) -> Verdict | None:
        classes = signs_of(self._records[page]).classes
        if "attachment" in classes and "single-attachment" in classes:
            return Verdict(Kind.VARIANT, "its template only shows a file of another page", self.page_above(page))
        return None

    def _archive(self, page: int, may_hint: bool) -> Verdict | None:
        url, classes = self._urls[page], signs_of(self._records[page]).classes
        if "archive" in classes and not {"tag", "author", "date", "tax-product_tag"}.isdisjoint(classes):
            return Verdict(Kind.ARCHIVE, "its template calls it an archive")
        if conventions.is_a_to_z_index(url):
            return Verdict(Kind.ARCHIVE, "it is an A-Z index")
        if conventions.is_profile(url):
            return Verdict(Kind.ARCHIVE, "its URL names a member by number")
        if may_hint and conventions.looks_like_archive(url) and self._is_thin(page):
            return Verdict(Kind.ARCHIVE, "its URL names a tag, a person or a date, and it has little prose of its own")
        return None
