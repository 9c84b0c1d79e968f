"""All that an edit is to change, with nothing cut short: a failed build's log may be all that its reader has."""

from collections import defaultdict
from collections.abc import Iterator

from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.finding import Finding
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import place_of, where
from sitegraph.model.links import Link
from sitegraph.words import count


def every_place(graph: SiteGraph, edit: Edit) -> Iterator[str]:
    """A line for each faulty page, and for each link with its href as written. A template's link gets one."""
    by_href: dict[str, list[tuple[Link, Finding]]] = defaultdict(list)
    for finding in edit.findings:
        for link in (links := finding.links):
            by_href[link.href].append((link, finding))
        if not links:
            line = f":{finding.line}" if finding.line else ""
            yield f"{_page(graph, finding.url)}{line} ({_fault(graph, finding)})"
    for href, uses in by_href.items():
        pages = sorted({link.source for link, _ in uses})
        is_template = len(pages) > 1 and (all(each.template for _, each in uses) or menus_of(graph).holding(pages))
        others = f" and {count(len(pages) - 1, 'more page')}" if is_template else ""
        shown = uses[:1] if is_template else uses
        yield from dict.fromkeys(
            f"{where(graph, link)}{others}: {href} ({_fault(graph, finding)})" for link, finding in shown
        )


def _page(graph: SiteGraph, url: str) -> str:
    """By its file, if it has one."""
    is_live = graph.is_page(graph.crawl.urls.ids.get(url, -1))
    return place_of(graph, url) if is_live else graph.crawl.scope.short(url)


def _fault(graph: SiteGraph, finding: Finding) -> str:
    return f"{finding.detail}; try {graph.crawl.scope.short(finding.fix)}" if finding.fix else finding.detail
