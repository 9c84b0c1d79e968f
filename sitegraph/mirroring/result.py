"""What a mirror holds, in counts and in words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sitegraph.api.sitemap import Sitemap
from sitegraph.mirroring.ledger import Ledger
from sitegraph.mirroring.publishing import Published
from sitegraph.model.record import Failure, State
from sitegraph.model.skips import Skip
from sitegraph.parse.document import is_html
from sitegraph.words import byte_size, count, printable


@dataclass(frozen=True)
class Mirror:
    """A copy of a site on disk, as `sitegraph.mirror` left it."""

    site: Sitemap  # the crawl, whose URLs are the live site's
    folder: Path
    start: Path  # the file to open
    pages: int
    other_files: int
    size: int  # bytes, of both
    written: int  # files that this run added or changed
    files: dict[str, Path] = field(repr=False)  # by URL, redirects and aliases too
    failed: dict[str, str] = field(repr=False)  # each URL of the site that could not be had, with the reason
    left_alone: list[Path] = field(repr=False)  # files that someone has changed since the mirror wrote them

    def summary(self) -> str:
        """A few lines: what is there, what is missing, and where to start."""
        return "".join(f"{printable(line)}\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        crawl, coverage = self.site._crawl, self.site._quick_audit().coverage
        held = f"{count(self.pages, 'page')} and {count(self.other_files, 'other file')}, {byte_size(self.size)}"
        changes = "" if self.written == self.pages + self.other_files else f"; {self.written:,} new or changed"
        yield f"{self.folder}: {held}{changes}."
        if coverage.limit:
            is_resumable = crawl.stopped or coverage.limit is Skip.REFUSED
            yield f"Incomplete: {coverage.cause}." + (" Run it again to go on." if is_resumable else "")
        if self.failed:
            url, why = next(iter(self.failed.items()))
            example = f"{', such as' if len(self.failed) > 1 else ':'} {crawl.scope.short(url)} ({why})"
            yield f"{count(len(self.failed), 'URL')} could not be fetched{example}."
        if barred := sum(reason is Skip.ROBOTS for reason in crawl.skipped.values()):
            yield f"robots.txt forbids {count(barred, 'URL')}. If the site is yours, add --ignore-robots."
        if self.failed or barred or coverage.limit:
            yield "Links to what was not saved lead to the live site."
        if self.left_alone:
            yield f"Left alone {count(len(self.left_alone), 'changed file')}, such as {self.left_alone[0]}."
        yield f"Open {self.start}"


def describe(site: Sitemap, ledger: Ledger, published: Published) -> Mirror:
    folder, crawl = ledger.folder, site._graph.crawl
    files = {url: folder / file.name for url, file in sorted(published.files.items())}
    pages = sum(is_html(ledger.entries[url].content_type) for url in published.own)
    size = sum(files[url].stat().st_size for url in published.own if files[url].is_file())
    failed = {
        crawl.urls[url]: record.problem or str(record.status)
        for url in site._graph.requested
        if (record := crawl.records[url]).state in (State.BROKEN, State.UNVERIFIED)
        or (record.is_partial and record.failure is not Failure.SHELL)
    }
    return Mirror(
        site,
        folder,
        start=files.get(site._crawl.urls[site._graph.start], folder),
        pages=pages,
        other_files=len(published.own) - pages,
        size=size,
        written=published.written,
        files=files,
        failed=failed,
        left_alone=published.left_alone,
    )
