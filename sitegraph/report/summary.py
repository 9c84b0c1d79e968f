"""One screen: what was covered, what is wrong, and why the crawl stopped."""

import shlex
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.audit.findings import CHECKS, Finding
from sitegraph.graph.site import SiteGraph
from sitegraph.model import Skip
from sitegraph.report.phrases import WHY_SKIPPED, clip, where
from sitegraph.words import byte_size, count, printable

_SCREEN = 21  # rows; the command line adds two, and the shell its prompt
_MOST_DEPTHS = 7


class Line(NamedTuple):
    text: str
    tone: str = ""  # title, good, error, warning, info or quiet


def summarise(graph: SiteGraph, audit: Audit, saved_as: Path | None, width: int) -> list[Line]:
    """As many findings as fit, given that lines wrap at `width`."""
    top = [*_coverage(graph, audit, saved_as), Line("")]
    notes = [Line(note, "quiet") for note in _notes(graph, audit)]
    bottom = [Line(""), *notes] if notes else []
    room = _SCREEN - sum(_rows(line.text, width) for line in (*top, *bottom))
    lines = (*top, *_findings(graph, audit.findings, room, width), *bottom)
    return [Line(printable(text), tone) for text, tone in lines]


def _rows(text: str, width: int) -> int:
    return max(1, -(-len(text) // width))


def _coverage(graph: SiteGraph, audit: Audit, saved_as: Path | None) -> Iterator[Line]:
    crawl, stats, limit = graph.crawl, graph.crawl.stats, audit.coverage.limit
    yield Line(f"{graph.site_name}: {count(len(graph.pages), 'page')}, {count(graph.link_count, 'link')}", "title")
    asked = count(len(crawl.records), "URL") if crawl.is_folder else count(stats.requests, "request")
    unchanged = f" ({stats.unchanged:,} unchanged)" if stats.unchanged else ""
    cost = f"{asked}{unchanged}, {byte_size(stats.bytes)}, {stats.seconds:.1f} s"
    if limit is None:
        yield Line(f"Complete: no page was left to crawl. {cost}.")
    else:
        unread = audit.coverage.unread
        if limit is Skip.DEPTH:
            checked = "checked but not read" if crawl.controls.get("check_beyond", True) else "not requested"
            depth = crawl.controls["depth"]
            deeper = f"{count(unread[limit], 'page')} at {count(depth + 1, 'click')} {checked}"
            why = f"stopped at --depth {depth}; {deeper}, and more may lie behind"
        else:
            why = audit.coverage.cause + (f"; {count(unread.total(), 'linked page')} not read" if unread else "")
        yield Line(f"Incomplete: {why}. {cost}.", "warning")
        yield Line(f"  To go on: {_command_to_go_on(graph, limit, saved_as)}")
    yield Line(f"Pages by clicks from the start:  {_depths(graph)}")


def _command_to_go_on(graph: SiteGraph, limit: Skip, saved_as: Path | None) -> str:
    crawl = graph.crawl
    lifted = {
        Skip.DEPTH: ["--depth", "none"],
        Skip.MAX_PAGES: ["--max-pages", str(10 * crawl.controls.get("max_pages", len(graph.pages)))],
        Skip.MAX_TIME: ["--max-time", "none"],
        Skip.MAX_TRAFFIC: ["--max-traffic", "none"],
        Skip.TRAP: ["--no-trap-guards"],
    }.get(limit, [])
    which = ["--resume", str(saved_as)] if saved_as else [crawl.source]
    return shlex.join(["sitegraph", "crawl", *which, *lifted]) + " (and the credentials)" * crawl.signed_in


def _depths(graph: SiteGraph) -> str:
    depths = graph.depths
    pages = Counter(min(depths[page], _MOST_DEPTHS) for page in graph.pages if page in depths)
    deepest = max(depths.get(page, 0) for page in graph.pages)
    label = {_MOST_DEPTHS: f"{_MOST_DEPTHS}-{deepest:,}"} if deepest > _MOST_DEPTHS else {}
    parts = [f"{label.get(depth, depth)}: {pages[depth]:,}" for depth in sorted(pages)]
    pathless = len(graph.pages) - pages.total()
    return "   ".join([*parts, f"no path: {pathless:,}"] if pathless else parts)


def _findings(graph: SiteGraph, findings: list[Finding], room: int, width: int) -> Iterator[Line]:
    groups = {check: list(group) for check, group in groupby(findings, lambda finding: finding.check)}
    if "broken-link" not in groups:
        room -= 1
        yield Line("No broken links found.", "good")
    room -= len(groups)
    shown: dict[str, list[Line]] = {check: [] for check in groups}
    # Each check in turn shows its next finding.
    for finding in filter(None, chain.from_iterable(zip_longest(*groups.values()))):
        text = f"  {_describe(graph, finding)}"
        if (room := room - _rows(text, width)) < 0:
            break
        shown[finding.check].append(Line(text))
    for check, group in groups.items():
        more = " (--json lists all)" if len(shown[check]) < len(group) else ""
        yield Line(count(len(group), CHECKS[check].noun) + more, CHECKS[check].severity)
        yield from shown[check]


def _describe(graph: SiteGraph, finding: Finding) -> str:
    scope = graph.crawl.scope
    text = clip(scope.short(finding.url), 90)
    if finding.check != "broken-anchor":
        text += f"  {clip(finding.detail, 70)}"
    if link := next(finding.find_links(finding.sources), None):
        others = len(finding.sources) - 1
        text += f"  on {where(link, scope, 24)}" + (f" and {count(others, 'more page')}" if others else "")
    return text


def _notes(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    crawl, blind_spots = graph.crawl, audit.coverage.blind_spots
    if not audit.can_detect_orphans:
        why = (
            "the crawl ended before it read any XML sitemap"
            if crawl.stopped
            else "no XML sitemap lists this site's pages"
        )
        yield f"Orphans cannot be detected: {why}."
    elif audit.coverage.complete and not audit.orphans and not audit.not_reached:
        yield f"No orphans among {count(len(crawl.known), 'known URL')}."
    if audit.unlinked:
        yield f"Unlinked, as they should be: {_some([crawl.scope.short(url) for url in audit.unlinked])}."
    if blind_spots:
        yield f"Could not be read in full: {_some(sorted(crawl.scope.short(crawl.urls[url]) for url in blind_spots))}."
    if crawl.traps:
        yield f"Trap: {_some(sorted(crawl.traps, key=lambda pattern: (-crawl.traps[pattern], pattern)), 110)}."
    reasons = Counter(reason for reason in crawl.skipped.values() if reason is not audit.coverage.limit)
    if reasons:
        ranked = sorted(reasons, key=lambda reason: (-reasons[reason], reason))
        yield f"Not requested: {'; '.join(f'{reasons[reason]:,} {WHY_SKIPPED[reason]}' for reason in ranked)}."
    if not crawl.has_address:
        yield "The folder does not say where it is published, so it is taken as a site's root. --base-url sets that."
    yield from crawl.notes


def _some(names: list[str], width: int = 50) -> str:
    shown = ", ".join(clip(name, width) for name in names[:2])
    return f"{shown} and {len(names) - 2:,} more" if len(names) > 2 else shown
