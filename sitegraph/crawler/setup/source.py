"""What to crawl: the URL or folder that a user typed, made into a start URL and a scope."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ada_url import URL

from sitegraph.crawler.http.given_secrets import without_given_secrets
from sitegraph.errors import OptionError, StartError
from sitegraph.options.table import Options
from sitegraph.parse.types import Rules
from sitegraph.urls import NO_BASE_URL, Scope, canonical, folder_of, host_of, origin_of, path_of, spellings_of
lazy from sitegraph.crawler.setup.base_url import published_at
lazy from sitegraph.crawler.setup.leftovers import front_pages
lazy from sitegraph.fetch.folder import Folder
lazy from sitegraph.hosts.choice import choose_host
lazy from sitegraph.hosts.server import Server
lazy from sitegraph.sources.roots import has_config


class Source(NamedTuple):
    name: str  # the canonical URL, or the absolute path
    start: str
    server: "Server | None" = None  # of a folder  # noqa: UP037  (unquoted, NamedTuple would import it)
    typed: str = ""  # the start URL with any token that it holds, for which `name` and `start` have a stand-in
    login: str | None = None  # "user:password", if the URL held one
    notes: tuple[str, ...] = ()  # on what was assumed of a folder


def source_name(place: str | Path) -> str:
    """What a saved crawl calls its source."""
    return str(place) if isinstance(place, Path) else without_given_secrets(canonical(place) or "")


def open_source(place: str | Path, options: Options, rules: Rules) -> Source:
    if isinstance(place, Path):
        return _open_folder(place, options)
    if options.base_url:
        raise OptionError("--base-url is for a folder. To limit the crawl of a URL, use --scope-prefix.")
    if options.host:
        raise OptionError("--host is for a folder: a live site answers for itself. Drop it.")
    url, parsed = canonical(place, rule=rules.query) or place, URL(place)
    login = f"{unquote(parsed.username)}:{unquote(parsed.password)}" if parsed.username or parsed.password else None
    return Source(source_name(place), without_given_secrets(url), typed=url, login=login)


def scope_of(source: Source, options: Options, hops: list[str]) -> Scope:
    """The scope of a crawl whose start URL has led through `hops`."""
    if source.server:
        return Scope(source.server.base, frozenset(spellings_of(origin_of(source.server.base))), "folder")
    landing = hops[-1]
    origin, site = origin_of(landing), host_of(landing).removeprefix("www.")
    passed = {origin_of(hop) for hop in hops if host_of(hop).removeprefix("www.") == site}
    spellings = frozenset(spellings_of(origin) | passed)

    names_folder = source.start.partition("?")[0].endswith("/") and path_of(folder_of(source.start)) != "/"
    reach = options.scope or ("path" if names_folder or options.scope_prefix else "host")
    prefix = origin + "/"
    if options.scope_prefix:
        prefix = canonical(options.scope_prefix.partition("?")[0].removesuffix("/") + "/", landing) or prefix
        if origin_of(prefix) in spellings:
            prefix = origin + path_of(prefix)
        else:
            spellings |= spellings_of(origin_of(prefix))
    elif reach == "path":
        prefix = origin + path_of(folder_of(source.start))
        if not (landing.partition("?")[0] + "/").startswith(prefix) or (not names_folder and len(hops) > 1):
            prefix = folder_of(landing)
    return Scope(prefix, spellings, reach)


def _open_folder(path: Path, options: Options) -> Source:
    if options.scope or options.scope_prefix:
        raise OptionError("A folder is its own scope. To crawl part of it, use --include or --exclude.")
    folder = Folder(path if path.is_dir() else path.parent)
    if path.is_dir() and next(folder.pages(), None) is None and not folder.find(""):
        raise StartError(f"{path} holds no HTML files. Build the site, then name the folder that it is built into.")
    base, base_evidence = (options.base_url, "") if options.base_url else published_at(folder)
    base = base.partition("?")[0].removesuffix("/") + "/"
    host, host_evidence = choose_host(folder, base, options.host)
    server = Server(folder, base, host, renders=options.render)
    notes = [_assumptions(host.name, host_evidence, base, base_evidence), *host.notes]
    if server.has_application and options.render:
        notes.append("The folder holds an application, so its home page was served for routes with no file.")
    start = base if path.is_dir() else folder.url_of((path.name,), base)
    if path.is_dir() and not folder.find("") and server.answer(base).status in (404, None):
        front = front_pages(folder)[0]
        if len(front) > 1 and has_config(path):
            built = path.joinpath(*front[:-1])
            raise StartError(f"{path} holds a site's sources. Name the folder that it is built into, such as {built}.")
        start = folder.url_of(front, base)
        notes.append(
            f"The folder has no index.html, so the crawl began at {path_of(start)}. Name a file to begin there."
        )
    return Source(str(path), start, server, notes=tuple(notes))


def _assumptions(host: str, host_evidence: str, base: str, base_evidence: str) -> str:
    place = "a site's root" if base == NO_BASE_URL else path_of(base) if base.startswith(NO_BASE_URL) else base
    by_host, by_base = (f" (by {evidence})" if evidence else "" for evidence in (host_evidence, base_evidence))
    return f"Served as on {host}{by_host}, at {place}{by_base}. --host and --base-url change that."
