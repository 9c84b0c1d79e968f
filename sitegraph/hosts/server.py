"""From a URL to what a host answers: a file, a redirect, an error, or something that its files do not tell."""

import re
from dataclasses import replace
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from sitegraph.fetch.folder import Folder, Names
from sitegraph.hosts.host import Host
from sitegraph.hosts.rules import Matcher, Rule, Values
from sitegraph.model.record import REDIRECTS
from sitegraph.parse import document
from sitegraph.parse.types import Document, Reading, Rules
from sitegraph.urls import NO_BASE_URL, canonical, could_be_page, origin_of, path_of, spellings_of

_LONGEST_TARGET = 8192
_MOUNT = re.compile(rb"""\sid=["']?(?:root|app|__next|__nuxt|___gatsby)["'\s>]|<app-root\b|\bdata-sveltekit""")
_ANY_PATH = Rule(source="/*", target="/", pattern=".*")


class Reply(NamedTuple):
    status: int | None  # None if only the host can tell
    file: Names | None = None
    location: str = ""
    rule: Rule | None = None


_MISSING = Reply(404)


class Server:
    def __init__(self, folder: Folder, base: str, host: Host, *, renders: bool) -> None:
        self.folder, self.base, self.host, self._renders = folder, base, host, renders
        self._origin, self._spellings = origin_of(base), spellings_of(origin_of(base))
        #: For a canonical URL on the base's origin. Rules are slow, and their audit asks about a URL again.
        self.answer = cache(self._answer) if host.rules else self._answer
        self._is_application = cache(self._holds_application)
        self.rules = [rule for rule in host.rules if self._applies(rule)]
        home = folder.find("")
        #: Whether the home page is served for every route, though no rule says so.
        self.has_application = bool(
            home
            and (
                (renders and facts_of(folder, home).is_shell)
                or (host.serves_home_for_missing and self._is_application(home))
            )
        )
        # A site under /docs/ may be a host's whole site behind a proxy, and then its rules know nothing of /docs/.
        paths = (path for rule in self.rules for path in (*rule.paths, rule.start, rule.target or ""))
        knows_base = any((path + "/").startswith(unquote(path_of(base))) for path in paths)
        #: The URL that is "/" to the rules.
        self.root = self._origin + "/" if knows_base else base
        last = [replace(_ANY_PATH, target=base[len(self.root) - 1 :])] if self.has_application else []
        self.matcher = Matcher([*self.rules, *last])

    def _applies(self, rule: Rule) -> bool:
        """Not if it is for another domain, or moves visitors between www and none: to a crawl these are one site."""
        if not rule.origin:
            return True
        to = origin_of(url) if (url := canonical(rule.target or "")) else self._origin
        return rule.origin == self._origin and (to == self._origin or to not in self._spellings)

    def _answer(self, url: str) -> Reply:
        address, mark, query = url.partition("?")
        if not url.startswith(self.base):
            return Reply(301, location=f"{self.base}{mark}{query}") if address + "/" == self.base else _MISSING
        path = address[len(self.base) :]
        found = usual if (usual := self.host.respell(path)) != path else self.host.find(self.folder, path)
        from_files = Reply(301, location=f"{self.base}{found}{mark}{query}") if isinstance(found, str) else None
        if from_files and usual != path:
            return from_files
        if isinstance(found, tuple):
            from_files = Reply(200, found)
        return self._by_rules(url, from_files) if self.rules or self.has_application else from_files or _MISSING

    def _by_rules(self, url: str, from_files: Reply | None) -> Reply:
        """A rule that may or may not apply never spoils what works, and puts in doubt what it could mend."""
        address, _, query = url.partition("?")
        doubt = None
        for rule, values in self.matcher.matches(unquote(address[len(self.root) - 1 :]), query):
            if values is None or rule.is_conditional or rule.target is None:
                if not from_files and not doubt and self._may_mend(rule, values, url):
                    doubt = Reply(None, rule=rule)
                if rule.target is None and not rule.is_conditional and doubt:
                    break
            elif from_files and not rule.is_forced:
                break
            elif (reply := self.apply(rule, rule.target_with(values), url)).rule:
                return doubt if doubt and (reply.status or 0) >= 400 else reply
        return from_files or doubt or _MISSING

    def _may_mend(self, rule: Rule, values: Values | None, url: str) -> bool:
        if rule.status >= 400:
            return False
        if values is None or rule.target is None:
            return True
        target = self.resolved(rule.target_with(values), url)
        if not target or not target.startswith(self.base):
            return True
        path = unquote(target.partition("?")[0][len(self.root) - 1 :])
        onward = (each for each, _ in self.matcher.matches(path, "") if each is not rule and each.status < 400)
        return bool(self.file_at(target) or next(onward, None))

    def apply(self, rule: Rule, target: str, url: str) -> Reply:
        """What a rule makes of a URL. A rewrite to no file is a 404 with no rule, and leaves the URL to later ones."""
        if rule.status >= 400:
            return Reply(rule.status, rule=rule)
        if not (resolved := self.resolved(target, url)):
            return Reply(None, rule=rule)
        if rule.status in REDIRECTS:
            _, mark, query = url.partition("?")
            passed_on = "" if "?" in resolved or rule.query else mark + query
            fragment = "".join(target.partition("#")[1:])
            return Reply(rule.status, location=resolved + passed_on + fragment, rule=rule)
        if file := self.file_at(resolved):
            is_fallback = rule.pattern and target == rule.target and could_be_page("/" + file[-1])
            return self._fall_back(rule, file, url) if is_fallback else Reply(200, file, rule=rule)
        programs = self.matcher.matches(unquote(resolved[len(self.root) - 1 :]), "")
        is_elsewhere = not resolved.startswith(self.base) or any(each.target is None for each, _ in programs)
        return Reply(None, rule=rule) if is_elsewhere else _MISSING

    def _fall_back(self, rule: Rule, file: Names, url: str) -> Reply:
        """One page for many paths. Only its scripts know which of them are routes."""
        if not could_be_page(url):
            return _MISSING
        if self._renders:
            return Reply(200, file, rule=rule)
        is_home_for_all = rule.start == "/" and file == self.folder.find("")
        # A soft 404. It goes without its body, whose relative links would make up URLs without end.
        return Reply(200 if is_home_for_all and not self._is_application(file) else None, rule=rule)

    def resolved(self, target: str, url: str) -> str | None:
        if len(target) > _LONGEST_TARGET:
            return None
        is_rooted = target.startswith("/") and not target.startswith("//")
        resolved = canonical(self.root + target[1:] if is_rooted else target, url)
        return self._origin + path_of(resolved) if resolved and origin_of(resolved) in self._spellings else resolved

    def file_at(self, url: str) -> Names | None:
        """The file that a rewrite to this URL serves."""
        path = url.partition("?")[0][len(self.base) :]
        return self.folder.find(path) or self.folder.find(path + "/") if (url + "/").startswith(self.base) else None

    def _holds_application(self, file: Names) -> bool:
        return bool(_MOUNT.search(self.folder.read(file))) or facts_of(self.folder, file).is_shell


def facts_of(folder: Folder, file: Names, url: str = NO_BASE_URL, most_bytes: int = -1) -> Reading:
    return document.read(Document(url, folder.read(file, most_bytes), "text/html"), Rules())
