"""Links that act on an account, and so matter only once signed in: to log out, delete or cancel."""

import re
from functools import lru_cache
from urllib.parse import unquote

from sitegraph.crawler.policy.unsafe_words import CHANGE, ERASE, ERASE_UNSPACED, EXIT, LOG_OUT, plain
from sitegraph.model.links import ROLE_OF_KIND, Link, Role
from sitegraph.urls import path_of

# These match what `plain` makes of a path or a text.
_SCRIPT = r"\.(?:php|aspx?|jsp|do|cgi|action)"
_END = rf"(?:{_SCRIPT}|/)?(?:\?|$)"
_WORD = r"[^-/?.]+"
_IS_LOG_OUT = re.compile(rf"/(?:{LOG_OUT})(?:\.\w+|/)?(?:\?|$)")
_MENTIONS_LOG_OUT = re.compile(rf"(?<![^\W\d])(?:{LOG_OUT})(?![^\W\d])|[/=](?:{EXIT}){_END}")
# A verb with at most two more words: a longer name is an article's, and "sql-delete" a manual's.
_ERASES = re.compile(
    rf"/(?:{ERASE})(?:\d+|(?:-{_WORD}){{0,2}})(?:[/.?]|$)|/(?:{ERASE})-[^/]*\?"
    rf"|-(?:{ERASE})(?:{_SCRIPT}|/?\?|/\d)|/(?:{_WORD}-(?:loe?schen|verwijderen|sil)|{ERASE_UNSPACED}){_END}"
)
_CHANGES = re.compile(
    rf"/(?:{CHANGE}){_END}|/(?:{CHANGE})(?:-{_WORD})?(?:{_SCRIPT}|/?\?|/\d)|-(?:{CHANGE})(?:{_SCRIPT}|/\d)"
    rf"|/\d+/(?:{CHANGE})-{_WORD}{_END}"
)
_ANY_VERB = f"{ERASE}|{CHANGE}|{ERASE_UNSPACED}"
_NOT_A_TOPIC = r"(?!(?:q|s|query|search|keywords?|terms?|tags?|topic|title|highlight|category)=)"
_QUERY_ACTS = re.compile(
    rf"[?&](?:\w+-)?(?:{_ANY_VERB})(?:-?id|-\w+)?(?:\[\w*\])?(?:=|&|$)"
    rf"|[?&]{_NOT_A_TOPIC}[^=&]+=(?:\w+[./-])?(?:{_ANY_VERB})(?:-\w+)?(?:&|$)"
)
_IS_READING = re.compile(r"\.html?$|^[^?\d]*/(?:docs?|help|hilfe|aide|ayuda|manual|reference|guides?|faq|kb)/[^?]*$")
_IS_ARTICLE = re.compile(r"^[^?]*/(?:[^\W\d]+-){3,}[^\W\d]+/?$")
_MORE_WORDS = r"(?:-[^-]+){0,2}"
_LOG_OUT_TEXT = re.compile(rf"(?:{LOG_OUT})\b.{{0,30}}|{EXIT}")
_ERASE_TEXT = re.compile(
    rf"(?:{ERASE}){_MORE_WORDS}|(?:[^-]+-){{1,2}}(?:loe?schen|entfernen|verwijderen|sil)"
    rf"|.{{0,8}}(?:{ERASE_UNSPACED})(?:する|하기|\w{{2}})?"
)
_CHANGE_TEXT = re.compile(rf"(?:{CHANGE}){_MORE_WORDS}|(?:[^-]+-){{1,2}}(?:stornieren|kue?ndigen|sperren|annuleren)")
_NAMES_A_THING = re.compile(r"[/=]\d+(?:[/&?]|$)")
_DECORATION = re.compile(r"^\W+|\W+$")


def logs_out(url: str) -> bool:
    return bool(_IS_LOG_OUT.search(_words_of(url)))


def _words_of(url: str) -> str:
    return plain(unquote(path_of(url)))


def may_act(url: str) -> bool:
    words = _words_of(url)
    if _MENTIONS_LOG_OUT.search(words) or _QUERY_ACTS.search(words):
        return True
    return bool(_ERASES.search(words) or _CHANGES.search(words)) and not _is_reading(words)


def _is_reading(words: str) -> bool:
    """Manuals have pages about deleting, too. But /item/delete/5.html is none."""
    return bool(_IS_READING.search(words)) and not re.search(rf"/(?:{ERASE})/\d+\.|/\d+/(?:{ERASE})\.", words)


def says_it_acts(link: Link) -> bool:
    """Whether a link's attributes or its text say that it logs out, deletes or cancels."""
    if link.kind == "action":
        return True
    if ROLE_OF_KIND[link.kind] != Role.CLICK or not (verb := _verb_in(link.text)):
        return False
    path = _words_of(link.target)
    if verb is _LOG_OUT_TEXT:
        return True
    if _is_reading(path) or _IS_ARTICLE.search(path):
        return False
    # In capitals, DELETE is a keyword; and a form's "Cancel" leads back to an ordinary page.
    if verb is _ERASE_TEXT:
        return not link.text.startswith("DELETE") or bool(_NAMES_A_THING.search(path))
    return " " in link.text and bool(_NAMES_A_THING.search(path))


@lru_cache(maxsize=4096)  # menus repeat
def _verb_in(text: str) -> re.Pattern[str] | None:
    words = _DECORATION.sub("", plain(text))
    return next((verb for verb in (_LOG_OUT_TEXT, _ERASE_TEXT, _CHANGE_TEXT) if verb.fullmatch(words)), None)
