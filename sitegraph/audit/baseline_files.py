"""Baselines in JSON: what `--json` writes, and the smaller file that is fit to commit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import webencodings

from sitegraph.audit.baseline import Baseline, lasting_host, published
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.errors import OptionError
from sitegraph.masking import masked
from sitegraph.urls import NO_BASE_URL, canonical, origin_of

_VERSION = 1
_ANYWHERE = origin_of(NO_BASE_URL)
# Of the checks that a report with no `site_noindex` can hold, those that only an indexable page fails.
_OF_INDEXABLE_PAGES = (
    *("missing-title", "duplicate-page", "duplicate-title", "deep-page", "dead-end", "thin-page"),
    *("sitemap-omission", "script-only-page", "script-only-links", "orphan-page"),
)


class _Entry(msgspec.Struct, omit_defaults=True):
    check: str
    url: str
    template: str = ""
    but_for: tuple[str, ...] = ()  # the pages under the template that lack its link
    sources: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    depth: int | None = None


class _Page(msgspec.Struct):
    url: str
    depth: int | None = None
    alias_of: str = ""
    kind: str | None = None  # 0.1.0 gave neither this nor the next, so none of its pages counts as removed
    indexable: bool | None = None


class _Report(msgspec.Struct):
    start: str
    findings: list[_Entry]
    pages: list[_Page] = []
    viewpoint: list[str] | None = None
    site_noindex: bool | None = None


class _Kind(msgspec.Struct):
    sitegraph_baseline: int = 0


class _Committed(msgspec.Struct):
    """The site's own URLs are paths, and a template stands for the pages under it."""

    host: str
    viewpoint: list[str]
    site_noindex: bool
    findings: list[_Entry]
    pages: list[str]


def read_json(path: Path) -> Baseline:
    text = masked(webencodings.decode(path.read_bytes(), "utf-8")[0])
    try:
        version = msgspec.json.decode(text, type=_Kind).sitegraph_baseline
        if version > _VERSION:
            raise OptionError(f"The baseline {path} was written by a newer sitegraph. Upgrade, or write it anew.")
        if version:
            return _from_committed(path.name, msgspec.json.decode(text, type=_Committed))
        report = msgspec.json.decode(text, type=_Report)
        if start := canonical(report.start):
            return _from_report(path.name, origin_of(start), report)
    except msgspec.MsgspecError, RecursionError:
        pass
    raise OptionError(
        f"The baseline {path} is neither a saved crawl nor what --write-baseline or --json writes. Write it anew."
    )


def _from_report(name: str, origin: str, report: _Report) -> Baseline:
    depths, aliases = {page.url: page.depth for page in report.pages}, defaultdict(list)
    for page in report.pages:
        aliases[page.alias_of].append(page.url)
    sightings = [
        _sighting(f)._replace(aliases=() if f.sources else aliases.get(f.url, ()), depth=depths.get(f.url))
        for f in report.findings
    ]
    missing = {f.url for f in report.findings if f.check == "soft-404"}
    pages = (page for page in report.pages if page.kind == "content" and page.indexable and not page.alias_of)
    paths = published([page.url for page in pages if page.url not in missing], origin)
    return Baseline(name, origin, sightings, paths, _was_indexable(report), report.viewpoint)


def _was_indexable(report: _Report) -> bool:
    if report.site_noindex is not None:
        return not report.site_noindex
    is_start_barred = any(f.check == "sitemap-not-indexable" and f.url == report.start for f in report.findings)
    return not is_start_barred and any(f.check in _OF_INDEXABLE_PAGES for f in report.findings)


def _from_committed(name: str, file: _Committed) -> Baseline:
    pages = [path for path in file.pages if path.startswith("/")]

    def whole(entry: _Entry) -> Sighting:
        held = sorted(_under(entry.template, pages).difference(entry.but_for))
        sighting = _sighting(entry)._replace(sources=[*held, *entry.sources])
        return sighting.renamed(lambda url: _ANYWHERE + url if url.startswith("/") else url)

    sightings = list(map(whole, file.findings))
    return Baseline(name, _ANYWHERE, sightings, pages, not file.site_noindex, file.viewpoint, host=file.host)


def _sighting(entry: _Entry) -> Sighting:
    return Sighting(entry.check, entry.url, entry.sources, entry.related, entry.aliases, entry.depth, entry.template)


def _under(template: str, pages: Iterable[str]) -> set[str]:
    return {path for path in pages if path.startswith(template)} if template else set()


def lines_to_commit(baseline: Baseline) -> Iterator[str]:
    """One finding or page a line, in order, so that a change to the site is a small change to the file."""
    head = {
        "sitegraph_baseline": _VERSION,
        "host": lasting_host(baseline.origin),
        "viewpoint": baseline.viewpoint,
        "site_noindex": not baseline.was_indexable,
    }
    yield "{"
    yield from (f' "{key}": {_encode(value)},' for key, value in head.items())
    entries = (_entry(each, baseline) for each in baseline.sightings if each.check != "removed-page")
    yield from _list("findings", map(_encode, entries), ",")
    yield from _list("pages", map(_encode, baseline.pages), "")
    yield "}"


def _entry(sighting: Sighting, baseline: Baseline) -> _Entry:
    origin, held = baseline.origin, _under(sighting.template, baseline.pages)
    each = sighting.renamed(lambda url: url.removeprefix(origin) if url.startswith(origin + "/") else url)
    return _Entry(
        each.check,
        each.url,
        each.template,
        but_for=tuple(sorted(held.difference(each.sources))),
        sources=tuple(sorted(set(each.sources) - held)),
        related=tuple(each.related),
        aliases=tuple(sorted(each.aliases)),
        depth=each.depth if each.check == "deep-page" else None,  # it would change every other line for nothing
    )


def _list(key: str, items: Iterable[str], ending: str) -> Iterator[str]:
    lines = sorted(set(items))
    yield f' "{key}": ['
    yield from (f"  {line}," for line in lines[:-1])
    yield from (f"  {line}" for line in lines[-1:])
    yield f" ]{ending}"


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()
