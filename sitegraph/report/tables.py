"""A crawl and its audit as tables with typed columns, for CSV and pandas. None is a missing value."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.audit.breakdown import Places
from sitegraph.audit.edits.grouping import first_link
from sitegraph.audit.finding import Finding
from sitegraph.errors import OutputError
from sitegraph.graph.anchor_texts import Placer, anchor_texts, links_by_page, pages_with_links
from sitegraph.graph.cuts import DIVISIONS
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import origin_of, place_of
from sitegraph.model.links import Role
from sitegraph.parallel import in_batches
from sitegraph.report.columns import In, Site, columns_in, with_fields

Row = tuple[str | int | float | bool | None, ...]


class Table(NamedTuple):
    columns: dict[str, type]  # each is str, int, float or bool
    rows: Callable[[], Iterator[Row]]  # each call starts again
    parts: Callable[[], list[Iterator[Row]]] | None = None  # the same rows, if several processes can share the work


def names(graph: SiteGraph) -> list[str]:
    """The tables that are written for a crawl."""
    has = {"listed": bool(graph.crawl.listed), "anchors": graph.crawl.options.structure}
    return [name for name in _TABLES if has.get(name, True)]


def table(graph: SiteGraph, audit: Audit, name: str) -> Table:
    if name not in _TABLES:
        raise OutputError(f"There is no table {name!r}. Choose {', '.join(names(graph))}.")
    columns, rows = _TABLES[name]
    if name == "pages":
        columns = {name: column.type for name, column in with_fields(In.CSV, graph).items()}
    return Table(columns, partial(rows, graph, audit), partial(_PARTS[name], graph) if name in _PARTS else None)


def _pages(graph: SiteGraph, audit: Audit) -> Iterator[Row]:
    site = Site(graph, audit)
    return (tuple(row.values()) for row in site.rows(with_fields(In.CSV, graph), site.tabled))


_LINKS = {
    "source": str,
    "line": int,
    "target": str,
    "href": str,
    "text": str,
    "kind": str,
    "rel": str,
    "in_template": bool,
    "status": int,
    "state": str,
    "lands_on": str,
    "position": str,
}


def _links(graph: SiteGraph, _: Audit) -> Iterator[Row]:
    return chain.from_iterable(_links_in_parts(graph))


def _links_in_parts(graph: SiteGraph) -> list[Iterator[Row]]:
    outcome, placer = cache(partial(_outcome, graph)), Placer(graph)
    return [_links_of(graph, pages, placer, outcome) for pages in in_batches(pages_with_links(graph))]


def _links_of(
    graph: SiteGraph, pages: list[tuple[int, int]], placer: Placer, outcome: Callable[[str], Row]
) -> Iterator[Row]:
    """Every link but those to images, and those within a page."""
    for page, links in links_by_page(graph, pages, Role.ANY):
        source, place = graph.crawl.urls[page], placer.on(page)
        for own_name, target, href, kind, text, rel, fragment, line in links:
            if kind not in ("image", "guess") and not (fragment and target == own_name):
                is_shared, position = place(target, text) if kind == "hyperlink" else (None, None)
                yield (source, line, target, href, text, kind, rel, is_shared, *outcome(target), position)


_ANCHORS = {"target": str, "text": str, "position": str, "pages": int}


def _anchors(graph: SiteGraph, _: Audit) -> Iterator[Row]:
    texts = anchor_texts(graph)
    return ((graph.crawl.urls[page], *anchor) for page in graph.pages for anchor in texts.get(page, ()))


_IMAGES = {
    "source": str,
    "line": int,
    "url": str,
    "text": str,
    "status": int,
    "state": str,
    "lands_on": str,
    "content_type": str,
}


def _images(graph: SiteGraph, _: Audit) -> Iterator[Row]:
    return chain.from_iterable(_images_in_parts(graph))


def _images_in_parts(graph: SiteGraph) -> list[Iterator[Row]]:
    outcome = cache(partial(_outcome, graph))
    return [_images_of(graph, pages, outcome) for pages in in_batches(pages_with_links(graph))]


def _images_of(graph: SiteGraph, pages: list[tuple[int, int]], outcome: Callable[[str], Row]) -> Iterator[Row]:
    crawl = graph.crawl
    for page, links in links_by_page(graph, pages, Role.ASSET):
        for link in links:
            if link.kind == "image":
                file = crawl.records.get(graph.landing(crawl.urls.ids[link.target]))
                content_type = (file and file.content_type) or None
                yield (crawl.urls[page], link.line, link.target, link.text, *outcome(link.target), content_type)


def _outcome(graph: SiteGraph, target: str) -> Row:
    """A target's own status and state, and the URL that it stands for if it is a redirect or an alias."""
    crawl = graph.crawl
    url = crawl.urls.ids[target]
    record = crawl.records.get(url)
    if record is None:
        return None, f"skipped: {crawl.why_skipped(url)}", None
    landing = graph.landing(url)
    return record.status, record.state.value, None if landing == url else crawl.urls[landing]


_FINDINGS = {
    "check": str,
    "severity": str,
    "url": str,
    "detail": str,
    "fix": str,
    "edit": str,
    "place": str,
    "line": int,
    "link_text": str,
    "linking_pages": int,
    "template": str,
    "visits": int,
    "is_new": bool,
    "section": str,
    "segment": str,
    "source_file": str,
    "source_line": int,
}


def _findings(graph: SiteGraph, audit: Audit) -> Iterator[Row]:
    """The place is that of its first link, or the page itself."""
    actions = {id(finding): edit.action for edit in audit.edits for finding in edit.findings}
    places = [Places(graph, division) for division in DIVISIONS]
    for whole, finding in ((each, part) for each in audit.findings for part in _page_by_page(each)):
        link = first_link(finding)
        origin = origin_of(graph, link) if link else None
        yield (
            finding.check,
            finding.severity.value,
            finding.url,
            finding.detail,
            finding.fix or None,
            actions.get(id(whole)),
            place_of(graph, link.source if link else finding.url),
            link.line if link else finding.line,
            link.text if link else None,
            len(finding.sources),
            finding.template or None,
            finding.visits if graph.crawl.visits_unit else None,
            finding.is_new,
            *("; ".join(each.of(finding)) or None for each in places),
            origin.file if origin else None,
            origin.line if origin else None,
        )


def _page_by_page(finding: Finding) -> Iterator[Finding]:
    """One that sums up a segment has a row for each page to edit. Its visits are in the first."""
    yield finding
    if finding.stands_for > 1:
        yield from (replace(finding, url=url, related=(), stands_for=1, visits=0) for url in finding.related)


_LISTED = {"url": str, "listed_in": str, "visits": int, "status": int, "lands_on": str, "hops": int}


def _listed(_: SiteGraph, audit: Audit) -> Iterator[Row]:
    return (tuple(getattr(listed, column) for column in _LISTED) for listed in audit.listed)


_TABLES: dict[str, tuple[dict[str, type], Callable[[SiteGraph, Audit], Iterator[Row]]]] = {
    "pages": ({name: column.type for name, column in columns_in(In.CSV).items()}, _pages),
    "links": (_LINKS, _links),
    "anchors": (_ANCHORS, _anchors),
    "images": (_IMAGES, _images),
    "findings": (_FINDINGS, _findings),
    "listed": (_LISTED, _listed),
}
_PARTS = {"links": _links_in_parts, "images": _images_in_parts}
