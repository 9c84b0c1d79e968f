"""A crawl as JSON, one page or finding a line, sorted so that the same site gives the same lists."""

from collections.abc import Iterable, Iterator

import msgspec

from sitegraph.audit import Audit
from sitegraph.audit.findings import Finding
from sitegraph.graph.site import SiteGraph
from sitegraph.model import Role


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
        "notes": crawl.notes,
        "unlinked_on_purpose": audit.unlinked,
    }
    yield "{\n" + "".join(f' "{key}": {_encode(value)},\n' for key, value in head.items())
    yield from _list("pages", (_page(graph, url) for url in graph.requested), ",")
    yield from _list("findings", map(finding_as_dict, audit.findings), ",")
    yield from _list("skipped", ({"url": url, "reason": why} for url, why in graph.skipped().items()), "")
    yield "}\n"


def finding_as_dict(finding: Finding) -> dict[str, object]:
    return {
        "check": finding.check,
        "severity": finding.severity,
        "url": finding.url,
        "detail": finding.detail,
        "sources": finding.sources,
        "links": [
            {"source": link.source, "line": link.line, "kind": link.kind, "href": link.href, "text": link.text}
            for link in finding.links
        ],
    }


def _page(graph: SiteGraph, url: int) -> dict[str, object]:
    urls, record = graph.crawl.urls, graph.crawl.records[url]
    page: dict[str, object] = {
        "url": urls[url],
        "status": record.status,
        "state": record.state,
        "depth": graph.depths.get(graph.landing(url)),
        "title": graph.title(url),
        "content_type": record.content_type or None,
        "links": [urls[target] for target in dict.fromkeys(graph.linked(url, Role.CLICK)) if target != url],
    }
    if url in graph.alias_of:
        page["alias_of"] = urls[graph.alias_of[url]]
    if record.redirect is not None:
        page["redirects_to"] = urls[record.redirect]
    if record.problem:
        page["problem"] = record.problem
    return page


def _list(key: str, items: Iterable[object], ending: str) -> Iterator[str]:
    yield f' "{key}": ['
    for number, item in enumerate(items):
        yield f"{',' if number else ''}\n  {_encode(item)}"
    yield f"\n ]{ending}\n"


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()
