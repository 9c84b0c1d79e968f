"""Netlify: `_redirects` in the folder, then the redirects of `netlify.toml`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any
from urllib.parse import unquote
lazy import tomllib

from sitegraph.fetch.folder import Folder
from sitegraph.hosts.host import Found, Host, RulesFile, find_plainly
from sitegraph.hosts.rules import LONGEST_RULE, Rule, left_to_host

_TARGET = re.compile(r"/|https?://")
_STATUS = re.compile(r"([2-5]\d\d)(!?)", re.ASCII)
_ORIGIN = re.compile(r"https?://[^/]*")
_VARIABLE = re.compile(r"(?<=/):(\w+)|\*")


def host(redirects: RulesFile | None, config: RulesFile | None) -> Host:
    rules = [*(_in_lines(redirects) if redirects else ()), *(_in_config(config) if config else ())]
    return Host("Netlify", [left_to_host("/.netlify/"), *rules], _find)


def is_for(config: RulesFile, folder: Folder) -> bool:
    """False if it publishes another folder."""
    build = _table(_settings(config).get("build"))
    if "publish" not in build:
        return True
    return config.publishes(folder, build["publish"]) or config.publishes(
        folder, build.get("base", ""), build["publish"]
    )


def _find(folder: Folder, path: str) -> Found:
    """It forgives a spare slash, and the case of letters."""
    if found := find_plainly(folder, path):
        return found
    spellings = (folder.in_own_case(path), folder.in_own_case(path.removesuffix("/")))
    return next((spelling for spelling in spellings if spelling != path and find_plainly(folder, spelling)), None)


def _in_lines(file: RulesFile) -> Iterator[Rule]:
    """Each is `from [name=value…] to [status[!]] [condition=value…]`."""
    for line, text in enumerate(file.text.split("\n"), 1):
        words = list(takewhile(lambda word: not word.startswith("#"), text.split()))
        if not words or not _TARGET.match(words[0]):
            continue
        source, *rest = words
        query = list(takewhile(lambda word: "=" in word and not _TARGET.match(word), rest))
        rest = rest[len(query) :]
        target = rest.pop(0) if rest and _TARGET.match(rest[0]) else None
        status = _STATUS.fullmatch(rest[0]) if rest else None
        conditions = rest[1:] if status else rest
        yield _rule(
            Rule(
                source=source,
                target=target,
                status=int(status[1]) if status else 301,
                file=file.name,
                line=line,
                query=tuple(pair.partition("=")[::2] for pair in query),
                is_forced=bool(status and status[2]),
                is_conditional=any(not word.startswith("Sign") for word in conditions),
            )
        )


def _in_config(file: RulesFile) -> Iterator[Rule]:
    entries = _settings(file).get("redirects")
    entries = list(map(_table, entries)) if isinstance(entries, list) else []
    for entry, line in zip(entries, _lines_of(file, len(entries)), strict=True):
        source, target = entry.get("from", entry.get("origin")), entry.get("to", entry.get("destination"))
        status = _STATUS.fullmatch(str(entry.get("status", 301)))
        query = _table(entry.get("query") or entry.get("params") or entry.get("parameters"))
        if isinstance(source, str) and source:
            yield _rule(
                Rule(
                    source=source if _TARGET.match(source) else "/" + source,
                    target=target if isinstance(target, str) and status and _TARGET.match(target) else None,
                    status=int(status[1]) if status else 301,
                    file=file.name,
                    line=line,
                    query=tuple((name, str(value)) for name, value in query.items()),
                    is_forced=entry.get("force") is True,
                    is_conditional=bool(entry.get("conditions")),
                )
            )


def _lines_of(file: RulesFile, entries: int) -> list[int]:
    """tomllib tells no lines. They are those of the `from` keys or of the headers, if there is one for each entry."""
    lines = [
        (number, text) for number, text in enumerate(file.text.split("\n"), 1) if not text.lstrip().startswith("#")
    ]
    for mark in (r"""(?:^|[\s{,])["']?from["']?\s*=""", r"\[\[\s*redirects\s*\]\]"):
        if len(found := [number for number, text in lines for _ in re.finditer(mark, text)]) == entries:
            return found
    return [1] * entries


def _settings(file: RulesFile) -> dict[str, Any]:
    try:
        return tomllib.loads(file.text)
    except (ValueError, RecursionError) as error:
        raise file.unusable(f"it is not TOML ({error})") from None


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _rule(rule: Rule) -> Rule:
    """With what its source matches. A final slash counts for nothing, so `/blog/*` matches `/blog` too."""
    origin = found[0] if (found := _ORIGIN.match(rule.source)) else ""
    path = unquote(rule.source[len(origin) : LONGEST_RULE]).removesuffix("/")
    variables = list(_VARIABLE.finditer(path))
    if not variables:
        return replace(rule, origin=origin.lower(), paths=(path, path + "/"))
    pattern, end = "", 0
    for variable in variables:
        pattern += re.escape(path[end : variable.start()]) + ("([^/]+)" if variable[1] else "(.*)")
        end = variable.end()
    pattern = pattern.removesuffix("/(.*)") + "(?:/(.*))?" if path.endswith("/*") else pattern + re.escape(path[end:])
    return replace(
        rule,
        origin=origin.lower(),
        pattern=pattern + "/?",
        start=path[: variables[0].start()].removesuffix("/") or "/",
        names=tuple(variable[1] or "splat" for variable in variables),
        is_conditional=rule.is_conditional or "*" in path[:-1],  # its docs allow a splat only at the end
    )
