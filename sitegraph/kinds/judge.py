"""The kind of one page. Each rule wants two signs, and a page that meets none is content."""

from sitegraph.kinds import url_conventions
from sitegraph.kinds.evidence import Evidence, Verdict
from sitegraph.kinds.lists import as_archive, as_later_page
from sitegraph.kinds.utility import as_utility
from sitegraph.kinds.variants import as_attachment, as_copy, as_view
from sitegraph.model.crawl import Crawl
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.kinds import Kind
from sitegraph.urls import compile_patterns


class Judge:
    def __init__(self, crawl: Crawl) -> None:
        self._urls, self._records = crawl.urls, crawl.records
        self.evidence = Evidence(crawl)
        self._given = [(Kind(name), compile_patterns(patterns)) for name, patterns in crawl.options.kinds]
        self._invited: set[int] = set()
        self._verdicts: dict[int, Verdict | None] = {}

    def learn(self, pages: list[int]) -> None:
        """Each page that was read must be given once, before any verdict that it bears on."""
        self.evidence.learn(pages)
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
            found = None if page == self.evidence.start else self._judge(page)
            if given := self._given and self.given(self._urls[page]):
                original = found.original if found else None
                found = None if given is Kind.CONTENT else Verdict(given, "the config says so", original)
            self._verdicts[page] = found
        return self._verdicts[page]

    def is_closed_tool(self, page: int) -> bool:
        """An action or an old revision that says both noindex and nofollow. It can be told without any other page."""
        if not (self.evidence.is_hidden(page) and signs_of(self._records[page]).nofollow):
            return False
        hint = url_conventions.hint(self._urls[page])
        # A page such as /search may be the only list of a site's jobs or houses.
        if hint is None or hint.is_in_path or hint.may_show_item or hint.word.endswith("search"):
            return False
        return hint.is_tool and self.given(self._urls[page]) is not Kind.CONTENT

    def _judge(self, page: int) -> Verdict | None:
        evidence, url, record = self.evidence, self._urls[page], self._records[page]
        if page in self._invited:
            return Verdict(Kind.UTILITY, "the wiki marks it as not yet written")
        # A page whose gist was not taken has a plain URL, unless it is from a crawl that took none.
        may_hint = not record.signs or record.gist is not None
        hint = url_conventions.hint(url) if may_hint else None
        return (
            as_utility(evidence, page, hint)
            or as_later_page(evidence, page, self.verdict)
            or as_copy(evidence, page)
            or (as_view(evidence, page, hint, self.verdict) if hint or "?" in url else None)
            or as_attachment(evidence, page)
            or as_archive(evidence, page, may_hint)
        )
