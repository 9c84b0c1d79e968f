"""What is read of a page only when asked: its text, its markup errors and the user's fields.

The same reader serves a page that has just come and one that was kept.
"""

from functools import cache

import webencodings
from turbohtml import Node

from sitegraph.model.packing import pack
from sitegraph.parse import fields, text
from sitegraph.parse.types import XHTML, Document, Reading, Rules
lazy from sitegraph.parse.markup import errors_in


def read_into(facts: Reading, tree: Node, document: Document, encoding: str, rules: Rules) -> None:
    """It may spoil the tree."""
    sent = cache(lambda: webencodings.decode(document.body, encoding)[0]) if rules.markup or rules.selectors else str
    if rules.markup and document.content_type != XHTML:  # which follows XML's rules
        errors = errors_in(sent())
        facts.markup = pack(errors) if errors else b""
    values = []
    for selector in rules.selectors:
        try:
            values.append((selector, fields.value_of(selector, tree, lambda: document.rendered or sent())))
        except TimeoutError, ValueError, TypeError, RecursionError:  # an XPath may show its fault only on a match
            facts.failed_selector = selector
    facts.fields = pack(values) if values else None
    if rules.keep_text:
        facts.text = pack(text.read(tree))
