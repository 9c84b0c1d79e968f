"""One request for a page that cannot exist, to learn what the site says in place of 404."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sitegraph.crawler.engine import Engine
from sitegraph.crawler.http.client import Request
from sitegraph.crawler.http.response import Answer
from sitegraph.model.crawl import Probe
from sitegraph.parse.document import is_html, read
from sitegraph.parse.types import Document, Rules
from sitegraph.urls import canonical

if TYPE_CHECKING:
    from sitegraph.browser import Rendering

PROBE = "sitegraph-expects-404"
_MOST_READ = 1 << 21


def send_probe(engine: Engine, url: str, done: Callable[[Answer | None], None]) -> None:
    def send(is_allowed: bool) -> None:
        if is_allowed:
            request = Request(url, is_html, _MOST_READ, done, may_retry=False, is_guess=True)
            engine.client.follow(request, 1, lambda hop: hop == url + "/")

    engine.robots_policy.ask(url, send)


def read_probe(engine: Engine, url: str, answer: Answer | None) -> Probe | None:
    """None if the site is frank about what it lacks, or will not say."""
    if answer and answer.location:
        return Probe(redirect=canonical(answer.location, url))
    if not answer or not answer.has_body or answer.is_challenge:
        return None
    document = Document(url, answer.body, answer.content_type, answer.charset)
    if engine.renderer:
        renderings: list[Rendering] = []
        engine.renderer.add(document, renderings.append)
        if not engine.wait() or renderings[0].problem:
            return None
        if renderings[0].redirect:
            return Probe(redirect=canonical(renderings[0].redirect))
        document.rendered = renderings[0].html
    facts = read(document, Rules())
    title = None if document.rendered else facts.title  # an application sends one title and size for every route
    return Probe(facts.redirect, facts.digest, title, len(answer.body))
