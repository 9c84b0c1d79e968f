"""What can end a crawl before its start page is read, put as a cause and a remedy."""

from sitegraph.crawler.engine import Engine
from sitegraph.crawler.policy.robots import LONGEST_DELAY
from sitegraph.errors import StartError
from sitegraph.model.record import Failure, Record, State
from sitegraph.model.skips import OUTAGES, Skip
from sitegraph.urls import origin_of, path_of

_REMEDIES: dict[Failure | int | None, str] = {
    Failure.NO_HOST: "Check the spelling of the host.",
    Failure.NO_DNS: "Check the spelling of the host, and your network.",
    Failure.REFUSED: "Check the scheme and port, and that the server is running.",
    Failure.TIMEOUT: "Check the URL, or raise --timeout and --connect-timeout.",
    Failure.CERTIFICATE: "If you trust the site, add --ca-file FILE or --insecure.",
    Failure.TLS: "If the site has no https, start from http://.",
    Failure.PROXY: "Check --proxy and the proxy variables.",
    Failure.PRIVATE: "If you mean to crawl that address, start from it.",
    Failure.UNREADABLE: "Check its permissions, or copy the site with its links resolved.",
    Failure.CHALLENGE: "Have the site's firewall let you in, or pass your browser's --cookie.",
    401: "Give or correct the credentials with --auth USER:PASSWORD.",
    403: "Sign in with --auth, --cookie or --post, or try another --user-agent.",
    407: "Put the proxy's credentials in --proxy.",
    429: "Try again later, with a lower --rate.",
    **dict.fromkeys(range(500, 600), "Try again when the site is working."),
}


def wait(engine: Engine) -> None:
    """Let the requests that were sent be answered."""
    if not engine.wait():
        raise stopped_by(engine.stop)


def stopped_by(reason: Skip | None) -> StartError:
    if reason is Skip.INTERRUPTED:
        return StartError("The crawl was stopped before its start page came, so there is nothing to return.")
    if reason in OUTAGES:
        return StartError("The site failed as the crawl began. Try again when it is working.")
    return StartError(f"--{reason} was reached before the start page came. Raise it.")


def cannot_read(url: str, outcome: Record | Failure) -> StartError:
    record = outcome if isinstance(outcome, Record) else Record(State.BROKEN, None, outcome.value, failure=outcome)
    cause = record.problem if record.failure else f"it answered {record.problem or record.status}"
    return StartError(f"Cannot read {url}: {cause}. {_REMEDIES.get(record.failure or record.status, 'Check the URL.')}")


def check_robots(engine: Engine, url: str) -> None:
    verdicts: list[bool] = []
    engine.robots_policy.ask(url, verdicts.append)
    wait(engine)
    if verdicts[0]:
        return
    origin, remedy = origin_of(url), "If the site is yours, add --ignore-robots."
    site, unreadable = origin.partition("//")[2], engine.robots_policy.unreadable.get(origin)
    if unreadable and (record := unreadable.verdict(on_site=True)).problem:
        raise cannot_read(url, record)
    if unreadable:
        raise StartError(f"{origin}/robots.txt answers {unreadable.exchange.status}, which forbids the site. {remedy}")
    if (delay := engine.robots_policy.robots[origin].delay) > LONGEST_DELAY:
        raise StartError(f"robots.txt at {site} asks for {delay:g} s between requests. {remedy}")
    raise StartError(f"robots.txt at {site} forbids {path_of(url)}. {remedy}")


def check_page(url: str, record: Record) -> None:
    if record.state in (State.BROKEN, State.UNVERIFIED):
        raise cannot_read(url, record)
    if record.failure is Failure.DECLINED:
        raise StartError(f"on_headers declined the start page, {url}. Let it through, or start from another.")
    if not record.is_html:
        raise StartError(f"{url} is {record.content_type or 'empty'}, not a web page. Start from a page of the site.")
    if not record.is_read:
        raise StartError(f"{url} is {record.content_type}. Add that to --search-types and --download-types.")
