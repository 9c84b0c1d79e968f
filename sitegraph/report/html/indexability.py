"""What search engines may list, as the shares of a bar and a table of wasteful families."""

from typing import NamedTuple

from sitegraph.audit.indexability import Indexability
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.html.table import Table, line, lines, numbers, table
from sitegraph.words import capitalised, count, readable_pattern


class Share(NamedTuple):
    urls: int
    name: str
    tone: str


def in_a_sentence(found: Indexability | None) -> str:
    if found is None:
        return ""
    return f"{count(found.urls, 'URL')}, {found.indexable:,} indexable, {found.content:,} of them content."


def shares_of(found: Indexability | None) -> list[Share]:
    if found is None:
        return []
    shares = [
        Share(found.content, "indexable content", "listed-content"),
        Share(found.indexable - found.content, "indexable, but not content", "listed-other"),
        *(Share(urls, reason, f"unlisted-{at}") for at, (reason, urls) in enumerate(found.reasons.items(), 1)),
    ]
    return [share for share in shares if share.urls]


def families_table(graph: SiteGraph, found: Indexability | None) -> Table:
    families, short = found.families if found else [], graph.crawl.scope.short
    rules = (
        [line(capitalised(each.rule)), *([line(f"robots.txt: {each.robots}")] if each.robots not in each.rule else [])]
        for each in families
    )
    return table(
        len(families),
        pattern=lines(
            "Family",
            ([line(readable_pattern(each.pattern)), line("Such as ", short(each.example))] for each in families),
        ),
        rule=lines("What would end it", rules),
        urls=numbers("URLs", (each.urls for each in families)),
        unread=numbers("Skipped", (each.unread for each in families)),
        indexable=numbers("Seen to be indexable", (each.indexable for each in families)),
    )
