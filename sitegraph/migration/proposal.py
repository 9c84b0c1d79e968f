"""A row for each old URL that has gone."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.similarity import sketch_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.graph.text import text_of
from sitegraph.graph.titles import trimmed_titles
from sitegraph.matching.best import best_matches
from sitegraph.matching.spelling import loose_path
from sitegraph.matching.types import Match, Page
from sitegraph.migration.new_site import NewSite
from sitegraph.migration.old_site import pages_and_leads
from sitegraph.migration.types import Redirect, Rows
from sitegraph.model.kinds import Kind
from sitegraph.urls import path_of
from sitegraph.words import count

_SITE = "https://site.invalid"  # both sites are matched as if they were here


class _Answer(NamedTuple):
    page: int | None  # of the new site
    reason: str
    doubt: str = ""


def propose(old: SiteGraph, new: NewSite) -> Rows:
    urls = old.crawl.urls
    old_origin = old.crawl.scope.origin if old.crawl.has_address else new.crawl.scope.origin
    leads, visits = dict[str, int](), Counter[str]()  # by path, since http and https are one
    for url, lead in pages_and_leads(old):
        leads.setdefault(path_of(urls[url]), lead)
        visits[path_of(urls[url])] += old.crawl.listed.get(url, 0)
    answers = _answers(old, new, set(leads.values()))
    titles, new_titles = trimmed_titles(old, answers), trimmed_titles(new.graph, new.graph.pages)

    def row(path: str, answer: _Answer) -> Redirect:
        page, reason, doubt = answer
        target = None if page is None else new.path(page)
        return Redirect(
            old=old_origin + path,
            new=None if page is None else new.origin_for(old_origin) + target if target else new.crawl.urls[page],
            confident=page is not None and not doubt,
            reason=f"{reason}, but {doubt}" if doubt and page is not None else reason,
            visits=visits[path],
            old_title=titles[leads[path]],
            new_title="" if page is None else new_titles.get(page, ""),
        )

    rows, working = [], 0
    for path, lead in leads.items():
        if (landing := new.landing(path)) is not None:
            working += 1
            if new.leaves(old_origin):
                rows.append(row(path, _Answer(landing, "same path")))
            continue
        answer = answers[lead]
        if path != (first := path_of(urls[lead])) and answer.page is not None:
            answer = answer._replace(reason=f"as for {first}: {answer.reason}")
            if kinds_of(old).of(urls.ids.get(old.crawl.scope.origin + path, -1)) is Kind.PAGINATION:
                answer = _later_page(answer, path, first, new)
        doubt = "" if new.leaves(old_origin) else new.why_maybe_live(old_origin + path)
        rows.append(row(path, answer._replace(doubt=answer.doubt or doubt)))
    rows.sort(key=lambda each: (-each.visits, each.old))
    return Rows(rows, old_origin, _notes(old, new, working))


def _later_page(answer: _Answer, path: str, first: str, new: NewSite) -> _Answer:
    """The same page of the list where it now is, or else its first, which `answer` has."""
    if new.landing(first) is not None:
        return answer._replace(doubt="the list may grow to have this page again")
    now = None if answer.page is None else new.path(answer.page)
    return answer._replace(page=new.working.get(f"{now}{path.removeprefix(first)}", answer.page))


def _answers(old: SiteGraph, new: NewSite, leads: set[int]) -> dict[int, _Answer]:
    answers: dict[int, _Answer] = {}
    lost, known = [], {}
    for lead in sorted(leads, key=old.crawl.urls.__getitem__):
        path = path_of(old.crawl.urls[lead])
        is_home = "?" not in path and loose_path(_SITE + path) in (("",), loose_path(_SITE + new.home))
        if (landing := new.landing(path)) is not None:
            answers[lead] = _Answer(landing, "still there")
            known[_SITE + path] = _SITE + (new.path(landing) or path)
        elif is_home or (lead == old.start and old.is_page(lead) and path_of(old.crawl.scope.prefix) == path):
            answers[lead] = _Answer(new.graph.start, "the home page")
        else:
            lost.append(lead)
    has_text = bool(lost) and bool(old.pages) and text_of(old).is_available and text_of(new.graph).is_available
    before, after = _described(old, lost, has_text=has_text), _described(new.graph, new.targets, has_text=has_text)
    # A title that several old pages had says nothing of any of them.
    bearers = Counter(page.title for page in before.values())
    before = {lead: page._replace(title="") if bearers[page.title] > 1 else page for lead, page in before.items()}
    live = {_SITE + path: after[page] for path, page in new.working.items() if page in after}
    matches = best_matches(list(before.values()), live, known)
    numbers = {page.url: number for number, page in after.items()}
    for lead, page in before.items():
        match = matches.get(page.url)
        answers[lead] = _Answer(numbers[match.url], _why(match), match.doubt) if match else _NO_ANSWER
    return answers


_NO_ANSWER = _Answer(None, "no page is like it")


def _described(graph: SiteGraph, pages: Collection[int], *, has_text: bool) -> dict[int, Page]:
    titles, text = trimmed_titles(graph, pages), text_of(graph)
    return {
        page: Page(
            _SITE + path_of(graph.crawl.urls[page]),
            titles[page] if graph.is_page(page) else "",
            sketch_of(text.own_blocks(page)) if has_text and graph.is_page(page) else None,
        )
        for page in pages
    }


def _why(match: Match) -> str:
    return f"{match.reason}, where others of its folder went" if match.is_with_folder else str(match.reason)


def _notes(old: SiteGraph, new: NewSite, working: int) -> list[str]:
    notes = [] if old.pages else list(old.crawl.notes)
    if working and not new.leaves(old.crawl.scope.origin):
        notes.append(f"{count(working, 'other URL')} still {'works' if working == 1 else 'work'}.")
    origins = old.crawl.scope.origin, new.crawl.scope.origin
    if not new.to and old.crawl.has_address and new.crawl.has_address and origins[0] not in new.crawl.scope.spellings:
        notes.append(f"Only paths were compared. If the site moves from {origins[0]}, add --to {origins[1]}.")
    if not new.context.coverage.complete:
        notes.append(f"The new crawl is incomplete, since {new.context.coverage.cause}. Crawl all of the site.")
    if new.context.is_site_noindex:
        notes.append("The new site is noindex as a whole. Lift that when it goes live.")
    return notes
