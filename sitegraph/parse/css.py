"""The files that a stylesheet refers to."""

import re

from turbohtml import Element, Text

from sitegraph.model.link_columns import Links

_NAMESPACE = re.compile(r"@namespace\b[^;{\n]*", re.I)
_CUSTOM_PROPERTY = re.compile(r"(?<![\w-])(--[\w-]+)\s*:([^;{}]*)")


def links_in(css: str) -> Links:
    css = _NAMESPACE.sub("", css)  # its url() is a name, and is never fetched
    links, line, position, unresolved = Links(), 1, 0, resolved_elsewhere(css)
    for link in Element("style", children=[Text(css)]).links():
        # An escaped URL is not found as written; it then gets the line of the one before it.
        found = max(css.find(link.url, position), position)
        line, position = line + css.count("\n", position, found), found
        if not link.url.startswith("#") and link.url not in unresolved:
            links.add(link.url, "style" if link.url.partition("?")[0].endswith(".css") else "resource", line)
    return links


def resolved_elsewhere(css: str) -> set[str]:
    """Relative URLs in custom properties that only other stylesheets use, and so resolve (CSS Variables §2.1)."""
    declared = [(name, value) for name, value in _CUSTOM_PROPERTY.findall(css) if "(" in value] if "--" in css else []
    used = set(re.findall(r"var\(\s*(--[\w-]+)", css)) if declared else set()
    values = ";".join(value for name, value in declared if name not in used)
    links = Element("style", children=[Text(values)]).links() if values else ()
    return {link.url for link in links if not link.url.startswith(("/", "http:", "https:"))}
