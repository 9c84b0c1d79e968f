"""Secrets that the user supplied are in URLs only on the wire. Everywhere else, a stand-in takes their place."""

import re
from urllib.parse import parse_qsl, quote

from sitegraph.masking import WITHHELD, is_secret, secrets_in
from sitegraph.options.table import HARMLESS_HEADERS, Options

_SHORTEST = 8  # characters; a shorter value may be an ordinary word or number too
_STAND_IN = re.compile(rf"{WITHHELD}(?:-\d+)?")


def without_given_secrets(start_url: str) -> str:
    """
    >>> without_given_secrets("https://example.com/?token=abc&lang=en&sig=xyz")
    'https://example.com/?token=WITHHELD&lang=en&sig=WITHHELD-2'
    """
    for number, (start, end) in reversed(list(enumerate(secrets_in(start_url)))):
        start_url = start_url[:start] + _stand_in(number) + start_url[end:]
    return start_url


class GivenSecrets:
    """Those in the start URL, and the credentials that a site might repeat in its links."""

    def __init__(self, start_url: str, options: Options) -> None:
        in_url = [start_url[start:end] for start, end in secrets_in(start_url)]
        credentials = [quote(value, safe="") for value in _credentials(options) if len(value) >= _SHORTEST]
        self._values = {_stand_in(number): value for number, value in enumerate(in_url + credentials)}
        self._stand_ins = {value.encode(): name.encode() for name, value in reversed(self._values.items())}
        either = b"|".join(map(re.escape, self._stand_ins))
        self._echo = re.compile(rb"((?:[?&;]|%3F|%26)([\w.-]{1,60})(?:=|%3D))(" + either + rb")(?![\w.~+-])")
        self._in_url = {value.encode() for value in in_url if len(value) >= _SHORTEST}

    def __bool__(self) -> bool:
        return bool(self._values)

    @property
    def values(self) -> list[str]:
        return list(self._values.values())

    def hide(self, served: bytes) -> bytes:
        def stand_in(echo: re.Match[bytes]) -> bytes:
            is_echo = echo[3] in self._in_url or is_secret(echo[2].decode(), echo[3].decode())
            return echo[1] + self._stand_ins[echo[3]] if is_echo else echo[0]

        return self._echo.sub(stand_in, served) if any(value in served for value in self._stand_ins) else served

    def restore(self, url: str) -> str:
        return _STAND_IN.sub(lambda name: self._values.get(name[0], name[0]), url)


def _stand_in(number: int) -> str:
    return f"{WITHHELD}-{number + 1}" if number else WITHHELD


def _credentials(options: Options) -> list[str]:
    private_headers = (line for line in options.header if not line.lower().startswith(HARMLESS_HEADERS))
    return [
        *(login.partition(":")[2] for _, login in options.auth),
        *(re.split(r"[\s:=]", line)[-1] for line in private_headers),
        *(pair.partition("=")[2].strip() for line in options.cookie for pair in line.split(";")),
        *(value for _, form in options.post for _, value in parse_qsl(form)),
    ]
