"""Every control of a crawl, declared once for the command line, Python, config files and the docs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from sitegraph.errors import OptionError
from sitegraph.options import cover
from sitegraph.options import values as v
from sitegraph.version import __version__
from sitegraph.words import did_you_mean, one_line


class Control(NamedTuple):
    group: str
    read: v.Reader
    value_name: str  # empty for a switch
    help: str
    shapes: bool  # it decides what a page's record holds, so it cannot change part-way through a crawl


def _in_group(group: str) -> Any:
    def control(default: object, read: v.Reader, value_name: str, help: str, *, shapes: bool = False) -> Any:
        return field(default=default, metadata={"control": Control(group, read, value_name, help, shapes)})

    return control


_scope, _limit, _manner, _access, _content, _audit, _cover, _engine = map(
    _in_group, ("Scope", "Limits", "Politeness", "Access", "Content", "Audit", "Report", "Engine")
)
_patterns = v.many(v.pattern)
NEVER_SAVED = {"auth", "cookie", "cookie_file", "post", "external_header", "link_cache"}
NEVER_SAVED |= {"scheduler", "browser"}  # these get the pages
HARMLESS_HEADERS = ("accept", "cache-control", "pragma", "from:", "dnt:")


# fmt: off
@dataclass(frozen=True, repr=False)  # no repr: it would show secrets
class Options:
    scope: str | None = _scope(
        None, v.optional(v.one_of("path", "host", "domain", "any")), "path|host|domain|any",
        "what to crawl (default: the host, or the folder if the start URL ends in one)", shapes=True)
    scope_prefix: str | None = _scope(
        None, v.optional(v.url_or_path), "URL", "read only this folder, wherever the crawl starts", shapes=True)
    base_url: str | None = _scope(
        None, v.optional(v.url), "URL",
        "where a folder is published (default: from its canonical links or XML sitemap)", shapes=True)
    host: str | None = _scope(
        None, v.optional(v.one_of("netlify", "cloudflare", "vercel", "github", "plain")), "NAME",
        "serve a folder as netlify, cloudflare, vercel, github or a plain host would (default: by its files)",
        shapes=True)
    include: tuple[str, ...] = _scope(
        (), _patterns, "PATTERN", "request only the pages that match one of these", shapes=True)
    exclude: tuple[str, ...] = _scope((), _patterns, "PATTERN", "never request URLs that match", shapes=True)
    prefer: tuple[str, ...] = _scope(
        (), _patterns, "PATTERN", "fetch URLs that match first; the earlier pattern wins")
    query: str = _scope(
        "keep", v.one_of("keep", "drop"), "keep|drop", "whether query strings are part of a URL", shapes=True)
    drop_param: tuple[str, ...] = _scope(
        (), v.words, "NAME", "drop this query parameter from every URL; * matches anything", shapes=True)
    external: bool = _scope(False, v.switch, "", "check links to other hosts, once each, without crawling them")
    remember: float | None = _scope(
        86400, v.optional(v.duration), "TIME", "seconds before a working external link is checked again, or none")
    link_cache: str | None = _scope(
        None, v.optional(v.folder_to_make), "FOLDER",
        "remember working external links here (default: .sitegraph/cache, if the crawl is saved)")
    map: tuple[tuple[str, str], ...] = _scope(
        (), v.renames, "OLD=NEW", "treat URLs under OLD as under NEW, such as production's on a preview", shapes=True)

    depth: int | None = _limit(None, v.optional(v.whole(0)), "N", "read pages up to N clicks from the start")
    check_beyond: bool = _limit(True, v.switch, "", "make no request for pages past --depth")
    max_pages: int = _limit(100_000, v.whole(1), "N", "stop after this many pages")
    max_time: float | None = _limit(None, v.optional(v.duration), "TIME", "stop after this long, such as 10m")
    max_traffic: int | None = _limit(
        None, v.optional(v.size), "SIZE", "stop after receiving this much, such as 500MB")
    max_size: int = _limit(32_000_000, v.size, "SIZE", "read at most this many bytes of one body, decoded")
    max_redirects: int = _limit(
        10, v.whole(0, 100), "N", "follow at most this many redirects in a row", shapes=True)
    connect_timeout: float = _limit(5, v.duration, "TIME", "seconds to wait for a connection")
    idle_timeout: float | None = _limit(
        None, v.optional(v.duration), "TIME", "seconds to wait while nothing arrives (default: --timeout)")
    timeout: float = _limit(30, v.duration, "TIME", "seconds for one whole request")
    retries: int = _limit(2, v.whole(0, 10), "N", "retries after a temporary failure")
    concurrency: int = _limit(8, v.whole(1, 256), "N", "requests at once to one host, at most")
    rate: float | None = _limit(None, v.optional(v.rate), "N", "requests a second to one host, at most")
    trap_guards: bool = _limit(True, v.switch, "", "read every URL variant, utility page and crawler trap")

    user_agent: str = _manner(
        f"sitegraph/{__version__}", v.text, "TEXT", "the User-Agent to send, which also picks the robots.txt rules")
    ignore_robots: bool = _manner(False, v.switch, "", "disregard the rules and Crawl-delay of robots.txt")
    obey_nofollow: bool = _manner(
        False, v.switch, "", "do not follow links marked nofollow by rel, meta tag or header", shapes=True)

    auth: tuple[tuple[str, str], ...] = _access(
        (), v.logins, "USER:PASSWORD", "HTTP Basic credentials for the site")
    header: tuple[str, ...] = _access((), v.headers, "'NAME: VALUE'", "send this header to the site")
    external_header: tuple[tuple[str, str], ...] = _access(
        (), v.headers_by_host, "'HOST NAME: VALUE'", "send this header when checking links to that host")
    cookie: tuple[str, ...] = _access((), v.cookies, "NAME=VALUE", "send this cookie to the site")
    cookie_file: str | None = _access(None, v.optional(v.file), "FILE", "take the site's cookies from a cookies.txt")
    cookies: bool = _access(True, v.switch, "", "do not keep the cookies that servers set")
    post: tuple[tuple[str, str], ...] = _access(
        (), v.posts, "URL DATA", "sign in by sending this form data to this URL before the crawl")
    proxy: str | None = _access(
        None, v.optional(v.proxy), "URL", "send requests through this proxy (default: from the environment)")
    ca_file: str | None = _access(None, v.optional(v.file), "FILE", "trust the certificates in this PEM file")
    insecure: bool = _access(False, v.switch, "", "accept any certificate")

    search_types: tuple[str, ...] = _content(
        ("text/html", "application/xhtml+xml", "text/css"), v.content_types, "TYPES",
        "content types to search for links", shapes=True)
    download_types: tuple[str, ...] | None = _content(
        None, v.optional(v.content_types), "TYPES",
        "content types to download whole (default: those searched)", shapes=True)
    link: tuple[str, ...] = _content(
        (), v.many(v.link_rule), "TAG:ATTRIBUTE[=KIND]", "count this attribute as a link", shapes=True)
    ignore_link: tuple[str, ...] = _content(
        (), v.many(v.link_rule), "TAG:ATTRIBUTE", "do not count this attribute as a link", shapes=True)
    assets: bool = _content(True, v.switch, "", "do not check images, scripts, styles and media")
    guess_urls: bool = _content(
        False, v.switch, "", "also try what looks like a URL in scripts and text", shapes=True)
    render: bool = _content(
        False, v.switch, "", "run each page's scripts in headless Chromium before reading it; much slower", shapes=True)
    urls: tuple[str, ...] = _content(
        (), v.many(v.file), "FILE", "also fetch the URLs in this list, export, XML sitemap or server log")
    markup: bool = _content(False, v.switch, "", "check each page's HTML for parse errors; much slower", shapes=True)
    keep_text: bool = _content(
        False, v.switch, "", "extract each page's text during the crawl, and check for thin pages", shapes=True)
    field: tuple[tuple[str, str], ...] = _content(
        (), v.selectors, "NAME=SELECTOR", "add a column of what this CSS, //XPATH or re:REGEX finds in each page")
    keep_pages: bool | None = _content(
        None, v.switch, "", "keep each page's HTML, to read more of it later (default: unless signed in)")

    ignore: tuple[str, ...] = _audit(
        (), v.many(v.text), "'CHECK PATTERN'", "leave out this check's findings at these URLs; give one or both")
    severity: tuple[str, ...] = _audit(
        (), v.gradings, "'CHECK PATTERN=LEVEL'", "grade those findings as error, warning or info (a note)")
    click_goal: int = _audit(3, v.whole(1), "N", "call a page deep if it takes more clicks than this")
    structure: bool = _audit(
        False, v.switch, "", "add link scores, bottlenecks and suggested links to the summary and the JSON")
    kinds: tuple[tuple[str, tuple[str, ...]], ...] = _audit(
        (), v.named_patterns(v.kind, "archive=/topics/*"), "KIND=PATTERN",
        "count the pages that match as content, archive, pagination, variant or utility")
    segments: tuple[tuple[str, tuple[str, ...]], ...] = _audit(
        (), v.named_patterns(v.text, "recipes=/cook/*"), "NAME=PATTERN", "put the pages that match in this segment")
    parents: tuple[tuple[str, str], ...] = _audit(
        (), v.parents, "'PATTERN URL'", "place the pages that match under this page")
    sources: str | None = _audit(
        None, v.optional(v.folder), "FOLDER",
        "name each link's line in these source files (default: beside the generator's config)")

    client: str | None = _cover(None, v.optional(v.text), "NAME", "whom the HTML report is for")
    author: str | None = _cover(None, v.optional(v.text), "NAME", "who made it")
    logo: str | None = _cover(
        None, v.optional(cover.logo), "FILE", "show this PNG, JPEG, GIF, WebP or SVG in it, of up to 1 MB")
    introduction: str | None = _cover(None, v.optional(cover.introduction), "TEXT", "begin it with this Markdown")
    introduction_file: str | None = _cover(
        None, v.optional(cover.introduction_file), "FILE", "or with this .md or .txt file, after any such text")

    workers: int | None = _engine(
        None, v.optional(v.whole(0, 60)), "N", "parsing processes (default: to suit the site and the machine)")
    scheduler: str | None = _engine(
        None, v.optional(v.text), "ADDRESS", "run the workers' tasks on the Dask cluster that has this scheduler")
    browser: str | None = _engine(
        None, v.optional(v.program), "PROGRAM", "the Chromium or Chrome for --render (default: one that is found)")
    http: str = _engine("curl", v.one_of("curl", "requests"), "curl|requests", "the HTTP library")
    parser: str = _engine("turbohtml", v.one_of("turbohtml", "html5lib"), "turbohtml|html5lib", "the HTML parser")
    # fmt: on

    @classmethod
    def read(cls, given: Mapping[str, object]) -> Self:
        """Options from controls as a user gives them."""
        options = cls(**{name: read_control(name, value) for name, value in given.items()})
        if options.scope == "any" and options.depth is None and "max_pages" not in given:
            raise OptionError("--scope any would crawl the whole web. Add --depth or --max-pages.")
        if options.post and not options.cookies:
            raise OptionError("--post signs in by a cookie, which --no-cookies would throw away. Drop one of them.")
        return options

    @property
    def has_credentials(self) -> bool:
        return bool(self.auth or self.cookie or self.cookie_file or self.post or self.has_private_headers)

    @property
    def has_private_headers(self) -> bool:
        return self.header != self._public_headers

    @property
    def _public_headers(self) -> tuple[str, ...]:
        return tuple(line for line in self.header if line.lower().startswith(HARMLESS_HEADERS))

    def without_secrets(self) -> Self:
        """As a crawl keeps them."""
        scheme, _, address = (self.proxy or "").partition("://")
        headers = tuple(line for line in self._public_headers if not isinstance(line, v.Secret))
        proxy = self.proxy and f"{scheme}://{address.split('@')[-1]}"
        return replace(self, header=headers, proxy=proxy, **{name: DEFAULTS[name] for name in NEVER_SAVED})

    def without_cover(self) -> Self:
        """As a file keeps them. It may be passed on, or be a stranger's, so it names no client and no logo."""
        return replace(self, **{name: DEFAULTS[name] for name in COVER_CONTROLS})

    def changed(self) -> dict[str, Any]:
        """Those that differ from their defaults. With --scope any, even the default page limit had to be asked for."""
        given = ("max_pages",) if self.scope == "any" else ()
        return {name: value for name, value in sorted(vars(self).items()) if value != DEFAULTS[name] or name in given}

    @property
    def selectors(self) -> set[str]:
        return {selector for _, selector in self.field}

    def failure_of(self, selector: str, url: str) -> str:
        name = next(name for name, each in self.field if each == selector)
        return f"--field {name} took too long or failed on {url}."

    def with_audit_of(self, other: Options) -> Self:
        return replace(self, **{name: getattr(other, name) for name in AUDIT_CONTROLS})


CONTROLS: dict[str, Control] = {each.name: each.metadata["control"] for each in fields(Options)}
AUDIT_CONTROLS = frozenset(name for name, control in CONTROLS.items() if control.group == "Audit")
COVER_CONTROLS = frozenset(name for name, control in CONTROLS.items() if control.group == "Report")
DETAIL_CONTROLS = frozenset(("keep_text", "markup", "field"))  # a crawl that kept its pages can be given these later
SAVED_CRAWL_SETTINGS = AUDIT_CONTROLS | COVER_CONTROLS | {"field"}  # what a config may change of one
DEFAULTS: dict[str, Any] = {each.name: each.default for each in fields(Options)}


def flag_of(name: str) -> str:
    """A control's flag. A switch that is on by default is turned off."""
    return ("--no-" if DEFAULTS[name] is True else "--") + name.replace("_", "-")


def read_control(name: str, value: object) -> Any:
    if name not in CONTROLS:
        if (switch := name.removeprefix("no_")) in CONTROLS and not CONTROLS[switch].value_name:
            raise OptionError(f"There is no option named {name}. Set {switch} to false instead.")
        raise OptionError(f"There is no option named {name}.{did_you_mean(name, CONTROLS) or ' See --help.'}")
    try:
        return DEFAULTS[name] if value is None else CONTROLS[name].read(value)
    except ValueError as error:
        label = name if DEFAULTS[name] is True else flag_of(name)
        raise OptionError(f"{label} {one_line(str(error), 280)}{'' if str(error).endswith('?') else '.'}") from None
