"""One screen: what was covered, what is wrong, and why the crawl stopped."""

import heapq
import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.audit.edits.edit import Edit
from sitegraph.graph.coverage import shells
from sitegraph.graph.headline import clicks_to_content, headline
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import untraced_sources
from sitegraph.model.crawl import Crawl
from sitegraph.model.imported import Told
from sitegraph.model.record import Failure
from sitegraph.model.skips import SAMPLED, WHY_SKIPPED, Skip
from sitegraph.words import byte_size, clip, count, printable, readable_pattern, some
lazy from sitegraph.report.places import every_place

_SCREEN = 21  # rows; the command line adds two, and the shell its prompt
_MOST_DEPTHS = 7
_MOST_BARRED = 5
_WITH_EXTERNAL = {Skip.EXTERNAL: "outside the site, and exempt or only guessed"}
_MOST_FAMILIES = 3  # of those that were sampled; a wiki has dozens


class Line(NamedTuple):
    text: str
    tone: str = ""  # title, good, error, warning, info or quiet


def summarise(
    graph: SiteGraph, audit: Audit, saved_as: Path | None, width: int, fail_on: str | None = None
) -> list[Line]:
    """Every edit that fails the gate, and as many others as fit, given that lines wrap at `width`."""
    top = list(coverage_lines(graph, audit, saved_as))
    if (figures := audit.indexability) and figures.content < figures.urls:  # else the first line has said it all
        top.append(Line(str(figures)))
    top.append(Line(""))
    caveats = [Line(note, "quiet") for note in notes(graph, audit)]
    bottom = [Line(""), *caveats] if caveats else []
    room = _SCREEN - sum(_rows(line.text, width) for line in (*top, *bottom))
    lines = [*top, *_edits(graph, audit, fail_on, room, width), *bottom]
    if graph.crawl.options.structure:
        lines += _structure(graph, audit)
    return [Line(printable(text), tone) for text, tone in lines]


def _rows(text: str, width: int) -> int:
    return max(1, -(-len(text) // width))


def coverage_lines(graph: SiteGraph, audit: Audit, saved_as: Path | None = None) -> Iterator[Line]:
    crawl, stats, limit = graph.crawl, graph.crawl.stats, audit.coverage.limit
    yield Line(f"{graph.site_name}: {headline(graph, limit is None)}", "title")
    for finding in audit.of("site-noindex").values():
        tone = "error" if finding.severity == "error" else "warning"
        yield Line(f"The site is hidden from search engines: {finding.detail}.", tone)
    asked = count(len(crawl.records), "URL") if crawl.is_folder else count(stats.requests, "request")
    unchanged = f" ({stats.unchanged:,} unchanged)" if stats.unchanged else ""
    cost = f"{asked}{unchanged}, {byte_size(stats.bytes)}, {stats.seconds:.1f} s"
    if crawl.told is not None:
        yield Line(what_was_imported(graph, audit), "warning" if limit else "")
    elif limit is None:
        yield Line(f"Complete: no page was left to crawl. {cost}." if stats.requests else "Made from the links given.")
    else:
        unread = audit.coverage.unread
        if limit is Skip.DEPTH:
            checked = "checked but not read" if crawl.options.check_beyond else "not requested"
            depth = crawl.options.depth or 0
            deeper = f"{count(unread[limit], 'page')} at {count(depth + 1, 'click')} {checked}"
            why = f"stopped at --depth {depth}; {deeper}, and more may lie behind"
        else:
            why = audit.coverage.cause + (f"; {count(unread.total(), 'linked page')} not read" if unread else "")
        yield Line(f"Incomplete: {why}. {cost}.", "warning")
        yield Line(f"  To go on: {_command_to_go_on(graph, limit, saved_as)}")
    if empty := sorted(crawl.scope.short(crawl.urls[url]) for url in shells(graph, audit.coverage.blind_spots)):
        yield Line(f"Empty until scripts run, so no links were seen: {_some(empty)}. Add --render.", "warning")
    yield Line(f"Pages by clicks from the start:  {_depths(graph)}")


def what_was_imported(graph: SiteGraph, audit: Audit) -> str:
    crawl, unread = graph.crawl, audit.coverage.unread.total()
    untold = [*(fact for fact in Told if not crawl.tells(fact)), "#fragments", "page text"]
    words = f"Imported. The files say nothing of {', '.join(untold[:-1])} or {untold[-1]}."
    if not audit.coverage.limit or not crawl.tells(Told.LINKS):
        return words
    return f"{words} They lack {f'the links of {count(unread, "linked page")}' if unread else 'some links'}."


def _command_to_go_on(graph: SiteGraph, limit: Skip, saved_as: Path | None) -> str:
    crawl = graph.crawl
    lifted = {
        Skip.DEPTH: ["--depth", "none"],
        Skip.MAX_PAGES: ["--max-pages", str(10 * crawl.options.max_pages)],
        Skip.MAX_TIME: ["--max-time", "none"],
        Skip.MAX_TRAFFIC: ["--max-traffic", "none"],
        Skip.TRAP: ["--no-trap-guards"],
    }.get(limit, [])
    which = ["--resume", str(saved_as)] if saved_as else [crawl.source]
    has_others = not saved_as and crawl.options.changed().keys() - {limit.value.replace("-", "_")}
    also = " (and your other flags)" if has_others else " (and the credentials)" if crawl.signed_in else ""
    return shlex.join(["sitegraph", "crawl", *which, *lifted]) + also


def _depths(graph: SiteGraph) -> str:
    depths = clicks_to_content(graph)
    pages, deepest = Counter(min(depth, _MOST_DEPTHS) for depth in depths), max(depths, default=0)
    label = {_MOST_DEPTHS: f"{_MOST_DEPTHS}-{deepest:,}"} if deepest > _MOST_DEPTHS else {}
    parts = [f"{label.get(depth, depth)}: {pages[depth]:,}" for depth in sorted(pages)]
    pathless = len(kinds_of(graph).content) - len(depths)
    return "   ".join([*parts, f"no path: {pathless:,}"] if pathless else parts)


def _edits(graph: SiteGraph, audit: Audit, fail_on: str | None, room: int, width: int) -> Iterator[Line]:
    failures = set(map(id, audit.failures(fail_on))) if fail_on else set()
    lines, others = list(_verdict(audit)), []
    for edit in audit.edits:
        if id(edit.findings[0]) in failures:
            lines.append(_edit_line(edit, graph.crawl.visits_unit))
            lines += (Line(f"{'':13}{place}") for place in every_place(graph, edit))
        else:
            others.append(edit)
    yield from lines
    room -= sum(_rows(line.text, width) for line in lines)
    for place, edit in enumerate(others):
        line, rest = _edit_line(edit, graph.crawl.visits_unit), len(others) - place
        if (place or failures) and _rows(line.text, width) > room - (rest > 1):
            yield Line(f"  and {count(rest, 'more edit')} (--html, --csv or --json lists all)", "quiet")
            return
        room -= _rows(line.text, width)
        yield line


def _edit_line(edit: Edit, unit: str) -> Line:
    visits = f" [{edit.visits:,} {unit}]" if edit.visits else ""
    text = f"  {edit.severity.noun:7}  {'new: ' if edit.is_new else ''}{edit}{visits}"
    return Line(text, "" if edit.severity == "info" or edit.is_new is False else edit.severity)


def _verdict(audit: Audit) -> Iterator[Line]:
    if "broken-link" in audit.passed:
        yield Line("No broken links found.", "good")
    elif "broken-link" in audit.found_by and not audit.broken_links and not audit.ignored["broken-link"]:
        yield Line("None of the links that could be checked is broken.")
    if audit.findings:
        yield Line(f"Found {audit.tally()}.", "info")
    if since := audit.baseline:
        yield Line(f"Since {since.name}: {since.tally()}.", "info")


def _structure(graph: SiteGraph, audit: Audit) -> Iterator[Line]:
    short = graph.crawl.scope.short
    sections = {
        "Best linked, by link score from 0 to 100": _best(graph, audit.link_scores),
        "Best linked without menus and footers": _best(graph, audit.content_scores),
        "Bottlenecks": [
            f"{short(each.url)} is the only way to {count(len(each.pages), 'page')}" for each in audit.bottlenecks[:5]
        ],
        "Suggested links": [f"{short(s.source)} -> {short(s.target)} {s.effect}" for s in audit.suggested_links],
    }
    none = "none" if audit.coverage.is_whole else "unknown until every linked page is read"
    for title, rows in sections.items():
        yield from (Line(""), Line(title if rows else f"{title}: {none}", "info"), *(Line(f"  {row}") for row in rows))


def _best(graph: SiteGraph, scores: dict[str, float]) -> list[str]:
    content = filter(scores.__contains__, map(graph.crawl.urls.__getitem__, kinds_of(graph).content))
    best = heapq.nlargest(5, content, scores.__getitem__)
    return [f"{scores[url]:3.0f}  {graph.crawl.scope.short(url)}" for url in best]


def notes(graph: SiteGraph, audit: Audit) -> Iterator[str]:
    crawl, empty = graph.crawl, shells(graph, audit.coverage.blind_spots)
    blind_spots = set(audit.coverage.blind_spots).difference(empty)
    if crawl.sampled:
        yield f"Skipped, as a sample held no new content: {sampled_families(crawl)}. --no-trap-guards reads them all."
    if not audit.can_detect_orphans:
        if crawl.told is not None:
            why = "the imported files do not say that any page was found without a link"
        elif crawl.stopped:
            why = "the crawl ended before it read any XML sitemap"
        elif crawl.options.urls:
            why = "neither an XML sitemap nor --urls lists this site's pages"
        else:
            why = "no XML sitemap lists this site's pages (--urls takes other lists)"
        yield f"Orphans cannot be detected: {why}."
    elif audit.has_no_orphans and not empty:
        yield f"No orphans among {count(sum(map(graph.is_inside, crawl.known)), 'known URL')}."
    elif audit.coverage.complete and audit.orphan_doubt:
        yield f"Orphans may have been missed: {audit.orphan_doubt}."
    goal = audit.click_goal
    if audit.coverage.may_hide_path_within(goal) and any(depth > goal for depth in clicks_to_content(graph)):
        yield "Deep pages are not reported: a page that was not read may hold a shorter path."
    if any(each.hops or each.status not in (None, 200) for each in audit.listed):
        yield _migration(audit, crawl.urls[graph.start])
    if audit.baseline and audit.baseline.unasked:
        former = count(audit.baseline.unasked, "page")
        yield f"Not requested, so perhaps gone: {former} of the baseline. A complete crawl with --baseline checks them."
    if crawl.options.sources and any(edit.link for edit in audit.edits) and (sign := untraced_sources(graph)):
        yield f"--sources may name the wrong folder: {sign}. Name the one that the site is built from."
    if audit.ignored:
        yield f"Ignored, as asked: {count(audit.ignored.total(), 'finding')}."
    if audit.unlinked:
        yield f"Unlinked on purpose: {_some([crawl.scope.short(url) for url in audit.unlinked])}."
    if blind_spots:
        yield f"Could not be read in full: {_some(sorted(crawl.scope.short(crawl.urls[url]) for url in blind_spots))}."
    records = filter(None, map(crawl.records.get, sorted(blind_spots)))
    for why, pages in Counter(each.problem for each in records if each.failure is Failure.NOT_RENDERED).most_common(1):
        yield f"{count(pages, 'page')} {why}."
    if crawl.traps:
        yield f"Crawler trap: {_some(sorted(crawl.traps, key=lambda pattern: (-crawl.traps[pattern], pattern)), 110)}."
    if barred := _barred_elsewhere(graph):
        rest = f" and {len(barred) - _MOST_BARRED:,} more (--json lists all)" if len(barred) > _MOST_BARRED else ""
        yield f"Not checked, as their robots.txt forbids it: {', '.join(barred[:_MOST_BARRED])}{rest}."
    reasons = Counter(reason for reason in crawl.skipped.values() if reason not in (audit.coverage.limit, *SAMPLED))
    if reasons:
        ranked = sorted(reasons, key=lambda reason: (-reasons[reason], reason))
        words = WHY_SKIPPED | _WITH_EXTERNAL if crawl.options.external else WHY_SKIPPED
        if crawl.told is not None:  # an import makes no request
            words = words | {Skip.EXTERNAL: "outside the site"}
        yield f"Not requested: {'; '.join(f'{reasons[reason]:,} {words[reason]}' for reason in ranked)}."
    yield from crawl.notes


def _barred_elsewhere(graph: SiteGraph) -> list[str]:
    crawl = graph.crawl
    barred = (url for url, reason in crawl.skipped.items() if reason is Skip.ROBOTS) if crawl.options.external else ()
    return sorted(crawl.urls[url] for url in barred if not graph.is_internal(url))


def sampled_families(crawl: Crawl) -> str:
    """The largest, with how many URLs of each were left unread."""
    ranked = sorted(crawl.sampled.items(), key=lambda family: (-family[1], family[0]))
    named = ", ".join(
        f"{clip(readable_pattern(pattern), 50)} ({count(unread, 'URL')})" for pattern, unread in ranked[:_MOST_FAMILIES]
    )
    rest = [unread for _, unread in ranked[_MOST_FAMILIES:]]
    return f"{named} and {len(rest):,} more ({count(sum(rest), 'URL')})" if rest else named


def _some(names: list[str], width: int = 50) -> str:
    return some(names, len(names), width)


def _migration(audit: Audit, start: str) -> str:
    moved = [each for each in audit.listed if each.hops]
    direct = [each.status for each in audit.listed if not each.hops]
    troubles = {
        "more than once": sum(each.hops > 1 for each in moved),
        "to the home page": sum(each.lands_on == start for each in moved),
        "into an error": sum((each.status or 0) >= 400 for each in moved),
    }
    how = _tallied(troubles)
    working = sum(status is not None and status < 300 for status in direct)
    failing = sum(status is not None and status >= 400 for status in direct)
    parts = {
        "working": working,
        f"redirected ({how})" if how else "redirected": len(moved),
        "failing": failing,
        "with no clear answer": len(direct) - working - failing,
    }
    return f"{count(len(audit.listed), 'listed URL')}: {_tallied(parts)}. --csv lists each."


def _tallied(numbers: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {what}" for what, number in numbers.items() if number)
