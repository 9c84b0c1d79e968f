"""The public face of a finished crawl."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sitegraph.api import arguments
from sitegraph.api.pages import Page, Pages, number_of
from sitegraph.audit import Audit
from sitegraph.audit.baseline import Baseline
from sitegraph.errors import OptionError, OutputError
from sitegraph.graph import lookup
from sitegraph.graph.cuts import Cut, Names
from sitegraph.graph.headline import other_pages
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.masked import masked_crawl
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.source_files import origin_of
from sitegraph.importers.links import from_links
from sitegraph.model.crawl import Crawl, Stats
from sitegraph.model.links import Link
from sitegraph.options.config import files_named_by
from sitegraph.report import files, formats
from sitegraph.report.columns import In, Site, with_fields
from sitegraph.report.job import Job
from sitegraph.report.summary import Line, summarise
from sitegraph.store import database
from sitegraph.words import count
lazy from sitegraph.api import own_data
lazy from sitegraph.api.tidying import CutSitemap
lazy from sitegraph.audit.crawl_pair import sides
lazy from sitegraph.graph.networkx_view import as_networkx, content_successors
lazy from sitegraph.planning import sections
lazy from sitegraph.planning.what_if import Edits, edited
lazy from sitegraph.report import html, notebook, tables
lazy from sitegraph.report.diff import Diff
lazy from sitegraph.report.explain import Explanation
lazy from sitegraph.report.notebook import Picture

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from sitegraph.report.notebook import Embedded

File = str | os.PathLike[str]


class Sitemap(Mapping[str, tuple[str, ...]]):
    """A crawled site: a read-only mapping from each page's canonical URL to the URLs that it links to.

    >>> site = Sitemap.from_links({"https://example.com/": ["/about"], "/about": []})
    >>> len(site), site[site.start]
    (2, ('https://example.com/about',))
    """

    _cut: Cut | None = None

    def __init__(self, crawl: Crawl, path: Path | None = None, baseline: Baseline | None = None) -> None:
        self._crawl, self._graph, self._baseline = crawl, SiteGraph(masked_crawl(crawl)), baseline
        #: The file that the crawl was saved to or loaded from, if any.
        self.path = path
        #: Each same-site URL that was requested.
        self.pages: Mapping[str, Page] = Pages(self._graph, self._quick_audit)
        self._audits: dict[bool, Audit] = {}
        self._inputs = files_named_by(crawl.options.changed())

    def _made_from(self, inputs: Iterable[Path]) -> Self:
        """No output may replace these files."""
        self._inputs += (file.absolute() for file in inputs)
        return self

    @property
    def _uncut(self) -> Sitemap:
        return self

    def _check_no_input(self, path: Path) -> None:
        files.check_no_input(path, self._inputs)
        files.check_not_crawled(path, self._graph)

    @classmethod
    @arguments.checked
    def from_links(
        cls,
        links: Mapping[str, Iterable[str]] | nx.DiGraph[str] | pd.Series[Any],
        *,
        start: str | None = None,
        titles: Mapping[str, str] | None = None,
        statuses: Mapping[str, int] | None = None,
    ) -> Self:
        """A site from links that came from elsewhere, as URLs or paths. It starts at the first page unless told.

        A networkx graph or a pandas Series will do in place of a dict.

        >>> Sitemap.from_links({"/": ["/a", "/gone"], "/a": ["/"], "/lost": ["/"]}, statuses={"/gone": 404}).audit()
        <Audit: 1 broken link, 1 orphan page>
        """
        return cls(from_links(links, start, titles, statuses))

    def __getitem__(self, url: str) -> tuple[str, ...]:
        page = number_of(self._graph.crawl, url)
        if not self._graph.is_page(page):
            raise KeyError(url)
        return tuple(map(self._graph.crawl.urls.__getitem__, self._graph.hyperlinks(page)))

    def __iter__(self) -> Iterator[str]:
        return map(self._graph.crawl.urls.__getitem__, self._graph.pages)

    def __len__(self) -> int:
        return len(self._graph.pages)

    def __repr__(self) -> str:
        pages, others = count(len(kinds_of(self._graph).content), "page"), other_pages(self._graph)
        size = f"{pages}; also {others}" if others else pages
        return f"<Sitemap of {self._graph.site_name}: {size}{'' if self.complete else ', incomplete'}>"

    def _ipython_display_(self) -> None:
        notebook.display(*self._picture_and_summary())

    def _repr_html_(self) -> str:
        """For notebooks that do not run on IPython."""
        return notebook.as_html(*self._picture_and_summary())

    def _picture_and_summary(self) -> tuple[Picture | None, str]:
        try:
            return self.picture(), self.summary()
        except OutputError as error:
            return None, f"{self.summary()}\n{error}"

    @property
    def start(self) -> str:
        """The start page, after any redirects."""
        return self._graph.crawl.urls[self._graph.start]

    @property
    def complete(self) -> bool:
        """Whether no page in scope was left unread because of a limit, a trap or an interruption."""
        return self.stopped_by is None

    @property
    def stopped_by(self) -> str | None:
        """What made the crawl incomplete, such as "depth", "max-pages" or "interrupted"."""
        limit = self._quick_audit().coverage.limit
        return limit and limit.value

    @property
    def stats(self) -> Stats:
        """The crawl's `requests`, `bytes` and `seconds`, and how many URLs a refresh found `unchanged`."""
        return self._crawl.stats

    @cached_property
    def skipped(self) -> dict[str, str]:
        """Each URL that was not requested, with the reason."""
        reasons = ((url, reason.value) for url, reason in self._graph.skipped().items())
        return lookup.ByUrl(self._crawl.scope.prefix, reasons)

    @cached_property
    def graph(self) -> nx.DiGraph[str]:
        """The pages, and the other same-site URLs that they lead to. Read-only; `.copy()` can be changed.

        An edge has the `count` of its links, their anchor `text`, and whether all are `in_template`, as a menu's are.
        """
        return self._networkx(self._graph.successors)

    @cached_property
    def content_graph(self) -> nx.DiGraph[str]:
        """The same without the links of menus and footers."""
        return self._networkx(partial(content_successors, self._graph))

    def _networkx(self, successors: Callable[[int], list[int]]) -> nx.DiGraph[str]:
        rows = partial(Site(self._graph, self._quick_audit).rows, with_fields(In.NETWORKX, self._graph))
        return as_networkx(self._graph, rows, successors)

    def with_columns(self, table: Any = None, /, **columns: Any) -> Sitemap:
        """The site with your own columns, for pandas, networkx, the exports, the report and `color`.

        Each is a dict or a Series by URL or path; a DataFrame gives several. One named `visits` ranks the findings.

        >>> site = Sitemap.from_links({"/": ["/a"]}).with_columns(sales={"/a": 12})
        >>> site.pages["/a"].fields
        {'sales': 12}
        """
        crawl = own_data.with_columns(self._crawl, self._graph, table, columns)
        return Sitemap(crawl, baseline=self._baseline)._made_from(self._inputs)

    def audit(self) -> Audit:
        """Findings and the edits that mend them; depths, link scores, bottlenecks and suggested links."""
        return self._audit(is_quick=False)

    def _quick_audit(self) -> Audit:
        """Without the checks that read every page again."""
        return self._audit(is_quick=True)

    def _audit(self, *, is_quick: bool) -> Audit:
        if is_quick not in self._audits:
            self._audits[is_quick] = self._new_audit(is_quick)
        return self._audits[is_quick]

    def _new_audit(self, is_quick: bool) -> Audit:
        return Audit(self._graph, self._baseline, is_quick=is_quick)

    def _job(self, format: formats.Format, options: dict[str, Any]) -> Job:
        return Job(self._graph, self._audit(is_quick=not format.lists_findings), self.path, **options)

    def summary(self) -> str:
        """One screen: what was covered, what to edit, and why the crawl stopped."""
        return "".join(f"{line.text}\n" for line in self.summary_lines())

    @arguments.checked
    def summary_lines(self, width: int = 120, *, thorough: bool = False, fail_on: str | None = None) -> list[Line]:
        """The summary for a screen this wide. Each line has its `text`, and a `tone` to colour it by.

        It counts near-duplicates, which takes another reading of every page, only if `thorough` or with a baseline.
        The edits that fail at the level `fail_on` are given in full, however many screens that takes.
        """
        audit = self._audit(is_quick=not (thorough or self._baseline))
        return summarise(self._graph, audit, self.path, width, fail_on)

    @arguments.checked
    def explain(self, url: str) -> Explanation:
        """How a URL or a path is reached, who links to it, and what is wrong with it.

        >>> Sitemap.from_links({"/": ["/blog/"], "/blog/": ["/blog/hello"]}).explain("/blog/hello").depth
        2
        """
        return Explanation(self._graph, self._baseline, url)

    def source_of(self, link: Link) -> tuple[str, int] | None:
        """The source file, from the working directory, and the line in which a link was written; None if in doubt."""
        origin = origin_of(self._graph, link)
        return (origin.file, origin.line) if origin else None

    @arguments.checked
    def diff(
        self, new: Sitemap, *, map: Mapping[str, str] | None = None, section: Names = None, segment: Names = None
    ) -> Diff:
        """What changed from this crawl to `new`. `map` renames URL prefixes of this one, as staging's.

        With `section` or `segment`, only what concerns the pages that are in it in either crawl.

        >>> old = Sitemap.from_links({"https://example.com/": ["/a"]})
        >>> old.diff(Sitemap.from_links({"https://example.com/": ["/a", "/b"]})).added
        ['https://example.com/b']
        """
        if not isinstance(new, Sitemap):
            raise OptionError(f"diff takes a Sitemap, not {type(new).__name__}. Open a saved one with sitegraph.load.")
        before, after, renamed = self._uncut, new._uncut, arguments.renaming(map)
        cut = Cut.named([after._graph, before._graph], section, segment) or new._cut or self._cut
        return Diff(*sides(before._graph, before._quick_audit(), after._graph, after._quick_audit(), renamed), cut)

    @arguments.checked
    def cut(self, *, section: Names = None, segment: Names = None) -> Sitemap:
        """Only the pages of these sections and segments, and the findings that they hold. Case does not matter.

        >>> site = Sitemap.from_links({"/": ["/docs/", "/blog/"], "/docs/": ["/docs/a"]})
        >>> [page.depth for page in site.cut(section="/docs/").pages.values()]
        [1, 2]
        """
        cut = Cut.named([self._graph], section, segment)
        if cut and self._cut:
            cut = Cut(cut.section or self._cut.section, cut.segment or self._cut.segment)
        return CutSitemap(self._uncut, cut) if cut else self

    @arguments.checked
    def section(self, folder: str) -> Sitemap:
        """The pages in one folder, with depths from its first page.

        >>> site = Sitemap.from_links({"https://example.com/": ["/docs/", "/blog/"], "/docs/": ["/docs/a"]})
        >>> list(site.section("/docs/"))
        ['https://example.com/docs/', 'https://example.com/docs/a']
        """
        fixes = {finding.url: finding.fix for finding in self._quick_audit().findings if finding.fix}
        return Sitemap(sections.section(self._graph, lookup.find_folder(self._graph, folder), fixes))._made_from(
            self._inputs
        )

    def what_if(
        self,
        *,
        add: Edits = (),
        remove: Edits | str = (),
        pages: Mapping[str, str] | Names = None,
        menu: Names = None,
        move: Mapping[str, str] | None = None,
    ) -> Sitemap:
        """The site as it would be after some edits. A link is a (page, target) pair; a lone URL removes that page.

        A pattern such as "/blog/*" stands for all its pages. `pages` adds pages, each with its title. `menu` links
        to pages from the main menu. `move` gives pages or folders new URLs, as in {"/blog/*": "/news/*"}.

        >>> site = Sitemap.from_links({"/": ["/a"], "/a": ["/b"], "/b": ["/"]})
        >>> site.pages["/b"].depth, site.what_if(add=[("/", "/b")]).pages["/b"].depth
        (2, 1)
        """
        crawl = edited(self._graph, add=add, remove=remove, pages=pages, menu=menu, move=move)
        return Sitemap(crawl)._made_from(self._inputs)

    @arguments.checked
    def to_pandas(self, table: str = "pages") -> pd.DataFrame:
        """A typed frame of "pages", "links", "images", "findings" or "listed": the tables of `--csv`.

        >>> Sitemap.from_links({"/": ["/a"]}).to_pandas("pages").depth.tolist()
        [0, 1]
        """
        return notebook.frame(tables.table(self._graph, self._audit(is_quick=table != "findings"), table))

    def picture(self, **options: Any) -> Picture:
        """A picture for a notebook cell. The options are those of `draw`.

        >>> Sitemap.from_links({"/": ["/a"]}).picture(view="links").png[1:4]
        b'PNG'
        """
        return Picture(self.render("png", **options))

    @arguments.checked
    def explore(self, height: int = 640) -> Embedded:
        """The report's explorer of every page, for a notebook cell."""
        return notebook.Embedded(html.explorer(self._graph, self.audit()), height)

    @arguments.checked
    def draw(
        self,
        path: File,
        *,
        view: str | None = None,
        focus: str | None = None,
        max_nodes: int | None = None,
        color: str | None = None,
    ) -> None:
        """Write a picture as .svg, .png or .pdf, by the suffix. A .dot holds the whole graph, or a `view`'s source.

        `view` is "map" (the default), "tree", "flow", "folders" or "links", and `color` "branch", "segment",
        "depth", "status", "score" or any column. `focus` opens one branch or page, and `max_nodes` sets the detail.

        >>> Sitemap.from_links({"/": ["/a", "/b"]}).draw("map.svg", color="depth")
        """
        suffix = Path(path).suffix.lower()[1:]
        if suffix not in ("dot", *formats.PICTURES):
            raise OutputError(f"Cannot tell how to draw {path}. End its name in .svg, .png, .pdf or .dot.")
        self.write(path, suffix, view=view, focus=focus, max_nodes=max_nodes, color=color)

    @arguments.checked
    def write(self, path: File, format: str | None = None, **options: Any) -> list[Path]:
        """Write an output, and return its files. A format is named as its flag is; by default, by the suffix.

        The options are those of `draw`, with `fail_on` for "junit", and `skip_repeated` and `skip_asides`
        for "extract-text". A file that goes beside `path` is replaced only if sitegraph wrote it, and an input never.

        >>> [file.name for file in Sitemap.from_links({"/": ["/a"]}).write("audit.csv")]
        ['audit.csv', 'audit-links.csv', 'audit-images.csv', 'audit-findings.csv']
        """
        file = Path(path)
        suffix = file.suffix.lower()[1:]
        if not (format or suffix):
            raise OutputError(f"Cannot tell what to write to {path}. Give it a suffix such as .html, or name a format.")
        format = format or next((name for name, each in formats.FORMATS.items() if suffix in each.suffixes), suffix)
        writer = formats.named(format)
        job = self._job(writer, options)

        def checked(each: Path) -> Path:
            files.check_writable(each)
            self._check_no_input(each)
            if each != file:
                files.check_ours(each, writer.is_ours, f"give {file.name} another name")
            return each

        checked(file)
        # Nothing goes beside a pipe.
        parts = writer.spread(job, file) if writer.spread and not files.is_stream(file) else [(file, writer.make(job))]
        return files.write((each if each == file else checked(each), chunks) for each, chunks in parts)

    def render(self, format: str, **options: Any) -> bytes:
        """What `write` would put in a file.

        >>> Sitemap.from_links({"https://example.com/": []}).render("text")
        b'https://example.com/\\n'
        """
        return b"".join(self.stream(format, **options))

    @arguments.checked
    def stream(self, format: str, **options: Any) -> Iterable[bytes]:
        """What `render` gives, in pieces, so that a long list is never held whole."""
        writer = formats.named(format)
        return writer.make(self._job(writer, options))

    @arguments.checked
    def save(self, path: File, *, overwrite: bool = False) -> None:
        """Save the crawl for `sitegraph.load` and the command line."""
        with closing(database.Writer.create(Path(path), self._crawl, overwrite)) as writer:
            writer.mark(self._crawl.records)
            writer.finish(self._graph.depths)
