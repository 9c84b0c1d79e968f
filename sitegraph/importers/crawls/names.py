"""What other programs call their columns and their kinds of link. Screaming Frog's follow its language."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from sitegraph.model.links import ROLE_OF_KIND

REDIRECT, NO_LINK = "redirect", ""

# Each pattern matches a whole name, as `_plain` spells it. Where a table has two for one column, the earlier wins:
# Screaming Frog's "Target" is the HTML attribute, and its "Status" the words after the code.
_COLUMNS = {
    "source": ["source|quelle|fuente|origen|origine|fonte|desde", "(source|from|origin)(url|page)|from|src|urlfrom"],
    "target": [
        "destination|ziel|destino|destinazione|hasta",
        "(destination|target|to|dest|link)(url|page)|to|dst|urlto",
        "target|link|href",
    ],
    "kind": ["type|typ|tipo|kind|linktype"],
    "text": ["anchor|anchortext|linktext|anker|ankertext|ancrage|ancre|ancla|textoancla|ancoraggio", "text"],
    "alt": ["alttext|textealt|textealternatif|textoalt|textoalternativo|testoalt"],
    "rel": ["rel"],
    "url": ["address|adresse|direccion|indirizzo", "url|page|pageurl"],
    "status": ["statuscode|httpstatus|codedestatut|codehttp|codigoderespuesta|codigodeestado|codicedistato", "status"],
    "problem": ["errors", "status|statut|respuesta|estado|stato"],
    "type": ["(respheaders)?contenttype|content|inhaltstyp|typedecontenu|tipodecontenido|tipodicontenuto"],
    "title": ["(title|titel|titre|titulo|titolo)1?"],
    "description": ["meta(description|desc|beschreibung|descripcion|descrizione)1?|description"],
    "h1": ["h11?"],
    "robots": ["meta?robots1?"],
    "robots_header": ["(respheaders)?xrobotstag1?"],
    "canonical": [r"canonical(linkelement1?)?|\w*(kanonisch|canonique|canonico)\w*1"],
    "redirect": ["redirect(url|uri|sto)|weiterleitungsurl|urlderedirection|urlderedireccion"],
    "depth": ["crawldepth|depth|crawltiefe|profondeurd[eu]crawl"],
    "outlinks": ["outlinks"],
    # advertools joins the values of each of these with @@.
    "links": ["linksurl"],
    "link_texts": ["linkstext"],
    "nofollows": ["linksnofollow"],
    "images": ["imgsrc"],
    "hops": ["redirecturls"],
    "hop_statuses": ["redirectreasons"],
}
_PATTERNS = {column: list(map(re.compile, patterns)) for column, patterns in _COLUMNS.items()}
# The first that is found in a type's name decides.
_KINDS = {
    NO_LINK: "sitemap|misc|^amp|htmlamp|mobile|^form|swf|flash",
    "canonical": "[ck]anoni",
    "hreflang": "hreflang",
    "next": "rel(next|prev)|^prev$",
    "refresh": "refresh",
    REDIRECT: "redire|weiterleit|umleit|reindirizz",
    "image": "^(img|ima|imm|bild)",
    "style": "^css",
    "script": "^(js|javascript)$",
    "frame": "frame",
    "resource": "font|video|audio|preload|prefetch",
}


def columns_named(header: Sequence[str]) -> dict[str, int]:
    """The place of each column that is known."""
    names = [_plain(name[:100]) for name in header]
    found = {}
    for column, patterns in _PATTERNS.items():
        places = (at for pattern in patterns for at, name in enumerate(names) if pattern.fullmatch(name))
        if (place := next(places, None)) is not None:
            found[column] = place
    return found


@lru_cache(maxsize=256)
def kind_named(name: str) -> str:
    """Our kind of link, or REDIRECT, or NO_LINK. A type that says nothing else is a hyperlink's."""
    plain = _plain(name)
    if plain in ROLE_OF_KIND:  # our own table of links
        return plain
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, plain)), "hyperlink")


def _plain(name: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
