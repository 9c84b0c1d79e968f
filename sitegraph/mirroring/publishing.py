"""From the ledger to the files of the copy. Each step can be killed and taken again."""

from contextlib import closing
from functools import cache, partial
from hashlib import file_digest
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from xxhash import xxh3_128, xxh3_128_hexdigest

from sitegraph.graph.site_graph import SiteGraph
from sitegraph.mirroring.addresses import Addresses, Destination, Sound
from sitegraph.mirroring.ledger import Entry, Ledger, Original
from sitegraph.mirroring.names import choose_names
from sitegraph.mirroring.rewriting import rewritten
from sitegraph.parallel import in_batches, in_forks, workers_for
from sitegraph.parse.types import Rules


class Published(NamedTuple):
    files: dict[str, Destination]  # by URL; a redirect or an alias has the file that it leads to
    own: list[str]  # the URLs that have a file of their own
    written: int
    left_alone: list[Path]  # someone has changed them


def publish(ledger: Ledger, graph: SiteGraph, rules: Rules) -> Published:
    _note_detours(ledger, graph)
    entries = ledger.entries
    own = sorted(url for url, entry in entries.items() if not entry.leads_to and ledger.holds(url))
    named = {url: entry.name for url, entry in entries.items() if entry.name}
    unnamed = {url: entries[url].content_type for url in own if url not in named}
    endings = {url: entries[url].ending for url in unnamed}
    names = named | choose_names(ledger.folder, graph.crawl.scope, named, unnamed, endings)
    files = {url: Destination(names[url]) for url in own}
    files |= {url: Destination(names[e.leads_to], e.fragment) for url, e in entries.items() if e.leads_to in files}

    def rewrite(originals: list[Original]) -> list[bytes]:
        sound: Sound = {}  # the pages of a batch are neighbours, and have many links in common
        return [
            rewritten(each.document(), rules, partial(Addresses, files, rules.query, sound, names[each.url]))
            for each in originals
        ]

    shelf, to_rewrite = _Shelf(ledger), dict.fromkeys(filter(ledger.has_original, own))
    for url in own:
        if url not in to_rewrite and (waiting := ledger.waiting_file(url)).exists():
            shelf.place(url, names[url], _digest_of(waiting), None)
    originals = in_batches(map(ledger.original, to_rewrite))
    with closing(in_forks(rewrite, originals, workers_for(graph.crawl))) as bodies:
        for url, body in zip(to_rewrite, chain.from_iterable(bodies), strict=True):
            shelf.place(url, names[url], xxh3_128_hexdigest(body), body)
    return Published(files, own, shelf.written, sorted(shelf.left_alone))


def _note_detours(ledger: Ledger, graph: SiteGraph) -> None:
    """Point each redirect and alias at the URL that has the file. What this crawl did not see stays as it was."""
    crawl, entries = graph.crawl, ledger.entries

    @cache  # a page may have thousands of aliases
    def holder_of(page: int) -> str:
        held = [url for url in map(crawl.urls.__getitem__, graph.names_of(page)) if ledger.holds(url)]
        return min(held, key=lambda url: not entries[url].name, default="")  # one that has a file keeps it

    for number, record in crawl.records.items():
        url, entry = crawl.urls[number], entries.get(crawl.urls[number], Entry())
        is_http_redirect = record.redirect is not None and (record.status or 0) >= 300
        # A page that leads on by a refresh is saved like any other, since its scripts may have more to say.
        # One that leads on by a script would lead nowhere from a file.
        if is_http_redirect or (record.redirect is not None and (record.scripted or not entry.content_type)):
            hops = crawl.chain(number)
            leads_to = holder_of(graph.landing(number))
            named = (crawl.records[hop].redirect_fragment for hop in hops[:-1])
            fragment = next((each for each in reversed([*named]) if each is not None), None)
        elif record.is_page:
            leads_to, fragment = holder_of(graph.landing(number)), None
        else:
            continue
        detour = replace(entry, leads_to="" if leads_to == url else leads_to, fragment=fragment)
        if detour != entry:
            ledger.put(url, detour)


class _Shelf:
    """Puts files in place, whole or not at all, and only over what the mirror itself wrote."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._root = ledger, ledger.folder.resolve()
        self._is_usable: dict[Path, bool] = {self._root: True}
        self.written = 0
        self.left_alone: list[Path] = []

    def place(self, url: str, name: str, digest: str, body: bytes | None) -> None:
        """With no `body`, it is already in the URL's waiting file."""
        ledger, path = self._ledger, self._root / name
        entry, waiting = ledger.entries[url], ledger.waiting_file(url)
        if self._make_folder(path.parent) and not path.is_symlink() and (path.is_file() or not path.exists()):
            present = _digest_of(path) if path.exists() else ""
        else:
            present = "not a file"
        if present and present != digest and present not in entry.digests:
            self.left_alone.append(ledger.folder / name)
        elif present != digest or not entry.name:
            ledger.put(url, replace(entry, name=name, digests=(digest, present)))
            if body is not None:
                waiting.unlink(missing_ok=True)
                waiting.write_bytes(body)
            waiting.replace(path)
            self.written += 1
            return
        waiting.unlink(missing_ok=True)

    def _make_folder(self, folder: Path) -> bool:
        """False if a file or a symbolic link is in the way."""
        if folder not in self._is_usable:
            is_clear = self._make_folder(folder.parent) and not folder.is_symlink()
            if is_clear and not folder.exists():
                folder.mkdir()
            self._is_usable[folder] = is_clear and folder.is_dir()
        return self._is_usable[folder]


def _digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, xxh3_128).hexdigest()
