"""Rules as a `_redirects` file, which Netlify and Cloudflare Pages read differently.

docs.netlify.com/routing/redirects/redirect-options, developers.cloudflare.com/pages/configuration/redirects
"""

import re
from collections.abc import Iterator

from sitegraph.migration.rules.rule import TOO_LONG, Job, Rule

_MOST_CLOUDFLARE_RULES = 2000
_LONGEST_CLOUDFLARE_LINE = 1000
_PLAIN_QUERY = re.compile(r"[\w.-]+=[\w.-]+(?:&[\w.-]+=[\w.-]+)*")
_WILDCARD = "the host would read a wildcard in it"
_HIDES = "the rule would also catch a URL that works"


def netlify_lines(job: Job) -> Iterator[str]:
    """Netlify overlooks a final slash and any parameters that a rule does not name, and sends pages to lower case."""
    live: dict[str, set[str]] = {}
    for path, queries in job.live.items():
        for spelling in (path, _pretty(path), _pretty(path).lower()):
            live.setdefault(spelling.rstrip("/"), set()).update(queries)
    taken: dict[tuple[str, str], str] = {}
    for rule in sorted(job.rules, key=lambda rule: -len(_parameters(rule.query))):  # the first that matches wins
        path, wanted = rule.path.rstrip("/"), _parameters(rule.query)
        if "*" in path or "/:" in path:
            job.left_out[rule.old] = _WILDCARD
        elif rule.query and not _PLAIN_QUERY.fullmatch(rule.query):
            job.left_out[rule.old] = "Netlify matches only plain name=value queries"
        elif any(set(wanted) <= set(_parameters(query)) for query in live.get(path, ())):
            job.left_out[rule.old] = _HIDES
        elif taken.setdefault((path, rule.query or ""), rule.target) != rule.target:
            job.left_out[rule.old] = "Netlify takes it for another old URL"
        else:  # a file at the path would win, unless the rule is forced
            yield " ".join((rule.path, *wanted, _target(rule), "301!" if wanted else "301"))


def cloudflare_lines(job: Job) -> Iterator[str]:
    """Cloudflare sees no query, lets a rule win over a file, and sends /a.html to /a."""
    live, written = {*job.live, *map(_pretty, job.live)}, 0
    for rule in job.rules:
        line = f"{rule.path} {_pretty(_target(rule)) if rule.target.startswith('/') else _target(rule)} 301"
        if rule.query:
            job.left_out[rule.old] = "Cloudflare cannot match a query"
        elif re.search(r"\*|:[A-Za-z]", rule.path):
            job.left_out[rule.old] = _WILDCARD
        elif rule.path in live:
            job.left_out[rule.old] = _HIDES
        elif len(line) > _LONGEST_CLOUDFLARE_LINE:
            job.left_out[rule.old] = TOO_LONG
        elif written == _MOST_CLOUDFLARE_RULES:
            job.left_out[rule.old] = f"Cloudflare reads only {written:,} rules, and has Bulk Redirects for more"
        else:
            written += 1
            yield line


def _parameters(query: str | None) -> list[str]:
    return query.split("&") if query else []


def _target(rule: Rule) -> str:
    return rule.target.replace("/:", "/%3A")  # or it would be a placeholder


def _pretty(path: str) -> str:
    """Where these hosts serve an HTML file."""
    return re.sub(r"(?:(?<=/)index)?\.html$|(?<=/)index$", "", path)
