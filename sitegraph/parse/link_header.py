"""The Link header (RFC 8288), which says what <link> tags say."""

import re
from collections.abc import Iterator

from turbohtml import Element

_PARAMETER = re.compile(r'\s*;\s*([\w*-]+)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*+)"|([^\s;,]*)))?')
_LINK = re.compile(rf"<([^<>]*)>((?:{_PARAMETER.pattern})*)")


def elements_in(header: str) -> Iterator[Element]:
    """A <link> for each link of the page itself. One with an `anchor` is about something else."""
    for link in _LINK.finditer(header):
        # Of a repeated parameter, the first counts.
        parameters = {name.lower(): quoted or bare for name, quoted, bare in reversed(_PARAMETER.findall(link[2]))}
        if "anchor" not in parameters:
            attributes = {name: parameters[name] for name in ("rel", "hreflang", "type") if name in parameters}
            yield Element("link", {**attributes, "href": link[1].strip()})
