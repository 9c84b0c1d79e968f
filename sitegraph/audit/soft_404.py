"""Pages that seem to be missing, though the site does not answer 404."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from sitegraph.audit.finding import Finding
from sitegraph.audit.link_status import LinkStatus
from sitegraph.graph.machinery import machinery_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.crawl import Probe
from sitegraph.model.links import Role
from sitegraph.model.record import Failure, Record
from sitegraph.urls import path_of, stem_of

_NOT_FOUND = (
    r"(?:(?:page|file|product|article) )?not found|nothing found|page (?:does not|doesn.t) exist|seite nicht gefunden"
    r"|page (?:introuvable|non trouvée)|página não encontrada|página no encontrada|pagina non trovata"
    r"|pagina niet gevonden|страница не найдена|ページが見つかりません|页面未找到"
)
# A whole part of a title, and its first or its last: an article about errors has more to say.
_PHRASE = rf"(?:oops\W*)?(?:(?:error )?404(?: error)?(?:\W+(?:{_NOT_FOUND}))?|{_NOT_FOUND})[.!]?"
_TITLE_SAYS_SO = re.compile(rf"^{_PHRASE}(?:$|\s[|·•»–—-]\s)|\s[|·•»–—-]\s{_PHRASE}$", re.I)
_MANY_TO_HOME = 3  # one retired page may well be sent home on purpose
_ABOUT_ERRORS = re.compile(r"404|not.?found|error|fehler|missing|status", re.I)
_SIGN_IN = re.compile(r"(?:log|sign).?(?:in|on)|auth|sso|consent", re.I)
_HOME = re.compile(r"/(?:(?:home|index|default|start|main|welcome|[a-z]{2}(?:[-_]\w\w)?)(?:\.\w+|/)?)?", re.I)


def soft_404s(graph: SiteGraph, links: LinkStatus) -> dict[int, Finding]:
    """Each suspect, as it is linked."""
    urls = graph.crawl.urls
    suspects = dict(_redirected_like_the_probe(graph, links))
    for page in filterfalse(machinery_of(graph).__contains__, graph.pages):  # a search may find nothing
        if page != graph.start and (sign := _sign_of(graph, page)) and not _ABOUT_ERRORS.search(path_of(urls[page])):
            suspects |= dict.fromkeys(graph.names_of(page), sign)
    for url, detour in links.detours.items():
        end = graph.landing(url)
        is_error_page = graph.is_page(end) and end != graph.start and _sign_of(graph, end)
        if is_error_page and not _ABOUT_ERRORS.search(path_of(urls[url])) and _stem(urls[url]) != _stem(urls[end]):
            suspects[url] = f"{detour.route}, an error page"
    return {url: Finding(urls[url], sign) for url, sign in suspects.items()}


def sent_home(graph: SiteGraph, links: LinkStatus) -> set[int]:
    moved = graph.crawl.listed.keys() & links.detours.keys()
    home = {u for u in moved if graph.landing(u) == graph.start and not _is_name_for_home(graph, graph.crawl.urls[u])}
    return home if len(home) >= _MANY_TO_HOME else set()


def _is_name_for_home(graph: SiteGraph, url: str) -> bool:
    """Such as /index.php, /home or /en/."""
    return bool(_HOME.fullmatch(path_of(_stem(url) + "/"))) or _stem(url) == _stem(graph.crawl.urls[graph.start])


def _stem(url: str) -> str:
    return stem_of(url).removesuffix("/")


def _sign_of(graph: SiteGraph, page: int) -> str:
    crawl, probe, title = graph.crawl, graph.crawl.probe, graph.title(page)
    if crawl.options.render and not (probe and probe.title and _is_like(probe, crawl.records[page], title)):
        return _sign_once_rendered(graph, page)
    if crawl.records[page].failure is Failure.SHELL:
        return ""
    if probe and probe.digest and _is_like(probe, crawl.records[page], title):
        home = crawl.records[graph.start]
        # An application's empty shell answers for every URL, real or not.
        is_shell = _is_like(probe, home, graph.title(graph.start)) and not home.has_links_in(Role.CLICK)
        shares_homes_title = title == graph.title(graph.start) and probe.digest != crawl.records[page].digest
        if not (is_shell or shares_homes_title or _is_name_for_home(graph, crawl.urls[page])):
            return "answers just as a made-up URL does"
    return f'titled "{title}"' if title and _TITLE_SAYS_SO.search(title) else ""


def _sign_once_rendered(graph: SiteGraph, page: int) -> str:
    """An application sends the same bytes, and often the same title, for every route. Only what it shows counts."""
    crawl, record = graph.crawl, graph.crawl.records[page]
    if not record.digest:  # it may say "not found" of the data that it was denied
        return ""
    is_home = _is_name_for_home(graph, crawl.urls[page])
    if crawl.probe and crawl.probe.digest == record.digest and not is_home:
        return "" if crawl.records[graph.start].failure is Failure.SHELL else "shows just what a made-up URL does"
    said = {"titled": graph.title(page) or ""}
    if graph.title(page) in (None, graph.title(graph.start)):  # an application often keeps one title throughout
        said["headed"] = record.h1 or ""
    return next((f'{how} "{words}"' for how, words in said.items() if _TITLE_SAYS_SO.search(words)), "")


def _is_like(probe: Probe, record: Record, title: str | None) -> bool:
    """An error page may echo the URL, or hold a token."""
    is_same_size = abs(record.size - probe.size) <= 100 + probe.size / 100
    return record.digest == probe.digest or (title is not None and title == probe.title and is_same_size)


def _redirected_like_the_probe(graph: SiteGraph, links: LinkStatus) -> Iterator[tuple[int, str]]:
    urls, target = graph.crawl.urls, graph.crawl.probe and graph.crawl.probe.redirect
    if not target or _SIGN_IN.search(path_of(target)):
        return
    for url, detour in links.detours.items():
        first, *others = (_stem(graph.crawl.scope.respell(urls[hop])) for hop in detour.hops)
        if first != _stem(target) and _stem(target) in others and not _is_name_for_home(graph, urls[url]):
            yield url, f"{detour.route}, as for a made-up URL"
