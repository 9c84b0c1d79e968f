"""What each request carries, so that credentials go only to the site that they were given for."""

from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING

from sitegraph.crawler.http import user_session
from sitegraph.crawler.http.given_secrets import GivenSecrets
from sitegraph.fetch import Exchange, environment
from sitegraph.options.table import Options
from sitegraph.urls import NO_BASE_URL, canonical, compile_patterns, host_of, origin_of, spellings_of
lazy from sitegraph.crawler.http.cookies import Jar  # slow to import, and most sites need none

if TYPE_CHECKING:
    from requests import Session


_LONGEST_REFERRER = 4096  # Referrer Policy §8.3


class Access:
    def __init__(self, options: Options, start_url: str, session: Session | None = None) -> None:
        origin = origin_of(start_url)
        self.session, self.secrets = session, GivenSecrets(start_url, options)
        self._keeps_cookies, self._renders = options.cookies, options.render
        self._given_for = origin
        self._trusted = {origin}
        self._public = {
            "User-Agent": _for_the_wire(options.user_agent),
            "Accept": "text/html,*/*;q=0.8",
            "Accept-Language": "*",
        }
        named = (_for_the_wire(line).partition(":") for line in options.header)
        # The session sends its own headers, and only `header` outranks them.
        theirs = user_session.own_headers(session) if session else {}
        usual = {name: value for name, value in self._public.items() if name == "User-Agent" or name not in theirs}
        self._private = usual | {name.strip().title(): value.strip() for name, _, value in named}
        self._has_own_referrer = "Referer" in theirs or "Referer" in self._private
        lines = [theirs.get("Cookie", ""), self._private.pop("Cookie", ""), *map(_for_the_wire, options.cookie)]
        self._given_cookies = _cookies_in("; ".join(lines))

        logins = options.auth
        may_use_netrc = not session or (session.trust_env and not user_session.has_credentials(session))
        has_login = bool(logins) or "Authorization" in self._private
        if may_use_netrc and not has_login and (login := environment.netrc_login(origin)):
            logins = (("*", ":".join(login)),)
        self._logins = [
            (origin_named_by(where), compile_patterns([where]), "Basic " + b64encode(login.encode()).decode())
            for where, login in sorted(logins, key=lambda pair: -len(pair[0]))  # the most exact first
        ]
        has_session_login = session is not None and user_session.has_credentials(session)
        self.is_signed_in = options.has_credentials or bool(logins or self.secrets) or has_session_login

        #: Once it is set, a crawl that is not signed in sees each page as a visitor does who comes from this one.
        self.start_page = ""
        self._jar: Jar | None = None  # the site's cookies, which every request to it carries
        self._set_by: dict[tuple[str, bool], str] = {}  # the other cookies, by URL and whether that is the site's
        if options.cookie_file:
            self._jar = _new_jar()
            self._jar.load(Path(options.cookie_file), host_of(origin))

    def follow_root(self, origin: str) -> None:
        """The start URL led here. Credentials follow only to the same site, and never down to http."""
        is_downgrade = self._given_for.startswith("https:") and origin.startswith("http:")
        if origin in spellings_of(self._given_for) and not is_downgrade:
            self._trusted.add(origin)

    def is_trusted(self, url: str) -> bool:
        return origin_of(url) in self._trusted

    def has_login_for(self, url: str) -> bool:
        """Whether `auth` names this URL's host."""
        return any(origin == origin_of(url) for origin, _, _ in self._logins)

    def headers_for(
        self, url: str, origin: str, on_site: bool, referrer: str, came_through: tuple[str, ...]
    ) -> dict[str, str]:
        is_trusted = origin in self._trusted
        headers = self._private if is_trusted else self._public
        for named_origin, pattern, login in self._logins:
            if (origin == named_origin if named_origin else is_trusted) and pattern.search(url):
                headers = headers | {"Authorization": login}
                break
        if referrer and not (is_trusted and self._has_own_referrer) and (shown := _referrer_for(origin, referrer)):
            headers = headers | {"Referer": shown}
        kept = self._jar.header_for(url) if on_site and self._jar else ""
        if came_through:
            kept = "; ".join((_cookies_in(kept) | _cookies_in(self._brought(url, on_site, came_through))).values())
        if is_trusted and (self._given_cookies or self.session):
            theirs = _cookies_in(user_session.cookies_for(self.session, url)) if self.session else {}
            # A server that renews a cookie expects its new value.
            kept = "; ".join((theirs | self._given_cookies | _cookies_in(kept)).values())
        return headers | {"Cookie": kept} if kept else headers

    def keep_cookies(self, exchange: Exchange, on_site: bool, are_shared: bool) -> bool:
        """Whether the response set cookies that all later requests to the site will carry."""
        if not self._keeps_cookies or not (lines := exchange.headers.get("set-cookie")):
            return False
        if on_site and (are_shared or self.is_signed_in or self.start_page in ("", exchange.url)):
            self._jar = self._jar or _new_jar()
            self._jar.keep(exchange.url, lines)
            return True
        if "location" in exchange.headers or self._renders:
            self._set_by[canonical(exchange.url) or exchange.url, on_site] = lines
        return False

    def has_cookies_from(self, url: str) -> bool:
        return (url, True) in self._set_by or (url, False) in self._set_by

    def _brought(self, url: str, on_site: bool, came_through: tuple[str, ...]) -> str:
        # Cookies disregard ports and reach across a domain, so the site's and other sites' are kept apart.
        setters = [hop for hop in came_through if (hop, on_site) in self._set_by]
        if not setters:
            return ""
        jar = _new_jar()
        for hop in setters:
            jar.keep(hop, self._set_by[hop, on_site])
        return jar.header_for(url)


def _new_jar() -> Jar:
    return Jar()


def _referrer_for(origin: str, page: str) -> str:
    """By strict-origin-when-cross-origin, which is the browsers' default policy."""
    if page.startswith(NO_BASE_URL) or (page.startswith("https:") and origin.startswith("http:")):
        return ""
    is_whole = page.startswith(origin + "/") and len(page) <= _LONGEST_REFERRER
    return page if is_whole else origin_of(page) + "/"


def _for_the_wire(text: str) -> str:
    return text.encode().decode("latin-1")


def _cookies_in(header: str) -> dict[str, str]:
    return {pair.partition("=")[0].strip(): pair.strip() for pair in header.split(";") if pair.strip()}


def origin_named_by(pattern: str) -> str | None:
    url = canonical(pattern.removesuffix("$").rstrip("*"))
    return origin_of(url) if url else None
