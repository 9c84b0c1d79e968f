"""A list's later pages, and the secondary lists by tag, person or date."""

from sitegraph.kinds import url_conventions
from sitegraph.kinds.evidence import Evidence, Verdict, VerdictOf
from sitegraph.kinds.url_conventions import Numbered
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.kinds import Kind


def as_later_page(evidence: Evidence, page: int, verdict_of: VerdictOf) -> Verdict | None:
    urls = evidence.urls
    for numbered in url_conventions.numbered(urls[page]):
        first = evidence.page_at(numbered.firsts, page)
        if first is None or (numbered.number < 2 and len(urls[first]) >= len(urls[page])):
            continue
        # "page2.html" beside "page1.html" may be two pages, so two of the three signs are needed.
        is_plainly_numbered = numbered.is_conventional and (
            len(urls[first]) < len(numbered.before) or numbered.before.endswith("=")
        )
        signs = [is_plainly_numbered, evidence.has_numbered_title_of(page, first)]
        if not (all(signs) or (any(signs) and _has_pager(evidence, page, first, numbered))):
            continue
        verdict = verdict_of(first)
        if verdict and verdict.kind is not Kind.ARCHIVE:
            return verdict
        is_second = numbered.number == 1 and evidence.lists_more(page, first)  # Drupal counts from 0
        if numbered.number < 2 and urls[first] in numbered.firsts[:3] and not is_second:
            return Verdict(Kind.VARIANT, "it is the first page of a list, by another URL", first)
        return Verdict(Kind.PAGINATION, "its URL adds a page number", first)
    return _by_cursor(evidence, page, verdict_of) if "?" in urls[page] else None


def _has_pager(evidence: Evidence, page: int, first: int, numbered: Numbered) -> bool:
    """Whether it links back to the first or the previous page, by its number or as `rel=prev`."""
    previous = f"{numbered.before}{numbered.number - 1}{numbered.after}"
    earlier = {first, *(evidence.urls.ids.get(url, first) for url in (previous, *numbered.firsts))}
    if earlier.isdisjoint(evidence.records[page].target_ids):
        return False
    return any(
        (link.text.isdecimal() and not link.fragment) or (numbered.is_conventional and "prev" in link.rel.split())
        for link in evidence.crawl.links_on(page, earlier)
    )


def _by_cursor(evidence: Evidence, page: int, verdict_of: VerdictOf) -> Verdict | None:
    """As in `?after=x7f`. A list offers every value of a filter at once, but only the next of these."""
    url = evidence.urls[page]
    first = evidence.page_at(url_conventions.plainer_urls(url), page)
    if first is None or not evidence.has_numbered_title_of(page, first) or url_conventions.hint(url):
        return None
    shape = url_conventions.shape_of(url)
    seconds = evidence.views_by_shape(first).get(shape, [])
    if len(seconds) != 1 or seconds[0] not in evidence.records or not evidence.lists_more(page, first):
        return None
    has_third = any(each != seconds[0] for each in evidence.views_by_shape(seconds[0]).get(shape, []))
    if (
        not has_third
        or not evidence.is_thin(page)
        or ((verdict := verdict_of(first)) and verdict.kind is not Kind.ARCHIVE)
    ):
        return None
    return Verdict(Kind.PAGINATION, "it goes on with the list of the page without its query", first)


def as_archive(evidence: Evidence, page: int, may_hint: bool) -> Verdict | None:
    url, classes = evidence.urls[page], signs_of(evidence.records[page]).classes
    if "archive" in classes and not {"tag", "author", "date", "tax-product_tag"}.isdisjoint(classes):
        return Verdict(Kind.ARCHIVE, "its template calls it an archive")
    if "single" in classes or "template-product" in classes:
        return None  # its template calls it a post or a product
    if url_conventions.is_a_to_z_index(url):
        return Verdict(Kind.ARCHIVE, "it is an A-Z index")
    if url_conventions.is_profile(url):
        return Verdict(Kind.ARCHIVE, "its URL names a member by number")
    if may_hint and url_conventions.looks_like_archive(url) and evidence.is_thin(page):
        return Verdict(Kind.ARCHIVE, "its URL names a tag, a person or a date, and it has little prose of its own")
    return None
