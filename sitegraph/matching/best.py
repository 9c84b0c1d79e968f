"""The likeliest page for every lost one, and whether to trust it."""

from collections.abc import Mapping, Sequence

from sitegraph.matching.likeness import SAME
from sitegraph.matching.ranking import CLEAR_LEAD, STRONG, Candidate, Ranking, has_clear_lead
from sitegraph.matching.sure import sure_matches
from sitegraph.matching.terms import Terms, path_in_words
from sitegraph.matching.types import Match, Page, Reason
from sitegraph.urls import path_of

_LEAST = 0.5  # score, for any guess
_ENOUGH = 1.95  # for confidence: the same name is not, without some sign from its folders or a sure match
_BEYOND_DOUBT = 2.5  # as for the same name with the same title or text


def best_matches(lost: Sequence[Page], live: Mapping[str, Page], known: Mapping[str, str]) -> dict[str, Match]:
    """By lost URL, unless nothing is like it.

    `live` is as for `sure_matches`. `known` has the old URLs that still work, each with its page.
    """
    sure = sure_matches(lost, live)
    pages = sorted({page.url: page for page in live.values()}.values(), key=lambda page: page.url)
    pairs = {path_in_words(old): path_in_words(new) for old, new in known.items()}
    ranking = Ranking(lost, pages, sure, pairs)
    rankings = list(map(ranking.best_two, range(len(lost))))
    # How like each live page its likest old one is.
    taken = set(pairs.values())
    claims = {number: SAME for number, page in enumerate(ranking.new) if page.path in taken}
    for best in (ranked[0] for ranked in rankings if ranked):
        claims[best.page] = max(claims.get(best.page, 0), best.strongest)

    def doubt(old: Terms, ranked: list[Candidate], *, is_sure: bool) -> str:
        best = ranked[0]
        if best.strongest < STRONG or best.score < _ENOUGH:
            return "little else agrees"
        if not has_clear_lead(ranked):
            return f"{path_of(pages[ranked[1].page].url)} is nearly as likely"
        if best.reason is Reason.WORDS:
            if best.strongest < claims[best.page] - CLEAR_LEAD and best.strongest < 1:
                return "it is more like another old page"
            if _numbers_differ(old, ranking.new[best.page]):
                return "their numbers differ"
        is_alone = not (is_sure or best.is_with_folder) and 2 * sum(ranking.moves.of(old.path).values()) > 1
        return "the rest of its folder is elsewhere" if is_alone and best.score < _BEYOND_DOUBT else ""

    matches = {}
    for page, old, ranked in zip(lost, ranking.old, rankings, strict=True):
        match = sure.get(page.url)
        if match and match.reason is Reason.SPELLING:
            matches[page.url] = match
        elif ranked and (best := ranked[0]).score >= _LEAST:
            url = pages[best.page].url
            is_sure = match is not None and match.url == url
            matches[page.url] = Match(url, best.reason, best.is_with_folder, doubt(old, ranked, is_sure=is_sure))
    return matches


def _numbers_differ(old: Terms, new: Terms) -> bool:
    """Models, sizes and years tell apart pages whose other words are the same."""
    in_one = old.title ^ new.title if old.title and new.title else old.name ^ new.name
    return any(map(str.isdigit, in_one))
