"""Other views of a page: reply copies, filters, sort orders, print views and old revisions."""

import re

from sitegraph.kinds import url_conventions
from sitegraph.kinds.evidence import Evidence, Verdict, VerdictOf
from sitegraph.kinds.url_conventions import Hint
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.kinds import Kind
from sitegraph.model.links import Role
from sitegraph.urls import stem_of


def as_copy(evidence: Evidence, page: int) -> Verdict | None:
    """A canonical link is often a mistake, so the two pages must also be alike."""
    original = evidence.canonical_of(page)
    if original is None:
        return None
    url, onward = evidence.urls[page], evidence.canonical_of(original)
    has_same_name = evidence.has_same_name(page, original)
    if original == evidence.start:
        is_alike = has_same_name and stem_of(url) == stem_of(evidence.urls[original])
        is_alike = is_alike and not evidence.own_passages(page)
    else:
        # In a wiki's double redirect, the page that is named has no text, and names a third.
        is_second_step = onward not in (None, page, evidence.start)
        is_retitled = evidence.has_title_of(page, original) and not evidence.adds_prose(page, original)
        is_alike = has_same_name or is_second_step or is_retitled
    if not is_alike or (onward == page and url < evidence.urls[original]) or _is_item(evidence, page, original):
        return None
    return Verdict(Kind.VARIANT, "it names a page like itself as canonical", original)


def as_view(evidence: Evidence, page: int, hint: Hint | None, verdict_of: VerdictOf) -> Verdict | None:
    if hint and hint.kind is Kind.VARIANT and (verdict := _by_hint(evidence, page, hint)):
        return verdict
    if "?" not in evidence.urls[page]:
        return None
    if (twin := evidence.repeated_page(page)) is not None and _repeats(evidence, page, twin):
        return Verdict(Kind.VARIANT, "it has the title and prose of a page at a shorter URL", twin)
    plainer = evidence.page_at(url_conventions.plainer_urls(evidence.urls[page]), page)
    if plainer is None or evidence.canonical_of(plainer) == page:
        return None
    if evidence.records[page].digest == evidence.records[plainer].digest != 0:
        return Verdict(Kind.VARIANT, "it is the same as the page without its query", plainer)
    if _is_item(evidence, page, plainer):
        return None
    verdict = verdict_of(plainer)
    shown = verdict.original if verdict and verdict.kind is Kind.VARIANT else plainer
    # Every title has the start page's words, and /index.php is the start page by another name.
    if shown != evidence.start:
        if evidence.is_hidden(page) and evidence.has_title_of(page, plainer):
            return Verdict(Kind.VARIANT, "it is noindex, and has the title of the page without its query", plainer)
        if shown != plainer and "?" in evidence.urls[plainer] and not evidence.adds_prose(page, plainer):
            return Verdict(Kind.VARIANT, "it filters a filtered list, and adds no prose", plainer)
    if not evidence.adds_prose(page, plainer) and _is_filtered(evidence, page, plainer):
        return Verdict(Kind.VARIANT, "it filters the page without its query, and adds no prose", plainer)
    return None


def as_attachment(evidence: Evidence, page: int) -> Verdict | None:
    classes = signs_of(evidence.records[page]).classes
    if "attachment" in classes and "single-attachment" in classes:
        return Verdict(Kind.VARIANT, "its template only shows a file of another page", evidence.page_above(page))
    return None


def _by_hint(evidence: Evidence, page: int, hint: Hint) -> Verdict | None:
    url, named, is_hidden = evidence.urls[page], f"its URL has {hint.word!r}", evidence.is_hidden(page)
    if not any(map(url_conventions.is_view, evidence.parameters(page))):  # the word is in its path
        unviewed = re.sub(rf"/{re.escape(hint.word)}(?=/|$)", "", url)
        original = evidence.page_at((unviewed, unviewed + "/"), page)
        if original is not None and (is_hidden or evidence.has_telling_title(page, original)):
            return Verdict(Kind.VARIANT, f"{named}, and it repeats a page", original)
    elif (original := evidence.page_at([next(url_conventions.plainer_urls(url))], page)) is not None:
        if is_hidden or evidence.has_title_of(page, original):
            return Verdict(Kind.VARIANT, f"{named}, and there is a page without it", original)
    elif is_hidden or hint.word == "redirect=":
        return Verdict(Kind.VARIANT, f"{named}, and it is not for search engines")
    return None


def _repeats(evidence: Evidence, page: int, twin: int) -> bool:
    """Two products may have one title, and no prose but the terms of delivery."""
    if not evidence.has_same_name(page, twin) or evidence.canonical_of(twin) == page or _is_item(evidence, page, twin):
        return False
    is_sibling = url_conventions.shape_of(evidence.urls[page]) == url_conventions.shape_of(evidence.urls[twin])
    differences = evidence.parameters(page) - evidence.parameters(twin)
    return not (is_sibling and any(map(url_conventions.is_identifier, differences)) and not evidence.own_passages(page))


def _is_item(evidence: Evidence, page: int, other: int) -> bool:
    """Whether its query picks a thing of its own, as `?id=5` does, whatever its title and canonical link say."""
    added = [
        each for each in evidence.parameters(page) - evidence.parameters(other) if not url_conventions.is_view(each)
    ]
    if not added or evidence.address(page) != evidence.address(other):
        return False
    if evidence.own_passages(other) is None:
        return False
    own, new = evidence.own_passages(page) or 0, evidence.own_passages(page, other) or 0
    if own:
        is_different = 2 * new >= own
    else:
        # A filter brings new pictures too, but those of the items that it lists.
        may_be_one = any(map(url_conventions.is_identifier, added)) or not evidence.lists_more(page, other)
        is_different = may_be_one and bool(evidence.own_links(page, other, Role.ASSET))
    return is_different and not _piles_up(evidence, page, other)


def _is_filtered(evidence: Evidence, page: int, plainer: int) -> bool:
    """A filtered list keeps its name, or adds the filter's, and offers other filters."""
    own = evidence.parameters(page)
    added = own - evidence.parameters(plainer)
    # One filter with a title of its own may be a landing page, as "Red shoes" is.
    if not evidence.has_same_name(page, plainer, echoed=" ".join(added) if added != own else ""):
        return False
    if any(map(url_conventions.is_identifier, added)):  # a number may name a product as well as a brand
        return _piles_up(evidence, page, plainer)
    return bool(evidence.views_offered(page))


def _piles_up(evidence: Evidence, page: int, plainer: int) -> bool:
    """Whether it offers to add filters that the plainer list offers too, or to drop each of several."""
    own = evidence.parameters(page)
    added = own - evidence.parameters(plainer)
    views = [evidence.parameters(view) for view in evidence.views_offered(page)]
    if len(added) > 1 and sum(len(own - view) == 1 for view in views if view < own) > 1:
        return True
    further = {each for view in views if own < view for each in view - own if not url_conventions.is_view(each)}
    offered = map(evidence.parameters, evidence.views_offered(plainer)) if len(further) > 1 else ()
    return any(not further.isdisjoint(view) for view in offered)
