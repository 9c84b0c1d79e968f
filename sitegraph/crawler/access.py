"""What each request carries, so that credentials go only to the site that they were given for."""

from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING

from sitegraph.crawler import sessions
from sitegraph.crawler.options import Options
from sitegraph.fetch import Exchange, environment
from sitegraph.urls import canonical, compile_patterns, origin_of, spellings_of

if TYPE_CHECKING:
    from requests import Session

    from sitegraph.crawler.cookies import Jar


class Access:
    def __init__(self, options: Options, origin: str, session: "Session | None" = None) -> None:
        self.session = session
        self._keeps_cookies = options.cookies
        self._given_for = origin
        self._trusted = {origin}
        self._public = {"User-Agent": _for_the_wire(options.user_agent), "Accept": "text/html,*/*;q=0.8"}
        named = (_for_the_wire(line).partition(":") for line in options.header)
        # The session sends its own headers, and only `header` outranks them.
        theirs = sessions.own_headers(session) if session else {}
        usual = {name: value for name, value in self._public.items() if name == "User-Agent" or name not in theirs}
        self._private = usual | {name.strip().title(): value.strip() for name, _, value in named}
        lines = [theirs.get("Cookie", ""), self._private.pop("Cookie", ""), *map(_for_the_wire, options.cookie)]
        self._given_cookies = _cookies_in("; ".join(lines))

        logins = options.auth
        may_use_netrc = not session or (session.trust_env and not sessions.has_credentials(session))
        has_login = bool(logins) or "Authorization" in self._private
        if may_use_netrc and not has_login and (login := environment.netrc_login(origin)):
            logins = (("*", ":".join(login)),)
        self._logins = [
            (origin_named_by(where), compile_patterns([where]), "Basic " + b64encode(login.encode()).decode())
            for where, login in sorted(logins, key=lambda pair: -len(pair[0]))  # the most exact first
        ]
        self.is_signed_in = options.has_credentials or bool(logins or (session and sessions.has_credentials(session)))

        # Cookies disregard ports and reach across a domain, so other sites get a jar of their own.
        self._jars: dict[bool, Jar] = {}
        if options.cookie_file:
            self._jar(on_site=True).load(Path(options.cookie_file))

    def follow_root(self, origin: str) -> None:
        """The start URL led here. Credentials follow only to the same site, and never down to http."""
        is_downgrade = self._given_for.startswith("https:") and origin.startswith("http:")
        if origin in spellings_of(self._given_for) and not is_downgrade:
            self._trusted.add(origin)

    def is_trusted(self, url: str) -> bool:
        return origin_of(url) in self._trusted

    def headers_for(self, url: str, origin: str, on_site: bool) -> dict[str, str]:
        is_trusted = origin in self._trusted
        headers = self._private if is_trusted else self._public
        for named_origin, pattern, login in self._logins:
            if (origin == named_origin if named_origin else is_trusted) and pattern.search(url):
                headers = headers | {"Authorization": login}
                break
        kept = self._jars[on_site].header_for(url) if on_site in self._jars else ""
        if is_trusted and (self._given_cookies or self.session):
            theirs = _cookies_in(sessions.cookies_for(self.session, url)) if self.session else {}
            # A server that renews a cookie expects its new value.
            kept = "; ".join((theirs | self._given_cookies | _cookies_in(kept)).values())
        return headers | {"Cookie": kept} if kept else headers

    def keep_cookies(self, exchange: Exchange, on_site: bool) -> None:
        if self._keeps_cookies and "set-cookie" in exchange.headers:
            self._jar(on_site).keep(exchange.url, exchange.headers["set-cookie"])

    def _jar(self, on_site: bool) -> "Jar":
        from sitegraph.crawler.cookies import Jar  # slow to import, and most sites need none

        if on_site not in self._jars:
            self._jars[on_site] = Jar()
        return self._jars[on_site]


def _for_the_wire(text: str) -> str:
    return text.encode().decode("latin-1")


def _cookies_in(header: str) -> dict[str, str]:
    return {pair.partition("=")[0].strip(): pair.strip() for pair in header.split(";") if pair.strip()}


def origin_named_by(pattern: str) -> str | None:
    url = canonical(pattern.removesuffix("$").rstrip("*"))
    return origin_of(url) if url else None
