"""The task that workers run: a batch of bodies in, their facts out."""

import re
from collections.abc import Callable

import webencodings
from xxhash import xxh3_64_intdigest

from sitegraph.masking import WITHHELD
from sitegraph.model.kept_pages import KeptPage, compressed, decompressed
from sitegraph.model.link_columns import Links, add_links
from sitegraph.parse import css, guessed_urls, html, manifest
from sitegraph.parse.resolver import Resolver
from sitegraph.parse.types import Document, Reading, Rules

SVG, MANIFEST = "image/svg+xml", "application/manifest+json"


def read_all(documents: list[Document], rules: Rules) -> list[Reading]:
    return _each(read, documents, rules)


def _each[Page](reader: Callable[[Page, Rules], Reading], pages: list[Page], rules: Rules) -> list[Reading]:
    readings = []
    for page in pages:
        reading = reader(page, rules)
        readings.append(reading)
        if reading.failed_selector:
            rules = rules.without(reading.failed_selector)
    return readings


def read(document: Document, rules: Rules) -> Reading:
    try:
        if document.content_type == SVG:
            return html.read_drawing(document, rules)
        if not is_html(document.content_type):
            return _read_text(document, rules)
        facts = html.read(document, rules)
    except Exception as error:  # one bad page never ends a crawl
        return Reading(problem=f"could not be parsed ({type(error).__name__})")
    facts.digest = facts.digest or xxh3_64_intdigest(document.body) >> 1  # SQLite's integers are signed
    if document.keep and not facts.redirect:
        facts.compressed = compressed(to_keep(document), rules.dictionary)
    return facts


def to_keep(document: Document) -> KeptPage:
    body, rendered = document.body, document.rendered.encode(errors="replace").decode()
    for secret in document.credentials:
        body, rendered = body.replace(secret.encode(), WITHHELD.encode()), rendered.replace(secret, WITHHELD)
    return KeptPage(body, document.content_type, document.charset, rendered)


def read_kept(pages: list[bytes], rules: Rules) -> list[Reading]:
    return _each(_read_kept, pages, rules)


def _read_kept(data: bytes, rules: Rules) -> Reading:
    try:
        page = decompressed(data, rules.dictionary)
        document = Document("", page.body, page.content_type, page.charset, rendered=page.rendered)
        return html.read_details(document, rules)
    except Exception as error:
        return Reading(problem=f"could not be read ({type(error).__name__})")


def is_html(content_type: str) -> bool:
    return content_type in ("text/html", "application/xhtml+xml")


def _read_text(document: Document, rules: Rules) -> Reading:
    declared = re.match(rb'@charset "([\w-]+)"', document.body)  # CSS Syntax §3.2
    label = document.charset or (declared[1].decode() if declared else "")
    text, encoding = webencodings.decode(document.body, webencodings.lookup(label) or "utf-8")
    if document.content_type == "text/css":
        links = css.links_in(text)
    else:
        is_manifest = document.content_type == MANIFEST
        links = manifest.links_in(text) if is_manifest else Links()
        for href in guessed_urls.urls_in(text) if rules.guess_urls or not is_manifest else ():
            links.add(href, "guess")
    facts = Reading()
    facts.targets = add_links(facts, links, Resolver(document.url, encoding.name, rules.query).all)
    return facts
