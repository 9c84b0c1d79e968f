"""What a picture is of: the whole site, a branch, a folder or one page."""

from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.audit.finding import Finding
from sitegraph.draw.common.names import Names
from sitegraph.draw.style import Style
from sitegraph.errors import OptionError
from sitegraph.graph.click_tree import behind
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.kinds import Kind
from sitegraph.urls import stem_of


class Subject(NamedTuple):
    graph: SiteGraph
    audit: Audit
    names: Names
    root: int  # the page in focus, or else the start page
    pages: list[int]  # content and archives, in URL order; those with no click path too
    focus: str = ""  # the URL at the top, unless it is the whole site
    folder: str | None = ""  # what its URLs start with; None for a branch
    names_a_fix: bool = True

    @property
    def has_content(self) -> bool:
        others = kinds_of(self.graph).others
        return any(page not in others for page in self.pages)

    @property
    def knows_all_faults(self) -> bool:
        """A finding names the content that holds a link, and may pass over the archives that hold it too."""
        return self.audit.coverage.is_whole and self.has_content and "broken-link" in self.audit.found_by

    def linked(self, check: str) -> list[Finding]:
        """The findings about URLs that its pages link to. One of each edit comes first, the most valuable leading."""
        leads = {id(edit.findings[0]): rank for rank, edit in enumerate(self.audit.edits)}
        findings = sorted(self.audit.of(check).values(), key=lambda finding: leads.get(id(finding), len(leads)))
        if not self.focus:
            return findings
        urls = set(map(self.graph.crawl.urls.__getitem__, self.pages + self.left_out()))
        return [finding for finding in findings if not urls.isdisjoint(finding.sources)]

    def among(self, urls: list[str]) -> list[str]:
        """Those of these URLs, which have no click path, that belong to it."""
        if self.folder is not None:
            return [url for url in urls if url.startswith(self.folder)]
        own = set(map(self.graph.crawl.urls.__getitem__, self.pages))
        return list(filter(own.__contains__, urls))

    def left_out(self) -> list[int]:
        """The later pages, copies and utility pages that go with its pages."""
        kinds, own = kinds_of(self.graph), set(self.pages)
        others = [page for page in kinds.others if page not in own]
        return [page for page in others if kinds.original(page) in own] if self.focus else others


def lone_page(graph: SiteGraph, style: Style) -> int | None:
    """The URL in focus, if the picture is to show its links rather than what lies under it."""
    if not style.focus or (node := node_at(graph, style.focus)) is None:
        return None
    if style.view == "links" and graph.is_page(node):
        return node
    pages, _ = _under(graph, style.focus)
    if pages == [node] and style.view == "tree":
        pages = _by_clicks(graph, node)
    return node if node != graph.start and pages in ([], [node]) else None


def subject_of(graph: SiteGraph, audit: Audit, names: Names, focus: str | None) -> Subject:
    if not focus or (node := node_at(graph, focus)) == graph.start or focus == graph.crawl.scope.prefix:
        return Subject(graph, audit, names, graph.start, _worth_drawing(graph, graph.pages))
    pages, folder = _under(graph, focus)
    if node is not None and pages == [node]:
        pages = _by_clicks(graph, node)
    if not pages:
        raise OptionError(f"The crawl has no page at or under {names.path(focus)}. Give --focus a page or a folder.")
    root = node if node is not None and node in pages and node in graph.depths else graph.start
    return Subject(graph, audit, names, root, pages, folder or focus, folder)


def _under(graph: SiteGraph, focus: str) -> tuple[list[int], str | None]:
    """The pages of a branch of the hierarchy, or else of a folder, which is named, or else the one page."""
    node, in_folder = node_at(graph, focus), _worth_drawing(graph, _pages_in(graph, focus))
    if node is None or not graph.is_page(node):
        return in_folder, _as_folder(focus)
    branch, others = hierarchy_of(graph).branch(node), kinds_of(graph).others
    # If much of its folder lies elsewhere in the hierarchy, the folder is meant.
    if branch and branch.children and 2 * branch.content >= sum(page not in others for page in in_folder):
        return list(filter({each.page for each in branch.walk()}.__contains__, graph.pages)), None
    if any(page != node and kinds_of(graph).original(page) != node for page in in_folder):
        return in_folder, _as_folder(focus)
    return [node], None


def _by_clicks(graph: SiteGraph, head: int) -> list[int]:
    """A page with nothing under it may still have a branch in the tree, as an archive has."""
    return list(filter({head, *_worth_drawing(graph, list(behind(graph, head)))}.__contains__, graph.pages))


def _worth_drawing(graph: SiteGraph, pages: list[int]) -> list[int]:
    """Content and archives, unless there are none."""
    others = kinds_of(graph).others
    return [page for page in pages if page not in others or others[page].kind is Kind.ARCHIVE] or pages


def node_at(graph: SiteGraph, url: str) -> int | None:
    number = graph.crawl.urls.ids.get(url)
    return None if number is None else graph.landing(number)


def _as_folder(url: str) -> str:
    return (url if "?" in url else stem_of(url)).removesuffix("/") + "/"


def _pages_in(graph: SiteGraph, url: str) -> list[int]:
    folder, urls = _as_folder(url), graph.crawl.urls
    return [page for page in graph.pages if urls[page].startswith(folder)]
