"""Phrases that messages, summaries and pictures share."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
lazy from difflib import get_close_matches

# Control characters drive terminals and break XML; direction overrides disguise what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

# CI runners obey what a step prints: `##[` and Azure's `##vso[` anywhere in a line, and GitHub's `::name::` at its
# start. They search as .NET does by default, which passes over invisible characters.
_UNSEEN = r"[^\w -~]*+"
_BRACKET_COMMAND = re.compile(rf"#{_UNSEEN}#{_UNSEEN}(?:v{_UNSEEN}s{_UNSEEN}o{_UNSEEN})?(?=\[)", re.I)
_COLON_COMMAND = re.compile(
    rf"[^\w!-~]*+:(?={_UNSEEN}:{_UNSEEN}(?:\w+-\w|(?:debug|echo|error|warning|notice|group|endgroup)\b))", re.I
)


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "page"), count(1200, "broken link")
    ('1 page', '1,200 broken links')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_and(parts: Sequence[str]) -> str:
    """
    >>> with_and(["a"]), with_and(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the capitals of "XML" and "URL" alone."""
    return text[:1].upper() + text[1:]


def readable_pattern(pattern: str) -> str:
    """A URL pattern for a sentence, without the signs of robots.txt.

    >>> [readable_pattern(each) for each in ("*?page=1$", "*?*sort=*", "*/reviews/*/", "/login*")]
    ['…?page=1', '…?sort=', '…/reviews/…/', '/login…']
    """
    return re.sub(r"(?<==)\*$|(?<=\?)\*(?=.)|\$$", "", pattern).replace("*", "…")


def byte_size(number: float) -> str:
    """
    >>> byte_size(512), byte_size(51_200_000)
    ('512 B', '51.2 MB')
    """
    for unit, size in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if number >= size:
            return f"{number / size:.1f} {unit}"
    return f"{number:.0f} B"


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def single_spaced(text: str) -> str:
    """As a browser shows it, with one space for each run of white space."""
    return " ".join(text.split())


def one_line(text: str, width: int) -> str:
    """A message that may quote anything. Its middle goes, since the remedy is at its end."""
    text = " ".join(text.splitlines())
    return text if len(text) <= width else f"{text[: width // 2]}…{text[-width // 2 :]}"


def some(names: Iterable[str], total: int, width: int = 50) -> str:
    """
    >>> some(["/a", "/b", "/c", "/d"], 4)
    '/a, /b and 2 more'
    """
    shown = [clip(name, width) for name in islice(names, 3 if total == 3 else 2)]
    return and_more(shown, total)


def and_more(shown: Sequence[str], total: int) -> str:
    """The names that are shown, and how many of `total` are not."""
    rest = total - len(shown)
    return f"{', '.join(shown)} and {rest:,} more" if rest > 0 else ", ".join(shown)


def printable(text: str) -> str:
    """A site's text, safe to show on one line, in a terminal or in a CI log.

    >>> printable("::error::a ##[group]b"), printable("::std::vector")
    (': :error::a ## [group]b', '::std::vector')
    """
    text = _UNPRINTABLE.sub("", text)
    if "#" in text:
        text = _BRACKET_COMMAND.sub(r"\g<0> ", text)
    opening = _COLON_COMMAND.match(text)
    return f"{opening[0]} {text[opening.end() :]}" if opening else text


def described(value: object) -> str:
    """A wrong argument, in a few words however large it is.

    >>> described("a"), described(1.5), described(list(range(9999)))
    ("'a'", '1.5', 'a list')
    """
    if value is None or isinstance(value, str | float) or (isinstance(value, int) and value.bit_length() < 64):
        return clip(repr(value), 60)
    name = type(value).__name__
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


def did_you_mean(wrong: str, choices: Iterable[str]) -> str:
    """A sentence naming the nearest choice, or nothing if none is near."""
    near = get_close_matches(wrong, list(choices), n=1)
    return f" Did you mean {near[0]}?" if near else ""
