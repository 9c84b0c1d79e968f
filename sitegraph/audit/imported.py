"""Which checks another crawler's files can answer. One that is not named here needs more than any of them holds."""

from sitegraph.model.crawl import Crawl
from sitegraph.model.imported import Told

_NEEDS = {
    "broken-link": {Told.LINKS, Told.STATUSES},
    "unverified-link": {Told.LINKS, Told.STATUSES},
    "listed-broken": {Told.STATUSES},
    "redirect-loop": {Told.STATUSES},
    "redirect-chain": {Told.STATUSES},
    "redirected-link": {Told.LINKS, Told.STATUSES},
    "redirect-to-home": {Told.STATUSES},
    "bad-canonical": {Told.CANONICALS, Told.STATUSES},
    "site-noindex": {Told.NOINDEX},
    "orphan-page": {Told.ORPHANS},
    "island": {Told.ORPHANS},
    "not-reached": {Told.LINKS},
    "deep-page": {Told.LINKS},
    "dead-end": {Told.LINKS},
    "missing-title": {Told.TITLES},
    "duplicate-title": {Told.TITLES},
    "missing-description": {Told.DESCRIPTIONS},
    "duplicate-description": {Told.DESCRIPTIONS},
    "missing-heading": {Told.HEADINGS},
}


def can_answer(crawl: Crawl, check: str) -> bool:
    if crawl.told is None:
        return True
    if check == "deep-page" and crawl.stopped:  # a link that the files lack may be a shorter path
        return False
    return check in _NEEDS and _NEEDS[check].issubset(crawl.told)
