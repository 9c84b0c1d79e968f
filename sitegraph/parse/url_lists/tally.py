"""A list's rows, as the canonical URLs of one site and their visits, in bounded memory."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from sitegraph.parse.url_lists.cells import host_in, is_bare_host
from sitegraph.parse.url_lists.facts import LONGEST_URL, NO_URL, Entry, LeftOut, UrlList
from sitegraph.parse.url_lists.privacy import PublicParts
from sitegraph.urls import Place, QueryRule, Scope, canonical, host_of, origin_of

OTHER_HOST = "on another host"


class Site(NamedTuple):
    scope: Scope
    rule: QueryRule
    other_hosts: bool  # whether their rows are wanted
    most_urls: int
    public: Callable[[], PublicParts]

    def has(self, address: str) -> bool:
        url = canonical(address, self.scope.prefix)
        return url is not None and self.scope.place(url) is not Place.EXTERNAL


@dataclass
class Tally:
    visits: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)  # why -> rows
    rows: int = 0  # those with an address
    shortened: int = 0  # rows that lost a visitor's parameters
    other_host: str = ""  # the first in a list, or the only one in a log
    is_cut: bool = False  # there were more URLs than are kept

    def add(self, other: "Tally") -> None:
        self.visits.update(other.visits)
        self.left_out.update(other.left_out)
        self.rows += other.rows
        self.shortened += other.shortened
        self.other_host = self.other_host or other.other_host
        self.is_cut |= other.is_cut

    def keep(self, most: int) -> None:
        if len(self.visits) > most:
            self.visits, self.is_cut = Counter(dict(self.visits.most_common(most))), True


def count_list(found: UrlList, site: Site, tally: Tally) -> None:
    for row in found.rows:
        if isinstance(row, LeftOut):
            tally.left_out[row.why] += row.rows
        else:
            _count(row, site, tally, site.public() if found.is_from_visitors else None)


def count_log(found: UrlList, site: Site, tally: Tally) -> None:
    """A log does not know the scheme, and a server behind a CDN does not know the site's name."""
    site, own = site._replace(other_hosts=False), _name_of(host_of(site.scope.prefix))
    scheme, public = site.scope.origin.partition("//")[0], site.public()
    guest = Tally()  # the first other host's rows, in case it is the only host
    is_alone = True
    try:
        for row in found.rows:
            if isinstance(row, LeftOut):
                tally.left_out[row.why] += row.rows
                continue
            path = "/" + "".join(row.address.split("/", 3)[3:])
            host, on_site = _name_of(host_in(row.address)), Entry(site.scope.origin + path, row.visits, row.rows)
            if host == own or not re.fullmatch(r"[\w.-]*[a-z][\w.-]*", host):  # none, or an IP address
                is_alone &= host != own
                _count(on_site, site, tally, public)
            elif site.has(f"//{host}/"):  # a subdomain, in a crawl that takes them in
                _count(
                    row._replace(address=f"{scheme}//{host_in(row.address).partition(':')[0]}{path}"),
                    site,
                    tally,
                    public,
                )
            elif is_alone := is_alone and guest.other_host in ("", host):
                guest.other_host = host
                _count(on_site, site, guest, public)
            else:
                tally.rows += row.rows
                tally.left_out[OTHER_HOST] += row.rows
    finally:
        if is_alone and guest.rows > tally.rows:  # a few are only probes for an open proxy
            tally.add(guest)
        else:
            tally.add(Tally(left_out=Counter({OTHER_HOST: guest.rows}), rows=guest.rows))


def _name_of(host: str) -> str:
    return re.sub(r"^www\.|\.?(?::\d+)?$", "", host)


def _count(entry: Entry, site: Site, tally: Tally, public: PublicParts | None) -> None:
    url = canonical(entry.address, site.scope.prefix, site.rule)
    place = url and site.scope.place(site.scope.respell(url))
    tally.rows += entry.rows
    if not url or len(url) > LONGEST_URL or (place is Place.EXTERNAL and _is_a_word(entry.address)):
        tally.left_out[NO_URL] += entry.rows
    elif "\ufffd" in entry.address:
        tally.left_out["with damaged characters"] += entry.rows
    elif place is not Place.INSIDE and origin_of(url) in site.scope.spellings:
        tally.left_out[f"outside {site.scope.short(site.scope.prefix)}"] += entry.rows
    elif place is not Place.INSIDE and not site.other_hosts:
        tally.left_out[OTHER_HOST] += entry.rows
        tally.other_host = tally.other_host or host_of(url)
    elif kept := public.of(url) if public else url:
        tally.visits[kept] += entry.visits
        tally.shortened += entry.rows * (kept != url)
        if len(tally.visits) > 3 * site.most_urls:
            tally.keep(3 * site.most_urls // 2)
    else:
        tally.left_out["that may hold a visitor's token"] += entry.rows


def _is_a_word(address: str) -> bool:
    return is_bare_host(address) and not address.startswith("//www.")
