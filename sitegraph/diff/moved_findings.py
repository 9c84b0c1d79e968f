"""The faults that a page took along when it moved, which are neither new nor fixed."""

from collections.abc import Iterable, Mapping

from sitegraph.audit.crawl_pair import Side
from sitegraph.audit.finding import Finding
from sitegraph.diff.changes import Change

type _Key = tuple[str, ...]


def not_carried(old: Side, new: Side, moved: Iterable[Change]) -> tuple[list[Finding], list[Finding]]:
    """The findings of each crawl, less those that the other has at a moved page's other URL."""
    # A page that was merged into another did not bring that one its faults.
    moves = {change.url: str(change.new) for change in moved if not old.has_page(str(change.new))}
    if not moves:
        return old.audit.findings, new.audit.findings
    arrivals = {url: url for url in moves.values()}
    before = [(each, _keys(each, old, moves)) for each in old.audit.findings]
    after = [(each, _keys(each, new, arrivals)) for each in new.audit.findings]
    return _without(before, after), _without(after, before)


def _keys(finding: Finding, side: Side, now_at: Mapping[str, str]) -> set[_Key]:
    """What names it on both sides of a move. Empty unless it is about a moved page, or only such pages hold it."""
    page, _, fragment = side.renamed(finding.url).partition("#")
    if page in now_at:
        return {(finding.check, now_at[page], fragment)}
    if all(side.renamed(source) in now_at for source in finding.sources):
        # A relative link leads elsewhere from the new place, but is the same line to edit.
        return {(finding.check, now_at[side.renamed(link.source)], "href", link.href) for link in finding.links}
    return set()


def _without(ours: list[tuple[Finding, set[_Key]]], theirs: list[tuple[Finding, set[_Key]]]) -> list[Finding]:
    known = {key for _, keys in theirs for key in keys}
    return [finding for finding, keys in ours if not (keys and keys <= known)]
