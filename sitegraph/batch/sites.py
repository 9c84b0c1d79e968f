"""From a list of sites to what each is called, where its files go, and what may be sent to all of them."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from sitegraph.crawler.http.credentials import origin_named_by
from sitegraph.crawler.setup.source import source_name
from sitegraph.errors import OptionError, StartError
from sitegraph.importers.site_list import sites_in
from sitegraph.importers.url_lists.types import UnreadableError
from sitegraph.options.location import locate
from sitegraph.options.table import Options, flag_of
from sitegraph.report.marks import starts_like
from sitegraph.words import byte_size

TABLE, SUMMARY = "sites.csv", "summary.txt"
is_summary = starts_like(rb".*: [\d,]+ .*pages?\b.*\n(?:.*\n){0,12}Pages by clicks from the start: ")
_LARGEST_LIST = 10_000_000


class SiteEntry(NamedTuple):
    source: str  # a whole URL, perhaps with a password, or an absolute path
    name: str
    folder: Path
    problem: str  # why it is neither

    @property
    def is_url(self) -> bool:
        return not self.problem and "://" in self.name

    @property
    def host(self) -> str:
        """The sites of one host take turns."""
        return _host(self.name) if self.is_url else self.name


def read_list(path: Path) -> list[str]:
    """Folders are relative to the list."""

    def is_folder(name: str) -> bool:
        place = path.parent / os.path.expanduser(name)  # noqa: PTH111  (unlike pathlib's, these never raise)
        return os.path.isdir(place) and not _address_of_output(name, place)  # noqa: PTH112

    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_LIST + 1)
        if len(content) > _LARGEST_LIST:
            raise UnreadableError(f"is over {byte_size(_LARGEST_LIST)}. Give a list of sites, not of pages")
        sites = sites_in(content, is_folder)
    except OSError as error:
        raise OptionError(f"Cannot read {path}: {error.strerror}. Check the name given to --sites.") from None
    except UnreadableError as error:
        raise OptionError(f"{path} {error}.") from None
    if not sites:
        raise OptionError(f"{path} names no site. Put a URL, a host such as example.com, or a folder on each line.")
    return [str(path.parent / site) if is_folder(site) and site[0] != "~" else site for site in sites]


def entries_of(sources: Iterable[str], into: Path) -> list[SiteEntry]:
    """A site that is given twice is crawled once."""
    found: dict[str, tuple[str, str]] = {}
    for source in sources:
        try:
            place = _address_of_output(source, Path(source)) or locate(source)
            found.setdefault(source_name(place), (str(place), ""))
        except StartError as error:
            found.setdefault(source.rpartition("@")[2], ("", str(error)))
    home = into.resolve()
    taken = {TABLE} | {Path(name).name.lower() for name in found if Path(name).parent == home}  # these are inputs
    entries = []
    for name, (source, problem) in found.items():
        label = re.sub(r"[^\w.-]+", "_", name.partition("://")[2] or Path(name).name)[:80].strip("._") or "site"
        labels = chain([label], map(f"{label}-{{}}".format, count(2)))
        folder = next(each for each in labels if each.lower() not in taken)
        if not problem:
            taken.add(folder.lower())
        entries.append(SiteEntry(source, name, into / folder, problem))
    return entries


def _address_of_output(typed: str, place: Path) -> str | None:
    """The folder that an earlier run made for example.com must not be taken for that site."""
    if os.path.isfile(place / SUMMARY):  # noqa: PTH113
        with suppress(StartError):
            return str(locate(typed + "#"))  # no folder has this name, and the URL is the same
    return None


def check_shared(options: Options) -> None:
    """Refuse what is meant for one site. Above all, one client's password must not reach another's server."""
    has_open_login = not all(_host_named_by(where) for where, _ in options.auth)
    if options.cookie or options.post or options.has_private_headers or has_open_login:
        raise OptionError(
            "With --sites, these credentials would go to every site. Put each password in its site's URL, "
            'or under [auth] in the config, as in "https://example.com/" = "me:${PASSWORD}".'
        )
    if name := next((name for name in ("urls", "base_url") if getattr(options, name)), None):
        raise OptionError(f"{flag_of(name)} is about one site. Drop it, or crawl that site by itself.")


def logins_for(entry: SiteEntry, options: Options) -> dict[str, str]:
    """Its crawl, and the machine that runs it, get no other site's."""
    return {where: login for where, login in options.auth if _host_named_by(where) == entry.host}


def _host_named_by(pattern: str) -> str | None:
    origin = origin_named_by(pattern)
    return origin and _host(origin)


def _host(url: str) -> str:
    return url.split("/")[2].removeprefix("www.")
