"""A crawl as JSON, one page or finding a line, sorted so that the same site gives the same lists."""

from collections.abc import Iterable, Iterator

import msgspec

from sitegraph.audit import Audit
from sitegraph.audit.breakdown import breakdown
from sitegraph.audit.crawl_pair import viewpoint
from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.finding import Finding
from sitegraph.graph.anchor_texts import anchor_texts
from sitegraph.graph.cuts import DIVISIONS
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import file_of, has_file, with_origins
from sitegraph.model.links import Link, Role
from sitegraph.report.columns import In, Row, Site, columns_in


def chunks(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    crawl = graph.crawl
    head = {
        "start": crawl.urls[graph.start],
        "began": crawl.began,
        "complete": audit.coverage.complete,
        "stopped_by": audit.coverage.limit,
        "can_detect_orphans": audit.can_detect_orphans,
        "stats": {"pages": len(graph.pages), **msgspec.structs.asdict(crawl.stats)},
        "traps": dict(sorted(crawl.traps.items())),
        "sampled": dict(sorted(crawl.sampled.items())),
        "notes": crawl.notes,
        "unlinked_on_purpose": audit.unlinked,
        "viewpoint": viewpoint(crawl),
        "site_noindex": audit.context.is_site_noindex,
        "indexability": _indexability(audit),
    }
    yield "{\n" + "".join(f' "{key}": {_encode(value)},\n' for key, value in head.items())
    for division in DIVISIONS:
        yield from _list(f"{division}s", (row._asdict() for row in breakdown(graph, audit.findings, division)))
    yield from _list("pages", _pages(graph, audit))
    yield from _list("findings", (finding_as_dict(graph, finding) for finding in audit.findings))
    places = {id(finding): place for place, finding in enumerate(audit.findings)}
    yield from _list(
        "edits", (_edit(edit) | {"findings": [places[id(f)] for f in edit.findings]} for edit in audit.edits)
    )
    if crawl.listed:
        yield from _list("listed", (row._asdict() for row in audit.listed))
    if audit.baseline:
        for key, findings in (("fixed", audit.baseline.fixed), ("not_compared", audit.baseline.not_compared)):
            yield from _list(key, ({"check": check, "url": url} for check, url in findings))
    if crawl.options.structure:
        yield from _list("bottlenecks", (each._asdict() for each in audit.bottlenecks))
        yield from _list("suggested_links", (each._asdict() for each in audit.suggested_links))
    yield from _list("skipped", ({"url": url, "reason": why} for url, why in graph.skipped().items()), "")
    yield "}\n"


def _indexability(audit: Audit) -> dict[str, object] | None:
    if (figures := audit.indexability) is None:
        return None
    return figures._asdict() | {"families": [family._asdict() for family in figures.families]}


def finding_as_dict(graph: SiteGraph, finding: Finding) -> dict[str, object]:
    where_present = {
        "status": finding.status,
        "fix": finding.fix,
        "template": finding.template,
        "related": finding.related,
        "share": finding.share,
        "stands_for": finding.stands_for > 1 and finding.stands_for,
        "file": not finding.sources and has_file(graph, finding.url) and file_of(graph, finding.url),
        "line": finding.line,
        "visits": finding.visits,
    }
    return {
        "check": finding.check,
        "severity": finding.severity,
        "url": finding.url,
        "detail": finding.detail,
        **{key: value for key, value in where_present.items() if value},
        **({} if finding.is_new is None else {"is_new": finding.is_new}),
        "sources": finding.sources,
        "links": list(_links(graph, finding)),
    }


def _links(graph: SiteGraph, finding: Finding) -> Iterator[dict[str, object]]:
    for link, origin in with_origins(graph, finding.links):
        yield _link(graph, link) | ({"source_file": origin.file, "source_line": origin.line} if origin else {})


def _link(graph: SiteGraph, link: Link) -> dict[str, object]:
    file = {"file": file_of(graph, link.source)} if graph.crawl.is_folder else {}
    return {"source": link.source, **file, "line": link.line, "kind": link.kind, "href": link.href, "text": link.text}


def _edit(edit: Edit) -> dict[str, object]:
    names = ["action", "place", "check", "severity", "pages", "visits"]
    return {name: getattr(edit, name) for name in (names if edit.is_new is None else [*names, "is_new"])}


def _pages(graph: SiteGraph, audit: Audit) -> Iterator[dict[str, object]]:
    urls, rare = graph.crawl.urls, columns_in(In.JSON_IF_SET)
    columns = columns_in(In.JSON | In.JSON_STRUCTURE if graph.crawl.options.structure else In.JSON) | rare
    site = Site(graph, audit)
    for url, row in zip(graph.requested, site.rows(columns, graph.requested), strict=True):
        if graph.crawl.options.field or graph.crawl.columns:
            row["fields"] = Row(site, url).fields
        row["links"] = [urls[target] for target in dict.fromkeys(graph.linked(url, Role.CLICK)) if target != url]
        if graph.crawl.options.structure and graph.is_page(url):
            row["anchor_texts"] = [anchor._asdict() for anchor in anchor_texts(graph).get(url, ())]
        yield {name: value for name, value in row.items() if value is not None or name not in rare}


def _list(key: str, items: Iterable[object], ending: str = ",") -> Iterator[str]:
    yield f' "{key}": ['
    for number, item in enumerate(items):
        yield f"{',' if number else ''}\n  {_encode(item)}"
    yield f"\n ]{ending}\n"


def _encode(value: object) -> str:
    return inert(msgspec.json.encode(value).decode())


def inert(json: str) -> str:
    """The same value, in which a CI runner that sees it printed finds no `##[` command."""
    return json.replace("##", "#\\u0023")
