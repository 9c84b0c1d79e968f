"""What to crawl: the URL or folder that a user typed, made into a start URL and a scope."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ada_url import URL

from sitegraph.crawler.http.given_secrets import without_given_secrets
from sitegraph.errors import OptionError, StartError
from sitegraph.fetch.folder import Folder, Names
from sitegraph.model.links import Role
from sitegraph.options.table import Options
from sitegraph.parse import document, xml_sitemap
from sitegraph.parse.types import Document, Reading, Rules
from sitegraph.urls import NO_BASE_URL, Scope, canonical, folder_of, host_of, origin_of, path_of, spellings_of

_HEAD = 300_000  # bytes of a page in which its canonical link is looked for


class Source(NamedTuple):
    name: str  # the canonical URL, or the absolute path
    start: str
    folder: Folder | None = None
    base: str = ""  # of the folder
    typed: str = ""  # the start URL with any token that it holds, for which `name` and `start` have a stand-in
    login: str | None = None  # "user:password", if the URL held one
    application: Names | None = None  # the file that answers for every route, if the folder holds one to render


def source_name(place: str | Path) -> str:
    """What a saved crawl calls its source."""
    return str(place) if isinstance(place, Path) else without_given_secrets(canonical(place) or "")


def open_source(place: str | Path, options: Options, rules: Rules) -> Source:
    if isinstance(place, Path):
        return _open_folder(place, options)
    if options.base_url:
        raise OptionError("--base-url is for a folder. To limit the crawl of a URL, use --scope-prefix.")
    url, parsed = canonical(place, rule=rules.query) or place, URL(place)
    login = f"{unquote(parsed.username)}:{unquote(parsed.password)}" if parsed.username or parsed.password else None
    return Source(source_name(place), without_given_secrets(url), typed=url, login=login)


def scope_of(source: Source, options: Options, hops: list[str]) -> Scope:
    """The scope of a crawl whose start URL has led through `hops`."""
    if source.folder:
        return Scope(source.base, frozenset(spellings_of(origin_of(source.base))), "folder")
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
    first = folder.find("") if path.is_dir() else (path.name,)
    if first is None:
        example = next(folder.pages(), None)
        if example is None:
            raise StartError(f"{path} holds no HTML files. Build the site, then name the folder that it is built into.")
        if folder.find("/".join((*example[:-1], ""))):
            raise StartError(
                f"{path} has no index.html. Name a folder that has, such as {path.joinpath(*example[:-1])}."
            )
        start = path.joinpath(*example)
        raise StartError(f"{path} has no index.html. Name the page to start from, such as {start}.")
    base = options.base_url or _published_at(folder) or NO_BASE_URL
    base = base.partition("?")[0].removesuffix("/") + "/"
    application = _application(folder) if options.render else None
    return Source(str(path), folder.url_of(first, base), folder, base, application=application)


def _application(folder: Folder) -> Names | None:
    """The home page, if it is a shell. Hosts of such applications serve that for any route."""
    home = folder.find("")
    return home if home and _facts(_read(folder, home)).is_shell else None


def _published_at(folder: Folder) -> str | None:
    """The base URL that most of the folder's canonical links, or else its XML sitemap's entries, agree on."""
    votes: Counter[str] = Counter()
    for file in islice(folder.pages(), 5):
        for url in _canonical_links(folder, file):
            votes.update(base for base, found in _bases(folder, url) if found == file)
    if not votes and (sitemap := folder.find("sitemap.xml") or folder.find("sitemap.xml.gz")):
        listing = xml_sitemap.read(_read(folder, sitemap))
        for entry in (listing.pages or listing.sitemaps)[:50]:
            votes.update(base for base, _ in _bases(folder, canonical(entry) or NO_BASE_URL))
    return max(votes, key=lambda base: (votes[base], -len(base)), default=None)


def _canonical_links(folder: Folder, file: Names) -> Iterator[str]:
    facts = _facts(_read(folder, file)[:_HEAD])
    named = (url for url, role in zip(facts.targets, facts.roles, strict=True) if role & Role.CANONICAL)
    return (url for url in named if not url.startswith(NO_BASE_URL))


def _bases(folder: Folder, url: str) -> Iterator[tuple[str, Names]]:
    """Each way to split a URL into a base and the path of a file."""
    whole = url if url.endswith("/") else url + "/"  # "/docs" may name the page of "/docs/"
    for slash in re.finditer("/", whole):
        if slash.start() >= len(origin_of(url)):
            file = folder.find(url[slash.end() :]) or folder.find(whole[slash.end() :])
            if file:
                yield whole[: slash.end()], file


def _facts(page: bytes) -> Reading:
    return document.read(Document(NO_BASE_URL, page, "text/html"), Rules())


def _read(folder: Folder, file: Names) -> bytes:
    try:
        return folder.root.joinpath(*file).read_bytes() if folder.original(file) else b""
    except OSError:
        return b""
