"""A site's figures over its saved crawls.

To audit each crawl again would take as long as the report does, so its figures are kept in a small file.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from sitegraph.audit import Audit
from sitegraph.audit.breakdown import Figures, figures
from sitegraph.audit.crawl_pair import differing_controls
from sitegraph.audit.registry import CHECKS
from sitegraph.errors import SitegraphError
from sitegraph.graph.masked import masked_crawl
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.crawl import Crawl
from sitegraph.model.skips import Skip
from sitegraph.options.table import AUDIT_CONTROLS, DETAIL_CONTROLS, Options
from sitegraph.store import database, history
from sitegraph.version import __version__
from sitegraph.words import count

_FEWEST, _MOST = 3, 24  # crawls
_MOST_REQUESTS = 10_000  # once a report has audited crawls of this size in all, and has a trend, it audits no more
_LIMITS = ("depth", "check_beyond", "external", "assets", "urls", "ignore_robots", "trap_guards")


class Point(NamedTuple):
    began: str
    figures: Figures | None  # None if they would mislead, or are not known yet
    remark: str = ""  # why there are none, or may be too low


class _Kept(msgspec.Struct):
    made_from: str
    point: Point


def trend(graph: SiteGraph, audit: Audit, saved_as: Path) -> list[Point]:
    """Up to this crawl, the oldest first. Empty if there are too few."""
    crawl, points, requests = graph.crawl, [_point(graph, audit)], 0
    for path, header in history.before(saved_as):
        if len(points) == _MOST:
            break
        if not _is_alike(header, crawl):
            points.append(Point(header.began, None, "other limits or settings"))
        elif header.stopped:
            points.append(Point(header.began, None, "incomplete"))
        elif point := _recalled(path, crawl.options):
            points.append(point)
        elif len(points) >= _FEWEST and requests > _MOST_REQUESTS:
            points.append(Point(header.began, None, "left for a later report to count"))
        else:
            requests += header.stats.requests
            with suppress(SitegraphError):
                points.append(_audited(path, crawl))
    return points[::-1] if len(points) >= _FEWEST else []


def remember(graph: SiteGraph, audit: Audit, saved_as: Path) -> None:
    """Keep a crawl's figures for later reports, if it is one of those that they look for."""
    if history.is_in_history(saved_as):
        _keep(saved_as, graph.crawl.options, _point(graph, audit))


def _is_alike(earlier: Crawl, today: Crawl) -> bool:
    differing = set(differing_controls(earlier, today, also=_LIMITS))
    if not today.options.severity:  # unless they are regraded, these add only notes
        differing -= DETAIL_CONTROLS
    return not differing and earlier.signed_in == today.signed_in


def _point(graph: SiteGraph, audit: Audit) -> Point:
    crawl = graph.crawl
    if audit.coverage.limit not in (None, Skip.DEPTH):  # crawls to one depth are alike
        return Point(crawl.began, None, "incomplete")
    if graph.is_page(graph.start) and all(crawl.records[name].signs is None for name in graph.names_of(graph.start)):
        return Point(crawl.began, None, "made by a release that recorded less")
    failed = sum(url in crawl.records for url in audit.coverage.blind_spots)
    remark = f"{count(failed, 'page')} could not be read in full" if failed else ""
    severities = Counter(each.severity for each in audit.findings if not CHECKS[each.check].is_costly)
    return Point(crawl.began, figures(graph, "", graph.pages, severities), remark)


def _audited(path: Path, today: Crawl) -> Point:
    """By today's settings, so that a change of these is not taken for a change of the site."""
    crawl = database.load(path)
    graph = SiteGraph(masked_crawl(replace(crawl, options=crawl.options.with_audit_of(today.options))))
    point = _point(graph, Audit(graph, is_quick=True))
    _keep(path, today.options, point)
    return point


def _keep(path: Path, options: Options, point: Point) -> None:
    with suppress(OSError):  # it only saves time
        history.figures_file(path).write_bytes(msgspec.json.encode(_Kept(_made_from(path, options), point)))


def _recalled(path: Path, options: Options) -> Point | None:
    with suppress(OSError, msgspec.MsgspecError):
        kept = msgspec.json.decode(history.figures_file(path).read_bytes(), type=_Kept)
        if kept.made_from == _made_from(path, options):
            return kept.point
    return None


def _made_from(path: Path, options: Options) -> str:
    """All that the figures depend on."""
    file, settings = path.stat(), [getattr(options, name) for name in sorted(AUDIT_CONTROLS - {"structure"})]
    return repr((__version__, file.st_size, file.st_mtime_ns, settings))
