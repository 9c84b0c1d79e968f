"""What content says of itself to search engines: its description and its heading, by segment."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from sitegraph.audit.check import Check
from sitegraph.audit.checks.pages import alike_in, differs, duplicate_pages
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.witness import Witness
from sitegraph.graph.segments import segments_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.words import count

_Fact = Callable[[SiteGraph, int], str | None]
_MOST_RELATED = 5
_SMALLEST_SITE = 5  # that has a template to speak of
_SMALLEST_SEGMENT, _NEARLY_ALL = 20, 0.9  # for a fault to be its template's


def _description(graph: SiteGraph, page: int) -> str | None:
    return graph.crawl.records[page].description


def _heading(graph: SiteGraph, page: int) -> str | None:
    return graph.crawl.records[page].h1


def _all_have(fact: _Fact, site: Context) -> bool:
    return site.has_indexable_pages and all(fact(site.graph, page) for page in site.public)


def _now_have(fact: _Fact, now: Witness, old: Sighting) -> bool:
    """A finding that stood for many pages is not mended by the first of them alone."""

    def is_sound(page: int) -> bool:
        return bool(fact(now.graph, page)) or now.is_withdrawn(page)

    return all(now.read_page_is(old._replace(url=url), is_sound) for url in (old.url, *old.related))


@Check("missing-description", Severity.INFO, order=292, noun="missing description",
       edit="Write a meta description for {}",
       why="Search engines show a piece of the page's text instead, which may not say what it offers.",
       remedy="Give it a meta description, or have its template make one.", is_advice=True,
       can_pass=partial(_all_have, _description), is_fixed=partial(_now_have, _description))  # fmt: skip
def missing_descriptions(site: Context) -> Iterator[Finding]:
    return _lacking(site, _description, "no description")


@Check("missing-heading", Severity.INFO, order=294, noun="missing heading", edit="Give an <h1> with text to {}",
       why="Readers, screen readers and search engines take the main heading for the page's subject.",
       remedy="Make its main heading an <h1>.", is_advice=True,
       can_pass=partial(_all_have, _heading), is_fixed=partial(_now_have, _heading))  # fmt: skip
def missing_headings(site: Context) -> Iterator[Finding]:
    return _lacking(site, _heading, "no <h1> with text")


def _recorded(site: Context, fact: _Fact) -> list[int]:
    return [page for page in site.public if fact(site.graph, page) is not None]


def _lacking(site: Context, fact: _Fact, detail: str) -> Iterator[Finding]:
    judged = _recorded(site, fact)
    pages = [page for page in judged if not fact(site.graph, page)]
    if len(pages) < len(judged):
        yield from _by_segment(site, judged, {detail: pages}, are_related=False)
    elif len(pages) >= _SMALLEST_SITE:
        yield _summed_up(site, pages, detail, _share(len(pages), len(site.public), "pages"))


def _has_own_description(now: Witness, old: Sighting) -> bool:
    found = now.side.audit.found_by["duplicate-description"]
    if any(each.stands_for > 1 and each.url in old.related for each in found):  # it has passed to the next page
        return False
    text = partial(_description, now.graph)
    return now.read_page_is(old, lambda page: text(page) and differs(now, page, old, text))


@Check("duplicate-description", Severity.INFO, order=293, noun="duplicate description",
       edit="Write distinct meta descriptions for {}",
       why="Search results cannot tell the pages apart, so search engines often ignore it.",
       remedy="Give each a description of its own.", is_advice=True,
       can_pass=partial(_all_have, _description), is_fixed=_has_own_description)  # fmt: skip
def duplicate_descriptions(site: Context) -> Iterator[Finding]:
    text = partial(_description, site.graph)
    groups = list(alike_in(site.graph, site.public, text))
    copies = {site.urls.ids[finding.url] for finding in duplicate_pages(site)} if groups else set()
    distinct = ([page for page in group if page not in copies] for group in groups)
    details = {f'described as "{text(group[0])}"': group for group in distinct if len(group) > 1}
    return _by_segment(site, _recorded(site, _description), details, are_related=True)


def _by_segment(
    site: Context, judged: list[int], faulty: Mapping[str, list[int]], *, are_related: bool
) -> Iterator[Finding]:
    """`faulty` has the pages for each detail. Nearly all of a large segment make one finding, the template's."""
    if not any(faulty.values()):
        return
    segment_of = segments_of(site.graph).of
    totals = Counter(map(segment_of, judged))
    affected = Counter(segment_of(page) for pages in faulty.values() for page in pages)
    for detail, pages in faulty.items():
        by_segment = defaultdict(list)
        for page in pages:
            by_segment[segment_of(page)].append(page)
        for name, members in by_segment.items():
            share = _share(affected[name], totals[name], name)
            if len(members) >= max(_SMALLEST_SEGMENT, _NEARLY_ALL * totals[name]):
                yield _summed_up(site, members, detail, share)
                continue
            for page in members:
                related = _a_few(site, pages, page) if are_related else ()
                yield Finding(site.urls[page], detail, related=related, share=share)


def _share(some: int, total: int, segment: str | None) -> str:
    return f"all {total:,} {segment}" if some == total > 1 else f"{some:,} of {total:,} {segment}"


def _summed_up(site: Context, pages: list[int], detail: str, share: str) -> Finding:
    first = site.graph.start if site.graph.start in pages else pages[0]
    detail = f"{detail}, like {count(len(pages) - 1, 'more page')}"
    others = tuple(site.urls[page] for page in pages if page != first)
    return Finding(site.urls[first], detail, related=others, share=share, stands_for=len(pages))


def _a_few(site: Context, pages: list[int], other_than: int) -> tuple[str, ...]:
    return tuple(site.urls[page] for page in pages[: _MOST_RELATED + 1] if page != other_than)[:_MOST_RELATED]
