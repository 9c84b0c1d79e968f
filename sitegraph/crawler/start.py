"""Signing in, and the messages for a crawl that cannot begin."""

from collections.abc import Callable
from urllib.parse import parse_qsl, urlencode

from sitegraph.crawler.answers import Answer
from sitegraph.crawler.client import Client, Request
from sitegraph.errors import StartError
from sitegraph.fetch import Failure
from sitegraph.model import Record, State
from sitegraph.parse.html import hidden_fields
from sitegraph.urls import origin_of

_REMEDIES = {
    Failure.NO_HOST: "Check the spelling of the host.",
    Failure.NO_DNS: "Check the spelling of the host, and your network.",
    Failure.REFUSED: "Check the scheme and port, and that the server is running.",
    Failure.TIMEOUT: "Check the URL, or raise --timeout and --connect-timeout.",
    Failure.CERTIFICATE: "If you trust the site, add --ca-file FILE or --insecure.",
    Failure.TLS: "If the site has no https, start from http://.",
    Failure.PROXY: "Check --proxy and the proxy variables.",
    Failure.PRIVATE: "If you mean to crawl that address, start from it.",
    "bot challenge": "Have the site's firewall let you in, or pass your browser's --cookie.",
    "401": "Give or correct the credentials with --auth USER:PASSWORD.",
    "403": "Sign in with --auth, --cookie or --post, or try another --user-agent.",
    "407": "Put the proxy's credentials in --proxy.",
    "429": "Try again later, with a lower --rate.",
    "5": "Try again when the site is working.",
}


def explain_failure(what: str, problem: str) -> StartError:
    remedy = next((text for cause, text in _REMEDIES.items() if problem.startswith(cause)), "Check the URL.")
    answered = "it answered " if problem[:1].isdigit() else ""
    return StartError(f"Cannot read {what}: {answered}{problem}. {remedy}")


def check_start_page(url: str, record: Record) -> None:
    if record.state in (State.BROKEN, State.UNVERIFIED):
        raise explain_failure(url, record.problem or str(record.status))
    if not record.is_html:
        kind = record.content_type or "empty"
        raise StartError(f"{url} is {kind}, not a web page. Start from a page of the site.")
    if not record.is_read:
        raise StartError(f"{url} is {record.content_type}. Add that to --search-types and --download-types.")


def explain_robots(url: str, unreadable: Answer | None) -> StartError:
    origin = origin_of(url)
    if unreadable is None:
        site, path = origin.partition("//")[2], url[len(origin) :]
        return StartError(f"robots.txt at {site} forbids {path}. If the site is yours, add --ignore-robots.")
    problem = unreadable.verdict(on_site=True)[1]
    if problem:
        return explain_failure(url, problem)
    return StartError(
        f"{origin}/robots.txt answers {unreadable.exchange.status}, which forbids the whole site. "
        "Try again later or, if the site is yours, add --ignore-robots."
    )


def sign_in(client: Client, url: str, data: str, wait: Callable[[], object]) -> None:
    """Send a form as its page would, with the hidden fields that guard most sign-ins."""

    def ask(form: bytes | None) -> Answer | None:
        answers: list[Answer | None] = []
        request = Request(url, lambda kind: kind == "text/html", 1 << 22, answers.append)
        if form is not None:
            request.form = form
            request.headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": url}
        client.follow(request, 10, lambda hop: origin_of(hop) == origin_of(url))
        wait()
        return answers[0]

    given = parse_qsl(data, keep_blank_values=True)
    names = {name for name, _ in given}
    page = ask(None)
    hidden = [field for field in hidden_fields(page.body, names) if field[0] not in names] if page else []
    answer = ask(urlencode(hidden + given).encode())
    shown = url.partition("?")[0]
    if answer is None or answer.exchange.status is None:
        raise explain_failure(shown, answer.verdict(on_site=True)[1] if answer else Failure.REFUSED)
    # A page that asks for the password again has not taken it.
    asks_again = page is not None and _asks_for_password(page) and _asks_for_password(answer)
    if answer.exchange.status >= 400 or (asks_again and answer.exchange.url.partition("?")[0] == shown):
        why = "it showed the form again" if asks_again else f"it answered {answer.exchange.status}"
        raise StartError(f"Signing in at {shown} failed: {why}. Check the fields and values given to --post.")


def _asks_for_password(answer: Answer) -> bool:
    return b"type=password" in answer.body.lower().replace(b'"', b"").replace(b"'", b"")
