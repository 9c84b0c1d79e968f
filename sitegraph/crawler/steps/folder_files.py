"""What a folder holds besides what its links lead to: more pages, and its host's rules."""

from collections.abc import Iterator
from urllib.parse import quote

from sitegraph.crawler.setup import leftovers
from sitegraph.fetch.folder import Names
from sitegraph.hosts.rule_faults import verdicts
from sitegraph.hosts.rules import Rule
from sitegraph.hosts.server import Reply, Server
from sitegraph.masking import masked
from sitegraph.model.crawl import Crawl, Listing, ListKind
from sitegraph.model.hosting import Answerer, Hosting
from sitegraph.model.record import REDIRECTS
from sitegraph.urls import canonical
from sitegraph.words import count, some

_FOLDER = Listing("the folder", ListKind.FOLDER)
_MOST_REQUESTED = 5000  # rules. The rest are audited too, but not followed into a stub or to another host


def add_files(crawl: Crawl, server: Server) -> None:
    """Each HTML file becomes known: under a URL that it has already answered, if there is one."""
    folder, answered, templates = server.folder, _urls_of_files(crawl, server), []
    for file in folder.pages():
        if file in answered:
            crawl.known.setdefault(answered[file], _FOLDER)
        elif leftovers.is_template(folder, file):
            templates.append("/".join(file).encode(errors="replace").decode())
        else:
            crawl.known.setdefault(crawl.urls.add(folder.url_of(file, server.base)), _FOLDER)
    if templates:
        crawl.notes.append(f"Left out, as templates that nothing links to: {some(templates, len(templates))}.")


def _urls_of_files(crawl: Crawl, server: Server) -> dict[Names | None, int]:
    served = (url for url, record in crawl.records.items() if record.status == 200)
    own = sorted((url for url in served if crawl.urls[url].startswith(server.base)), key=crawl.urls.__getitem__)
    return {server.folder.original(server.answer(crawl.urls[url]).file or ()): url for url in reversed(own)}


def urls_to_check(crawl: Crawl, server: Server, *, with_rules: bool) -> list[int]:
    """The files that links would lead to if they had the base path, and the URLs that are redirected by name."""
    root, base = crawl.scope.origin + "/", server.base
    outside = (url for url in crawl.urls if url.startswith(root) and not url.startswith(base))
    urls = [meant for url in outside if server.answer(meant := base + url[len(root) :]).status not in (404, None)]
    for rule in server.rules[:_MOST_REQUESTED] if with_rules else ():
        if rule.paths and rule.status in REDIRECTS and not rule.query and not rule.is_conditional:
            url = canonical(server.root + rule.source[len(rule.origin) :].removeprefix("/")) or ""
            if url.startswith(base) and server.answer(url).rule is rule:
                urls.append(url)
    return list(map(crawl.urls.add, sorted(urls)))


def record_hosting(crawl: Crawl, server: Server) -> None:
    answerers = {each.url: each for each in _answerers(crawl, server)}
    for rule, url, fault, detail in () if crawl.stopped else verdicts(server):
        if fault or url in crawl.urls.ids:
            number = crawl.urls.add(url)
            if fault or (number in answerers and answerers[number].line):
                answerers[number] = Answerer(
                    number, rule.file, rule.line, is_own_url=True, fault=fault, detail=masked(detail)
                )
    moving = (rule for rule in server.rules if rule.pattern and _may_move(rule))
    crawl.hosting = Hosting(
        answerers=list(answerers.values()),
        entrances=_entrances(crawl, server),
        moved=sorted({server.root + quote(rule.start[1:], safe="/:@!$&'()*+,;=", errors="replace") for rule in moving}),
    )
    if given_up := sorted((rule.file, rule.line) for rule in server.matcher.given_up if rule.file):
        file, line = given_up[0]
        crawl.notes.append(
            f"{count(len(given_up), 'rule')} could not be evaluated, such as {file}:{line}. "
            "A missing URL that one may answer is unverified."
        )


def _may_move(rule: Rule) -> bool:
    """Not a fallback, nor what sends some visitors elsewhere from every page."""
    if rule.start == "/" and (rule.is_conditional or rule.target == rule.target_for_any("x")):
        return False
    return rule.status < 400


def _answerers(crawl: Crawl, server: Server) -> Iterator[Answerer]:
    base = server.base
    for url in crawl.records if server.rules else ():
        if (address := crawl.urls[url]).startswith(base):
            reply = server.answer(address)
            if reply.rule and (reply.location or (reply.status in (404, 410) and not reply.rule.pattern)):
                yield Answerer(url, reply.rule.file, reply.rule.line)
            elif reply.file and reply.file != server.folder.find(address[len(base) :]) and not _is_route(reply):
                yield Answerer(url, "/".join(reply.file).encode(errors="replace").decode())


def _is_route(reply: Reply) -> bool:
    return reply.rule is not None and not reply.rule.file


def _entrances(crawl: Crawl, server: Server) -> list[int]:
    folder, base = server.folder, server.base
    start = server.answer(crawl.urls[crawl.chain(crawl.start)[-1]]).file or ()
    files = [*leftovers.versions(folder, base, start), *(() if folder.find("") else leftovers.front_pages(folder))]
    for rule in server.rules:
        is_unlinked_way = rule.status not in REDIRECTS or rule.is_conditional
        if is_unlinked_way and rule.target and (url := server.resolved(rule.target_for_any(""), base)):
            files += filter(None, [server.file_at(url)])
    urls = _urls_of_files(crawl, server) if files else {}
    return sorted({urls[file] for file in map(folder.original, files) if file and file in urls})
