"""Findings that were known before, so that a build fails only on new ones."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import webencodings

from sitegraph.audit.checks import CHECKS
from sitegraph.audit.findings import Finding
from sitegraph.errors import OptionError
from sitegraph.graph.site import SiteGraph
from sitegraph.urls import canonical, origin_of

if TYPE_CHECKING:
    from sitegraph.audit import Audit

_Key = tuple[str, str]  # a check and a URL, which is a path on the site: a preview's host or port may change


class Baseline(NamedTuple):
    name: str
    keys: dict[_Key, bool]  # each with whether links led to it
    audit: "Audit | None" = None  # a JSON report has only its findings


class Comparison(NamedTuple):
    name: str  # of the baseline's file
    new: list[Finding]
    fixed: list[tuple[str, str]]  # a check and a URL
    earlier: "Audit | None"


class _Entry(msgspec.Struct):
    check: str
    url: str
    sources: list[msgspec.Raw] = []


class _Report(msgspec.Struct):
    start: str
    findings: list[_Entry]


def baseline_of(name: str, start: str, findings: Iterable[Finding | _Entry]) -> Baseline:
    origin = origin_of(start)
    return Baseline(name, {_key(finding, origin): bool(finding.sources) for finding in findings})


def read_json(path: Path) -> Baseline:
    try:
        report = msgspec.json.decode(webencodings.decode(path.read_bytes(), "utf-8")[0], type=_Report)
    except msgspec.MsgspecError:
        report = None
    if report is None or not (start := canonical(report.start)):
        raise OptionError(f"The baseline {path} is neither a saved crawl nor what --json writes. Name one of those.")
    return baseline_of(path.name, start, report.findings)


def marked(baseline: Baseline, start: str, findings: list[Finding]) -> list[Finding]:
    origin = origin_of(start)
    return [replace(finding, is_new=_key(finding, origin) not in baseline.keys) for finding in findings]


def fixed(baseline: Baseline, graph: SiteGraph, is_complete: bool, findings: list[Finding]) -> list[tuple[str, str]]:
    """Those of the baseline that this crawl looked for, and did not find."""
    crawl, start = graph.crawl, graph.crawl.urls[graph.start]

    def was_looked_for(check: str, url: str, was_linked: bool) -> bool:
        if check not in CHECKS or not CHECKS[check].was_run(crawl.controls):
            return False
        if check.startswith("sitemap-"):
            return crawl.has_whole_xml_sitemap and (is_complete or crawl.urls.ids.get(url) in crawl.records)
        if (number := crawl.urls.ids.get(url.partition("#")[0])) is not None:
            return number in crawl.records
        # Its links are gone, or its file is. A URL that only a list named may merely be unlisted today.
        return is_complete and (was_linked or (crawl.is_folder and check != "listed-broken"))

    origin = origin_of(start)
    still_there = {_key(finding, origin) for finding in findings}
    absent = (
        (check, origin + url if url.startswith("/") else url, was_linked)
        for (check, url), was_linked in baseline.keys.items()
        if (check, url) not in still_there
    )
    return sorted({(check, url) for check, url, was_linked in absent if was_looked_for(check, url, was_linked)})


def _key(finding: Finding | _Entry, origin: str) -> _Key:
    url = finding.url
    return finding.check, url[len(origin) :] if url.startswith(origin + "/") else url
