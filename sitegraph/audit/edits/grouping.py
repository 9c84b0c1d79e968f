"""Which findings one edit would mend."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from sitegraph.audit.finding import Finding
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.matching.spelling import shared_start
from sitegraph.model.links import Link
from sitegraph.urls import folder_of, folders_above

_SEVERAL = 3
_MANY = 10
_SAMPLE = 5  # findings of a group whose links are unpacked and compared
_BY_DETAIL = ("harmful-markup", "markup-error", "not-reached", "menu-not-indexable")
_HABITS = ("tracked-link", "nofollow-link", "empty-link-text", "vague-link-text", "staging-link")
_SEGMENT_START = re.compile(r"(?<=/)(?<!:/)(?<!://)(?=.)")
_WORD = re.compile(r"\w+|\W")


class Shared(Enum):
    """What the findings of one edit have in common."""

    NOTHING = auto()  # it is a finding on its own
    ISLAND = auto()
    FAULT = auto()  # of pages themselves
    MOVE = auto()  # listed URLs whose new places are known
    NOT_CONTENT = auto()  # and so is rightly kept out of search engines
    MACHINERY = auto()  # that holds their links
    FAMILY = auto()  # of copies or forms
    SEGMENTS = auto()  # of which they are a share
    HABIT = auto()  # in how links are written
    HREF = auto()
    RULE = auto()  # from each URL to its fix
    FOLDER = auto()  # in which nothing works
    TARGET = auto()  # that lacks their anchors
    PLACE = auto()  # that holds their links
    CHECK = auto()


class Group(NamedTuple):
    findings: list[Finding]
    shares: Shared = Shared.NOTHING


def groups(graph: SiteGraph, findings: list[Finding]) -> list[Group]:
    """Each finding is in one group, and keeps its order there."""
    found: list[Group] = []
    rest = findings

    def split(shares: Shared, key: Callable[[Finding], Hashable], holds: Callable[[list[Finding]], bool]) -> None:
        nonlocal rest
        by_key = defaultdict(list)
        for finding in rest:
            if (common := key(finding)) is not None:
                check = "orphan-page" if finding.check == "island" else finding.check
                by_key[check, finding.severity, finding.is_new, common].append(finding)
        kept = list(filter(holds, by_key.values()))
        found.extend(Group(each, shares) for each in kept)
        taken = {id(finding) for each in kept for finding in each}
        rest = [finding for finding in rest if id(finding) not in taken] if taken else rest

    islands = {url: f.url for f in findings if f.check == "island" for url in (f.url, *f.related)}
    split(Shared.ISLAND, lambda f: islands.get(f.url) if f.check in ("island", "orphan-page") else None, _has_island)
    # A title that many pages have is a template's. The others are one chore, however many there are.
    split(Shared.FAULT, lambda f: f.detail if f.check == "duplicate-title" else None, _are_many)
    split(Shared.MOVE, lambda f: f.check if f.check == "listed-broken" and f.fix else None, bool)
    split(Shared.NOT_CONTENT, lambda f: f.check if _is_listed_aside(graph, f) else None, bool)
    split(Shared.MACHINERY, lambda f: f.check if f.check == "broken-utility-link" else None, _are_several)
    split(Shared.FAMILY, lambda f: f.detail if f.check == "indexable-clutter" else None, bool)
    split(Shared.SEGMENTS, lambda f: f.check if f.share else None, bool)
    split(Shared.HABIT, lambda f: f.template if f.check in _HABITS else None, bool)
    split(Shared.FAULT, lambda f: f.url if f.check == "broken-redirect" and f.line else None, bool)  # a rule
    split(Shared.FAULT, lambda f: None if f.sources else f.detail if f.check in _BY_DETAIL else "", bool)
    split(Shared.HREF, _last_name, _has_one_href)
    split(Shared.RULE, partial(rewrite_rule, graph), _are_several)
    split(Shared.FOLDER, partial(missing_folder, graph), _are_several)
    split(Shared.TARGET, lambda f: f.url.partition("#")[0] if "#" in f.url and not f.fix else None, _are_several)
    split(Shared.PLACE, _place, _are_several)
    split(Shared.CHECK, lambda f: f.check if f.check == "redirected-link" and not f.template else None, _are_many)
    return found + [Group([finding]) for finding in rest]


def first_link(finding: Finding) -> Link | None:
    return next(finding.find_links(finding.sources), None)


def bare_href(finding: Finding) -> str:
    """Its first href, less the steps up, which a template varies with each page's folder."""
    href = link.href.strip() if (link := first_link(finding)) else ""
    return re.sub(r"^(?:\.\.?/)+", "", href if "#" in finding.url else href.partition("#")[0])


def rewrite_rule(graph: SiteGraph, finding: Finding) -> tuple[str, str] | None:
    """The change from the URL to its fix, with … for what stays: ("/old/…", "/new/…") or ("…", "…/")."""
    if not finding.fix or finding.check == "broken-anchor":
        return None
    old, new = map(graph.crawl.scope.short, (finding.url, finding.fix))
    # Whole segments of the path; a scheme's slashes part none.
    if kept := len("".join(shared_start(*(_SEGMENT_START.split(url)[::-1] for url in (old, new))))):
        return f"{old[:-kept]}…", f"{new[:-kept]}…"
    same_start = len("".join(shared_start(_WORD.findall(old), _WORD.findall(new))))
    return (f"…{old[same_start:]}", f"…{new[same_start:]}") if same_start > 1 else None


def missing_folder(graph: SiteGraph, finding: Finding) -> str | None:
    """The widest folder around a failed URL in which nothing works; for another host, its root."""
    if finding.fix or finding.template or finding.check not in ("broken-link", "unverified-link"):
        return None
    return next((folder for folder in reversed(folders_above(finding.url)) if folder not in graph.live_folders), None)


def _is_listed_aside(graph: SiteGraph, finding: Finding) -> bool:
    return finding.check == "sitemap-not-indexable" and graph.crawl.urls.ids[finding.url] in kinds_of(graph).others


def _place(finding: Finding) -> Hashable:
    """One page; or, for neighbouring URLs, one template or the same few pages."""
    if finding.fix or finding.check == "malformed-link":
        return None
    return (
        finding.sources if len(finding.sources) == 1 else (finding.template or finding.sources, folder_of(finding.url))
    )


def _last_name(finding: Finding) -> str:
    url, mark, fragment = finding.url.partition("#")
    return mark + fragment or url.removesuffix("/").rpartition("/")[2]


def _has_one_href(findings: list[Finding]) -> bool:
    """A relative link in a template leads to another URL from each folder, and `#main` from each page."""
    if not _are_several(findings):
        return False
    sample = findings[:: -(-len(findings) // _SAMPLE)]
    return len(set(map(bare_href, sample))) == 1


def _has_island(findings: list[Finding]) -> bool:
    return any(finding.check == "island" for finding in findings)


def _are_several(findings: list[Finding]) -> bool:
    return len(findings) >= _SEVERAL


def _are_many(findings: list[Finding]) -> bool:
    return len(findings) >= _MANY
