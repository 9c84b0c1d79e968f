"""What a link must say in the copy: the way to a file, or else the address on the live site."""

import posixpath
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from sitegraph.parse.resolver import Resolver
from sitegraph.urls import QueryRule, folder_of

_ABSOLUTE = re.compile(r"https?://", re.I)
_SIMPLE_PATH = re.compile(r"[^/:?\\][^:?\\]*(?<![/.])")
_PATH_ALONE = re.compile(r"[^\0- :?]+")  # it means the same on every page of a folder, in any encoding
_SPACE = "".join(map(chr, range(33)))  # what a browser strips from a URL's ends


#: Addresses that were seen to work from disk as they stand, by the folders of the file and of its base URL.
type Sound = dict[tuple[str, str], set[str]]


class Destination(NamedTuple):
    name: str  # a file's path below the mirror's folder
    fragment: str | None = None  # a redirect's, which replaces the link's


class Address(NamedTuple):
    href: str
    is_local: bool


class Addresses:
    """For the links of the file `name`, which resolve from the URL `base`."""

    def __init__(
        self, files: Mapping[str, Destination], rule: QueryRule, sound: Sound, name: str, base: str, encoding: str
    ) -> None:
        self._files, self._name, self._folder = files, name, posixpath.dirname(name)
        self._canonical = Resolver(base, encoding, rule)
        self._whole = Resolver(base, encoding, QueryRule())  # the live site may need what the crawl drops
        self._sound = sound.setdefault((self._folder, folder_of(base)), set())
        self._found: dict[str, tuple[str, Destination] | None] = {}

    def nearest(self, href: str) -> Address:
        address, mark, fragment = href.strip(_SPACE).partition("#")
        if address not in self._found:
            file = self._files.get(self._canonical(address) or "")
            is_here = file and not address and file.name == self._name
            self._found[address] = file and ("" if is_here else _path(self._folder, file.name, address), file)
        if not (found := self._found[address]):
            return self.live(href)
        path, file = found
        if file.fragment is not None:
            mark, fragment = "#" if file.fragment else "", quote(file.fragment, safe="%/?:@!$&*+;=")
        return Address(path + mark + fragment, True)

    def changing(self, addresses: set[str]) -> set[str]:
        """Those whose links, whatever their fragments, must be rewritten."""
        unknown = addresses - self._sound
        changing = {address for address in unknown if self.nearest(href := f"{address}#any").href != href}
        self._sound.update(filter(_PATH_ALONE.fullmatch, unknown - changing))
        return changing

    def live(self, href: str) -> Address:
        address, mark, fragment = href.strip(_SPACE).partition("#")
        url = None if _ABSOLUTE.match(address) else self._whole(address)
        return Address(url + mark + fragment if url else href, False)


@lru_cache(maxsize=1 << 14)
def _path(folder: str, name: str, address: str) -> str:
    """From a folder to a file: the address as it stands, if on disk it already leads there."""
    is_simple = _SIMPLE_PATH.fullmatch(address) and "//" not in address and "%2f" not in address.lower()
    if is_simple and posixpath.normpath(posixpath.join(folder, unquote(address))) == name:
        return address
    return quote(posixpath.relpath(f"/{name}", f"/{folder}"), safe="/@=+")
