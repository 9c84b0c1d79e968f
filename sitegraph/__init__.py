"""Crawl a website and see its shape and its faults: start with `sitegraph.crawl`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitegraph.api.crawling import crawl
    from sitegraph.api.loading import load
    from sitegraph.api.pages import Page
    from sitegraph.api.sitemap import Sitemap
    from sitegraph.audit import Audit
    from sitegraph.audit.finding import Finding
    from sitegraph.batch import crawl_sites
    from sitegraph.crawler.hooks import Response
    from sitegraph.errors import SitegraphError
    from sitegraph.mirroring import mirror
    from sitegraph.model.links import Link

__version__ = "0.1.0"
__all__ = [
    "Audit",
    "Finding",
    "Link",
    "Page",
    "Response",
    "SitegraphError",
    "Sitemap",
    "crawl",
    "crawl_sites",
    "load",
    "mirror",
]

# Each is imported on first use: `--help` and the parsing workers need none of them.
_HOMES = {
    "Audit": "audit",
    "Finding": "audit.finding",
    "Link": "model.links",
    "Page": "api.pages",
    "Response": "crawler.hooks",
    "SitegraphError": "errors",
    "Sitemap": "api.sitemap",
    "crawl": "api.crawling",
    "crawl_sites": "batch",
    "load": "api.loading",
    "mirror": "mirroring",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sitegraph' has no attribute {name!r}")
    return getattr(import_module(f"sitegraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
