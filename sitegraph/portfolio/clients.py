"""From a list of sites to what each is called, where its files go, and what may be sent to all of them."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sitegraph.crawler.options import Options, flag_of
from sitegraph.crawler.source import locate, source_name
from sitegraph.errors import OptionError, StartError
from sitegraph.parse.site_list import sites_in
from sitegraph.parse.url_lists.facts import UnreadableError
from sitegraph.words import byte_size

_LARGEST_LIST = 10_000_000


class Client(NamedTuple):
    source: str  # as typed, perhaps with a password
    name: str
    host: str  # the sites of one host take turns
    folder: Path


def read_list(path: Path) -> list[str]:
    """Folders are relative to the list."""
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_LIST + 1)
        if len(content) > _LARGEST_LIST:
            raise UnreadableError(f"is over {byte_size(_LARGEST_LIST)}. Give a list of sites, not of pages")
        sites = sites_in(content, lambda name: os.path.isdir(path.parent / name))  # noqa: PTH112  (this never raises)
    except OSError as error:
        raise OptionError(f"Cannot read {path}: {error.strerror}. Check the name given to --sites.") from None
    except UnreadableError as error:
        raise OptionError(f"{path} {error}.") from None
    if not sites:
        raise OptionError(f"{path} names no site. Put a URL, a host such as example.com, or a folder on each line.")
    return [str(path.parent / site) if os.path.isdir(path.parent / site) else site for site in sites]  # noqa: PTH112


def clients_of(sources: Iterable[str], into: Path) -> list[Client]:
    """A site that is given twice is crawled once."""
    clients: dict[str, Client] = {}
    taken: set[str] = set()
    for source in sources:
        try:
            name = source_name(locate(source))
        except StartError:  # its turn will say why
            name = source.rpartition("@")[2]
        address = name.partition("://")[2] or Path(name).name
        label = folder = re.sub(r"[^\w.-]+", "_", address)[:80].strip("._") or "site"
        for number in range(2, len(taken) + 2):
            folder = f"{label}-{number}" if folder.lower() in taken else folder
        if name not in clients:
            taken.add(folder.lower())
            clients[name] = Client(source, name, address.partition("/")[0].removeprefix("www."), into / folder)
    return list(clients.values())


def check_shared(controls: Mapping[str, Any]) -> None:
    """Refuse what is meant for one site. Above all, one client's password must not reach another's server."""
    options = Options.read(controls)
    if options.cookie or options.post or options.has_private_headers or any("://" not in at for at, _ in options.auth):
        raise OptionError(
            "With --sites, these credentials would go to every site. Put each password in its site's URL, "
            'or under [auth] in the config, as in "https://example.com/" = "me:${PASSWORD}".'
        )
    if name := next((name for name in ("urls", "base_url") if getattr(options, name)), None):
        raise OptionError(f"{flag_of(name)} is about one site. Drop it, or crawl that site by itself.")
