"""Pages with parse errors: those that lose links or tags by them, and the rest."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sitegraph.audit.finding import Finding
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.packing import unpack
from sitegraph.words import count

if TYPE_CHECKING:
    from sitegraph.parse.markup import MarkupError


def markup_errors(graph: SiteGraph) -> Iterator[Finding]:
    """For each page, its first harmful error and its first other one. One fault has one detail on every page."""
    harmed: dict[tuple[str, tuple[str, ...]], list[tuple[str, MarkupError]]] = defaultdict(list)
    for page in graph.pages if graph.crawl.options.markup else ():
        url, errors = graph.crawl.urls[page], errors_on(graph, page)
        if harmful := next((error for error in errors if error.is_harmful), None):
            harmed[harmful.message, tuple(harmful.lost_tags)].append((url, harmful))
        if other := next((error for error in errors if not error.is_harmful), None):
            yield Finding("markup-error", url, other.message, line=other.line)
    for pages in harmed.values():
        detail = _with_effect([error for _, error in pages])
        yield from (Finding("harmful-markup", url, detail, line=error.line) for url, error in pages)


def errors_on(graph: SiteGraph, page: int) -> "list[MarkupError]":
    """All that were kept, the harmful ones first. A page that came only in part is not to blame for its end."""
    from sitegraph.parse.markup import MarkupError

    records = map(graph.crawl.records.__getitem__, graph.names_of(page))
    packed = next((record.markup for record in records if record.markup and not record.is_partial), b"[]")
    return [MarkupError(*fields) for fields in unpack(packed)]


def _with_effect(alike: "list[MarkupError]") -> str:
    error = alike[0]
    if error.code == "ends-head":
        return f"{error.message} pushes {_and(list(error.lost_tags))} out of <head>"
    fewest, *_, most = sorted(each.hidden_links for each in (error, *alike))
    links = "up to " * (fewest < most) + count(most, "link")
    return f"{error.message} hides {_and([links] * (most > 0) + list(error.lost_tags))}"


def _and(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
