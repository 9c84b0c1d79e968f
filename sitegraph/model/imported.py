"""What another crawler's files can tell of a site. A crawl of our own knows it all."""

from enum import StrEnum


class Told(StrEnum):
    LINKS = "links"
    STATUSES = "statuses"
    TEXTS = "anchor texts"
    TITLES = "titles"
    DESCRIPTIONS = "descriptions"
    HEADINGS = "headings"
    CANONICALS = "canonical links"
    NOINDEX = "noindex"
    ORPHANS = "orphans"
