"""Every check that a module of `checks/` declares: running them, and asking them what is fixed."""

from collections.abc import Iterable
from dataclasses import replace
from graphlib import TopologicalSorter
from importlib import import_module
from pkgutil import iter_modules

from sitegraph.audit import checks
from sitegraph.audit.check import DECLARED, Check
from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.imported import can_answer
from sitegraph.audit.witness import Witness

for _module in iter_modules(checks.__path__):
    import_module(f"{checks.__name__}.{_module.name}")

CHECKS = {check.name: check for check in sorted(DECLARED, key=lambda check: check.order)}
SEVERITIES: tuple[str, ...] = tuple(Severity)
ORPHAN_CHECKS = ("orphan-page", "island", "not-reached")


def is_advice(finding: Finding) -> bool:
    """Whether it is a matter of taste that the owner has not regraded."""
    return finding.severity is Severity.INFO and CHECKS[finding.check].is_advice


def run_checks(site: Context, *, is_quick: bool) -> dict[str, list[Finding]]:
    """The findings of each check that was run. No check is run twice on one site."""
    found: dict[str, list[Finding]] = {}
    for name in TopologicalSorter({name: check.yields_to for name, check in CHECKS.items()}).static_order():
        check = CHECKS[name]
        if (check.is_costly and is_quick) or (check.needs and not getattr(site.crawl.options, check.needs)):
            continue
        if name in site.found_by:
            found[name] = site.found_by[name]
        elif can_answer(site.crawl, name) and check.can_run(site):
            reported = {finding.url for other in check.yields_to for finding in found.get(other, ())}
            own = (finding for finding in DECLARED[check](site) if finding.url not in reported)
            found[name] = [replace(finding, check=name, severity=_severity(site, check, finding)) for finding in own]
    site.found_by |= found
    return found


def _severity(site: Context, check: Check, finding: Finding) -> Severity:
    return Severity.INFO if check.is_note and check.is_note(site, finding) else check.severity


def compare(sightings: Iterable[Sighting], other: Witness) -> tuple[list[int], list[int]]:
    """The places of those that the other crawl rules out, and of those of which it cannot say."""
    ruled_out, not_compared = list[int](), list[int]()
    for place, sighting in enumerate(sightings):
        # "Not reached" tells of a crawl's limits, not of the site.
        if sighting.check != "not-reached" and not other.side.has(sighting):
            is_known = sighting.check in CHECKS and can_answer(other.crawl, sighting.check)
            is_fixed = is_known and CHECKS[sighting.check].is_fixed(other, sighting)
            (ruled_out if is_fixed else not_compared).append(place)
    return ruled_out, not_compared
