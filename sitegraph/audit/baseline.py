"""Findings that were known before, so that a build fails only on new ones."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
import webencodings

from sitegraph.audit.findings import Finding
from sitegraph.errors import OptionError
from sitegraph.urls import canonical, origin_of

_Key = tuple[str, str]  # a check and a URL, which is a path on the site: a preview's host or port may change


class Baseline(NamedTuple):
    name: str
    keys: frozenset[_Key]


class Comparison(NamedTuple):
    name: str  # of the baseline's file
    new: list[Finding]
    fixed: list[tuple[str, str]]  # a check and a URL


class _Entry(msgspec.Struct):
    check: str
    url: str


class _Report(msgspec.Struct):
    start: str
    findings: list[_Entry]


def baseline_of(name: str, start: str, findings: Iterable[Finding | _Entry]) -> Baseline:
    origin = origin_of(start)
    return Baseline(name, frozenset(_key(finding, origin) for finding in findings))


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


def gone(baseline: Baseline, start: str, findings: list[Finding]) -> list[tuple[str, str]]:
    """Those of the baseline that are not among these."""
    keys = baseline.keys - baseline_of("", start, findings).keys
    return sorted((check, origin_of(start) + url if url.startswith("/") else url) for check, url in keys)


def _key(finding: Finding | _Entry, origin: str) -> _Key:
    url = finding.url
    return finding.check, url[len(origin) :] if url.startswith(origin + "/") else url
