"""What a site calls itself."""

import re
from ipaddress import ip_address
from pathlib import PurePath
from urllib.parse import urlsplit

from sitegraph.draw.common.names import Names
from sitegraph.graph.cuts import CutGraph
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.titles import site_title
from sitegraph.model.crawl import Crawl

# Where generators put what they build.
_OUTPUT = re.compile(r"[._]*(?:html|public(?:_html)?|dist|build|site|out(?:put)?|www|htdocs|docs?|static|book)")


def site_name(graph: SiteGraph, names: Names) -> str:
    """By its titles, or else by its host or its folder."""
    if isinstance(graph, CutGraph):
        return f"{site_name(graph.whole, names)} ({names.shown(str(graph.cut))})"
    crawl = graph.crawl
    return names.shown(site_title(graph)) or names.legible(public_address(crawl) or _project(crawl)) or "Website"


def public_address(crawl: Crawl) -> str:
    """As in "example.com/docs". Empty where it would tell a reader nothing, as for 127.0.0.1:8000."""
    host = urlsplit(crawl.scope.origin).hostname or ""
    if not crawl.has_address or host == "localhost" or _is_number(host):
        return ""
    return (host + crawl.scope.short(crawl.scope.prefix)).rstrip("/")


def _is_number(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _project(crawl: Crawl) -> str:
    """The folder's name, or that of the project which built it. Never that of a user."""
    path = PurePath(crawl.source if crawl.is_folder else "")
    while _OUTPUT.fullmatch(path.name):
        path = path.parent
    return "" if path.parent.name.lower() in ("home", "users") or path.name in ("root", "tmp", "var") else path.name
