"""The pages' text as JSON Lines, one page a line."""

from collections.abc import Iterator

from msgspec import json

from sitegraph.errors import OutputError
from sitegraph.graph.details import no_pages
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import text_of
from sitegraph.parallel import in_batches, in_forks, workers_for
from sitegraph.report.json import inert


def chunks(graph: SiteGraph, *, repeated: bool = True, asides: bool = True) -> Iterator[bytes]:
    text = text_of(graph)
    if not text.is_available:
        raise OutputError(no_pages("their text"))
    text.prepare()

    def line(page: int) -> bytes:
        blocks = text.blocks(page, repeated=repeated, asides=asides)
        row = {"url": graph.crawl.urls[page], "title": graph.title(page), "words": text.words(page), "blocks": blocks}
        return inert(json.encode(row).decode()).encode() + b"\n"

    return in_forks(lambda pages: b"".join(map(line, pages)), in_batches(graph.pages), workers_for(graph.crawl))
