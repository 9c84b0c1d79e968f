"""The files that a stylesheet refers to."""

import re

from turbohtml import Element, Text

from sitegraph.parse.links import Links

_NAMESPACE = re.compile(r"@namespace\b[^;{\n]*", re.I)


def links_in(css: str) -> Links:
    css = _NAMESPACE.sub("", css)  # its url() is a name, and is never fetched
    links, line, position = Links(), 1, 0
    for link in Element("style", children=[Text(css)]).links():
        # An escaped URL is not found as written; it then gets the line of the one before it.
        found = max(css.find(link.url, position), position)
        line, position = line + css.count("\n", position, found), found
        if not link.url.startswith("#"):
            links.add(link.url, "style" if link.url.partition("?")[0].endswith(".css") else "resource", line)
    return links
