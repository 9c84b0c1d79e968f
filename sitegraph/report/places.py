"""All that an edit is to change, with nothing cut short: a failed build's log may be all that its reader has."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.finding import Finding
from sitegraph.graph.menus import menus_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import place_of, where_from, with_origins
from sitegraph.model.links import Link
from sitegraph.sources.origin import Origin
from sitegraph.words import count


class _Use(NamedTuple):
    link: Link
    origin: Origin | None
    finding: Finding


def every_place(graph: SiteGraph, edit: Edit) -> Iterator[str]:
    """A line for each faulty page, and for each link with its href as written. A template's link gets one."""
    by_href: dict[object, list[_Use]] = defaultdict(list)
    for finding in edit.findings:
        links = finding.links
        for link, origin in with_origins(graph, links):
            # One source line may become another href in each folder.
            by_href[(origin, finding.url) if origin else link.href].append(_Use(link, origin, finding))
        if not links:
            line = f":{finding.line}" if finding.line else ""
            page = f"{_page(graph, finding)}{line} ({_fault(graph, finding)})"
            if len(edit.findings) > 1 or page not in edit.action:
                yield page
    for uses in by_href.values():
        pages = sorted({use.link.source for use in uses})
        is_template = len(pages) > 1 and (all(use.finding.template for use in uses) or menus_of(graph).holding(pages))
        by_place: dict[object, list[_Use]] = defaultdict(list)
        for use in uses:
            by_place[None if is_template or use.origin else use.link].append(use)
        yield from dict.fromkeys(_line(graph, alike) for alike in by_place.values())


def _line(graph: SiteGraph, uses: list[_Use]) -> str:
    (link, origin, finding), rest = uses[0], len({use.link.source for use in uses}) - 1
    others = f" and {count(rest, 'more page')}" if rest else ""
    return f"{where_from(graph, link, origin)}{others}: {link.href} ({_fault(graph, finding)})"


def _page(graph: SiteGraph, finding: Finding) -> str:
    """By its file, if it has one. That of a redirect is the file with its rule."""
    url = finding.url
    is_live = graph.is_page(graph.crawl.urls.ids.get(url, -1))
    return place_of(graph, url) if is_live or finding.line else graph.crawl.scope.short(url)


def _fault(graph: SiteGraph, finding: Finding) -> str:
    return f"{finding.detail}; try {graph.crawl.scope.short(finding.fix)}" if finding.fix else finding.detail
