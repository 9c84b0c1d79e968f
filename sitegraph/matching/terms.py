"""A page as the terms that it can be found by."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from sitegraph.graph.similarity import Hashes
from sitegraph.matching.spelling import PAGE_ENDING, Path
from sitegraph.matching.types import Page
from sitegraph.parse.words import UNSPACED
from sitegraph.urls import path_of

_STEM = 4  # letters: "host" is in both "hosted" and "hosting", and most languages inflect at the end
_SHORTEST_PART = 3  # letters, of words that were run together
_LONGEST_COMPOUND = 30
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_ACCENT = re.compile("[\u0300-\u036f]")
_SIGNS = r"\s\x00-@\[-`{-\xbf\u2000-\u206f\u3000-\u303f"  # \w would part an Indic word at each vowel
_WORD = re.compile(rf"\d+|[{UNSPACED}]+|[^\d{_SIGNS}{UNSPACED}]+")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_SCRIPT = re.compile(r"(?:^/|\.(?:php|aspx?|jsp|cfm|cgi|pl|do))$", re.I)
_IS_NUMBERED = re.compile(r"[/=]\d+(?:/|\.\w+)?$")
_SERIAL = re.compile(r"^\d+-|-\d+$")


class Terms(NamedTuple):
    path: Path  # the last segment is its name
    name: frozenset[str]
    folders: frozenset[str]
    title: frozenset[str]
    address: frozenset[str]  # of its path; of its title, where a number is all its name
    terms: frozenset[str]  # all three
    whole_names: tuple[str, ...]  # with nothing between the words; the second is without a serial number
    whole_title: str
    sketch: Hashes | None


def terms_of(pages: Sequence[Page], known: Container[str] = ()) -> Iterator[Terms]:
    """The pages of one site. A word that the other site has as two `known` ones is parted."""
    paths = [path_in_words(page.url) for page in pages]
    bare_names = _without_serial_numbers(paths)

    @lru_cache(maxsize=1 << 16)
    def of_word(word: str) -> tuple[str, ...]:
        return tuple(chain.from_iterable(map(_terms_of_word, _parted(word, known))))

    @lru_cache(maxsize=1024)
    def of_text(text: str) -> frozenset[str]:
        return frozenset(chain.from_iterable(map(of_word, text.split("-")))) if text else frozenset()

    for page, path in zip(pages, paths, strict=True):
        title, names = _in_words(page.title), (path[-1], bare_names.get(path))
        name, folders = of_text(path[-1]), of_text("-".join(path[:-1]))
        yield Terms(
            path=path,
            name=name,
            folders=folders,
            title=of_text(title),
            address=of_text(title) if title and _IS_NUMBERED.search(page.url) else name | folders,
            terms=name | folders | of_text(title),
            whole_names=tuple(_run_together(each) for each in names if each),
            whole_title=_run_together(title),
            sketch=page.sketch,
        )


def path_in_words(url: str) -> Path:
    """A number is no name by itself.

    >>> path_in_words("https://example.com/w/index.php?title=Café_Menu"), path_in_words("https://example.com/item/7?a")
    (('w', 'cafe-menu'), ('item-7',))
    """
    path, _, query = path_of(url).partition("?")
    values = " ".join(value for _, value in parse_qsl(query)) if is_named_by_query(path_of(url)) else ""
    path = unquote(path).rstrip("/")
    if ending := PAGE_ENDING.search(path.lower()):
        path = path[: -len(ending[0])]
    segments = list(filter(None, map(_in_words, (*path.split("/"), values)))) or [""]
    return (*segments[:-2], "-".join(segments[-2:])) if segments[-1].isdigit() else tuple(segments)


def is_named_by_query(path: str) -> bool:
    """A script's page is, as in /?p=7 or /item.php?id=7. Any other query only varies a page."""
    address, _, query = path.partition("?")
    return bool(query and _SCRIPT.search(address))


@lru_cache(maxsize=1024)
def _in_words(text: str) -> str:
    text = _CAMEL_HUMP.sub(" ", text).casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return "-".join(_WORD.findall(text))


def _run_together(words: str) -> str:
    """Numbers stay apart: 1-11 is not 11-1."""
    return re.sub(r"-(?!(?<=\d-)\d)", "", words)


def _without_serial_numbers(paths: list[Path]) -> dict[Path, str]:
    """Where most names in a folder begin or end with a number and differ without it, as /17-oak and /52-elm do."""
    distinct = set(paths)
    bare = {path: name for path in distinct if (name := _SERIAL.sub("", path[-1], count=1)) != path[-1]}
    bearers = Counter((path[:-1], name) for path, name in bare.items())
    bare = {path: name for path, name in bare.items() if bearers[path[:-1], name] == 1}
    numbered, pages = Counter(path[:-1] for path in bare), Counter(path[:-1] for path in distinct)
    return {path: name for path, name in bare.items() if 2 * numbered[path[:-1]] > pages[path[:-1]] + 1}


def _parted(word: str, known: Container[str]) -> tuple[str, ...]:
    if known and _singular(word) not in known and word.isalpha() and len(word) <= _LONGEST_COMPOUND:
        for at in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
            if _singular(word[:at]) in known and _singular(word[at:]) in known:
                return word[:at], word[at:]
    return (word,)


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > _SHORTEST_PART else word


def _terms_of_word(word: str) -> tuple[str, ...]:
    """The word and its stem, so that another form of it counts in part. With no spaces, each two characters."""
    if _IS_UNSPACED.match(word):
        return tuple(word[at : at + 2] for at in range(max(1, len(word) - 1)))
    if word.isdigit():
        return (word.lstrip("0") or "0",)
    return _singular(word), _singular(word)[:_STEM] + "*"
