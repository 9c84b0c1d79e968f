"""What a page says of itself: its description, first heading, language and structured-data types."""

import re

from turbohtml import Element, Node

from sitegraph.model.page_facts import PageFacts
from sitegraph.words import single_spaced

_LONGEST = 500  # characters; a description may have twice as many
_LONGEST_LANGUAGE = 40  # characters; a real tag, such as zh-Hant-TW, has far fewer
_MOST_TYPES = 30
_JSON_TYPES = re.compile(r'"@type"\s*:\s*("[^"]*"|\[[^\]]*\])')
_JSON_NAME = re.compile(r'"(?:schema:|https?:[\\/]+schema\.org[\\/]+)?(\w{1,60})"')
_ITEM_TYPE = re.compile(r"schema\.org/(\w{1,60})")


def read_into(facts: PageFacts, tree: Node, source: bytes, metas: list[Element]) -> list[str]:
    """Returns its types in the page's order."""
    named = (meta for meta in metas if (meta.attr("name") or "").lower() == "description")
    descriptions = (single_spaced(meta.attr("content") or "")[: 2 * _LONGEST] for meta in named)
    facts.description = next(filter(None, descriptions), "")
    facts.h1 = next(filter(None, map(_heading, tree.select("h1"))), "")
    root = tree.find("html")
    facts.language = single_spaced((root and (root.attr("lang") or root.attr("xml:lang"))) or "")[:_LONGEST_LANGUAGE]
    types = list(dict.fromkeys(_types(tree, source)))
    facts.schema_types = " ".join(sorted(types)[:_MOST_TYPES])
    return types


def _heading(element: Element) -> str:
    """Less the permalink sign that manuals put after it. A logo speaks by its alt."""
    words = single_spaced(element.text)[:_LONGEST].removesuffix("¶").rstrip()
    return words or single_spaced(" ".join(image.attr("alt") or "" for image in element.select("img")))[:_LONGEST]


def _types(tree: Node, source: bytes) -> list[str]:
    if b"schema.org" not in source:  # which spares most pages a search of the tree
        return []
    scripts = " ".join(script.text for script in tree.select("script[type='application/ld+json' i]"))
    items = " ".join(item.attr("itemtype") or "" for item in tree.select("[itemtype]"))
    return _JSON_NAME.findall(" ".join(_JSON_TYPES.findall(scripts))) + _ITEM_TYPE.findall(items)
