"""The plural that a body class, a declared type or a part of a URL gives to a sort of page. Empty if it gives none."""

import re
from collections.abc import Container, Sequence
from urllib.parse import unquote

from sitegraph.words import printable

PAGES, POSTS, CATEGORIES = "pages", "posts", "categories"


def _plurals(words: str) -> dict[str, str]:
    """From words that take an s, and pairs of a singular and its plural. Either form gives the plural."""
    pairs = (word.partition(":")[::2] for word in words.split())
    return {form: plural or one + "s" for one, plural in pairs for form in (one, plural or one + "s")}


_LISTS = _plurals("""
    tag author category:categories collection brand topic label keyword forum
    kategorie:kategorien schlagwort:schlagwörter autor:autoren catégorie categorie étiquette etiquette auteur
    categoria categoría etiqueta""")
LISTS = set(_LISTS.values())
_SORTS = _LISTS | _plurals("""
    post product article thread question recipe event job course book episode video project story:stories
    produkt:produkte artikel:artikel beitrag:beiträge rezept:rezepte produit recette producto produto articulo
    artículo receta prodotto:prodotti articolo:articoli""")
# Folders that are named for the whole, and not for its pages.
_PLACES = {"blog": "posts", "blogs": "posts", "news": "articles", "wiki": "articles"}
_PLACES |= dict.fromkeys(("shop", "store", "catalog", "catalogue"), "products")
_QUERY_NAMES = {"p": "posts", "page_id": PAGES, "cat": CATEGORIES, "product_cat": CATEGORIES}  # WordPress's
# Those of API references, which in a URL could mean anything.
_IN_CLASSES = _SORTS | _plurals("class:classes package module struct trait enum macro")
_FILLERS = {"single", "page", "template", "view", "type", "catalog", "section", "declaration", "detail", "id", "show"}
_OWN_TYPE = re.compile(r"(?:single|tax|(?:page-)?node--?type)-(?!format-)([a-z_-]+)")  # WordPress and Drupal
_SCHEMA = _plurals("Product Recipe Event Course Book Movie") | {
    "BlogPosting": "posts",
    "NewsArticle": "articles",
    "DiscussionForumPosting": "topics",
    "QAPage": "questions",
    "JobPosting": "jobs",
}
_PREFIXED = re.compile(r"([^\W\d_]+)(?::.|[-_]?\d+(?:\.\w+)?$)")  # Category:Birds, product-12.html


def _named_by(phrase: str, nouns: dict[str, str] = _SORTS) -> str:
    """If one noun is all that it says, as `catalog-product-view`, `viewtopic` and `product_id` do."""
    words = [
        word.removeprefix("view").removeprefix("show") for word in re.split("[-_]", phrase) if word not in _FILLERS
    ]
    if len(words) == 2 and words[0] in _SORTS and words[1] in _LISTS:  # product-category
        del words[0]
    return nouns.get(words[0], "") if len(words) == 1 else ""


def by_class(name: str) -> str:
    if name.removeprefix("page-") in _IN_CLASSES.values():  # one page, with such a slug
        return ""
    if name.endswith("product_cat"):
        return CATEGORIES
    own = _OWN_TYPE.fullmatch(name)
    return _named_by(own[1] if own else name, _IN_CLASSES) or (_english_plural(own[1]) if own else "")


def _english_plural(noun: str) -> str:
    noun = re.sub("[-_]+", " ", noun).strip()
    return noun if noun.endswith("s") else re.sub(r"(?<![aeiou])y$", "ie", noun) + "s"


def by_open_graph(types: Sequence[str]) -> str:
    """An og:type is in lower case and comes first. Nearly any page calls itself an article."""
    if not types or types[0] == "article":
        return ""
    return CATEGORIES if types[0] == "product.group" else _SORTS.get(types[0].partition(".")[0], "")


def by_schema(types: Sequence[str]) -> str:
    """A list declares the types of what it lists."""
    if "CollectionPage" in types or "ItemList" in types:
        return ""
    return next((_SCHEMA[each].lower() for each in types if each in _SCHEMA), "")


def by_vague_signs(classes: Container[str], types: Container[str]) -> str:
    is_article = "article" in types or "Article" in types
    return "articles" if is_article and "page" not in classes else PAGES


def by_own_step(url: str) -> str:
    """By the query or the last step: `?p=12`, `viewtopic.php?t=3`, `product-12.html`, `Category:Birds`."""
    path, _, query = url.partition("?")
    step = unquote(path.rstrip("/").rpartition("/")[2]).lower()
    if query:
        if name := _named_by(step.partition(".")[0]) if "." in step else "":
            return name
        for key, _, value in (pair.partition("=") for pair in query.split("&")):
            if name := _QUERY_NAMES.get(key) or _named_by(key):
                return name
            if key == "title":
                step = unquote(value).lower()
    prefixed = _PREFIXED.match(step)
    return _SORTS.get(prefixed[1], "") if prefixed else ""


def by_folders(steps: Sequence[str]) -> tuple[str, str]:
    """What the innermost that is named for a sort of page says, and what the innermost place says."""
    inward = steps[::-1]
    return next(filter(None, map(_named_by, inward)), ""), next(filter(None, map(_PLACES.get, inward)), "")


def plural_of(word: str) -> str:
    """For a word of any language, which we cannot inflect."""
    word = printable(word)
    return word if re.search("[^siu]s$", word) else f"{word} {PAGES}"
