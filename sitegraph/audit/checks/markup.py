"""Pages with parse errors: those that lose links or tags by them, and the rest."""

from collections import defaultdict
from collections.abc import Iterator

from sitegraph.audit.check import Check
from sitegraph.audit.context import Context
from sitegraph.audit.finding import Finding, Severity
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.packing import unpack
from sitegraph.words import count, with_and
lazy from sitegraph.parse.markup import MarkupError


@Check("harmful-markup", Severity.WARNING, order=100, noun="harmful markup error", edit="Fix the markup of {}",
       why="Browsers and search engines lose links, or tags that belong in the head.",
       remedy="Close or move the tag at that line.", needs="markup", can_pass=lambda _: True)  # fmt: skip
def harmful_markup(site: Context) -> Iterator[Finding]:
    """Each page's first harmful error. One fault has one detail on every page."""
    harmed: dict[tuple[str, tuple[str, ...]], list[tuple[str, MarkupError]]] = defaultdict(list)
    for page in _pages(site):
        if error := next((error for error in errors_on(site.graph, page) if error.is_harmful), None):
            harmed[error.message, tuple(error.lost_tags)].append((site.urls[page], error))
    for pages in harmed.values():
        detail = _with_effect([error for _, error in pages])
        yield from (Finding(url, detail, line=error.line) for url, error in pages)


@Check("markup-error", Severity.INFO, order=310, noun="markup error", edit="Fix the markup of {}",
       why="Browsers repair it, but perhaps not as its author meant.",
       remedy="Correct the HTML at that line.", needs="markup", can_pass=lambda _: True)  # fmt: skip
def markup_errors(site: Context) -> Iterator[Finding]:
    """Each page's first other error."""
    for page in _pages(site):
        if error := next((error for error in errors_on(site.graph, page) if not error.is_harmful), None):
            yield Finding(site.urls[page], error.message, line=error.line)


def _pages(site: Context) -> list[int]:
    return [page for page in site.graph.pages if page not in site.machinery]


def errors_on(graph: SiteGraph, page: int) -> list[MarkupError]:
    """All that were kept, the harmful ones first. A page that came only in part is not to blame for its end."""
    records = map(graph.crawl.records.__getitem__, graph.names_of(page))
    packed = next((record.markup for record in records if record.markup and not record.is_partial), b"[]")
    return [MarkupError(*fields) for fields in unpack(packed)]


def _with_effect(alike: list[MarkupError]) -> str:
    error = alike[0]
    if error.code == "ends-head":
        return f"{error.message} pushes {with_and(error.lost_tags)} out of <head>"
    fewest, *_, most = sorted(each.hidden_links for each in (error, *alike))
    links = f"up to {count(most, 'link')}" if fewest < most else count(most, "link")
    return f"{error.message} hides {with_and([links, *error.lost_tags] if most else error.lost_tags)}"
