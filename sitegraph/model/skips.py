"""Why a URL was not requested: in words, and for whether the crawl is complete."""

from collections.abc import Container
from enum import StrEnum

from sitegraph.urls import could_be_page


class Skip(StrEnum):
    """Why a URL was not requested."""

    EXTERNAL = "external"
    ROBOTS = "robots.txt"
    FILTER = "filter"
    NOFOLLOW = "nofollow"
    ASSET = "no-assets"
    ACTION = "action"
    POSSIBLE_ACTION = "possible-action"
    CDN = "cdn"
    PRIVATE = "private-address"
    REDIRECTS = "max-redirects"
    VARIANT = "variant"
    UTILITY = "utility"
    TRAP = "trap"
    DEPTH = "depth"
    MAX_PAGES = "max-pages"
    MAX_TIME = "max-time"
    MAX_TRAFFIC = "max-traffic"
    REFUSED = "host-refused"
    SIGNED_OUT = "signed-out"
    INTERRUPTED = "interrupted"
    LISTED_LATER = "listed-later"
    IMPORT = "import"  # also of a page that has a record, if the imported files lack its links


# A sample of their family led to no new content, so they leave a crawl complete.
SAMPLED = (Skip.VARIANT, Skip.UTILITY)
# The site, or our access to it, failed part-way.
OUTAGES = (Skip.SIGNED_OUT, Skip.REFUSED)
_BUDGETS = (Skip.MAX_TIME, Skip.MAX_TRAFFIC, Skip.MAX_PAGES)
# A page skipped for one of these reasons makes a crawl incomplete. The weightiest comes first.
LIMITS = (Skip.INTERRUPTED, *OUTAGES, *_BUDGETS, Skip.DEPTH, Skip.TRAP, Skip.IMPORT)


WHY_SKIPPED = {
    Skip.EXTERNAL: "outside the site (--external checks them)",
    Skip.ROBOTS: "barred by robots.txt",
    Skip.FILTER: "left out by --include or --exclude",
    Skip.NOFOLLOW: "marked nofollow",
    Skip.ASSET: "left out by --no-assets",
    Skip.ACTION: "would perform an action",
    Skip.POSSIBLE_ACTION: "might perform an action",
    Skip.CDN: "served by Cloudflare's scripts",
    Skip.PRIVATE: "at a private address",
    Skip.REDIRECTS: "past --max-redirects",
    Skip.VARIANT: "more URL variants of pages that were read",
    Skip.UTILITY: "more utility pages like those that were read",
    Skip.TRAP: "in a crawler trap",
    Skip.DEPTH: "past --depth",
    Skip.MAX_PAGES: "past --max-pages",
    Skip.MAX_TIME: "past --max-time",
    Skip.MAX_TRAFFIC: "past --max-traffic",
    Skip.REFUSED: "on a host that had stopped answering",
    Skip.SIGNED_OUT: "still waiting when the sign-in lapsed",
    Skip.INTERRUPTED: "still waiting when the crawl was interrupted",
    Skip.LISTED_LATER: "listed only after the crawl",
    Skip.IMPORT: "not in the imported files",
}


def leaves_page_unread(reason: Skip, url: str) -> bool:
    """Whether skipping a URL in scope makes the crawl incomplete. A download past --depth does not."""
    return reason in LIMITS and (reason not in (Skip.DEPTH, Skip.IMPORT) or could_be_page(url))


def weightiest_limit(reasons: Container[Skip | None]) -> Skip | None:
    return next((limit for limit in LIMITS if limit in reasons), None)
