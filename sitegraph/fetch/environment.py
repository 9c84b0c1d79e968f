"""Proxy, CA and netrc settings, as requests reads them from the environment or from the caller's session."""

import os
import sys
from pathlib import Path

lazy from requests import Session
lazy from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_environ_proxies, get_netrc_auth, select_proxy


def proxy_for(origin: str, session: Session | None) -> str:
    # Importing requests takes longer than a small crawl, so it is asked only if it could say something.
    has_system_settings = sys.platform in ("darwin", "win32")
    if not session and not has_system_settings and not any(name.lower().endswith("_proxy") for name in os.environ):
        return ""
    if session and ((own := select_proxy(origin, session.proxies)) is not None or not session.trust_env):
        return own or ""
    return select_proxy(origin, get_environ_proxies(origin)) or ""


def trusted_certificates(session: Session | None) -> str | None:
    """None if the session verifies nothing."""
    with Session() as plain:
        session = session or plain
        chosen = session.merge_environment_settings("https://", {}, None, session.verify, None)["verify"]
    return DEFAULT_CA_BUNDLE_PATH if chosen is True else os.fspath(chosen) if chosen else None


def netrc_login(origin: str) -> tuple[str, str] | None:
    if "NETRC" not in os.environ and not any(Path(f"~/{c}netrc").expanduser().exists() for c in "._"):
        return None
    login = get_netrc_auth(origin)
    # A `default` entry answers for any host, so it was not given for this one.
    return None if login == get_netrc_auth("http://no-entry.invalid") else login
