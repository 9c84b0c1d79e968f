"""Log-in, forms, search, basket, edit, history and the error page."""

import re

from sitegraph.kinds import url_conventions
from sitegraph.kinds.evidence import Evidence, Verdict
from sitegraph.kinds.url_conventions import Hint
from sitegraph.model.crawl import Crawl
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.kinds import Kind

_FEW_LINKS = 8
_ERROR_PAGE = re.compile(r"(?:[a-z]{2}(?:[-_][a-zA-Z]{2,4})?/)?404(?:\.html?|/|/index\.html)?")


def is_error_page(crawl: Crawl, page: int) -> bool:
    """/404.html at the top of the site or of a language, unless pages are numbered and a 405 follows it."""
    url, prefix = crawl.urls[page], crawl.scope.prefix
    if not _ERROR_PAGE.fullmatch(url, len(prefix)):
        return False
    return "405".join(url.rsplit("404", 1)) not in crawl.urls.ids


def as_utility(evidence: Evidence, page: int, hint: Hint | None) -> Verdict | None:
    signs = signs_of(evidence.records[page])
    if "ns-special" in signs.classes or "ns-talk" in signs.classes:
        return Verdict(Kind.UTILITY, "it is a wiki's special page or talk page")
    if is_error_page(evidence.crawl, page):
        return Verdict(Kind.UTILITY, "it is the site's page for missing URLs")
    if hint and hint.kind is Kind.UTILITY and (sign := _second_sign(evidence, page, hint)):
        return Verdict(Kind.UTILITY, f"its URL has {hint.word!r}, and {sign}")
    if not signs.forms:
        return None
    if any(form % 2 for form in evidence.own_forms(page)):
        return Verdict(Kind.UTILITY, "it asks for a password") if evidence.is_thin(page) else None
    above = evidence.page_above(page)
    if above is not None and evidence.has_telling_title(page, above) and evidence.adds_form(page, above):
        return Verdict(Kind.UTILITY, "it adds a form to the page above it, under the same title")
    return None


def _second_sign(evidence: Evidence, page: int, hint: Hint) -> str | None:
    url, named = evidence.urls[page], evidence.canonical_of(page)
    if not hint.is_tool and not hint.is_in_path and named is not None and evidence.has_telling_title(page, named):
        return None  # no search, but a filter: PrestaShop's are `?q=Colour-Red`
    if hint.may_show_item and (evidence.own_passages(page) or not evidence.own_forms(page)):
        return None
    if evidence.is_hidden(page) or url_conventions.is_wiki_machinery(url):
        return "it is not for search engines"
    if hint.is_tool and not hint.is_telling:
        return None
    if hint.is_telling and hint.is_in_path and signs_of(evidence.records[page]).types[:1] in (["product"], ["Product"]):
        return None  # a shop may sell baskets
    is_bare_tool = hint.is_telling and ("?" in url or len(evidence.own_links(page, evidence.start)) <= _FEW_LINKS)
    if not hint.is_folder and _is_form(evidence, page, hint, is_bare_tool):
        return "it is a form"
    return "it has no prose of its own" if is_bare_tool and not evidence.own_passages(page) else None


def _is_form(evidence: Evidence, page: int, hint: Hint, is_bare_tool: bool) -> bool:
    """A manual's page about logging in or searching may show such a form too, amid its prose."""
    # A lone e-mail field resets a password here, and asks for news of a product elsewhere.
    if not (evidence.own_forms(page) or (is_bare_tool and evidence.adds_form(page, evidence.start))):
        return False
    above = evidence.page_above(page)
    if evidence.is_thin(page) or (hint.is_telling and above in (None, evidence.start)):
        return True
    heading = evidence.records[page].h1
    return bool(heading and above is not None and heading in (evidence.records[above].title or ""))
