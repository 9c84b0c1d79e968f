"""The pages' text as JSON Lines, one page a line."""

from collections.abc import Iterator

from msgspec import json

from sitegraph.errors import OutputError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import PageText
from sitegraph.report.json import inert


def chunks(graph: SiteGraph, *, repeated: bool = True, asides: bool = True) -> Iterator[bytes]:
    if not graph.crawl.options.keep_text:
        raise OutputError("This crawl did not keep its pages' text. Crawl again with --keep-text.")
    text = PageText(graph)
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
