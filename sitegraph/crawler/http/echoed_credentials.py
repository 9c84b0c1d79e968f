"""The credentials that a page may repeat, and that its kept copy must not."""

import re
from base64 import b64decode
from contextlib import suppress
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, quote_plus, unquote

from sitegraph.crawler.http.credentials import Access
from sitegraph.crawler.http.user_session import own_headers
from sitegraph.fetch import Exchange
from sitegraph.masking import is_secret
from sitegraph.options.table import HARMLESS_HEADERS, Options

if TYPE_CHECKING:
    from requests import Session

_PUBLIC = (*HARMLESS_HEADERS, "user-agent:", "referer:", "if-", "host:")
# A shorter value is an ordinary word or number too, and to replace it would garble the page.
_SHORTEST, _SHORTEST_PASSWORD = 8, 4


def credentials_of(exchange: Exchange, access: Access, options: Options) -> tuple[str, ...]:
    """All that was given, sent or set, as a page might spell it. The longest comes first."""
    session = access.session
    headers = [*exchange.sent_headers.items(), *(own_headers(session).items() if session else ())]
    headers += (("cookie", line.partition(";")[0]) for line in exchange.headers.get("set-cookie", "").split("\n"))
    form = [pair for _, data in options.post for pair in parse_qsl(data)]
    passwords = [login.partition(":")[2] for _, login in options.auth]
    passwords += (value for name, value in form if is_secret(name, value))
    values = [*map(unquote, access.secrets.values), *(_of_session(session) if session else ())]
    for name, value in headers:
        if name.lower() == "cookie":
            values += (pair.partition("=")[2].strip(' "') for pair in value.split(";"))
        elif not f"{name.lower()}:".startswith(_PUBLIC):
            values += (value, value.rpartition(" ")[2])
            if value.startswith("Basic "):
                with suppress(ValueError):
                    passwords.append(b64decode(value[6:]).decode().partition(":")[2])
    secrets = {each for each in values if len(each) >= _SHORTEST}
    secrets.update(each for each in passwords if len(each) >= _SHORTEST_PASSWORD)
    spellings = {spell(each) for each in secrets for spell in (str, escape, quote, quote_plus, unquote, _in_json)}
    return tuple(sorted(spellings, key=lambda each: (-len(each), each)))


def _of_session(session: Session) -> list[str]:
    password = session.auth[1] if isinstance(session.auth, tuple) else getattr(session.auth, "password", "")
    parameters = session.params.values() if isinstance(session.params, dict) else ()
    return [str(each) for each in (password, *parameters, *(cookie.value for cookie in session.cookies))]


def _in_json(value: str) -> str:
    return re.sub(r'["\\/]', r"\\\g<0>", value)
