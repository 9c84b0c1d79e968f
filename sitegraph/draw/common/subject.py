"""What a picture is of: the whole site, a branch, a folder or one page."""

from typing import NamedTuple

from sitegraph.audit import Audit
from sitegraph.audit.finding import Finding
from sitegraph.draw.common.names import Names
from sitegraph.draw.style import Style
from sitegraph.errors import OptionError
from sitegraph.graph.click_tree import outline
from sitegraph.graph.click_tree.by_folders import folder_hierarchy
from sitegraph.graph.click_tree.tree import Hierarchy
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.urls import stem_of


class Subject(NamedTuple):
    graph: SiteGraph
    audit: Audit
    names: Names
    hierarchy: Hierarchy
    pages: list[int]  # in URL order, those with no click path too
    focus: str = ""  # the URL at the top, unless it is the whole site
    folder: str | None = ""  # what its URLs start with; None for a branch
    names_a_fix: bool = True

    def linked(self, check: str) -> list[Finding]:
        """The findings about URLs that its pages link to. One of each edit comes first, the most valuable leading."""
        leads = {id(edit.findings[0]): rank for rank, edit in enumerate(self.audit.edits)}
        findings = sorted(self.audit.of(check).values(), key=lambda finding: leads.get(id(finding), len(leads)))
        if not self.focus:
            return findings
        urls = set(map(self.graph.crawl.urls.__getitem__, self.pages))
        return [finding for finding in findings if not urls.isdisjoint(finding.sources)]

    def among(self, urls: list[str]) -> list[str]:
        """Those of these URLs, which have no click path, that belong to it."""
        return [] if self.folder is None else [url for url in urls if url.startswith(self.folder)]


def lone_page(graph: SiteGraph, style: Style) -> int | None:
    """The URL in focus, if the picture is to show its links rather than what lies under it."""
    if not style.focus or (node := node_at(graph, style.focus)) is None:
        return None
    if style.view == "links" and graph.is_page(node):
        return node
    return None if node in outline(graph).parent or set(pages_in(graph, style.focus)) - {node} else node


def subject_of(graph: SiteGraph, audit: Audit, names: Names, focus: str | None) -> Subject:
    site = Subject(graph, audit, names, outline(graph), graph.pages)
    if not focus or (node := node_at(graph, focus)) == graph.start or focus == graph.crawl.scope.prefix:
        return site
    in_folder = pages_in(graph, focus)
    if node is not None and node in site.hierarchy.parent and not site.hierarchy.folders:
        branch = site.hierarchy.branch(node)
        # A listing is rarely the nearest way to all that its folder holds. If it is far from that, the folder is meant.
        if 2 * len(branch.nodes) >= len(in_folder):
            return Subject(graph, audit, names, branch, list(filter(branch.holds, graph.pages)), focus, None)
    if not in_folder:
        raise OptionError(f"The crawl has no page at or under {names.path(focus)}. Give --focus a page or a folder.")
    folder = as_folder(focus)
    hierarchy = folder_hierarchy(graph, list(filter(graph.depths.__contains__, in_folder)), folder)
    return Subject(graph, audit, names, hierarchy, in_folder, folder, folder)


def node_at(graph: SiteGraph, url: str) -> int | None:
    number = graph.crawl.urls.ids.get(url)
    return None if number is None else graph.landing(number)


def as_folder(url: str) -> str:
    return (url if "?" in url else stem_of(url)).removesuffix("/") + "/"


def pages_in(graph: SiteGraph, url: str) -> list[int]:
    folder, urls = as_folder(url), graph.crawl.urls
    return [page for page in graph.pages if urls[page].startswith(folder)]
