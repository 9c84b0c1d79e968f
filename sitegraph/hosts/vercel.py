"""Vercel: `vercel.json`, whose redirects win over files, and whose rewrites lose to them."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import unquote

from sitegraph.fetch.folder import Folder
from sitegraph.hosts.host import Found, Host, RulesFile
from sitegraph.hosts.rules import LONGEST_RULE, Rule, left_to_host

_SOURCE_KEY = re.compile(r'(?<!\\)(?="(?:source|src)"\s*:)')
# The syntax of path-to-regexp 6. A group may hold others, to three levels.
_INSIDE = r"(?:\\.|[^()\\]|\((?:\\.|[^()\\]|\((?:\\.|[^()\\])*+\))*+\))++"
_TOKEN = re.compile(
    rf"(?P<lead>[/.]?)(?=:\w|\()(?::(?P<name>\w+))?(?:\((?P<inside>{_INSIDE})\)|(?(name)|(?!)))(?P<times>[*+?]?)"
    r"|\{(?P<optional>[^{}:(\\]*)\}\?|\\(?P<escaped>.)|(?P<plain>[^(){}*+?\\])",
    re.ASCII | re.DOTALL,
)


def host(folder: Folder, config: RulesFile | None) -> Host:
    settings = _settings(config) if config else {}
    is_clean, slash = settings.get("cleanUrls") is True, settings.get("trailingSlash")
    programs = ["/_vercel/", "/_next/image"]
    if config and ("functions" in settings or (config.path.parent / "api").is_dir()):
        programs.append("/api/")
    rules = [*map(left_to_host, programs), *(_rules(config, settings) if config else ())]
    rules.sort(key=lambda rule: not rule.is_forced)
    adds_ending = is_clean or folder.entry(("_next",)) is not None  # Next.js brings routes of its own
    return Host("Vercel", rules, partial(_find, adds_ending=adds_ending), partial(_respell, is_clean, slash))


def is_for(config: RulesFile, folder: Folder) -> bool:
    """False if it publishes another folder."""
    output = _settings(config).get("outputDirectory")
    return output is None or config.publishes(folder, output)


def _find(folder: Folder, path: str, *, adds_ending: bool) -> Found:
    """A folder's page answers with its slash and without."""
    bare = path.removesuffix("/")
    file = folder.find(bare)
    if file and not adds_ending and file == folder.find(bare + ".html"):
        file = None
    return file or folder.find(bare + "/")


def _respell(is_clean: bool, slash: object, path: str) -> str:
    if is_clean:
        path = re.sub(r"(?:^|/)index(?:\.html)?/?$|\.html/?$", "", path)
    bare = path.removesuffix("/")
    name = bare.rpartition("/")[2]
    if slash is True and name and not path.startswith(".well-known"):
        return bare if "." in name else bare + "/"  # a dot is taken for a file's ending
    return bare if slash is False else path


def _settings(file: RulesFile) -> dict[str, Any]:
    """json tells no lines, so each rule is given its own as one more key."""
    numbered = (_SOURCE_KEY.sub(f'"line": {line}, ', text) for line, text in enumerate(file.text.split("\n"), 1))
    try:
        settings = json.loads("\n".join(numbered) if file.text.strip() else "{}")
    except (ValueError, RecursionError) as error:
        raise file.unusable(f"it is not JSON (line {getattr(error, 'lineno', 1)})") from None
    return settings if isinstance(settings, dict) else {}


def _rules(file: RulesFile, settings: dict[str, Any]) -> Iterator[Rule]:
    for key in ("redirects", "routes", "rewrites"):
        entries = settings.get(key)
        for entry in entries if isinstance(entries, list) else ():
            source = entry.get("source", entry.get("src")) if isinstance(entry, dict) else None
            if isinstance(source, str) and not entry.get("continue"):
                target, line = entry.get("destination", entry.get("dest")), entry.get("line")
                rule = Rule(
                    source=source,
                    target=target if isinstance(target, str) else None,
                    status=_status(entry) if key == "redirects" else _status_code(entry, 200),
                    file=file.name,
                    line=line if isinstance(line, int) and 0 < line <= len(file.text) else 1,
                    is_forced=key == "redirects",
                    is_conditional=bool(entry.get("has") or entry.get("missing")),
                )
                # What an old-style route does depends on its phase, and on those around it.
                yield replace(rule, pattern=source or "/", is_conditional=True) if key == "routes" else _rule(rule)


def _status(redirect: dict[str, Any]) -> int:
    return 307 if redirect.get("permanent") is False else _status_code(redirect, 308)


def _status_code(entry: dict[str, Any], default: int) -> int:
    code = entry.get("statusCode", entry.get("status"))
    return code if isinstance(code, int) and 200 <= code < 600 else default


def _rule(rule: Rule) -> Rule:
    """With what its source matches."""
    source, at = "/" + unquote(rule.source).removeprefix("/"), 0
    pattern, start, names = "", "", list[str]()
    is_fixed = True
    while at < len(source):
        token = _TOKEN.match(source, at) if len(source) <= LONGEST_RULE else None
        if not token:
            return replace(rule, target=None, pattern=".*", start=start or "/", is_conditional=True)
        at = token.end()
        if text := token["plain"] or token["escaped"]:
            pattern += re.escape(text)
            start += text if is_fixed else ""
            continue
        is_fixed = False
        if token["optional"] is None:
            pattern += _group(re.escape(token["lead"]), token["inside"] or "[^/]+?", token["times"])
            names.append(token["name"] or str(len(names) + 1))
        else:
            pattern += f"(?:{re.escape(token['optional'])})?"
    if is_fixed:
        return replace(rule, paths=(start,))
    return replace(rule, pattern=pattern, start=start or "/", names=tuple(names))


def _group(lead: str, inside: str, times: str) -> str:
    """The slash or dot before a placeholder is repeated, or left out, with it."""
    more = f"(?:{lead}(?:{inside}))*" if times in ("*", "+") else ""
    return f"(?:{lead}((?:{inside}){more})){'?' if times in ('*', '?') else ''}"
