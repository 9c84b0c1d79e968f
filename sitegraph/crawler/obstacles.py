"""What can end a crawl before its start page is read, put as a cause and a remedy."""

from sitegraph.crawler.loop import Loop
from sitegraph.errors import StartError
from sitegraph.fetch import Failure
from sitegraph.model import Skip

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
    return StartError(f"--{reason} was reached before the start page came. Raise it.")


def cannot_read(url: str, problem: str) -> StartError:
    remedy = next((text for cause, text in _REMEDIES.items() if problem.startswith(cause)), "Check the URL.")
    return StartError(f"Cannot read {url}: {'it answered ' * problem[:1].isdigit()}{problem}. {remedy}")
