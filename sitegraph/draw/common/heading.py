"""What stands above every picture: whose it is, its figures, and what to know or do first."""

from collections.abc import Iterable
from typing import NamedTuple

from sitegraph.draw.common.palette import DARK_AMBER, INK, RED
from sitegraph.draw.common.site_name import public_address, site_name
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.common.text_width import cut_end, cut_start
from sitegraph.graph import paths
from sitegraph.graph.headline import other_pages
from sitegraph.graph.kinds import kinds_of
from sitegraph.model.skips import Skip
from sitegraph.words import capitalised, count


class Phrase(NamedTuple):
    """A figure and its noun, or a notice's lead and its text."""

    lead: str
    text: str
    colour: str = INK


class Heading(NamedTuple):
    name: str
    title: str
    figures: list[Phrase]
    notices: list[Phrase]


def heading_of(subject: Subject) -> Heading:
    graph, names = subject.graph, subject.names
    site = site_name(graph, names)
    if not subject.focus:
        return Heading(site, address_beside(site, subject), _figures(subject), fix_first(subject) + limits(subject))
    root, part = subject.root, "branch" if subject.folder is None else "folder"
    notices = [Phrase("Focus", f"This {part} holds {share_of(site, subject)}."), *fix_first(subject), *limits(subject)]
    if subject.folder is None and root != graph.start:
        notices.insert(1, click_path(subject, root))
    return Heading(
        names.path(subject.focus), "" if root == graph.start else names.title(root), _figures(subject), notices
    )


def address_beside(site: str, subject: Subject) -> str:
    address = subject.names.legible(public_address(subject.graph.crawl))
    return "" if address == site else address


def share_of(site: str, subject: Subject) -> str:
    if not subject.has_content:
        return f"{other_pages(subject.graph, subject.pages)} of {site}"
    return f"{len(_content(subject)):,} of the {count(len(kinds_of(subject.graph).content), 'page')} of {site}"


def figure(number: int, noun: str, colour: str = INK, after: str = "") -> Phrase:
    digits, _, words = count(number, noun).partition(" ")
    return Phrase(digits, words + after, colour if number else INK)


def click_path(subject: Subject, node: int) -> Phrase:
    names, urls = subject.names, subject.graph.crawl.urls
    path = paths.click_path(subject.graph, node)
    if not path:
        verb = "leads" if subject.audit.coverage.is_whole else "was seen to lead"
        return Phrase("Path", f"No path of links {verb} here from the start page.", DARK_AMBER)
    ends = path if len(path) <= 7 else path[:3] + path[-3:]
    titles = names.labels(ends) | {path[0]: "Start"}
    steps = [cut_end(titles.get(page, ""), 170) or cut_start(names.path(urls[page]), 170) for page in ends]
    if ends != path:
        steps.insert(3, f"{len(path) - len(ends):,} more")
    return Phrase("Path", " › ".join(steps))


def limits(subject: Subject) -> list[Phrase]:
    coverage = subject.audit.coverage
    if not coverage.limit:
        return []
    cause = coverage.cause
    if coverage.limit is Skip.DEPTH:
        cause = f"the crawl stopped at --depth {subject.graph.crawl.options.depth}"
    unread = coverage.unread.total()
    beyond = f" It left {count(unread, 'linked page')} unread, and more may lie behind." if unread else ""
    return [Phrase("Incomplete", f"{capitalised(cause)}.{beyond}")]


def orphan_caveats(subject: Subject) -> list[str]:
    """Lest a picture with no amber be read as a site with no orphans."""
    audit = subject.audit
    if not audit.can_detect_orphans:
        return ["Orphans cannot be detected: no XML sitemap or list says which pages exist."]
    is_untold = audit.coverage.complete and audit.orphan_doubt  # the heading tells of a limit
    return [f"Orphans may have been missed: {audit.orphan_doubt}."] if is_untold else []


def not_drawn(subject: Subject, also: Iterable[int] = ()) -> list[str]:
    others = other_pages(subject.graph, [*subject.left_out(), *also])
    return [f"Not drawn: {others}."] if others else []


def link_count(subject: Subject) -> int:
    """Distinct links from one of its pages to another."""
    if len(subject.pages) == len(subject.graph.pages):
        return subject.graph.link_count
    pages = set(subject.pages)
    return sum(len(pages & subject.graph.successor_set(page)) for page in pages)


def _content(subject: Subject) -> list[int]:
    others = kinds_of(subject.graph).others
    return [page for page in subject.pages if page not in others] or subject.pages


def _figures(subject: Subject) -> list[Phrase]:
    audit, content = subject.audit, _content(subject)
    deepest = max((subject.graph.depths.get(page, 0) for page in content), default=0)
    archives = len(subject.pages) - len(content)
    is_cut = bool(audit.coverage.unread)
    figures = [
        figure(len(content), "page"),
        *([figure(archives, "archive")] if archives else []),
        figure(link_count(subject), "link"),
        Phrase(f"{deepest:,}+", "clicks deep") if is_cut else figure(deepest, "click", after=" deep"),
    ]
    broken = subject.linked("broken-link")
    if broken or subject.knows_all_faults:
        figures.append(figure(len(broken), "broken link", RED))
    if loops := subject.linked("redirect-loop"):
        figures.append(figure(len(loops), "redirect loop", RED))
    if not_reached := subject.among(list(audit.not_reached)):
        figures.append(figure(len(not_reached), "page", DARK_AMBER, " not reached"))
    elif audit.orphans or audit.has_no_orphans:
        figures.append(figure(len(subject.among(list(audit.orphans))), "orphan", DARK_AMBER))
    return figures


def fix_first(subject: Subject) -> list[Phrase]:
    """The most valuable edit that touches the subject. What is only a note does not count."""
    if not subject.names_a_fix:
        return []
    urls = set(map(subject.graph.crawl.urls.__getitem__, subject.pages)) if subject.focus else None
    for edit in filter(lambda edit: edit.severity != "info" and not edit.is_cosmetic, subject.audit.edits):
        if urls is None or any(not urls.isdisjoint(finding.sources or [finding.url]) for finding in edit.findings):
            text = subject.names.legible(cut_end(str(edit), 1400))
            return [Phrase("Fix first", text, RED if edit.severity == "error" else INK)]
    return []
