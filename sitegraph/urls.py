"""Canonical URLs, which are the identities of pages, and the scope that says which are ours."""

import re
import unicodedata
from collections.abc import Iterable
from enum import Enum
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from ada_url import join_url
lazy from publicsuffixlist import PublicSuffixList

NO_BASE_URL = "http://site.invalid/"  # for a folder; by RFC 2606 it can never be a real site's

_LONGEST_URL = 2 * 1024 * 1024  # as in Chromium
_SESSION = r"jsessionid|phpsessid|aspsessionid\w*|cfid|cftoken|oscsid|zenid|s(?:ession_?)?id(?==[\da-z]{26})"
TRACKING = (
    r"utm_\w*|gclid|gclsrc|gbraid|wbraid|gad_source|dclid|fbclid|msclkid|yclid|twclid|ttclid|igshid|srsltid"
    r"|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|__hstc|__hssc|__hsfp|mkt_tok"
)
_NOISE_PARAMETER = re.compile(rf"(?:{TRACKING}|{_SESSION})(?:=|$)", re.I)
_PATH_SESSION = re.compile(r";jsessionid=[^/;]*", re.I)
_SECRET = re.compile(rf"(?<=//)[^/?#]*@|(?<=[?&;])(?:{_SESSION})=[^&#?]*", re.I)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_STRAY_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_INDEX_FILE = re.compile(r"(?<=/)(?:index|default)\.(?:x?html?|php|aspx?|jsp)$", re.I)
_EXTENSION = re.compile(r"\.[a-zA-Z]\w*$")
_NOT_HTML = re.compile(
    r"\.(?:pdf|png|jpe?g|gif|svg|webp|avif|ico|css|js|json|txt|csv|xml|rss|zip|gz|tgz|bz2|xz|7z|dmg|exe"
    r"|mp[34]|webm|mov|wav|woff2?|docx?|xlsx?|pptx?|epub|ics|chm|webmanifest)$",
    re.I,
)


class QueryRule(NamedTuple):
    """Which query parameters a crawl drops, besides those for tracking and sessions, and which URLs it maps."""

    drop: tuple[str, ...] = ()  # names, in which `*` stands for anything
    map: tuple[tuple[str, str], ...] = ()  # URLs of folders, each with the one that takes its place

    @classmethod
    def of(cls, query: str, drop_param: Iterable[str], map: tuple[tuple[str, str], ...] = ()) -> QueryRule:
        """From the controls of these names."""
        return cls(("*",) if query == "drop" else tuple(drop_param), map)

    def keeps(self, parameter: str) -> bool:
        name = unquote(parameter.partition("=")[0])
        return not _NOISE_PARAMETER.match(parameter) and not any(
            name == pattern or fnmatchcase(name, pattern) for pattern in self.drop
        )


def canonical(href: str, base: str = "", rule: QueryRule = QueryRule()) -> str | None:  # noqa: B008
    """The canonical URL that `href` leads to, or None if it leads to no web page.

    >>> canonical("../b c?utm_source=x&id=%7e#top", "HTTP://me:secret@Example.com:80/a/")
    'http://example.com/b%20c?id=~'
    """
    try:
        url = join_url(base or "about:blank", href).partition("#")[0]
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")) or len(url) > _LONGEST_URL:
        return None
    if "@" in url:
        scheme, _, authority, rest = url.split("/", 3)
        url = f"{scheme}//{authority.rpartition('@')[2]}/{rest}"
    if "%" in url:
        url = "".join(map(_with_plain_escapes, re.split("([/?&])", url)))  # any part may yet be dropped
    address, mark, query = url.partition("?")
    if ";" in address and (bare := _PATH_SESSION.sub("", address)) != address:
        return canonical(bare + mark + query, rule=rule)  # "..;jsessionid=1" has become a dot segment
    for old, new in rule.map:
        if (address + "/").startswith(old):
            address = new + address[len(old) :]
            break
    if not mark:
        return address
    kept = [parameter for parameter in query.split("&") if rule.keeps(parameter)]
    return f"{address}?{'&'.join(kept)}" if kept else address


def prefix_named_by(typed: str, site: str) -> str | None:
    """A side of `--map` as a folder's URL. It is a URL, a host, or a path on the `site`."""
    is_bare_host = "://" not in typed and not typed.startswith("/")
    url = canonical("//" + typed if is_bare_host else typed, site)
    return url and url.removesuffix("/") + "/"


def _with_plain_escapes(part: str) -> str:
    # Next to a stray `%`, decoding could spell a new escape: "%%34%31" is not "%41".
    return _ESCAPE.sub(_upper if _STRAY_PERCENT.search(part) else _simplest, part)


def _upper(escape: re.Match[str]) -> str:
    return escape[0].upper()


def _simplest(escape: re.Match[str]) -> str:
    char = chr(int(escape[0][1:], 16))
    return char if _UNRESERVED.match(char) else escape[0].upper()


def without_secrets(href: str) -> str:
    """An href as written, less any password or session id."""
    return _SECRET.sub("", href)


def as_written(href: str, base: str) -> str:
    """The address that a browser would ask for: nothing dropped but the fragment and any password."""
    return re.sub(r"^(\w+://)[^/]*@", r"\1", join_url(base, href).partition("#")[0])


def escape_bytes(raw: bytes) -> str:
    """A URL from a header, with its non-ASCII bytes escaped as they stand."""
    return quote(raw, safe=bytes(range(32, 127)))


def origin_of(url: str) -> str:
    """Scheme, host and port of a canonical URL."""
    return url[: url.index("/", 8)]


def path_of(url: str) -> str:
    """Path and query of a canonical URL."""
    return url[url.index("/", 8) :]


def host_of(url: str) -> str:
    """The host of a canonical URL or an origin, without port or brackets."""
    authority = url.split("/", 3)[2]
    return authority[1 : authority.index("]")] if authority[0] == "[" else authority.partition(":")[0]


def folder_of(url: str) -> str:
    """A canonical URL up to the last slash of its path."""
    return url[: url.partition("?")[0].rindex("/") + 1]


def folders_above(url: str) -> list[str]:
    """The folder of a canonical URL, its parent, and so on up to the root."""
    return _ancestry(folder_of(url))


@lru_cache(maxsize=1024)
def _ancestry(folder: str) -> list[str]:
    root = len(origin_of(folder))
    return [folder[: end + 1] for end in range(len(folder) - 1, root - 1, -1) if folder[end] == "/"]


def own_folder(url: str) -> str:
    """The folder that a page is the head of: `/blog/` for `/blog`, `/blog.html` and `/blog/index.html`."""
    stem = stem_of(url)
    return stem if stem.endswith("/") else _EXTENSION.sub("", stem) + "/"


def stem_of(url: str) -> str:
    """What aliases have in common: the URL less its query and any final `index.html`."""
    return _INDEX_FILE.sub("", url.partition("?")[0])


def loose_spelling(url: str) -> str:
    """The path less all that a lenient server overlooks: case, escapes, spare slashes and a page's ending.

    >>> loose_spelling("http://a.example/Docs//guide.html"), loose_spelling("http://a.example/docs/guide/?x")
    ('docs/guide', 'docs/guide')
    """
    path = unicodedata.normalize("NFC", unquote(path_of(stem_of(url)))).casefold()
    return re.sub(r"\.(?:x?html?|php|aspx?|jsp)$", "", "/".join(filter(None, path.split("/"))))


def as_uri(url: str) -> str:
    """With the escapes that RFC 3986 demands and browsers leave out, as of `[`, `|` and a stray `%`."""
    return origin_of(url) + quote(_STRAY_PERCENT.sub("%25", path_of(url)), safe="%/?:@!$&'()*+,;=")


def could_be_page(url: str) -> bool:
    """False if the URL's ending names another kind of file. Only for URLs that were never answered."""
    return not _NOT_HTML.search(url.partition("?")[0])


def spellings_of(origin: str) -> set[str]:
    """The origins that people write for one site: http or https, with or without www."""
    authority = origin.partition("//")[2].removeprefix("www.")
    return {f"{scheme}://{www}{authority}" for scheme in ("http", "https") for www in ("", "www.")}


def compile_patterns(patterns: Iterable[str]) -> re.Pattern[str]:
    """One expression to `search` URLs for any of these patterns.

    As in robots.txt, `*` is any run of characters and a final `$` is the end. A pattern that starts
    with `/` or a scheme matches from there; any other matches anywhere. `re:` starts a regular expression.
    """
    return re.compile("|".join(f"(?:{_expression(pattern)})" for pattern in patterns) or "(?!)")


def _expression(pattern: str) -> str:
    if pattern.startswith("re:"):
        flags = re.match(r"\(\?(\w+)\)", pattern[3:])  # global flags are only allowed at the very start
        return f"(?{flags[1]}:{pattern[3 + flags.end() :]})" if flags else pattern[3:]
    escaped = _ESCAPE.sub(_simplest, quote(pattern.removesuffix("$"), safe=bytes(range(33, 127))))
    start = "^https?://[^/]+" if pattern[0] == "/" else "^" if re.match("https?://", pattern) else ""
    return start + ".*".join(map(re.escape, escaped.lstrip("*").split("*"))) + ("$" if pattern.endswith("$") else "")


class Place(Enum):
    INSIDE = "inside"  # read
    NEARBY = "nearby"  # on the site, but only checked
    EXTERNAL = "external"


class Scope(NamedTuple):
    """Which URLs a crawl reads, and which belong to the site at all."""

    prefix: str  # a canonical URL that names a folder
    spellings: frozenset[str]  # every origin of the site
    reach: str = "host"  # path, host, domain or any; "folder" for a site on disk

    @property
    def origin(self) -> str:
        return origin_of(self.prefix)

    def place(self, url: str) -> Place:
        # Hosts that drop final slashes serve the folder's own page without one.
        if url.startswith(self.prefix) or url == self.prefix[:-1]:
            return Place.INSIDE
        if origin_of(url) in self.spellings:
            is_ours = self.reach != "folder" or self.respell(url).startswith(self.prefix)
            return Place.NEARBY if is_ours else Place.EXTERNAL
        if self.reach == "any" or (self.reach == "domain" and _domain(host_of(url)) == _domain(host_of(self.prefix))):
            return Place.INSIDE
        return Place.EXTERNAL

    def respell(self, url: str) -> str:
        """The URL under the site's own origin, if it is written with another of its spellings."""
        return self.origin + path_of(url) if origin_of(url) in self.spellings else url

    def short(self, url: str) -> str:
        """A URL as a person reads it: unescaped, and only the path if it is on the site's origin."""
        text = path_of(url) if url.startswith(self.origin + "/") else url
        return re.sub("(?:%[89A-F][0-9A-F])+", _readable, text)


def _readable(escapes: re.Match[str]) -> str:
    text = unquote(escapes[0])
    return text if text.isprintable() and "\ufffd" not in text else escapes[0]


@cache
def _domain(host: str) -> str:
    return host if is_ip_address(host) else _public_suffixes().privatesuffix(host) or host


@cache
def _public_suffixes() -> Any:
    return PublicSuffixList()


def is_ip_address(host: str) -> bool:
    """Of a host without its port."""
    return ":" in host or host.replace(".", "").isdigit()
