"""Pages whose own text is nearly the same."""

import re
from collections.abc import Iterator
from functools import partial

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.witness import Witness
from sitegraph.graph.text import text_of
from sitegraph.model.links import Role
lazy from sitegraph.graph.similarity import clusters
lazy from sitegraph.parallel import workers_for

_MOST_RELATED = 5
_EXACT_NAME = re.compile(r"[a-z][A-Z]|\w_\w|[A-Za-z]\d")  # FloatBuffer, set_mode, X200


def _subject(site: Context, page: int) -> str:
    """Its language, and the names of code or models in its title. Pages that differ in these each have a reader."""
    language = site.crawl.records[page].language or ""
    return " ".join([language, *sorted(filter(_EXACT_NAME.search, (site.graph.title(page) or "").split()))])


def _stands_apart(now: Witness, old: Sighting) -> bool:
    """It is no longer found, and not merely because its likes went unread or it became their original."""
    others = [url for url in old.related if not now.is_gone(url)]
    is_still_alike = any(("near-duplicate", url) in now.side.found for url in others)
    return not is_still_alike and all(now.read(url) is not None for url in others) and now.read_page_is(old)


@Check("near-duplicate", Severity.INFO, order=285, noun="near-duplicate page",
       edit="Merge or rewrite {}",
       why="Search engines list only one of several pages that say nearly the same.",
       remedy="Rewrite it, redirect it to the page that it repeats, or name that as canonical.",
       yields_to=("duplicate-page",), is_advice=True, is_costly=True,
       can_run=lambda site: text_of(site.graph).is_available, is_fixed=_stands_apart)  # fmt: skip
def near_duplicates(site: Context) -> Iterator[Finding]:
    """Each page of a cluster but its original: the most linked, or else the one with the shortest URL."""
    graph, urls, text = site.graph, site.urls, text_of(site.graph)
    pages = sorted(site.public, key=lambda page: (page != graph.start, -graph.inlinks[page], len(urls[page])))
    text.prepare()
    for original, *others in clusters(pages, text.own_blocks, partial(_subject, site), workers_for(site.crawl)):
        editions = set(graph.successors(original, Role.ALTERNATE))  # as for Ireland and for Britain
        copies = [page for page in others if page not in editions]
        detail = f"nearly the same text as {site.crawl.scope.short(urls[original])}"
        for page in copies:
            related = [urls[each] for each in (original, *copies[:_MOST_RELATED]) if each != page]
            yield Finding(urls[page], detail, related=tuple(related[:_MOST_RELATED]))
