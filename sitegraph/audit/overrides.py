"""The `ignore` and `severity` controls: which findings count, and for how much."""

import re
from dataclasses import replace
from typing import NamedTuple

from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.registry import CHECKS
from sitegraph.errors import OptionError
from sitegraph.options.table import Options
from sitegraph.options.values import pattern
from sitegraph.urls import compile_patterns
from sitegraph.words import did_you_mean


class _Selector(NamedTuple):
    check: str  # empty for any
    urls: re.Pattern[str] | None

    def matches(self, finding: Finding) -> bool:
        """By its own URL, or by all the pages that hold its links."""
        if self.check not in ("", finding.check):
            return False
        if self.urls is None or self.urls.search(finding.url):
            return True
        return bool(finding.sources) and all(map(self.urls.search, finding.sources))


class Overrides:
    def __init__(self, options: Options) -> None:
        self._ignored = [_selector("--ignore", which) for which in options.ignore]
        rules = (rule.rpartition("=") for rule in options.severity)
        self._grades = [(_selector("--severity", which), Severity(level.strip())) for which, _, level in rules]
        self._grades.sort(key=lambda grade: (grade[0].urls is not None, grade[0].check != ""))

    def apply(self, findings: list[Finding]) -> list[Finding]:
        for selector in self._ignored:
            findings = [each for each in findings if not selector.matches(each)]
        for selector, level in self._grades:  # the narrower and the later rule wins
            findings = [replace(each, severity=level) if selector.matches(each) else each for each in findings]
        return findings


def _selector(flag: str, text: str) -> _Selector:
    first, _, rest = text.strip().partition(" ")
    # A bare word could be a pattern, but is far likelier a misspelt check.
    check, urls = (first.lower().replace("_", "-"), rest.strip()) if re.fullmatch(r"[\w-]+", first) else ("", text)
    if check and check not in CHECKS:
        hint = did_you_mean(check, CHECKS) or f" To match it in URLs, write *{first}*."
        raise OptionError(f"{flag} names the check {first}, and there is none.{hint}")
    try:
        return _Selector(check, compile_patterns([pattern(urls)]) if urls else None)
    except ValueError as error:
        raise OptionError(f"{flag} {error}.") from None
