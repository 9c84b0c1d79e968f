"""Crawl a website and see its shape and its faults: start with `sitegraph.crawl`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitegraph.audit import Audit
    from sitegraph.audit.findings import Finding
    from sitegraph.crawling import crawl
    from sitegraph.errors import SitegraphError
    from sitegraph.model import Link
    from sitegraph.sitemap import Page, Sitemap, load

__version__ = "0.1.0"
__all__ = ["Audit", "Finding", "Link", "Page", "SitegraphError", "Sitemap", "crawl", "load"]

# Each is imported on first use: `--help` and the parsing workers need none of them.
_HOMES = {
    "Audit": "audit",
    "Finding": "audit.findings",
    "Link": "model",
    "Page": "sitemap",
    "SitegraphError": "errors",
    "Sitemap": "sitemap",
    "crawl": "crawling",
    "load": "sitemap",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sitegraph' has no attribute {name!r}")
    return getattr(import_module(f"sitegraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
