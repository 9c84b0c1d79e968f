"""Crawl a website and see its shape and its faults: start with `sitegraph.crawl`."""

from sitegraph.version import __version__ as __version__
lazy from sitegraph.api.crawling import crawl  # `--help` and the parsing workers need none of these
lazy from sitegraph.api.importing import import_crawl
lazy from sitegraph.api.loading import load
lazy from sitegraph.api.pages import Page
lazy from sitegraph.api.sitemap import Sitemap
lazy from sitegraph.audit import Audit
lazy from sitegraph.audit.finding import Finding
lazy from sitegraph.batch import crawl_sites
lazy from sitegraph.crawler.hooks import Response
lazy from sitegraph.errors import SitegraphError
lazy from sitegraph.migration import redirects
lazy from sitegraph.mirroring import mirror
lazy from sitegraph.model.links import Link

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
    "import_crawl",
    "load",
    "mirror",
    "redirects",
]


def __dir__() -> list[str]:
    return __all__
