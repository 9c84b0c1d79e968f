"""The pages' text as JSON Lines, one page a line."""

from collections.abc import Iterator

from msgspec import json

from sitegraph.audit.text import PageText
from sitegraph.errors import OutputError
from sitegraph.graph.site import SiteGraph
from sitegraph.report.json_export import inert


def chunks(graph: SiteGraph, text: PageText, *, repeated: bool = True, asides: bool = True) -> Iterator[bytes]:
    if not graph.crawl.controls.get("keep_text"):
        raise OutputError("This crawl did not keep its pages' text. Crawl again with --keep-text.")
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
