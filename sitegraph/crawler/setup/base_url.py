"""Where a folder is published, if the user has not said."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from sitegraph.crawler.setup.leftovers import is_version
from sitegraph.fetch.folder import Folder, Names
from sitegraph.hosts.server import facts_of
from sitegraph.model.links import Role
from sitegraph.parse import xml_sitemap
from sitegraph.urls import NO_BASE_URL, canonical, origin_of, path_of

_HEAD = 300_000  # bytes of a page in which its links are looked for


def published_at(folder: Folder) -> tuple[str, str]:
    """The base URL, and what speaks for it."""
    base, evidence = _declared(folder)
    home = folder.find("")
    if base == NO_BASE_URL:
        # A page's own link to /old/a.html may be its fault, but no site loses all its styles unnoticed.
        files = filter(None, (home, folder.find("404.html")))
        used = (_by_links(folder, file, base, Role.ASSET) for file in files)
        return next(((each, "its styles and scripts") for each in used if each != base), (base, ""))
    # Each version of a manual may name the stable one as canonical.
    if home and any(map(is_version, path_of(base).split("/"))):
        used_base = _by_links(folder, home, base, Role.ASSET | Role.CLICK)
        if used_base != base and used_base.count("/") == base.count("/"):
            return used_base, "its links"
    return base, evidence


def _declared(folder: Folder) -> tuple[str, str]:
    """What most of its canonical links agree on, or else its XML sitemap's entries, or else GitHub's CNAME file."""
    votes: Counter[str] = Counter()
    for file in islice(folder.pages(), 5):
        named = (url for url in _links(folder, file, NO_BASE_URL, Role.CANONICAL) if not url.startswith(NO_BASE_URL))
        votes.update(base for url in named for base, found in _bases(folder, url) if found == file)
    evidence = "its canonical links" if votes else "its XML sitemap"
    if not votes and (sitemap := folder.find("sitemap.xml") or folder.find("sitemap.xml.gz")):
        listing = xml_sitemap.read(folder.read(sitemap))
        for entry in (listing.pages or listing.sitemaps)[:50]:
            votes.update(base for base, _ in _bases(folder, canonical(entry) or NO_BASE_URL))
    if votes:
        return max(votes, key=lambda base: (votes[base], -len(base))), evidence
    domain = folder.read(("CNAME",), 300).decode(errors="replace").strip() if folder.is_file(("CNAME",)) else ""
    named_base = re.fullmatch(r"[\w-]+(?:\.[\w-]+)+", domain) and canonical(f"https://{domain}/")
    return (named_base, "CNAME") if named_base else (NO_BASE_URL, "")


def _by_links(folder: Folder, file: Names, base: str, roles: int) -> str:
    """The base under which most of a page's links find their files. Any folder's URL would find the home page."""
    votes, home = Counter({base: 0}), folder.find("")
    for url in _links(folder, file, base, roles):
        if origin_of(url) == origin_of(base):
            votes.update(islice((each for each, found in _bases(folder, url) if found != home), 1))
    return votes.most_common(1)[0][0]


def _links(folder: Folder, file: Names, url: str, roles: int) -> Iterator[str]:
    facts = facts_of(folder, file, url, _HEAD)
    return (target for target, role in zip(facts.targets, facts.roles, strict=True) if role & roles)


def _bases(folder: Folder, url: str) -> Iterator[tuple[str, Names]]:
    """Each way to split a URL into a base and the path of a file."""
    url = url.partition("?")[0]
    whole = url if url.endswith("/") else url + "/"  # "/docs" may name the page of "/docs/"
    for slash in islice(re.finditer("/", whole), 100):
        if slash.start() >= len(origin_of(url)):
            file = folder.find(url[slash.end() :]) or folder.find(whole[slash.end() :])
            if file:
                yield whole[: slash.end()], file
