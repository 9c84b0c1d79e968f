"""The likeliest page for every lost one, and whether to trust it."""

from collections.abc import Mapping, Sequence
from math import exp, fsum

from sitegraph.matching.likeness import SAME
from sitegraph.matching.ranking import NO_PAGE, Candidate, Ranking
from sitegraph.matching.sure import sure_matches
from sitegraph.matching.terms import Terms, path_in_words
from sitegraph.matching.types import Match, Page, Reason
from sitegraph.urls import path_of

_LEAST = 3.5  # score, for any guess
_LIKELY = 0.55  # the chance of being right, for confidence. Most that pass are far likelier
_STRONG = 0.7  # a name, a title or a text must be this alike too
_CLEARLY_MORE = 0.15


def best_matches(lost: Sequence[Page], live: Mapping[str, Page], known: Mapping[str, str]) -> dict[str, Match]:
    """By lost URL, unless nothing is like it.

    `live` is as for `sure_matches`. `known` has the old URLs that still work, each with its page.
    """
    sure = sure_matches(lost, live)
    pages = sorted({page.url: page for page in live.values()}.values(), key=lambda page: page.url)
    pairs = {path_in_words(old): path_in_words(new) for old, new in known.items()}
    ranking = Ranking(lost, pages, sure, pairs)
    rankings = [(ranked[:2], _chance(ranked)) for ranked in map(ranking.of, range(len(lost)))]
    # How like each live page its likest old one is.
    taken = set(pairs.values())
    claims = {number: SAME for number, page in enumerate(ranking.new) if page.path in taken}
    for best in (ranked[0] for ranked, _ in rankings if ranked):
        claims[best.page] = max(claims.get(best.page, 0), _claim(best))

    def doubt(old: Terms, ranked: list[Candidate], chance: float) -> str:
        best = ranked[0]
        if chance < _LIKELY and len(ranked) > 1 and ranked[1].score > NO_PAGE:
            return f"{path_of(pages[ranked[1].page].url)} is nearly as likely"
        if chance < _LIKELY or best.signs.strongest < _STRONG:
            return "little else agrees"
        is_inexact = best.reason is Reason.TEXT or best.signs.strongest < 1
        if is_inexact and _claim(best) < claims[best.page] - _CLEARLY_MORE:
            return "it is more like another old page"
        if best.reason is Reason.WORDS and _numbers_differ(old, ranking.new[best.page]):
            return "their numbers differ"
        return ""

    matches = {}
    for page, old, (ranked, chance) in zip(lost, ranking.old, rankings, strict=True):
        match = sure.get(page.url)
        if match and match.reason is Reason.SPELLING:
            matches[page.url] = match
        elif ranked and (best := ranked[0]).score >= _LEAST:
            is_with_folder = bool(best.signs.beside or best.signs.under)
            matches[page.url] = Match(pages[best.page].url, best.reason, is_with_folder, doubt(old, ranked, chance))
    return matches


def _chance(ranked: list[Candidate]) -> float:
    """That the first is right, and neither another nor none."""
    odds = [exp(each.score - NO_PAGE) for each in ranked]
    return odds[0] / (1 + fsum(odds)) if odds else 0


def _claim(best: Candidate) -> float:
    """Pages made from one pattern have much the same text, so text yields to the same name or title."""
    return min(best.signs.strongest, 1) if best.reason is Reason.TEXT else best.signs.strongest


def _numbers_differ(old: Terms, new: Terms) -> bool:
    """Models, sizes and years tell apart pages whose other words are the same."""
    if old.title and new.title:
        return any(map(str.isdigit, old.title ^ new.title))
    in_one = (old.name - new.terms) | ((new.name & new.address) - old.terms)
    return any(map(str.isdigit, in_one))
