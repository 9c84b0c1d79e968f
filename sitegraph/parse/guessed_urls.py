"""Strings in scripts and text that look like URLs. A wrong guess costs a request, never a finding."""

import re
from collections.abc import Iterator

_LIKELY_URL = re.compile(
    r"""(https?://[^\s"'`<>\\]*[^\s"'`<>\\.,;:!?)\]}])"""
    r"""|["'`](/\w[\w./%?=&~-]*|[\w./-]{1,200}\.(?:html?|php|aspx?)(?:\?[\w%=&.-]*)?)["'`]"""
)


def urls_in(text: str) -> Iterator[str]:
    text = text.replace("\\/", "/")  # JSON may escape its slashes
    return (match[1] or match[2] for match in _LIKELY_URL.finditer(text))
