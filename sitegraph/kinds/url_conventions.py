"""What the shape of a URL suggests, by the habits of common software. It is never proof: the rules weigh it."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from sitegraph.model.kind_signs import Signs
from sitegraph.model.kinds import Kind
from sitegraph.urls import path_of

# These name a tool wherever they stand. The verbs are ordinary words too.
_TOOLS = (
    r"(?:wp-)?(?:log|sign)[-_]?(?:in|on|up|out)|regist(?:er|ration)|(?:lost|forgot|reset)[-_]?password"
    r"|password[-_]?(?:reset|recovery)|(?:my[-_]?)?accounts?|(?:shopping[-_]?)?cart|basket|checkout|wish[-_]?lists?"
    r"|(?:catalog|advanced[-_]?)?search|ucp|posting|memberlist"
    r"|connexion|panier|recherche|anmelden|warenkorb|kasse|suche|carrito|buscar|carrello|cerca|winkelwagen|zoeken"
)
_VAGUE = ("new", "report", "info", "source", "recent", "index", "media", "profile", "review")  # may show content
_VERBS = (
    r"edit|add|create|reply|quote|subscribe|share|send|compare|upload|admin|history|revisions|diff"
    r"|backlinks?|raw|resendpwd|password|" + "|".join(_VAGUE)
)
_VIEWS = r"print(?:able|view|page)?|amp|embed|export\w*"
_SPECIAL = "Special|Spezial|Spécial|Especial|Speciale|Speciaal|Specjalna|Служебная|Спеціальна|特別|特殊|특수"
_END = r"(?:\.(?:php|aspx?|jsp|html?))?"

_SPECIAL_PAGE = re.compile(rf"(?:/|[?&]title=)((?:{_SPECIAL}):)")
_ACTION = re.compile(
    rf"[?&;]((?:v?e?action|act|do|op|cmd|mode|task|view|route)=(?:\w+[./])?(?:{_TOOLS}|{_VERBS}))(?:[&;]|$)"
)
_LAST_NAME = re.compile(rf"(?:({_TOOLS})|(?!index)({_VERBS})|({_VIEWS})){_END}")
_FIRST_NAME = re.compile(rf"/(?:[a-z]{{2}}/)?(?!search/label)(?:({_TOOLS})|(edit|history|diff)|(print|amp))/")
_SEARCH = re.compile(r"[?&]((?:s|q|search\w*|query|keywords?)=)(?![^&]*/)")  # Drupal's `q=node/12` is a path
_VIEW_PARAMETER = re.compile(
    r"(?:replytocom|share|like_comment|showcomment|oldid|diff|rev\d?|revision|redirect|print\w*|amp|useskin|mobileaction"
    r"|(?:\w+[-_])?(?:sort|order)(?:[-_]?(?:by|dir|way|order))?|dir(?:ection)?(?==(?:asc|desc|prev|next))|limit|per[-_]?page|page[-_]?size"
    r"|[\w.-]*(?:filter|facet)[^=]*|(?:min|max)[-_]price|currency|variant|highlight)(?:=|$)"
    rf"|(?:action|do|view|format|tmpl|output)=(?:{_VIEWS})(?=;|$)",
    re.I,
)
_REVISIONS = ("oldid=", "diff=", "direction=", "rev=", "revision=")
_ARCHIVE = re.compile(
    r"/(?:(?:(?:product|post|blog|news|topic|portfolio|project)[-_])?tag(?:s|ged)?|etiquett?[ae]s?|schlagwort|authors?|aute?ur|autor|search/label)(?:/[^/?]+)?/?$"
    r"|/(?:members?|users?|u)/[^/?]+(?<!\.html)/?$|/archives?/?$"
    r"|/(?:19|20)\d\d/[01]?\d(?:/[0-3]?\d)?/?$|(?:^|blog|news|archives?)/(?:19|20)\d\d/?$"
    r"|[?&](?:(?:\w+_)?tag|author)=[^&]+$|[?&](?:m|year)=(?:19|20)\d\d(?:\d\d){0,2}$"
)
_PROFILE = re.compile(r"/(?:(?:member|user|profile)s?/)+(?:[^\W\d][^/?]*\.)?(?!20\d\d/.)\d+(?:/[^/?.]*)?/?$")
_IDENTIFIER = re.compile(r"[^=]*id=|[^=]*=\d+$", re.I)
_ITEM_NUMBER = re.compile(r"[?&;](?!oldid|curid|itemid)\w*id=\d+(?:[&;]|$)", re.I)  # not a wiki's or Joomla's own
_A_TO_Z = re.compile(r"/(?:genindex(?:-\w+)?|\w+-modindex|index-all|index-files/index-\d+)(?:\.html|/)$")
_PAGE_NUMBER = re.compile(
    r"[/_-](?:page|seite|pagina)[/_-]?(\d+)(?=(?:/|/index\.html|\.\w+)?(?:\?|$))"
    r"|(?<=/)index[_-]?(\d+)\.\w+$"
    r"|(?<=[?&])(?:[\w-]*[_-])?(?:c?page|paged|pg|pagenum(?:ber)?|seite|pagina|(?:limit)?start|offset)=(\d+)(?:&|$)",
    re.I,
)
_DIGIT = re.compile(r"\d")
_ANY_NUMBER = re.compile(r"(?<=[?&])[^=&]+=(\d{1,6})(?:&|$)|/(?:[^\W\d]+/|p)?(\d{1,4})(?=/?$)")


class Hint(NamedTuple):
    kind: Kind
    word: str  # what gave it
    is_tool: bool = False  # the word means little else
    is_folder: bool = False  # it names not the page, but a folder above it
    may_show_item: bool = False  # a vague action beside a number, as in ?action=info&id=5

    @property
    def is_in_path(self) -> bool:
        return "=" not in self.word and ":" not in self.word

    @property
    def is_telling(self) -> bool:
        """Whether a page that has the word and says nothing is a tool. /accounts/savings/ need not be."""
        return self.is_tool and not self.is_folder and not self.word.endswith(_VAGUE)


def hint(url: str) -> Hint | None:
    """Whether it looks like a utility page or a variant."""
    whole = unquote(path_of(url))
    if found := (":" in whole and _SPECIAL_PAGE.search(whole)) or ("?" in url and _ACTION.search(whole)):
        may_show_item = found[1].endswith(_VAGUE) and bool(_ITEM_NUMBER.search(whole))
        return Hint(Kind.UTILITY, found[1], is_tool=True, may_show_item=may_show_item)
    path = whole.partition("?")[0]
    last_name = next((name for name in reversed(path.split("/")) if name and not name.isdecimal()), "")
    if found := _LAST_NAME.fullmatch(last_name) or _FIRST_NAME.match(path):
        kind = Kind.VARIANT if found[3] else Kind.UTILITY
        return Hint(kind, found[found.lastindex or 0], is_tool=bool(found[1]), is_folder=found.re is _FIRST_NAME)
    if "?" not in url:
        return None
    if found := _SEARCH.search(whole):
        return Hint(Kind.UTILITY, found[1])
    view = next(filter(None, map(_VIEW_PARAMETER.match, parameters_of(url))), None)
    return view and Hint(Kind.VARIANT, view[0], is_tool=view[0] in _REVISIONS)


def is_wiki_machinery(url: str) -> bool:
    """A special page, or an invitation to write one. MediaWiki answers 404 for a special list with no rows."""
    return "redlink=1" in url or bool(_SPECIAL_PAGE.search(unquote(path_of(url))))


def looks_like_archive(url: str) -> bool:
    return bool(_ARCHIVE.search(path_of(url)))


def is_profile(url: str) -> bool:
    """A forum's page about a member, who has a number."""
    return bool(_PROFILE.search(url))


def is_a_to_z_index(url: str) -> bool:
    return "index" in url and bool(_A_TO_Z.search(url))


def invites_doubt(url: str, targets: tuple[str, ...], signs: Signs) -> bool:
    """Whether the page's prose may be needed to tell its kind, or that of another view of it."""
    if "?" in url or any(form % 2 for form in signs.forms) or hint(url) or looks_like_archive(url):
        return True
    return url + "?" in "".join(targets)


def parameters_of(url: str) -> list[str]:
    query = url.partition("?")[2]
    return query.split("&") if query else []


def is_view(parameter: str) -> bool:
    """Whether it sorts, filters or restyles a page."""
    return bool(_VIEW_PARAMETER.match(parameter))


def is_identifier(parameter: str) -> bool:
    """Whether it may name a thing, as `id=x` and `p=12` do."""
    return bool(_IDENTIFIER.match(parameter))


def shape_of(url: str) -> str:
    """The URL with `*` for each value in its query."""
    address, mark, query = url.partition("?")
    return address + mark + re.sub("=[^&]*", "=*", query)


def plainer_urls(url: str) -> Iterator[str]:
    """What it may be another view of, the likeliest first."""
    address, parameters = url.partition("?")[0], parameters_of(url)
    choices = [[each for each in parameters if not is_view(each)]]
    choices += ([each for each in parameters if each != dropped] for dropped in reversed(parameters[-8:]))
    for kept in (*choices, []):
        if len(kept) < len(parameters):
            yield f"{address}?{'&'.join(kept)}" if kept else address


class Numbered(NamedTuple):
    """A URL that may be a later page of a list."""

    before: str
    number: int
    after: str
    firsts: tuple[str, ...]  # how the list's first page may be spelt
    is_conventional: bool  # its number is called a page's


def numbered(url: str) -> Iterator[Numbered]:
    start = url.index("/", 8)
    if not _DIGIT.search(url, start):
        return
    for pattern in (_PAGE_NUMBER, _ANY_NUMBER):
        for found in pattern.finditer(url, start):
            digits = found.lastindex or 0
            if len(found[digits]) > 9:
                continue
            before, after = url[: found.start(digits)], url[found.end(digits) :]
            first = (url[: found.start()] + url[found.end() :]).rstrip("?&")
            address, mark, query = first.partition("?")
            folder = address.removesuffix(".html").removesuffix("/") + "/" + mark + query
            firsts = (first, folder, folder + "index.html", f"{before}1{after}", f"{before}0{after}")
            yield Numbered(before, int(found[digits]), after, firsts, pattern is _PAGE_NUMBER)
