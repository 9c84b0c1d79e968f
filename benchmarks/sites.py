"""Real sites, from Debian's documentation packages, and the pages that a crawl must fetch."""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urljoin

from cache import find_program, set_up

PACKAGES = {
    "postgresql": ("postgresql-doc-15", "usr/share/doc/postgresql-doc-15/html"),
    "python": ("python3.11-doc", "usr/share/doc/python3.11/html"),
    "jdk": ("openjdk-17-doc", "usr/share/doc/openjdk-17-jre-headless/api"),
    "sqlite": ("sqlite3-doc", "usr/share/doc/sqlite3"),
    "django": ("python-django-doc", "usr/share/doc/python-django-doc/html"),
    "linux": ("linux-doc-6.1", "usr/share/doc/linux-doc-6.1/html"),
    "pandas": ("python-pandas-doc", "usr/share/doc/python-pandas-doc/html"),
}
USUAL = ["postgresql", "python", "jdk"]

# Enough for these generators' markup, and it owes nothing to any of the tools on trial.
LOCAL_HREF = re.compile(r'<a\s[^>]*?href="([^"#?:]+\.html)["#?]', re.IGNORECASE)


@dataclass(frozen=True)
class Site:
    name: str
    root: Path
    pages: frozenset[str]
    """The URL path of each HTML file that hyperlinks reach from the home page."""

    def html_bytes(self) -> int:
        return sum((self.root / page[1:]).stat().st_size for page in self.pages)

    def describe(self) -> str:
        return f"{PACKAGES[self.name][0]}: {len(self.pages):,} pages, {self.html_bytes() / 1e6:.0f} MB"


def fetch_site(name: str, cache: Path) -> Site:
    package, web_root = PACKAGES[name]
    folder = cache / "sites" / package
    if not folder.exists():
        unpack(package, folder)
    listing = folder / "pages.json"
    if not listing.exists():
        listing.write_text(json.dumps(reachable_pages(folder / web_root)))
    return Site(name, folder / web_root, frozenset(json.loads(listing.read_text())))


def unpack(package: str, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place at the end, so that an interrupted download is never taken for a site.
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        set_up(find_program("apt-get", "apt"), "download", package, folder=scratch)
        set_up("dpkg-deb", "-x", next(scratch.glob("*.deb")).name, "files", folder=scratch)
        (scratch / "files").rename(folder)


def reachable_pages(root: Path) -> list[str]:
    unseen = {f"/{file.relative_to(root)}" for file in root.rglob("*.html")} - {"/index.html"}
    pages = ["/index.html"]
    for page in pages:  # grows as it is read, by each file once at most
        hrefs = set(LOCAL_HREF.findall((root / page[1:]).read_text(errors="replace")))
        found = {unquote(urljoin(page, href)) for href in hrefs} & unseen
        unseen -= found
        pages += sorted(found)
    return pages
