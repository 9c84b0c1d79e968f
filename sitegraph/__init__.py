"""Crawl a website and see its shape and its faults: start with `sitegraph.crawl`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitegraph.audit import Audit
    from sitegraph.audit.findings import Finding
    from sitegraph.crawler.hooks import Response
    from sitegraph.crawling import crawl
    from sitegraph.errors import SitegraphError
    from sitegraph.loading import load
    from sitegraph.mirroring import mirror
    from sitegraph.model import Link
    from sitegraph.pages import Page
    from sitegraph.portfolio import crawl_sites
    from sitegraph.sitemap import Sitemap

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
    "Finding": "audit.findings",
    "Link": "model",
    "Page": "pages",
    "Response": "crawler.hooks",
    "SitegraphError": "errors",
    "Sitemap": "sitemap",
    "crawl": "crawling",
    "crawl_sites": "portfolio",
    "load": "loading",
    "mirror": "mirroring",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sitegraph' has no attribute {name!r}")
    return getattr(import_module(f"sitegraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
