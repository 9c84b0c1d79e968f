"""One cookie jar for every fetcher."""

import re
import time
from email.message import Message
from http.cookiejar import CookieJar, DefaultCookiePolicy
from pathlib import Path
from typing import Any
from urllib.request import Request

import webencodings

from sitegraph.errors import OptionError


class Jar:
    def __init__(self) -> None:
        # As in a browser, a cookie with no Domain is for its own host and not for subdomains.
        policy = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self._cookies = CookieJar(policy)

    def keep(self, url: str, set_cookie_lines: str) -> None:
        # Browsers take Domain=localhost, and ignore a date that they cannot read. This jar does neither.
        lines = re.sub(r"(?im); *domain=[^.;\n]*(?=;|$)", "", set_cookie_lines)
        lines = re.sub(r"(?i); *expires=(?![^;\n]*(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))[^;\n]*", "", lines)
        response: Any = _Response(lines)
        self._cookies.extract_cookies(response, Request(url))

    def header_for(self, url: str) -> str:
        request = Request(url)
        self._cookies.add_cookie_header(request)
        return request.get_header("Cookie", "")

    def load(self, path: Path, host: str) -> None:
        """Take the cookies of a cookies.txt, as curl and browser extensions write it."""
        try:
            text = webencodings.decode(path.read_bytes(), "utf-8")[0]
        except OSError as error:
            raise OptionError(f"Cannot read {path}: {error.strerror}. Check --cookie-file.") from None
        lines = (line.strip().removeprefix("#HttpOnly_") for line in text.splitlines())
        rows = [line.split("\t" if "\t" in line else None, 6) for line in lines]  # pasting turns tabs into spaces
        cookies = [row for row in rows if len(row) >= 6 and not row[0].startswith("#") and row[2].startswith("/")]
        if not cookies:
            raise OptionError(f"{path} holds no cookies. Export them in the Netscape cookies.txt format.")
        live = [cookie for cookie in cookies if not _has_expired(cookie[4])]
        of_site = [cookie for cookie in cookies if f".{host}".endswith("." + cookie[0].lstrip("."))]
        if of_site and all(_has_expired(cookie[4]) for cookie in of_site):
            raise OptionError(f"Every cookie for {host} in {path} has expired. Sign in, and export them again.")
        for domain, subdomains, folder, secure, _, name, *value in live:
            line = f"{name}={''.join(value)}; Path={folder}".encode().decode("latin-1")
            if subdomains.upper() == "TRUE":
                line += f"; Domain={domain}"
            if secure.upper() == "TRUE":
                line += "; Secure"
            self.keep(f"https://{domain.lstrip('.')}/", line)


def _has_expired(expires: str) -> bool:
    seconds = expires.partition(".")[0]
    return seconds.isdecimal() and 0 < int(seconds) < time.time()


class _Response:
    """As much of a urllib response as the standard cookie jar looks at."""

    def __init__(self, set_cookie_lines: str) -> None:
        self._headers = Message()
        for line in set_cookie_lines.split("\n"):
            self._headers["Set-Cookie"] = line

    def info(self) -> Message:
        return self._headers
