"""The task that workers run: a batch of bodies in, their facts out."""

from hashlib import sha256

import webencodings

from sitegraph.parse import css, guess, html
from sitegraph.parse.facts import Document, Facts, Resolver, Rules, add_links


def read_all(documents: list[Document], rules: Rules) -> list[Facts]:
    return [read(document, rules) for document in documents]


def read(document: Document, rules: Rules) -> Facts:
    try:
        if not is_html(document.content_type):
            return _read_text(document, rules)
        facts = html.read(document, rules)
    except Exception as error:  # one bad page never ends a crawl
        return Facts(problem=f"could not be parsed ({type(error).__name__})")
    facts.digest = int.from_bytes(sha256(document.body).digest()[:8], signed=True)
    return facts


def is_html(content_type: str) -> bool:
    return "html" in content_type


def _read_text(document: Document, rules: Rules) -> Facts:
    text, encoding = webencodings.decode(document.body, webencodings.lookup(document.charset) or "utf-8")
    links = css.links_in(text) if document.content_type == "text/css" else guess.links_in(text)
    facts = Facts()
    add_links(facts, links, Resolver(document.url, encoding.name, rules.query))
    return facts
