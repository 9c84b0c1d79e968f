"""Getting to the start page: signing in, following its redirects, and saying why if that fails."""

from collections.abc import Callable, Iterable
from functools import partial
from urllib.parse import parse_qsl, urlencode

from sitegraph.crawler.answers import Answer
from sitegraph.crawler.client import Request
from sitegraph.crawler.gate import LONGEST_DELAY
from sitegraph.crawler.loop import Loop
from sitegraph.crawler.plan import Plan
from sitegraph.crawler.source import scope_of
from sitegraph.crawler.visitor import Visit
from sitegraph.errors import StartError
from sitegraph.fetch import Failure
from sitegraph.model import Crawl, Record, Skip, State
from sitegraph.parse.forms import hidden_fields, is_sign_in_page
from sitegraph.urls import canonical, origin_of, path_of

_HOPS = 10
_MOST_READ = 1 << 22  # bytes of a page that is only looked at
_REMEDIES = {
    Failure.NO_HOST: "Check the spelling of the host.",
    Failure.NO_DNS: "Check the spelling of the host, and your network.",
    Failure.REFUSED: "Check the scheme and port, and that the server is running.",
    Failure.TIMEOUT: "Check the URL, or raise --timeout and --connect-timeout.",
    Failure.CERTIFICATE: "If you trust the site, add --ca-file FILE or --insecure.",
    Failure.TLS: "If the site has no https, start from http://.",
    Failure.PROXY: "Check --proxy and the proxy variables.",
    Failure.PRIVATE: "If you mean to crawl that address, start from it.",
    Failure.UNREADABLE: "Check its permissions, or copy the site with its links resolved.",
    "bot challenge": "Have the site's firewall let you in, or pass your browser's --cookie.",
    "401": "Give or correct the credentials with --auth USER:PASSWORD.",
    "403": "Sign in with --auth, --cookie or --post, or try another --user-agent.",
    "407": "Put the proxy's credentials in --proxy.",
    "429": "Try again later, with a lower --rate.",
    "5": "Try again when the site is working.",
}


def begin(loop: Loop, plan: Plan, on_record: Callable[[int], None]) -> None:
    """Leave the crawl with its scope, its cookies and a record of its start page."""
    crawl, sources = plan.crawl, dict(plan.crawl.cookie_sources)
    for address, data in plan.options.post:
        _sign_in(loop, canonical(address, plan.source.start) or address, data)
    # The URLs of a sign-in may hold its secrets, and to ask for them again may undo it.
    crawl.cookie_sources = sources
    saved = plan.earlier or (crawl if crawl.records else None)
    _open_start_page(loop, plan, on_record)
    if saved:
        _fetch_cookies(loop, saved)
        if saved.signed_in:
            _check_credentials(loop, saved)


def _open_start_page(loop: Loop, plan: Plan, on_record: Callable[[int], None]) -> None:
    crawl, options, hops = plan.crawl, plan.options, [plan.source.start]
    crawl.start = crawl.urls.add(hops[0])
    while True:
        address, url = hops[-1], crawl.urls.add(hops[-1])
        crawl.scope = scope_of(plan.source, options, hops)
        if crawl.is_folder and not crawl.is_on_disk(address):
            raise StartError(f"The start page redirects out of the folder, to {address}. Check --base-url.")
        plan.access.follow_root(origin_of(address))
        _check_robots(loop, address)
        if url not in crawl.records or hops.count(address) > 1:
            loop.visitor.visit(Visit(url, on_record, reads_page=True), again=url in crawl.records)
            _wait(loop)
        if url not in crawl.records:
            raise _cannot_read(address, Failure.PRIVATE)
        if (target := crawl.records[url].redirect) is None:
            _check_page(address, crawl.records[url])
            return
        hops.append(crawl.urls[target])
        if len(hops) > options.max_redirects + 1:
            if len(set(hops)) < len(hops):
                raise StartError(f"{hops[0]} redirects in a loop. Check it in a browser; it may need a --cookie.")
            raise StartError(f"{hops[0]} redirects on to {hops[-1]}. Start there, or raise --max-redirects.")


def _wait(loop: Loop) -> None:
    if loop.wait():
        return
    if loop.stop is Skip.INTERRUPTED:
        raise KeyboardInterrupt  # there is nothing yet to return
    raise StartError(f"--{loop.stop} was reached before the start page came. Raise it.")


def _ask(loop: Loop, url: str, form: bytes | None = None) -> Answer:
    """A step of signing in. It follows no redirect to another origin."""
    answers: list[Answer | None] = []
    request = Request(url, _is_html, _MOST_READ, answers.append, form=form)
    if form is not None:
        request.headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": url}
    loop.client.follow(request, _HOPS, lambda hop: origin_of(hop) == origin_of(url))
    _wait(loop)
    if answers[0] is None or answers[0].exchange.status is None:
        problem = answers[0].verdict(on_site=True)[1] if answers[0] else Failure.REFUSED
        raise _cannot_read(url.partition("?")[0], problem)
    return answers[0]


def _check_robots(loop: Loop, url: str) -> None:
    verdicts: list[bool] = []
    loop.gate.ask(url, verdicts.append)
    _wait(loop)
    if verdicts[0]:
        return
    origin, remedy = origin_of(url), "If the site is yours, add --ignore-robots."
    site, unreadable = origin.partition("//")[2], loop.gate.unreadable.get(origin)
    if unreadable and (problem := unreadable.verdict(on_site=True)[1]):
        raise _cannot_read(url, problem)
    if unreadable:
        raise StartError(f"{origin}/robots.txt answers {unreadable.exchange.status}, which forbids the site. {remedy}")
    if (delay := loop.gate.robots[origin].delay) > LONGEST_DELAY:
        raise StartError(f"robots.txt at {site} asks for {delay:g} s between requests. {remedy}")
    raise StartError(f"robots.txt at {site} forbids {path_of(url)}. {remedy}")


def _check_page(url: str, record: Record) -> None:
    if record.state in (State.BROKEN, State.UNVERIFIED):
        raise _cannot_read(url, record.problem or str(record.status))
    if not record.is_html:
        raise StartError(f"{url} is {record.content_type or 'empty'}, not a web page. Start from a page of the site.")
    if not record.is_read:
        raise StartError(f"{url} is {record.content_type}. Add that to --search-types and --download-types.")


def _cannot_read(url: str, problem: str) -> StartError:
    remedy = next((text for cause, text in _REMEDIES.items() if problem.startswith(cause)), "Check the URL.")
    return StartError(f"Cannot read {url}: {'it answered ' * problem[:1].isdigit()}{problem}. {remedy}")


def _sign_in(loop: Loop, url: str, data: str) -> None:
    """Send a form as its page would, with the hidden fields that guard most sign-ins."""
    given = parse_qsl(data, keep_blank_values=True)
    names = {name for name, _ in given}
    hidden = hidden_fields(_ask(loop, url).body, names) or []
    answer = _ask(loop, url, urlencode([field for field in hidden if field[0] not in names] + given).encode())
    status, shown = answer.exchange.status or 0, url.partition("?")[0]
    # A page that asks for the same password again has not taken it.
    if status >= 400 or hidden_fields(answer.body, names, with_password=True) is not None:
        why = f"it answered {status}" if status >= 400 else "it showed the form again"
        raise StartError(f"Signing in at {shown} failed: {why}. Check the fields and values given to --post.")


def _revisit(loop: Loop, urls: Iterable[str]) -> list[Answer]:
    """Ask again, and not conditionally, for those of these URLs that are still allowed and still answer."""
    answers: list[Answer | None] = []

    def send(url: str, is_allowed: bool) -> None:
        if is_allowed:
            loop.client.send(Request(url, _is_html, _MOST_READ, answers.append))

    for url in dict.fromkeys(urls):  # in order: one cookie may be the key to the next
        loop.gate.ask(url, partial(send, url))
        _wait(loop)
    return [answer for answer in answers if answer]


def _fetch_cookies(loop: Loop, saved: Crawl) -> None:
    """Cookies are never saved, but the URLs that set them are."""
    _revisit(loop, list(saved.cookie_sources.values()))


def _check_credentials(loop: Loop, saved: Crawl) -> None:
    """With a wrong or expired password, sign-in pages would take the place of the site."""
    pages = [url for url, record in saved.records.items() if record.is_page and record.is_read]
    for answer in _revisit(loop, (saved.urls[page] for page in (*pages[:3], *pages[-3:]))):
        url, status = answer.exchange.url, answer.exchange.status
        is_turned_away = status in (401, 403) or (status in (302, 303, 307) and answer.location)
        old_title = saved.records[saved.urls.ids[url]].title
        if is_turned_away or (status == 200 and is_sign_in_page(answer.body, unless_titled=old_title)):
            raise StartError(
                f"These credentials do not open {url}, as the saved crawl's did. Correct or renew them,"
                " or make a new crawl."
            )


def _is_html(content_type: str) -> bool:
    return content_type == "text/html"
