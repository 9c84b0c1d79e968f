"""Redirect stubs: pages that only send the visitor on, by a refresh or by a line of script."""

import re

from turbohtml import Element, Node

from sitegraph.parse.rendered import scripts_in, seen_text

MOST_LINKS = 2  # "If nothing happens, click here"
_MOST_TEXT, _LONGEST_SCRIPT = 300, 2000

# HTML §4.2.5.3, "shared declarative refresh steps".
_REFRESH = re.compile(
    r"""\s*(?=[\d.])(\d*)[\d.]*(?=[;,\s])\s*[;,]?\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.S
)
_LOCATION = r"(?:(?:window|document|top|self)\.)*location"
_LEAVES = rf"{_LOCATION}(?:(?:\.href)?\s*=(?!=)|\.(?:replace|assign)\s*\()"
_MAY_LEAVE = re.compile(rf"(?<![\w.]){_LEAVES}")
_COMMENT = re.compile(r"^\s*(?://|<!--|-->).*|/\*[\s\S]*?\*/", re.M)
_DELAYED = re.compile(
    r"(?:(?:window\.)?setTimeout\s*\(|window\.onload\s*=)\s*(?:function\s*\(\)|\(\)\s*=>)\s*\{([^{}]*)\}[\d,)\s;]*"
)
# No condition and no other effect. Generators add the query or the fragment that the visitor came with.
_ONLY_LEAVES = re.compile(
    rf"(?:(?:var|let|const)\s+anchor\s*=\s*{_LOCATION}\.hash[\w.()]*[;\s]+)?"
    rf"""{_LEAVES}\s*(["'`])(?P<href>[^"'`$\s]+)\1"""
    rf"""(?:\s*\+\s*(?:{_LOCATION}\.(?:hash|search)|\(anchor\s*\?[^()]*\)))*[\s);]*"""
)


def refresh(header: str, metas: list[Element]) -> tuple[float, str]:
    """The delay and the href of the first valid refresh. One in <noscript> is not for most visitors."""
    contents = [
        meta.attr("content") or ""
        for meta in metas
        if (meta.attr("http-equiv") or "").lower() == "refresh" and not meta.closest("noscript")
    ]
    for content in (header, *contents):
        if match := _REFRESH.match(content):
            return float(match[1] or 0), (match[2] or match[3] or match[4] or "").strip()
    return 0, ""


def leaving_scripts(tree: Node) -> list[str]:
    """The scripts that may send the visitor on, if the page has next to nothing else."""
    scripts = [script.text for script in scripts_in(tree)]
    leaving = [code for code in scripts if "location" in code and _MAY_LEAVE.search(code)]
    return leaving if leaving and len(seen_text(tree)) <= _MOST_TEXT else []


def destination(scripts: list[str]) -> str:
    """The href that these scripts lead to. Empty if it would take running them to know."""
    if len(scripts) != 1 or len(scripts[0]) > _LONGEST_SCRIPT:
        return ""
    code = _COMMENT.sub("", scripts[0]).strip()
    if delayed := _DELAYED.fullmatch(code):
        code = delayed[1].strip()
    match = _ONLY_LEAVES.fullmatch(code)
    return match["href"].replace("\\/", "/") if match else ""
