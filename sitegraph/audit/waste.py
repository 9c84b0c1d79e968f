"""Families of copies and forms that use up a search engine's visits, each with a rule that does no harm."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from sitegraph.graph.coverage import coverage
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.machinery import machinery_of
from sitegraph.graph.site_graph import SiteGraph, per_graph
from sitegraph.kinds import url_conventions
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.model.skips import SAMPLED
from sitegraph.urls import compile_patterns, folders_above, path_of
from sitegraph.words import readable_pattern

_SMALLEST_FAMILY = 3
_ATTACHMENTS = "attachment pages"


class Family(NamedTuple):
    """URLs of one shape that are all copies, or all forms and tools."""

    pattern: str  # in which * stands for anything
    kind: Kind
    urls: int  # read or not
    unread: int
    indexable: int  # of those that were read
    example: str
    rule: str  # what to do, in a sentence or two
    robots: str  # a line for robots.txt, if one bars nothing else and hides no noindex

    @property
    def name(self) -> str:
        return (
            f"{self.urls:,} {self.pattern}"
            if self.pattern == _ATTACHMENTS
            else f"{self.urls:,} URLs like {readable_pattern(self.pattern)}"
        )

    @property
    def first_step(self) -> str:
        """The first sentence of its rule, as a clause."""
        return self.rule[0].lower() + self.rule[1:].partition(". ")[0].removesuffix(".")


@per_graph
def wasteful_families(graph: SiteGraph) -> dict[Family, list[int]]:
    """Each with its pages that were read. Those that search engines may list come first, then the largest."""
    crawl, machinery, read = graph.crawl, machinery_of(graph), defaultdict(list)
    twins = (url for url in graph.alias_of if "?" in crawl.urls[url] and may_be_listed(graph, url))
    twins = (url for url in twins if graph.alias_of[url] not in machinery)
    for page in sorted([*filter(graph.is_page, machinery), *twins], key=crawl.urls.__getitem__):
        read[_pattern_of(graph, page)].append(page)
    spared = [url for url, why in crawl.skipped.items() if why in SAMPLED and graph.is_internal(url)] if read else []
    unread = Counter(_pattern_of(graph, url) for url in spared)
    adviser = _Adviser(graph)
    families = {
        adviser.family(pattern, pages, unread[pattern]): pages
        for pattern, pages in read.items()
        if pattern and len(pages) + unread[pattern] >= _SMALLEST_FAMILY
    }
    return dict(sorted(families.items(), key=lambda item: (not item[0].indexable, -item[0].urls, item[0].pattern)))


def may_be_listed(graph: SiteGraph, url: int) -> bool:
    """Whether it is indexable, or is another URL for such a page with no canonical link to say so."""
    page = graph.alias_of.get(url, url)
    return graph.is_indexable(page) and (page == url or graph.canonical_of(page) is None)


def _original(graph: SiteGraph, url: int) -> int | None:
    return graph.alias_of[url] if url in graph.alias_of else kinds_of(graph).original(url)


def _pattern_of(graph: SiteGraph, url: int) -> str:
    """By the one word or parameter that makes it a copy or a form. Empty if its URL shows none."""
    address, record = graph.crawl.urls[url], graph.crawl.records.get(url)
    if record and "single-attachment" in signs_of(record).classes:
        return _ATTACHMENTS
    hint = url_conventions.hint(address)
    if hint and hint.word.endswith(":"):
        return f"*{hint.word}*"
    if hint and hint.word.rpartition("=")[0]:
        return f"*?*{hint.word}*"
    if not hint and "?" in address:
        return _by_parameter(graph, url)
    path = address.partition("?")[0]
    above = (each for folder in folders_above(path)[:-1] for each in (folder, folder[:-1]) if each != path)
    owner = next((each for each in above if _is_content(graph, each)), None)
    if owner:
        return "*" + re.sub(r"\d+", "*", path.removeprefix(owner.removesuffix("/")))
    before, word, _ = path_of(path).partition(hint.word) if hint else ("", "", "")
    return re.sub(r"\d+", "*", before) + word + "*" if word else ""


def _by_parameter(graph: SiteGraph, url: int) -> str:
    """The first that it adds to the page that it shows. A page's number counts only if it is all that is added."""
    address, original = graph.crawl.urls[url], _original(graph, url)
    kept = url_conventions.parameters_of(graph.crawl.urls[original]) if original is not None else []
    added = [each for each in url_conventions.parameters_of(address) if each not in kept]
    if len(added) == 1 and any(each.is_conventional and each.number < 2 for each in url_conventions.numbered(address)):
        return f"*?{added[0]}$"
    named = [each for each in added if not each.partition("=")[2].isdecimal()] or added
    return f"*?*{named[0].partition('=')[0]}=*" if named else ""


def _is_content(graph: SiteGraph, address: str) -> bool:
    return kinds_of(graph).of(graph.crawl.urls.ids.get(address, -1)) is Kind.CONTENT


class _Adviser:
    def __init__(self, graph: SiteGraph) -> None:
        self._graph, self._crawl, self._kinds = graph, graph.crawl, kinds_of(graph)

    def family(self, pattern: str, pages: list[int], unread: int) -> Family:
        graph, crawl = self._graph, self._crawl
        kind = Counter(self._kinds.of(page) or Kind.VARIANT for page in pages).most_common(1)[0][0]
        indexable = [page for page in pages if may_be_listed(graph, page)]
        is_needed = any(not self._behind_machinery.isdisjoint(graph.successors(page)) for page in pages)
        robots = "" if is_needed else self._disallow(pattern)
        if indexable:
            rule = self._to_unlist(pattern, indexable)
            rule += f" Once search engines have dropped them, add to robots.txt: {robots}" if robots else ""
        elif is_needed:
            rule = "Leave them open to search engines, until something else links to the content that they lead to."
        elif robots:
            rule = f"Add to robots.txt: {robots}"
        else:
            rule = "They are not indexed. To spare the visits too, show their links only to those who need them."
            if any(crawl.records[page].noindex for page in pages):
                rule += " Do not bar them in robots.txt, which would hide their noindex."
        return Family(
            unquote(pattern),
            kind,
            urls=len(pages) + unread,
            unread=unread,
            indexable=len(indexable),
            example=crawl.urls[(indexable or pages)[0]],
            rule=rule,
            robots=robots,
        )

    def _to_unlist(self, pattern: str, pages: list[int]) -> str:
        """A canonical link is only for a true copy, of a page that can be listed in its place."""
        originals = (_original(self._graph, page) for page in pages)
        are_copies = all(page is not None and self._graph.is_indexable(page) for page in originals)
        if are_copies and pattern != _ATTACHMENTS:
            return "Give each a canonical link to the page that it shows."
        return "Mark them noindex."

    def _disallow(self, pattern: str) -> str:
        """Only for a parameter, on a site that was seen in full. A word in a path may be a later page's too."""
        crawl, machinery = self._crawl, machinery_of(self._graph)
        if not pattern.startswith("*?*") or crawl.is_folder or not self._is_all_seen:
            return ""
        path = path_of(crawl.scope.prefix) + pattern.removesuffix("*")
        bars = compile_patterns([path]).search
        for url in (url for url, address in enumerate(crawl.urls) if "?" in address and bars(address)):
            is_waste = url in machinery or crawl.skipped.get(url) in SAMPLED
            if self._graph.is_internal(url) and (not is_waste or (url in machinery and crawl.records[url].noindex)):
                return ""
        return f"Disallow: {path}"

    @cached_property
    def _is_all_seen(self) -> bool:
        return coverage(self._graph).is_whole

    @cached_property
    def _behind_machinery(self) -> set[int]:
        """The content to which every path leads through a copy or a form."""
        graph, machinery = self._graph, machinery_of(self._graph)
        direct = graph.depths_by(lambda page: [] if page in machinery else graph.linked(page, Role.CLICK))
        return {page for page in self._kinds.content if page in graph.depths and page not in direct}
