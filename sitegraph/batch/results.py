"""One row a site, and the table across them."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple, Self

from sitegraph.api.sitemap import Sitemap
from sitegraph.graph.coverage import shells
from sitegraph.graph.headline import headline
from sitegraph.graph.kinds import kinds_of
from sitegraph.report.tables import Table
from sitegraph.words import clip, printable

_COUNTS = ("pages", "content_pages", "errors", "warnings", "notes", "broken_links", "orphans")


class SiteResult(NamedTuple):
    """What came of one site. The counts are None if it could not be crawled."""

    site: str
    folder: Path | None = None
    saved_as: Path | None = None  # for `sitegraph.load`
    pages: int | None = None  # of every kind
    errors: int | None = None
    warnings: int | None = None
    notes: int | None = None
    broken_links: int | None = None
    orphans: int | None = None  # also None where none is reported, yet there may be some
    stopped_by: str | None = None
    first_edit: str = ""
    failure: str = ""  # why it could not be crawled, or an output could not be written
    content_pages: int | None = None
    headline: str = ""

    @classmethod
    def of(cls, name: str, folder: Path, site: Sitemap, failure: str) -> Self:
        audit = site._quick_audit()
        graded = Counter[str](finding.severity for finding in audit.findings)
        orphans = len(audit.orphans) if audit.orphans or audit.has_no_orphans else None
        first_edit = audit.edits[0].action if audit.edits else ""
        if site._graph.start in shells(site._graph, audit.coverage.blind_spots):  # or it would pass for faultless
            first_edit = "Add --render: the start page is empty until scripts run"
        return cls(
            name,
            folder,
            saved_as=site.path,
            pages=len(site),
            errors=graded["error"],
            warnings=graded["warning"],
            notes=graded["info"],
            broken_links=len(audit.broken_links),
            orphans=orphans,
            stopped_by=site.stopped_by,
            first_edit=first_edit,
            failure=failure,
            content_pages=len(kinds_of(site._graph).content),
            headline=headline(site._graph, site.complete),
        )


class Batch(list[SiteResult]):
    """The results, in the order in which the sites were given. It prints as a table."""

    def as_table(self) -> Table:
        columns: dict[str, type] = {name: int if name in _COUNTS else str for name in SiteResult._fields}
        return Table(columns, lambda: (tuple(str(v) if isinstance(v, Path) else v for v in row) for row in self))

    def __repr__(self) -> str:
        rows = [["Site", "Pages", "Others", "Errors", "Warnings", "Orphans", "Fix first"], *map(_cells, self)]
        if all(result.pages == result.content_pages for result in self):
            for row in rows:
                del row[2]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = (
            "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:], strict=False), remark]).rstrip()
            for name, *numbers, remark in rows
        )
        return "\n".join(map(printable, lines))


def _cells(result: SiteResult) -> list[str]:
    others = result.pages and result.pages - (result.content_pages or 0)
    counts = (result.content_pages, others, result.errors, result.warnings, result.orphans)
    remark = (f"(incomplete: {result.stopped_by}) " if result.stopped_by else "") + clip(result.first_edit, 70)
    numbers = ("-" if number is None else f"{number:,}" for number in counts)
    return [clip(result.site, 45), *numbers, f"failed: {result.failure}" if result.failure else remark]
