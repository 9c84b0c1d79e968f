"""How much of a site search engines may list, and why not the rest."""

from collections import Counter
from typing import NamedTuple

from sitegraph.audit.context import Context
from sitegraph.audit.waste import Family, wasteful_families
from sitegraph.model.skips import SAMPLED, Skip
from sitegraph.urls import could_be_page
from sitegraph.words import count


class Indexability(NamedTuple):
    """It prints as a sentence."""

    urls: int  # live HTML pages that were read, of any kind
    indexable: int
    content: int  # of the indexable ones
    reasons: dict[str, int]  # for the rest: "noindex", or else "canonical to another URL"
    unread: dict[str, int]  # linked URLs that may be pages: "sampled out", "barred by robots.txt" or "past a limit"
    families: list[Family]

    def __str__(self) -> str:
        parts = [f"{count(self.urls, 'URL')} read, {self.indexable:,} indexable, {self.content:,} of them content"]
        if self.reasons:
            parts.append(", ".join(f"{number:,} {reason}" for reason, number in self.reasons.items()))
        if self.unread:
            parts.append(f"{sum(self.unread.values()):,} more skipped")
        return "; ".join(parts) + "."


def indexability(site: Context) -> Indexability | None:
    """None if only the site's links were given, and nothing that its pages say."""
    graph, crawl = site.graph, site.crawl
    if not site.has_read_pages:
        return None
    indexable = set(filter(graph.is_indexable, graph.pages))
    others = (crawl.records[page] for page in graph.pages if page not in indexable)
    reasons = Counter("noindex" if record.noindex else "canonical to another URL" for record in others)
    return Indexability(
        urls=len(graph.pages),
        indexable=len(indexable),
        content=len(indexable.intersection(site.kinds.content)),
        reasons=dict(sorted(reasons.items(), reverse=True)),
        unread=_unread(site),
        families=list(wasteful_families(graph)),
    )


def _unread(site: Context) -> dict[str, int]:
    crawl, unread = site.crawl, Counter({"past a limit": site.coverage.unread.total()})
    for url, why in crawl.skipped.items():
        if (why in SAMPLED or why is Skip.ROBOTS) and site.graph.is_inside(url) and could_be_page(crawl.urls[url]):
            unread["barred by robots.txt" if why is Skip.ROBOTS else "sampled out"] += 1
    return dict(sorted((+unread).items()))
