"""A redirect or a rewrite, whichever file it came from, and finding those that match a URL."""

import heapq
import math
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote

lazy import regex

LONGEST_RULE = 2000  # characters
_MOST_REPEATS = 10_000  # all the counts in a pattern, multiplied: compiling writes them out
# Seconds that patterns may take: one match, all of them, and what each URL adds to that.
_ONE_MATCH, _ALL_MATCHES, _EACH_URL = 0.25, 5, 0.001
_VARIABLE = re.compile(r":([A-Za-z_]\w*)(?:[*+]|\?(?=/|$))?|\$(\d|[A-Za-z]\w*)", re.ASCII)

Values = Mapping[str, str]  # what a URL gives a rule's placeholders, by name and by number


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Rule:
    source: str  # as written
    target: str | None  # None if only the host can tell, as for a function
    status: int = 200
    file: str = ""  # from the folder; empty for what a host does unasked
    line: int = 0
    # It matches either some whole paths, or a regular expression whose matches all have one start. None is escaped.
    paths: tuple[str, ...] = ()
    pattern: str = ""
    start: str = "/"
    names: tuple[str, ...] = ()  # of the pattern's groups
    origin: str = ""  # if it is for only one
    query: tuple[tuple[str, str], ...] = ()  # all the parameters that a URL must have, each with a value or a :name
    is_forced: bool = False  # it applies even where there is a file
    is_conditional: bool = False  # on something that the files do not tell, such as the visitor's country

    def target_with(self, values: Values) -> str:
        def fill(variable: re.Match[str]) -> str:
            value = values.get(variable[1] or variable[2])
            return variable[0] if value is None else quote(value, safe="/:@!$&'()*+,;=", errors="replace")

        return _VARIABLE.sub(fill, self.target or "")

    def target_for_any(self, word: str) -> str:
        """With one word for every placeholder."""
        names = (*self.names, *map(str, range(1, len(self.names) + 1)), *(value[1:] for _, value in self.query))
        return self.target_with(dict.fromkeys(names, word))


def left_to_host(start: str) -> Rule:
    """For paths that a program answers."""
    return Rule(source=start + "*", target=None, pattern=".*", start=start)


class Matcher:
    """A URL is tried only against rules that start as it does, and patterns have a limited time."""

    def __init__(self, rules: list[Rule]) -> None:
        self._rules = rules
        self._by_path: dict[str, list[int]] = defaultdict(list)
        self._by_start: dict[str, list[int]] = defaultdict(list)
        for place, rule in enumerate(rules):
            for path in rule.paths:
                self._by_path[path].append(place)
            if rule.pattern:
                self._by_start[rule.start].append(place)
        self._lengths = sorted(set(map(len, self._by_start)))
        self._compiled: dict[Rule, regex.Pattern[str]] = {}
        self._seconds_left: float = _ALL_MATCHES
        #: Rules whose patterns are faulty or took too long.
        self.given_up: set[Rule] = set()

    def matches(self, path: str, query: str) -> Iterator[tuple[Rule, Values | None]]:
        """In order. A rule comes with None if it may match."""
        self._seconds_left += _EACH_URL
        starts = (path[:length] for length in self._lengths if length <= len(path))
        lists = [self._by_path.get(path, []), *(self._by_start.get(start, []) for start in starts)]
        parameters = dict(parse_qsl(query, keep_blank_values=True)) if query else {}
        before = time.monotonic()
        for rule in map(self._rules.__getitem__, heapq.merge(*lists)):
            if self._seconds_left <= 0:
                self.given_up.add(rule)
                yield rule, None
                return
            try:
                values = self._values(rule, path, parameters)
            except regex.error, TimeoutError, RecursionError, ValueError, OverflowError:
                self.given_up.add(rule)
                values = None
            now = time.monotonic()  # what the caller did with the last match counts too
            self._seconds_left -= now - before
            before = now
            if values is not None or rule in self.given_up:
                yield rule, values

    def _values(self, rule: Rule, path: str, parameters: dict[str, str]) -> Values | None:
        if rule in self.given_up or (rule.query and parameters.keys() != dict(rule.query).keys()):
            return None
        if any(not wanted.startswith(":") and parameters[name] != wanted for name, wanted in rule.query):
            return None
        values = {wanted[1:]: parameters[name] for name, wanted in rule.query if wanted.startswith(":")}
        if not rule.pattern:
            return values
        if rule not in self._compiled:
            self._compiled[rule] = _compile(rule.pattern)
        if not (match := self._compiled[rule].fullmatch(path, timeout=_ONE_MATCH)):
            return None
        groups = match.groups("")
        numbered = {str(number): group for number, group in enumerate(groups, 1)}
        return values | numbered | match.groupdict("") | dict(zip(rule.names, groups, strict=False))


def _compile(pattern: str) -> regex.Pattern[str]:
    repeats = math.prod(max(1, int(count)) for count in re.findall(r"\{\s*(\d+)", pattern))
    if len(pattern) > 4 * LONGEST_RULE or repeats > _MOST_REPEATS:
        raise ValueError("too large")
    return regex.compile(pattern, regex.DOTALL, cache_pattern=False)
