"""Where each rule leads, whether or not anything links to it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote

from sitegraph.hosts.rules import Rule
from sitegraph.hosts.server import Reply, Server
from sitegraph.model.hosting import RuleFault
from sitegraph.model.record import REDIRECTS
from sitegraph.urls import canonical, folder_of, folders_above, path_of

_ANY = "sitegraph-any"  # stands for whatever a placeholder holds
_MOST_HOPS = 20  # as in browsers
_PERMANENT = (301, 308)


class Verdict(NamedTuple):
    rule: Rule
    url: str  # its source
    fault: RuleFault | None
    detail: str


def verdicts(server: Server) -> Iterator[Verdict]:
    """For each rule that some visitor meets: not one that a file or an earlier rule hides."""
    follower, seen = _Follower(server), set()
    for rule in server.rules:
        if not rule.file or rule.file.endswith(".htaccess") or rule.target is None or rule.status >= 400:
            continue
        path = rule.source[len(rule.origin) :].removeprefix("/")
        query = "&".join(f"{name}={value}" for name, value in rule.query)
        url = canonical(server.root + quote(path, safe="/%:*()+,;=@!$&'", errors="replace") + (query and "?" + query))
        if not url or url in seen or not url.startswith(server.base) or _is_hidden(server, rule, url):
            continue
        seen.add(url)
        yield Verdict(rule, url, *follower.judge(rule, url))


def _is_hidden(server: Server, rule: Rule, url: str) -> bool:
    if rule.pattern or rule.is_conditional:
        return False
    reply = server.answer(url)
    return reply.rule is not rule and (reply.rule is not None or reply.status != 404)


class _Follower:
    def __init__(self, server: Server) -> None:
        self._server = server

    def judge(self, rule: Rule, url: str) -> tuple[RuleFault | None, str]:
        server, target = self._server, rule.target_for_any(_ANY)
        if rule.status not in REDIRECTS:
            # A made-up name would tell nothing of a rewrite, which may well be meant to miss.
            is_dead = _ANY not in target and server.apply(rule, target, server.base).status == 404
            return (
                (RuleFault.DEAD, f"{self._short(url)} is served from {target}, which is missing")
                if is_dead
                else (None, "")
            )
        reply, asked, by_rules = server.apply(rule, target, url.partition("?")[0]), [url], list[Reply]()
        while reply.status in REDIRECTS and not self._is_unforeseeable(reply, asked[-1], rule):
            by_rules += [reply] if reply.rule else []
            asked.append(reply.location.partition("#")[0])
            has_come_round = asked[-1] in (asked[1:-1] if rule.is_conditional else asked[:-1])
            if has_come_round or len(asked) > _MOST_HOPS:
                return RuleFault.LOOP, " -> ".join(map(self._short, asked if has_come_round else asked[:3])) + (
                    "" if has_come_round else " and so on"
                )
            reply = server.answer(asked[-1]) if (asked[-1] + "/").startswith(server.base) else Reply(None)
        # A rule that answers 404 or 410 for just this URL says that it is meant to be gone.
        is_meant = reply.rule is not None and not reply.rule.pattern
        if reply.status in (404, 410) and not is_meant and not self._may_exist(asked[-1]):
            return RuleFault.DEAD, f"{self._short(url)} leads to {self._short(asked[-1])}, which answers {reply.status}"
        # What leads for good to a temporary redirect, as to the latest version, cannot be shortened.
        if len(by_rules) > 1 and (by_rules[1].status in _PERMANENT or rule.status not in _PERMANENT):
            return RuleFault.CHAIN, ", ".join(f"{hop.status} to {self._short(hop.location)}" for hop in by_rules)
        return None, ""

    def _is_unforeseeable(self, reply: Reply, asked: str, first: Rule) -> bool:
        """Whether a real name, in place of the one that was made up, might be answered otherwise."""
        if _ANY not in asked or reply.rule is None:
            return False
        if reply.rule.is_forced:
            return reply.rule is not first and reply.rule.start == "/"
        return self._has_folder(asked)

    def _may_exist(self, url: str) -> bool:
        return _ANY in url.partition("?")[0] and (
            self._has_folder(url) or self._fixed_folder(url) in self._ruled_folders
        )

    def _has_folder(self, url: str) -> bool:
        return self._server.folder.has_folder(self._fixed_folder(url)[len(self._server.base) :])

    def _fixed_folder(self, url: str) -> str:
        return folder_of(url.partition(_ANY)[0])

    @cached_property
    def _ruled_folders(self) -> set[str]:
        """Those in or under which some rule answers."""
        server = self._server
        paths = {path for rule in server.rules if rule.status < 400 for path in rule.paths or [rule.start + "/"]}
        urls = (canonical(server.root + quote(path[1:], errors="replace")) for path in paths)
        return {folder for url in urls if url for folder in folders_above(url)}

    def _short(self, url: str) -> str:
        shown = path_of(url) if url.startswith(self._server.base) else url
        return shown.replace(_ANY, "…")
