"""A list's rows, as the canonical URLs of one site and their visits, in bounded memory."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from sitegraph.importers.files.cells import is_bare_host
from sitegraph.importers.url_lists.privacy import PublicParts
from sitegraph.importers.url_lists.types import LONGEST_URL, NO_URL, Entry, LeftOut, UrlList
from sitegraph.urls import Place, QueryRule, Scope, canonical, host_of, origin_of

OTHER_HOST = "on another host"


class Site(NamedTuple):
    scope: Scope
    rule: QueryRule
    other_hosts: bool  # whether their rows are wanted
    most_urls: int
    public: Callable[[], PublicParts]

    def has(self, address: str) -> bool:
        url = canonical(address, self.scope.prefix, self.rule)
        return url is not None and self.scope.place(url) is not Place.EXTERNAL


@dataclass
class Tally:
    visits: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)  # why -> rows
    rows: int = 0  # those with an address
    shortened: int = 0  # rows that lost a visitor's parameters
    other_host: str = ""  # the first in a list, or the only one in a log
    is_cut: bool = False  # some URLs were shed

    def add(self, other: Tally) -> None:
        self.visits.update(other.visits)
        self.left_out.update(other.left_out)
        self.rows += other.rows
        self.shortened += other.shortened
        self.other_host = self.other_host or other.other_host
        self.is_cut |= other.is_cut

    def shed(self, most: int) -> None:
        """Forget the least visited once there are far more than will be kept."""
        if len(self.visits) > 3 * most:
            self.visits, self.is_cut = Counter(dict(self.visits.most_common(3 * most // 2))), True


def count_list(found: UrlList, site: Site, tally: Tally) -> None:
    for row in found.rows:
        if isinstance(row, LeftOut):
            tally.left_out[row.why] += row.rows
        else:
            _count(row, site, tally, site.public() if found.is_from_visitors else None)


def count_log(found: UrlList, site: Site, tally: Tally) -> None:
    """A log does not know the scheme, and a server behind a CDN does not know the site's name."""
    public, origin_for = site.public(), lru_cache(partial(_origin_for, site))
    guest = Tally()  # the first other host's rows, in case it is the only host
    names: set[str] = set()  # of hosts; two are enough to know that there are several
    try:
        for row in found.rows:
            if isinstance(row, LeftOut):
                tally.left_out[row.why] += row.rows
                continue
            _, _, host, path = (row.address + "/" if row.address.count("/") < 3 else row.address).split("/", 3)
            name, origin = origin_for(host)
            if name and len(names) < 2:
                names.add(name)
            entry = Entry(f"{origin or site.scope.origin}/{path}", row.visits, row.rows)
            if origin:
                _count(entry, site, tally, public)
            elif len(names) == 1:
                guest.other_host = name
                _count(entry, site, guest, public)
            else:
                guest.rows += row.rows
    finally:
        if len(names) == 1 and guest.rows > tally.rows:  # a few are only probes for an open proxy
            tally.add(guest)
        else:
            tally.add(Tally(left_out=Counter({OTHER_HOST: guest.rows}), rows=guest.rows))


def _origin_for(site: Site, logged_host: str) -> tuple[str, str]:
    """A host's name, if it has one, and the origin on the site that it stands for, if any."""
    host, origin = re.sub(r"\.?(?::\d+)?$", "", logged_host.lower()), site.scope.origin
    name = host.removeprefix("www.")
    if name == host_of(origin).removeprefix("www."):
        return name, origin
    if not re.fullmatch(r"[\w.-]{0,250}[a-z][\w-]{0,63}", host):  # none, or an IP address
        return "", origin
    subdomain = f"{origin.partition('//')[0]}//{host}"
    return name, subdomain if site.scope.reach == "domain" and site.has(subdomain) else ""


def _count(entry: Entry, site: Site, tally: Tally, public: PublicParts | None) -> None:
    url = canonical(entry.address, site.scope.prefix, site.rule)
    scope = site.scope
    place = url and (Place.INSIDE if url.startswith(scope.prefix) else scope.place(scope.respell(url)))
    tally.rows += entry.rows
    if not url or len(url) > LONGEST_URL or (place is Place.EXTERNAL and _is_a_word(entry.address)):
        tally.left_out[NO_URL] += entry.rows
    elif "\ufffd" in entry.address or "\0" in entry.address:
        tally.left_out["with damaged characters"] += entry.rows
    elif place is not Place.INSIDE and origin_of(url) in scope.spellings:
        tally.left_out[f"outside {scope.short(scope.prefix)}"] += entry.rows
    elif place is not Place.INSIDE and not site.other_hosts:
        tally.left_out[OTHER_HOST] += entry.rows
        tally.other_host = tally.other_host or host_of(url)
    elif kept := public.of(url) if public else url:
        tally.visits[kept] += entry.visits
        tally.shortened += entry.rows if kept != url else 0
        tally.shed(site.most_urls)
    else:
        tally.left_out["that may hold a visitor's token"] += entry.rows


def _is_a_word(address: str) -> bool:
    return is_bare_host(address) and not address.startswith("//www.")
