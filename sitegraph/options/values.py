"""Readers for the values of controls. Each takes what is typed in a shell, in TOML or in Python.

They raise ValueError with the end of a sentence that starts with the control's name. What a reader
returns it can read again, which is how saved controls come back. None of them echoes a secret.
"""

import math
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

from sitegraph.urls import canonical, compile_patterns, origin_of
from sitegraph.words import did_you_mean

Reader = Callable[[Any], Any]


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"must be true or false, not {value!r}")
    return value


def whole(least: int, most: float = math.inf) -> Reader:
    def read(value: object) -> int:
        digits = re.sub(r"(?<=\d)[,_](?=\d{3}\b)", "", str(value).strip())
        if not (re.fullmatch(r"\d{1,15}", digits) and least <= int(digits) <= most):
            bounds = f"{least} or more" if most == math.inf else f"from {least} to {most}"
            raise ValueError(f"must be a whole number, {bounds}, not {value!r}")
        return int(digits)

    return read


def _amount(units: dict[str, float], example: str, most: float) -> Callable[[object], float]:
    def read(value: object) -> float:
        match = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*([a-z/]*)", str(value).strip().lower())
        if not match or match[2] not in units or not 0 < float(match[1]) * units[match[2]] <= most:
            raise ValueError(f"must be {example}, not {value!r}")
        return float(match[1]) * units[match[2]]

    return read


_TIME_UNITS = {"": 1, "ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_SIZE_UNITS: dict[str, float] = {"": 1, "b": 1}
for _power, _letter in enumerate("kmgt", 1):
    _SIZE_UNITS |= {_letter: 1000**_power, f"{_letter}b": 1000**_power, f"{_letter}ib": 1024**_power}

duration = _amount(_TIME_UNITS, "a time such as 30, 2.5s, 10m or 1h, up to 500h", 500 * 3600)
rate = _amount({"": 1, "/s": 1, "/m": 1 / 60, "/min": 1 / 60}, "requests a second, such as 2 or 0.5", 1e9)


def size(value: object) -> int:
    return math.ceil(_amount(_SIZE_UNITS, "a size such as 500kB, 32MB or 2GB", 1e18)(value))


def optional(read: Reader) -> Reader:
    """Also takes None or "none", which lifts a limit that a config file or a saved crawl has set."""
    return lambda value: None if str(value).lower() == "none" else read(value)


def one_of(*choices: str) -> Reader:
    def read(value: object) -> object:
        if value not in choices:
            hint = did_you_mean(str(value).lower(), choices).rstrip("?")
            raise ValueError(f"must be one of {', '.join(choices)}, not {value!r}{'.' + hint + '?' if hint else ''}")
        return value

    return read


def many(read: Reader) -> Reader:
    return lambda value: tuple(map(read, listed(value)))


def listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | set) else [value]


def lines_of(value: object, separator: str) -> list[Any]:
    """A table will do for a list of names and values."""
    return [f"{name}{separator}{each}" for name, each in value.items()] if isinstance(value, Mapping) else listed(value)


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("must be text, and not empty")
    if not value.strip().isprintable():
        raise ValueError("must be one line, without control characters")
    return value.strip()


def words(value: object) -> tuple[str, ...]:
    """A list, in which commas separate as well."""
    return tuple(word.strip() for item in many(text)(value) for word in item.split(",") if word.strip())


def content_types(value: object) -> tuple[str, ...]:
    if wrong := [word for word in words(value) if not re.fullmatch(r"[\w.*+-]+/[\w.*+-]+", word)]:
        raise ValueError(f"must hold content types such as text/html or image/*, not {wrong[0]!r}")
    return tuple(word.lower() for word in words(value))


def path_of(name: str | os.PathLike[str]) -> Path:
    """No file's name holds a NUL, on which the functions that look for files raise."""
    return Path(os.path.expanduser(os.fspath(name).strip().replace("\0", "\ufffd")))  # noqa: PTH111


def file(value: object) -> str:
    path = path_of(value if isinstance(value, os.PathLike) else text(value))
    if not os.path.exists(path):  # noqa: PTH110  (pathlib's raise on an unknown user and on a long name)
        raise ValueError(f"names {path}, which does not exist")
    return str(path.absolute())


def folder(value: object) -> str:
    path = file(value)
    if not Path(path).is_dir():
        raise ValueError(f"names {path}, which is a file. Name the folder that holds it")
    return path


def program(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else text(value)


def url(value: object) -> str:
    if not (found := canonical(text(value))):
        raise ValueError("must be a whole URL, such as https://example.com/docs/")
    return found


def url_or_path(value: object) -> str:
    return text(value) if text(value).startswith("/") else url(value)


def pattern(value: object) -> str:
    written = _written_out(value) if isinstance(value, re.Pattern) else text(value)
    if not written.startswith("re:") and re.search(r"^\^|\\|\.\*|\.\+|\(.*\|.*\)", written):
        raise ValueError(f"takes patterns such as /tag/*; for a regular expression, write 're:{written}'")
    try:
        compile_patterns([written])
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"has a bad regular expression in {written!r}: {getattr(error, 'msg', error)}") from None
    return written


def _written_out(expression: re.Pattern[str]) -> str:
    """With its flags in line, since only text is saved."""
    flags = "".join(letter for letter in "aimsx" if expression.flags & re.RegexFlag[letter.upper()])
    bare = re.sub(r"^(?:\(\?[a-z]+\))+", "", expression.pattern)
    return f"re:(?{flags}){bare}" if flags else f"re:{bare}"


def link_rule(value: object) -> str:
    match = re.fullmatch(r"(\*|[\w-]+):([\w:-]+)(?:=(\w+))?", text(value).lower())
    if not match:
        raise ValueError(f"must look like img:data-src or div:data-href=hyperlink, not {value!r}")
    return match[0]


def _from_environment(value: str) -> str:
    def look_up(match: re.Match[str]) -> str:
        if not os.environ.get(match[1]):
            raise ValueError(f"needs the environment variable {match[1]}, which is not set")
        return os.environ[match[1]]

    return re.sub(r"\$\{(\w+)\}", look_up, value)


class Secret(str):
    """Text that came from the environment, in whole or in part. It is never saved, nor filled in again."""


def secret(value: object) -> str:
    """Text in which `${NAME}` stands for an environment variable."""
    if isinstance(value, Secret):
        return value
    filled = text(_from_environment(text(value)))
    return filled if filled == text(value) else Secret(filled)


def logins(value: object) -> tuple[tuple[str, str], ...]:
    """Pairs of a URL pattern and "user:password"."""
    pairs = []
    for where, login in value.items() if isinstance(value, Mapping) else [("*", value)]:
        login = secret(":".join(map(str, login)) if isinstance(login, tuple | list) else login)
        if ":" not in login:
            raise ValueError("must look like user:password")
        pairs.append((pattern(where), login))
    return tuple(pairs)


def _named(separator: str, example: str) -> Reader:
    def read(value: object) -> tuple[str, ...]:
        lines = tuple(map(secret, lines_of(value, separator)))
        if not all(re.match(rf"[!#$%&'*+.^_`|~\w\[\]-]+ *{separator} *\S", line, re.ASCII) for line in lines):
            raise ValueError(f"must look like {example}")
        return lines

    return read


headers = _named(":", "'Name: value'")
cookies = _named("=", "name=value")


def headers_by_host(value: object) -> tuple[tuple[str, str], ...]:
    """Pairs of an origin and a header. A bare host is https alone, so that a token never travels in the clear."""
    wrong = ValueError("must look like 'github.com Authorization: Bearer ${TOKEN}'")
    items = value.items() if isinstance(value, Mapping) else listed(value)
    pairs: list[tuple[str, str]] = []
    for item in items:
        match item.split(maxsplit=1) if isinstance(item, str) else item:
            case [str(host), lines] if re.fullmatch(r"(https?://)?([\w.-]+|\[[\w:]+\])(:\d+)?/?", host):
                address = canonical(host if "://" in host else f"https://{host}")
            case _:
                address = None
        if not address:
            raise wrong
        pairs += ((origin_of(address), line) for line in headers(lines))
    return tuple(pairs)


def renames(value: object) -> tuple[tuple[str, str], ...]:
    example = "https://example.com=http://localhost:8000"
    return tuple((text(old), text(new)) for old, new in _pairs(value, lambda line: line.split("="), example))


def folder_to_make(value: object) -> str:
    return str(path_of(value if isinstance(value, os.PathLike) else text(value)))


def gradings(value: object) -> tuple[str, ...]:
    lines = tuple(map(text, lines_of(value, "=")))
    for line in lines:
        if not line.rpartition("=")[0].strip():
            raise ValueError(f"must look like broken-anchor=error, not {line!r}")
        one_of("error", "warning", "info")(line.rpartition("=")[2].strip())
    return lines


def _pairs(value: object, split: Callable[[str], list[str]], example: str) -> list[Any]:
    """In the order written: from a table, from pairs, or from lines as a flag takes them."""
    items = value.items() if isinstance(value, Mapping) else listed(value)
    pairs = [split(item) if isinstance(item, str) else item for item in items]
    for item, pair in zip(items, pairs, strict=True):
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise ValueError(f"must look like {example}, not {item!r}")
    return pairs


def kind(value: object) -> str:
    name: str = one_of("content", "archive", "pagination", "variant", "utility")(text(value).lower())
    return name


def named_patterns(read_name: Reader, example: str) -> Reader:
    """Pairs of a name and its URL patterns."""

    def read(value: object) -> tuple[tuple[str, tuple[str, ...]], ...]:
        pairs = _pairs(value, lambda line: line.split("=", 1), example)
        for name, patterns in pairs:
            if re.match(r"[/*]|re:|https?://", str(name)):
                raise ValueError(f"takes a name and then its patterns, as in {example}, but {name!r} comes first")
            if not all(isinstance(each, str | re.Pattern) for each in listed(patterns)):
                raise ValueError(f"must give {name} a pattern or a list of them, not {patterns!r}")
        return tuple((read_name(name), many(pattern)(patterns)) for name, patterns in pairs)

    return read


def parents(value: object) -> tuple[tuple[str, str], ...]:
    """Pairs of a URL pattern and the page that its pages lie under. Either may hold "=", so a space parts them."""
    pairs = _pairs(value, lambda line: line.rsplit(maxsplit=1), "'/posts/* /blog/'")
    for where, parent in pairs:
        if not isinstance(parent, str) or "*" in parent:
            raise ValueError(f"takes a pattern and then one page's URL, as in '/posts/* /blog/', not {where} {parent}")
    return tuple((pattern(where), text(parent)) for where, parent in pairs)


def selectors(value: object) -> tuple[tuple[str, str], ...]:
    """Pairs of a field's name and its selector."""
    pairs = [(text(name), text(each)) for name, each in _pairs(value, lambda line: line.split("=", 1), "price=.price")]
    names = [name for name, _ in pairs]
    for name in names:
        if not re.fullmatch(r"[^\W\d][\w-]*", name):
            raise ValueError(f"takes a one-word name and then a selector, as in price=.price, but {name!r} comes first")
        if names.count(name) > 1:
            raise ValueError(f"names {name} twice. Give each field a name of its own")
    return tuple(pairs)


def posts(value: object) -> tuple[tuple[str, str], ...]:
    """Pairs of a URL and its encoded form data."""
    pairs = list(value.items()) if isinstance(value, Mapping) else value
    if isinstance(pairs, list | tuple) and pairs and isinstance(pairs[0], str):
        pairs = [pairs]
    if not isinstance(pairs, list | tuple) or not all(isinstance(p, list | tuple) and len(p) == 2 for p in pairs):
        raise ValueError("must be a URL and its form data, such as /login 'user=me&password=${PASSWORD}'")
    return tuple((url_or_path(address), _form(data)) for address, data in pairs)


def _form(data: object) -> str:
    fields = data.items() if isinstance(data, Mapping) else parse_qsl(text(data), keep_blank_values=True)
    return urlencode([(name, _from_environment(str(value))) for name, value in fields])


def proxy(value: object) -> str:
    address = secret(value)
    address = address if "://" in address else f"http://{address}"
    if not re.match(r"(https?|socks4a?|socks5h?)://", address) or not canonical("http:" + address.partition(":")[2]):
        raise ValueError("must look like http://proxy.example:3128")
    return address
