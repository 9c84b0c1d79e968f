"""What can end a crawl before its start page is read, put as a cause and a remedy."""

from sitegraph.crawler.gate import LONGEST_DELAY
from sitegraph.crawler.loop import Loop
from sitegraph.crawler.visitor import DECLINED
from sitegraph.errors import StartError
from sitegraph.fetch import Failure
from sitegraph.model import OUTAGES, Record, Skip, State
from sitegraph.urls import origin_of, path_of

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


def wait(loop: Loop) -> None:
    """Let the requests that were sent be answered."""
    if not loop.wait():
        raise stopped_by(loop.stop)


def stopped_by(reason: Skip | None) -> StartError:
    if reason is Skip.INTERRUPTED:
        return StartError("The crawl was stopped before its start page came, so there is nothing to return.")
    if reason in OUTAGES:
        return StartError("The site failed as the crawl began. Try again when it is working.")
    return StartError(f"--{reason} was reached before the start page came. Raise it.")


def cannot_read(url: str, problem: str) -> StartError:
    remedy = next((text for cause, text in _REMEDIES.items() if problem.startswith(cause)), "Check the URL.")
    return StartError(f"Cannot read {url}: {'it answered ' * problem[:1].isdigit()}{problem}. {remedy}")


def check_robots(loop: Loop, url: str) -> None:
    verdicts: list[bool] = []
    loop.gate.ask(url, verdicts.append)
    wait(loop)
    if verdicts[0]:
        return
    origin, remedy = origin_of(url), "If the site is yours, add --ignore-robots."
    site, unreadable = origin.partition("//")[2], loop.gate.unreadable.get(origin)
    if unreadable and (problem := unreadable.verdict(on_site=True)[1]):
        raise cannot_read(url, problem)
    if unreadable:
        raise StartError(f"{origin}/robots.txt answers {unreadable.exchange.status}, which forbids the site. {remedy}")
    if (delay := loop.gate.robots[origin].delay) > LONGEST_DELAY:
        raise StartError(f"robots.txt at {site} asks for {delay:g} s between requests. {remedy}")
    raise StartError(f"robots.txt at {site} forbids {path_of(url)}. {remedy}")


def check_page(url: str, record: Record) -> None:
    if record.state in (State.BROKEN, State.UNVERIFIED):
        raise cannot_read(url, record.problem or str(record.status))
    if record.problem == DECLINED:
        raise StartError(f"on_headers declined the start page, {url}. Let it through, or start from another.")
    if not record.is_html:
        raise StartError(f"{url} is {record.content_type or 'empty'}, not a web page. Start from a page of the site.")
    if not record.is_read:
        raise StartError(f"{url} is {record.content_type}. Add that to --search-types and --download-types.")
