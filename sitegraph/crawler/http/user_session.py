"""What a caller's `requests.Session` means for the crawler's own policies."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import unquote

lazy import requests
lazy from requests import Request
lazy from requests.cookies import get_cookie_header
lazy from requests.utils import default_headers

from sitegraph.errors import OptionError
from sitegraph.options.table import HARMLESS_HEADERS, Options
from sitegraph.urls import NO_BASE_URL

if TYPE_CHECKING:
    from requests import Session


def with_settings_of(session: Session, options: Options) -> Options:
    if not isinstance(session, requests.Session):
        raise OptionError(f"session must be a requests.Session, not {type(session).__name__}.")
    if options.user_agent == Options.user_agent:  # robots.txt is read under the name that the site sees
        options = replace(options, user_agent=own_headers(session).get("User-Agent", options.user_agent))
    names = [*options.drop_param, *(unquote(parameter.partition("=")[0]) for parameter in _parameters(session))]
    return replace(options, drop_param=tuple(dict.fromkeys(names)))


def echoes_of(session: Session | None) -> re.Pattern[bytes] | None:
    """Finds the values of the session's parameters, which may be keys, where a page repeats them in its links."""
    pairs = [parameter.partition("=")[::2] for parameter in _parameters(session)] if session else []
    values = "|".join(f"(?<=[?&;]{re.escape(name)}=){re.escape(value)}" for name, value in pairs)
    return re.compile(rf"(?:{values})(?![\w%.~+-])".encode()) if pairs else None


def _parameters(session: Session) -> list[str]:
    """Each `name=value` that it adds to every URL."""
    url = Request("GET", NO_BASE_URL, params=session.params).prepare().url or ""
    return [parameter for parameter in url.partition("?")[2].split("&") if parameter]


def own_headers(session: Session) -> dict[str, str]:
    """Those that a new session would not have."""
    usual = default_headers()
    own = ((name, value) for name, value in session.headers.items() if value and value != usual.get(name))
    return {name.title(): value.decode("latin-1") if isinstance(value, bytes) else value for name, value in own}


def has_credentials(session: Session) -> bool:
    names = (f"{name.lower()}:" for name in own_headers(session) if name != "User-Agent")
    has_secret_header = not all(name.startswith(HARMLESS_HEADERS) for name in names)
    return bool(session.auth or session.cert or session.cookies or session.params or has_secret_header)


def cookies_for(session: Session, url: str) -> str:
    return get_cookie_header(session.cookies, Request("GET", url)) or ""  # type: ignore[arg-type]
