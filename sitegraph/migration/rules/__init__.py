"""The confident rows as a server's rules. Each writer says what its server cannot express."""

import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from sitegraph.masking import is_masked
from sitegraph.migration.new_site import NewSite
from sitegraph.migration.rules import apache, nginx, static_hosts
from sitegraph.migration.rules.rule import Job, Rule, served_path
from sitegraph.migration.types import Rows
from sitegraph.report.marks import MARK
from sitegraph.urls import as_uri, origin_of, path_of, stem_of

_REFUSED = re.compile(r"%00|%(?![0-9A-F]{2})")
WRITERS: dict[str, Callable[[Job], Iterator[str]]] = {
    "nginx": nginx.lines,
    "apache": apache.lines,
    "netlify": static_hosts.netlify_lines,
    "cloudflare": static_hosts.cloudflare_lines,
}


class RuleFile(NamedTuple):
    text: bytes
    left_out: dict[str, str]  # old URL -> why


def _live_queries(rows: Rows, site: NewSite) -> dict[str, set[str]]:
    """A URL that works only by the rule that is being written again is no page to protect."""
    live = dict(site.live_queries)
    for old in (path_of(row.old) for row in rows.redirects if row.confident):
        if site.sends_on(old):
            path, _, query = old.partition("?")
            live[path] = live[path] - {query}
    return {path: queries for path, queries in live.items() if queries}


def rule_file(server: str, rows: Rows, site: NewSite) -> RuleFile:
    # Rules for a move to another host go on the old one, which has no live pages.
    job = Job([], {} if site.leaves(rows.origin) else _live_queries(rows, site), {})
    live = {(served_path(path), query) for path, queries in job.live.items() for query in queries}
    paths_with_queries = {path for path, query in live if query}
    taken: dict[tuple[bytes, str], str] = {}
    for row in rows.redirects:
        if not (row.confident and row.new):
            continue
        path, _, query = path_of(row.old).partition("?")
        target, served = _target(row.new, site.origin_for(rows.origin), site), served_path(path)
        if is_masked(row.old) or is_masked(row.new):
            job.left_out[row.old] = "it holds a secret"
        elif _REFUSED.search(path) or {b".", b".."} & set(served.split(b"/")) or target.startswith("//"):
            job.left_out[row.old] = "servers would refuse or misread the path"
        elif (served, query) in live:
            job.left_out[row.old] = "a server takes it for a URL that works"
        elif taken.setdefault((served, query), target) != target:
            job.left_out[row.old] = "a server takes it for another old URL"
        else:
            # An index file may be a script that serves every page, and the home page is no catch-all.
            is_exact = query or served in paths_with_queries or stem_of(path) != path or path_of(row.new) == site.home
            job.rules.append(Rule(row.old, path, query if is_exact else None, target))
    body = "".join(f"{line}\n" for line in WRITERS[server](job)).encode()
    return RuleFile(_first_line(body) + body, job.left_out)


def _target(url: str, origin: str, site: NewSite) -> str:
    """A path, unless it is on another host. Nothing in it is special to a server but %, ?, # and the colon."""
    address, mark, fragment = url.partition("#")
    host = "" if origin_of(address) == origin and not site.to else quote(origin_of(address), safe=":/[]")
    rest = path_of(as_uri(address)) + mark + quote(fragment, safe="%/:=&")
    return host + re.sub(r"[$*]", lambda sign: quote(sign[0]), rest)


def _first_line(body: bytes) -> bytes:
    return b"# %s (%08x)\n" % (MARK, zlib.crc32(body))


def is_ours(path: Path) -> bool:
    """Ours, and not edited since: people add rules of their own to such files. Git may have changed line ends."""
    first, newline, body = path.read_bytes().replace(b"\r\n", b"\n").partition(b"\n")
    return first + newline == _first_line(body)
