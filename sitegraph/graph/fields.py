"""The values of the user's own fields, as `--field NAME=SELECTOR` asks for them."""

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.masking import masked


def fields_of(graph: SiteGraph, page: int) -> dict[str, str | None]:
    """A page's fields by name, in the order given. None means that the selector matched nothing there.

    A field that was not recorded for the page is left out, so compare only the names that two crawls share.
    `dict(graph.crawl.options.field)` maps each name to its selector. This reads no page, and is cheap.
    """
    if not (fields := graph.crawl.options.field):
        return {}
    records = map(graph.crawl.records.get, graph.names_of(page))
    values = next((record.field_values() for record in records if record and record.fields), {})
    return {name: (value := values[selector]) and masked(value) for name, selector in fields if selector in values}
