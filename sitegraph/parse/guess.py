"""Strings in scripts and text that look like URLs. A wrong guess costs a request, never a finding."""

import re
from collections.abc import Iterator

from sitegraph.parse.facts import RawLink

_LIKELY_URL = re.compile(
    r"""(https?://[^\s"'`<>\\]*[^\s"'`<>\\.,;:!?)\]}])"""
    r"""|["'`](/\w[\w./%?=&~-]*|[\w./-]{1,200}\.(?:html?|php|aspx?)(?:\?[\w%=&.-]*)?)["'`]"""
)


def links_in(text: str) -> Iterator[RawLink]:
    for match in _LIKELY_URL.finditer(text.replace("\\/", "/")):  # JSON may escape its slashes
        yield match[1] or match[2], "guess", "", "", None
