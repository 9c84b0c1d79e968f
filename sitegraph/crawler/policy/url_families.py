"""URLs that may be variants or utility pages, grouped by their shape, and a fair sample of each group."""

import re
from collections import Counter
from dataclasses import dataclass, field
from math import isqrt
from zlib import crc32

from sitegraph.crawler.policy.trap_patterns import DATE, series_of
from sitegraph.kinds import url_conventions
from sitegraph.kinds.evidence import Evidence
from sitegraph.model.kinds import Kind
from sitegraph.urls import path_of

_SMALLEST_SAMPLE = 4
_FEW_VALUES = 8
_PARTS_OF_A_DATE = 3
# In any language, a thing's number and then a word or two may be something to do with it: /p/12/avis/ajouter/.
# What follows a date is a post's name.
_TAIL = re.compile(r"[/_-]\d+((?:/[a-z_]+){1,2}/?)$")
_DATED = re.compile(r"/(?:19|20)\d\d/\d\d?/")


@dataclass(eq=False, slots=True)
class Family:
    pattern: str
    waiting: dict[int, str] = field(default_factory=dict)  # URLs by their numbers
    sample: dict[int, str] = field(default_factory=dict)  # since it last led to new content

    def to_sample(self) -> list[int]:
        """The waiting URLs that the sample lacks. The choice depends on their text alone."""
        members = {**self.sample, **self.waiting}
        traits = {url: _traits(address) for url, address in members.items()}
        counts = Counter(trait for each in traits.values() for trait in each)
        values = Counter(name for name, _ in counts)
        # Each of a few values may be another tool, and a path with many URLs another program.
        wanted = {
            trait
            for trait, count in counts.items()
            if values[trait[0]] <= _FEW_VALUES or (trait[0] == "/" and count > _FEW_VALUES)
        }
        wanted.difference_update(*(traits[url] for url in self.sample))
        shuffled = sorted(self.waiting, key=lambda url: (crc32(path_of(members[url]).encode()), members[url]))
        chosen = []
        for url in shuffled:
            if not wanted.isdisjoint(traits[url]):
                wanted.difference_update(traits[url])
                chosen.append(url)
        size = max(_SMALLEST_SAMPLE, isqrt(len(members)) // 3) - len(self.sample)
        return list(dict.fromkeys(chosen + shuffled))[: max(size, len(chosen))]


def _traits(url: str) -> set[tuple[str, str]]:
    path = path_of(url).partition("?")[0]
    words = (parameter.partition("=")[::2] for parameter in url_conventions.parameters_of(url))
    top_folder = path.split("/")[1] if path.count("/") > 2 else ""
    return {("/", path), ("//", top_folder), *((name, value) for name, value in words if not value.isdecimal())}


def may_be_spared(url: str) -> bool:
    """Whether its shape puts it in a family. A pager or a calendar is left to traps.py: any step may have news."""
    if url_conventions.hint(url) or _tail_of(url):
        return True
    parameters = url_conventions.parameters_of(url)
    if len(parameters) == 1 and any(
        each.is_conventional and "?" in each.before for each in url_conventions.numbered(url)
    ):
        return False
    masked = (series_of(url) or "") if 0 < len(parameters) <= _PARTS_OF_A_DATE else ""
    return masked.partition("?")[2].count(DATE) < len(parameters)


def pattern_of(url: int, evidence: Evidence) -> str:
    """The name of its family. A leading `*` stands for a live page."""
    crawl, address = evidence.crawl, evidence.urls[url]
    path, hint = address.partition("?")[0], url_conventions.hint(address)
    if hint and hint.word.endswith(":"):
        return f"*{hint.word}*"
    if hint and f"/{hint.word}" in path_of(path):
        above = evidence.page_above(url)
        folder = path if above is None else crawl.urls[above].removesuffix("/")
        if folder.count("/") > 2 and path.startswith(folder + "/"):
            return "*" + _without_numbers(path.removeprefix(folder))
        before, word, after = crawl.scope.short(address).partition(f"/{hint.word}")
        return _without_numbers(before) + word + re.sub(r"(?<=[/?])[^?].*", "*", after)
    if not hint and (tail := _tail_of(address)):
        return f"*{tail}"
    is_view_of_page = evidence.page_at([path], url) is not None
    name = "*" if is_view_of_page else crawl.scope.short(path)
    if hint and (hint.kind is Kind.UTILITY or not is_view_of_page):
        return f"{name}?*{hint.word}*"
    return f"{name}?{'&'.join(sorted(set(url_conventions.parameters_of(url_conventions.shape_of(address)))))}"


def _tail_of(url: str) -> str:
    found = "?" not in url and _TAIL.search(url, url.index("/", 8))
    return found[1] if found and not _DATED.search(url) else ""


def _without_numbers(path: str) -> str:
    return re.sub(r"\d+", "*", path)
