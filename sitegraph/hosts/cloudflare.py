"""Cloudflare Pages: `_redirects` in the folder, whose rules win over files, and URLs without `.html`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from sitegraph.fetch.folder import Folder
from sitegraph.hosts.host import Found, Host, RulesFile, find_plainly
from sitegraph.hosts.rules import LONGEST_RULE, Rule, left_to_host
from sitegraph.words import count

_STATUSES = ("200", "301", "302", "303", "307", "308")
_VARIABLE = re.compile(r"(:[A-Za-z]\w*|\*)", re.ASCII)
_INDEX = re.compile(r"/index(?:\.html)?$")


def host(folder: Folder, redirects: RulesFile | None, projects: list[Path]) -> Host:
    """`projects` are the folders that may hold its `functions`."""
    found = Host("Cloudflare Pages", find=_find, serves_home_for_missing=not folder.is_file(("404.html",)))
    if redirects:
        by_line = dict(_in_lines(redirects))
        found.rules = list(filter(None, by_line.values()))
        if ignored := [line for line, rule in by_line.items() if rule is None]:
            found.notes.append(
                f"Cloudflare Pages ignores {count(len(ignored), 'line')} of _redirects, such as line {ignored[0]}."
            )
    found.rules += map(left_to_host, ["/"] if folder.entry(("_worker.js",)) else _functions(projects))
    return found


def _functions(projects: list[Path]) -> Iterator[str]:
    """The start of the paths that each answers: `/api` for `api.js`, and `/` for `[id].js`."""
    for project in projects:
        with suppress(OSError):
            names = sorted(os.listdir(project / "functions"))  # noqa: PTH208
            yield from ("/" + re.split(r"[.\[]", name)[0] for name in names if not name.startswith(("_", ".")))


def _find(folder: Folder, path: str) -> Found:
    bare = re.sub(r"(?:^|(?<=/))index(?:\.html|/)?$|\.html$", "", path)
    if bare != path and (file := folder.find(bare)) and file == folder.find(path.removesuffix("/")):
        return bare
    if found := find_plainly(folder, path):
        return found
    return path[:-1] if path.endswith("/") and folder.find(path[:-1] + ".html") else None


def _in_lines(file: RulesFile) -> Iterator[tuple[int, Rule | None]]:
    """Each is `from to [status]`. None stands for one that the host rejects."""
    for line, text in enumerate(file.text.split("\n"), 1):
        if words := list(takewhile(lambda word: not word.startswith("#"), text.split())):
            source, target, status = [*words, "302", "302"][:3]
            rule = None
            if len(words) in (2, 3) and len(text) <= LONGEST_RULE and _is_accepted(source, target, status):
                rule = _rule(Rule(source=source, target=target, status=int(status), file=file.name, line=line))
            yield line, rule


def _is_accepted(source: str, target: str, status: str) -> bool:
    if "://" in target:
        return "://" not in source and status in _STATUSES and status != "200"
    # It takes these for loops, since it sends /index.html on to /.
    would_loop = source.endswith(("/", "/*")) and _INDEX.search(target)
    return "://" not in source and status in _STATUSES and not would_loop


def _rule(rule: Rule) -> Rule:
    path, target = "/" + unquote(re.split("[?#]", rule.source)[0]).removeprefix("/"), rule.target or ""
    rule = replace(rule, target=target if "://" in target else "/" + target.removeprefix("/"), is_forced=True)
    pieces = _VARIABLE.split(path)
    if len(pieces) == 1:
        return replace(rule, paths=(path,))
    variables, after = pieces[1::2], pieces[2::2]
    groups = ("(.*)" if variable == "*" else "([^/]+)" for variable in variables)
    pattern = re.escape(pieces[0]) + "".join(group + re.escape(text) for group, text in zip(groups, after, strict=True))
    return replace(rule, pattern=pattern, start=pieces[0], names=tuple(each[1:] or "splat" for each in variables))
