"""The public face of a finished crawl."""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sitegraph import history, store
from sitegraph.audit import Audit
from sitegraph.errors import OptionError, OutputError
from sitegraph.graph.site import SiteGraph
from sitegraph.model import Crawl, Link, Role, Stats
from sitegraph.report import files, json_export
from sitegraph.report.summary import Line, summarise
from sitegraph.urls import canonical, origin_of

if TYPE_CHECKING:
    import networkx as nx

    from sitegraph.report.diff import Diff
    from sitegraph.report.explanation import Explanation

_PICTURES = ("svg", "png", "pdf")


@dataclass(frozen=True)
class Page:
    """What became of one requested URL: a page, a redirect, an image, a broken link's target."""

    url: str
    state: str  # ok, redirect, broken or unverified
    status: int | None
    depth: int | None  # fewest clicks from the start page; None if there is no path
    title: str | None
    content_type: str | None
    size: int  # bytes
    problem: str  # what went wrong, where the status does not tell
    redirects_to: str | None
    alias_of: str | None
    _crawl: Crawl = field(repr=False, compare=False)

    @property
    def links(self) -> list[Link]:
        """Every link on it, of every kind, in source order."""
        return self._crawl.links_on(self._crawl.urls.ids[self.url])


class Sitemap(Mapping[str, tuple[str, ...]]):
    """A crawled site: a read-only mapping from each page's canonical URL to the URLs that it links to."""

    def __init__(self, crawl: Crawl, path: Path | None = None) -> None:
        self._crawl, self._graph = crawl, SiteGraph(crawl)
        #: The file that the crawl was saved to or loaded from, if any.
        self.path = path
        #: Each same-site URL that was requested.
        self.pages: Mapping[str, Page] = _Pages(self._graph)

    def __getitem__(self, url: str) -> tuple[str, ...]:
        graph, page = self._graph, _number_of(self._crawl, url)
        if not graph.is_page(page):
            raise KeyError(url)
        targets = dict.fromkeys(graph.alias_of.get(target, target) for target in graph.linked(page, Role.CLICK))
        return tuple(self._crawl.urls[target] for target in targets if target != page)

    def __iter__(self) -> Iterator[str]:
        return map(self._crawl.urls.__getitem__, self._graph.pages)

    def __len__(self) -> int:
        return len(self._graph.pages)

    def __repr__(self) -> str:
        return f"<Sitemap of {self._graph.site_name}: {len(self):,} pages{'' if self.complete else ', incomplete'}>"

    @property
    def start(self) -> str:
        """The start page, after any redirects."""
        return self._crawl.urls[self._graph.start]

    @property
    def complete(self) -> bool:
        """Whether no page in scope was left unread because of a limit, a trap or an interruption."""
        return self.stopped_by is None

    @property
    def stopped_by(self) -> str | None:
        """What made the crawl incomplete, such as "depth", "max-pages" or "interrupted"."""
        limit = self.audit().coverage.limit
        return limit and limit.value

    @property
    def stats(self) -> Stats:
        """The crawl's `requests`, `bytes` and `seconds`, and how many URLs a refresh found `unchanged`."""
        return self._crawl.stats

    @cached_property
    def skipped(self) -> dict[str, str]:
        """Each URL that was not requested, with the reason."""
        return {url: reason.value for url, reason in self._graph.skipped().items()}

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        """The pages, and the other same-site URLs that they lead to. Read-only; `.copy()` can be changed."""
        from sitegraph.graph.view import as_networkx

        return as_networkx(self._graph)

    def audit(self) -> Audit:
        """Broken links, orphans and depths."""
        return self._audit

    @cached_property
    def _audit(self) -> Audit:
        return Audit(self._graph)

    def summary(self) -> str:
        """One screen: what was covered, what is wrong, and why the crawl stopped."""
        return "".join(f"{line.text}\n" for line in self._summary_lines(120))

    def _summary_lines(self, width: int) -> list[Line]:
        return summarise(self._graph, self.audit(), self.path, width)

    def explain(self, url: str) -> "Explanation":
        """How a URL or a path is reached, who links to it, and what is wrong with it."""
        from sitegraph.report.explanation import Explanation

        return Explanation(self._graph, self.audit(), url)

    def diff(self, new: "Sitemap", *, map: Mapping[str, str] | None = None) -> "Diff":
        """What changed from this crawl to `new`. `map` renames URL prefixes of this one, as staging's."""
        from sitegraph.audit.changes import Side
        from sitegraph.report.diff import Diff

        renames = {_prefix(old, self): _prefix(to, new) for old, to in (map or {}).items()}
        old_side = Side(self._graph, self.audit(), renames)
        if old_side.renamed(self.start) not in new._crawl.urls.ids and (
            origin_of(old_side.renamed(self.start)) != origin_of(new.start)
        ):
            hint = f"{self._crawl.scope.prefix}={new._crawl.scope.prefix}"
            raise OptionError(f"These are crawls of different sites. To compare them, add --map {hint}")
        return Diff(old_side, Side(new._graph, new.audit(), {}))

    def render(self, format: str) -> bytes:
        """The site as "text", "json" or "dot" (every page and link), or its picture as "svg", "png", "pdf"
        or "tree-dot" (the picture's source)."""
        return b"".join(self._chunks(format))

    def write(self, path: str | os.PathLike[str], format: str) -> None:
        """Write what `render` gives to a file."""
        files.check_writable(Path(path))
        if files.was_crawled(Path(path), self._graph):
            raise OutputError(f"{path} is part of the site that was crawled. Name another file.")
        files.write(Path(path), self._chunks(format))

    def draw(self, path: str | os.PathLike[str]) -> None:
        """Write the picture as .svg, .png or .pdf, or the whole graph as .dot, by the suffix."""
        suffix = Path(path).suffix.lower()[1:]
        if suffix not in ("dot", *_PICTURES):
            raise OutputError(f"Cannot tell how to draw {path}. End its name in .svg, .png, .pdf or .dot.")
        self.write(path, suffix)

    def _chunks(self, format: str) -> Iterator[bytes]:
        """A picture is made at once, so that its failure spoils no file; lists are streamed."""
        from sitegraph import draw

        if format == "text":
            pages = ("\n  ".join((url, *links)) + "\n" for url, links in self.items())
            return (page.encode() for page in pages)
        if format == "json":
            return (chunk.encode() for chunk in json_export.chunks(self._graph, self.audit()))
        if format == "dot":
            return iter([draw.whole_source(self._graph).encode()])
        if format == "tree-dot":
            return iter([self._tree.encode()])
        if format in _PICTURES:
            return iter([draw.render(self._tree, format)])
        raise OutputError(f"There is no format {format!r}. Choose text, json, dot, tree-dot, svg, png or pdf.")

    @cached_property
    def _tree(self) -> str:
        from sitegraph import draw

        return draw.tree_source(self._graph, self.audit())

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Save the crawl for `sitegraph.load` and the command line."""
        with closing(store.Writer.create(Path(path), self._crawl, overwrite)) as writer:
            writer.mark(self._crawl.records)
            writer.finish(self._graph.depths)


def load(path: str | os.PathLike[str] | None = None) -> Sitemap:
    """Open a saved crawl; by default the newest in `.sitegraph`. No request is made."""
    file = history.newest() if path is None else Path(path)
    return Sitemap(store.load(file), file)


class _Pages(Mapping[str, Page]):
    def __init__(self, graph: SiteGraph) -> None:
        self._graph = graph

    def __getitem__(self, url: str) -> Page:
        graph, crawl = self._graph, self._graph.crawl
        number = _number_of(crawl, url)
        if number not in crawl.records or not graph.is_internal(number):
            raise KeyError(url)
        record, alias_of = crawl.records[number], graph.alias_of.get(number)
        return Page(
            crawl.urls[number],
            record.state.value,
            record.status,
            graph.depths.get(graph.landing(number)),
            graph.title(number),
            record.content_type or None,
            record.size,
            record.problem,
            None if record.redirect is None else crawl.urls[record.redirect],
            None if alias_of is None else crawl.urls[alias_of],
            crawl,
        )

    def __iter__(self) -> Iterator[str]:
        return map(self._graph.crawl.urls.__getitem__, self._graph.requested)

    def __len__(self) -> int:
        return len(self._graph.requested)


def _number_of(crawl: Crawl, url: object) -> int:
    """Any spelling of a canonical URL will do. -1 if the crawl never saw it."""
    ids = crawl.urls.ids
    return -1 if not isinstance(url, str) else ids[url] if url in ids else ids.get(canonical(url) or "", -1)


def _prefix(typed: str, site: Sitemap) -> str:
    """A side of `--map`: a URL, a host, or a path on the crawl's own site."""
    is_bare_host = "://" not in typed and not typed.startswith("/")
    url = canonical("//" + typed if is_bare_host else typed, site.start)
    if not url:
        raise OptionError(f"--map takes OLD=NEW, each a URL or a host, not {typed!r}.")
    return url.removesuffix("/") + "/"
