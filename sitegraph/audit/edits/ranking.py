"""The order of edits: by what each fault costs the site's owner, which is not its severity alone."""

import re
from enum import IntEnum, auto

from sitegraph.audit.edits.edit import Edit
from sitegraph.audit.edits.grouping import groups
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.registry import CHECKS
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph

_PICTURE_OR_FONT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|ico|woff2?|[ot]tf|eot)(?:\?|$)", re.I)
_MUCH_CLUTTER = 0.2  # URLs of one family for each content page


class Cost(IntEnum):
    """The greatest comes first."""

    HIDDEN_SITE = auto()
    HIDDEN_MENU_PAGE = auto()
    ERROR = auto()
    VISITED_WARNING = auto()  # the traffic shows that the page matters
    MISSING_PICTURE = auto()
    MUCH_CLUTTER = auto()
    WARNING = auto()
    MISSING_ICON = auto()
    NOTE = auto()


def edits(graph: SiteGraph, findings: list[Finding], visits_to: dict[str, int]) -> list[Edit]:
    """What can fail a build against a baseline comes first. Notes differ too much to be compared by reach."""
    content = len(kinds_of(graph).content)

    def worth(edit: Edit) -> tuple[object, ...]:
        cost, order = _cost(edit, content), CHECKS[edit.check].order
        is_regression = bool(edit.is_new) and edit.severity is not Severity.INFO
        urgency = cost is not Cost.HIDDEN_SITE, not is_regression, cost, not edit.is_new
        kind = order if cost is Cost.NOTE else 0
        return *urgency, -edit.visits, kind, -max(edit.pages, len(edit.findings)), order, edit.findings[0].url

    ranked = sorted((Edit(graph, group, visits_to) for group in groups(graph, findings)), key=worth)
    # An icon never leads, though as an error it stays in sight.
    leader = next((place for place, edit in enumerate(ranked) if not edit.is_cosmetic), 0)
    return [*ranked[leader : leader + 1], *ranked[:leader], *ranked[leader + 1 :]]


def _cost(edit: Edit, content: int) -> Cost:
    if edit.check == "site-noindex":
        return Cost.HIDDEN_SITE
    if edit.severity is Severity.INFO:
        is_much = edit.check == "indexable-clutter" and edit.pages >= _MUCH_CLUTTER * content
        return Cost.MUCH_CLUTTER if is_much else Cost.NOTE
    if edit.check == "menu-not-indexable":
        return Cost.HIDDEN_MENU_PAGE
    if edit.is_cosmetic:
        return Cost.MISSING_ICON
    if edit.severity is Severity.WARNING:
        return Cost.VISITED_WARNING if edit.visits else Cost.WARNING
    are_pictures = all(_PICTURE_OR_FONT.search(finding.url) for finding in edit.findings)
    return Cost.MISSING_PICTURE if are_pictures else Cost.ERROR
