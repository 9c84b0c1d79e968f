"""Signing in by a form, and getting back the standing that a saved crawl had."""

from collections.abc import Iterable
from functools import partial
from urllib.parse import parse_qsl, urlencode

from sitegraph.crawler.engine import Engine
from sitegraph.crawler.http.client import Request
from sitegraph.crawler.http.response import Answer
from sitegraph.crawler.steps.start_errors import cannot_read, wait
from sitegraph.errors import StartError
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import Failure
from sitegraph.parse.forms import hidden_fields, is_sign_in_page
from sitegraph.urls import origin_of

_HOPS = 10
_MOST_READ = 1 << 22  # bytes of a page that is only looked at


def sign_in(engine: Engine, url: str, data: str) -> None:
    """Send a form as its page would, with the hidden fields that guard most sign-ins."""
    given = parse_qsl(data, keep_blank_values=True)
    names = {name for name, _ in given}
    hidden = hidden_fields(_ask(engine, url).body, names) or []
    answer = _ask(engine, url, urlencode([field for field in hidden if field[0] not in names] + given).encode())
    status, shown = answer.exchange.status or 0, url.partition("?")[0]
    # A page that asks for the same password again has not taken it.
    if status >= 400 or hidden_fields(answer.body, names, with_password=True) is not None:
        why = f"it answered {status}" if status >= 400 else "it showed the form again"
        raise StartError(f"Signing in at {shown} failed: {why}. Check the fields and values given to --post.")


def _ask(engine: Engine, url: str, form: bytes | None = None) -> Answer:
    """A step of signing in. It follows no redirect to another origin."""
    answers: list[Answer | None] = []
    request = Request(url, _is_html, _MOST_READ, answers.append, form=form)
    if form is not None:
        request.headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": url}
    engine.client.follow(request, _HOPS, lambda hop: origin_of(hop) == origin_of(url))
    wait(engine)
    if answers[0] is None or answers[0].exchange.status is None:
        raise cannot_read(url.partition("?")[0], answers[0].verdict(on_site=True) if answers[0] else Failure.REFUSED)
    return answers[0]


def _revisit(engine: Engine, urls: Iterable[str]) -> list[Answer]:
    """Ask again, and not conditionally, for those of these URLs that are still allowed and still answer."""
    answers: list[Answer | None] = []

    def send(url: str, is_allowed: bool) -> None:
        if is_allowed:
            engine.client.send(Request(url, _is_html, _MOST_READ, answers.append))

    for url in dict.fromkeys(urls):  # in order: one cookie may be the key to the next
        engine.robots_policy.ask(url, partial(send, url))
        wait(engine)
    return [answer for answer in answers if answer]


def fetch_cookies(engine: Engine, saved: Crawl) -> None:
    """Cookies are never saved, but the URLs that set them are."""
    if saved.signed_in:
        _revisit(engine, list(saved.cookie_sources.values()))
    elif saved.cookie_sources:
        _revisit(engine, (saved.urls[hop] for hop in saved.chain(saved.start)))


def check_credentials(engine: Engine, saved: Crawl) -> None:
    """With a wrong or expired password, sign-in pages would take the place of the site."""
    pages = [url for url, record in saved.records.items() if record.is_page and record.is_read]
    for answer in _revisit(engine, (saved.urls[page] for page in (*pages[:3], *pages[-3:]))):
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
