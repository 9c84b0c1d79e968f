"""The ways in which one path or name gets written differently."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase
from urllib.parse import unquote

from sitegraph.urls import path_of

Path = tuple[str, ...]  # segments, with case, separators and endings evened out

PAGE_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:[sx]?html?|php|aspx?|jsp|md|rst)$|/index$")
_IMAGE_ENDING = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|svg)$")
_SEPARATORS = re.compile(r"[\s_+-]{2,}|[\s_+]")
_STRAY = " .,;:)]\"'>/"  # what comes along when a URL is copied from a sentence
_WORD = re.compile(r"[A-Za-z][a-z]{5,}")  # long enough to have a slip; a capital starts another
_LONG_WORD = 9  # letters. With one more or fewer, a shorter word is often another: poll and epoll
_LONGEST_WITH_SLIP = 80
_LETTER_VALUES = [(byte * 0x9E3779B1) ** 3 % (2**53 - 111) for byte in range(256)]  # any scattered numbers will do
SLIP_STEPS = (0, *(sign * _LETTER_VALUES[ord(letter)] for letter in ascii_lowercase for sign in (1, -1)))


def loose_path(url: str) -> Path:
    """
    >>> loose_path("https://example.com/Docs/Install_Guide/index.html")
    ('docs', 'install-guide')
    """
    path = unquote(path_of(url).partition("?")[0]).casefold().rstrip(_STRAY)
    if "." in path or path.endswith("/index"):
        path = _IMAGE_ENDING.sub(".png", PAGE_ENDING.sub("", path))
    return tuple(filter(None, _SEPARATORS.sub("-", path).split("/"))) or ("",)


def shared_start(one: Sequence[str], other: Sequence[str]) -> Sequence[str]:
    for at, (this, that) in enumerate(zip(one, other, strict=False)):
        if this != that:
            return one[:at]
    return one[: len(other)]


def slips(name: str) -> set[str]:
    """The name with a slip in one word, or in the plural or singular. In code those are other names."""
    words = list(_WORD.finditer(name)) if len(name) <= _LONGEST_WITH_SLIP else []
    found = {name[: word.start()] + slip + name[word.end() :] for word in words for slip in _slips_of_word(word[0])}
    # A last letter tells things apart, as in strtol and strtoll.
    found = {slip for slip in found if slip[:-1] != name and name[:-1] != slip}
    plurals = {name + "s", name.removesuffix("s")} if re.fullmatch(r"[A-Za-z-]{6,}", name) else set()
    return (found | plurals) - {name}


def letter_sum(name: str) -> int:
    """A number that a swap leaves alone, and that a letter more or fewer changes by one of `SLIP_STEPS`."""
    return sum(map(_LETTER_VALUES.__getitem__, name.encode()))


def _slips_of_word(word: str) -> Iterator[str]:
    """Two letters swapped, or one too many or too few. One letter changed is too often another word."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        is_free = len(word) >= _LONG_WORD and tail
        yield head + tail[:1] + letter + tail[1:]
        yield from (head + extra + letter + tail for extra in (ascii_lowercase if is_free else letter))
        if is_free or letter == head[-1]:
            yield head + tail
