"""The files that a stylesheet refers to."""

import re

from turbohtml import Element, Text

from sitegraph.parse.links import Links

_NAMESPACE = re.compile(r"@namespace\b[^;{\n]*", re.I)


def without_namespaces(css: str) -> str:
    """The `url()` of a namespace is a name, and is never fetched."""
    return _NAMESPACE.sub("", css)


def links_in(css: str) -> Links:
    css = without_namespaces(css)
    links, line, position = Links.none(), 1, 0
    for link in Element("style", children=[Text(css)]).links():
        # An escaped URL is not found as written; it then gets the line of the one before it.
        found = max(css.find(link.url, position), position)
        line, position = line + css.count("\n", position, found), found
        if not link.url.startswith("#"):
            links.add(link.url, "style" if link.url.partition("?")[0].endswith(".css") else "resource", line)
    return links
