"""The pages' text as JSON Lines, one page a line."""

from collections.abc import Iterator

from msgspec import json

from sitegraph.errors import OutputError
from sitegraph.graph.details import no_pages
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import text_of
from sitegraph.report.json import inert


def chunks(graph: SiteGraph, *, repeated: bool = True, asides: bool = True) -> Iterator[bytes]:
    text = text_of(graph)
    if not text.is_available:
        raise OutputError(no_pages("their text"))
    pages = (
        {
            "url": graph.crawl.urls[page],
            "title": graph.title(page),
            "words": text.words(page),
            "blocks": text.blocks(page, repeated=repeated, asides=asides),
        }
        for page in graph.pages
    )
    return (inert(json.encode(page).decode()).encode() + b"\n" for page in pages)
