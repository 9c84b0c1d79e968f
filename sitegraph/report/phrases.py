"""How reports speak of skipped URLs."""

from sitegraph.model import Skip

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
    Skip.TRAP: "in a crawler trap",
    Skip.DEPTH: "past --depth",
    Skip.MAX_PAGES: "past --max-pages",
    Skip.MAX_TIME: "past --max-time",
    Skip.MAX_TRAFFIC: "past --max-traffic",
    Skip.REFUSED: "on a host that had stopped answering",
    Skip.INTERRUPTED: "still waiting when the crawl was interrupted",
}
