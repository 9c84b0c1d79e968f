"""Hyperlinks that work, but tell a search engine little or the wrong thing."""

import re
from enum import StrEnum

from sitegraph.model.links import Link
from sitegraph.model.packing import unpack
from sitegraph.model.page_facts import PageFacts

# A bare "more" or "next" is left out: in a manual it may be the very name of a command.
_VAGUE = """
    click here, here, read more, learn more, more info, more details, find out more, continue reading, this link,
    this page, click this link, hier, hier klicken, klicken Sie hier, klick hier, weiterlesen, mehr lesen,
    mehr erfahren, ici, cliquez ici, cliquer ici, lire la suite, en savoir plus, lire plus, aquí, clic aquí,
    haz clic aquí, haga clic aquí, pincha aquí, leer más, más información, saber más, seguir leyendo, aqui,
    clique aqui, leia mais, ler mais, saiba mais, qui, clicca qui, leggi tutto, leggi di più, scopri di più,
    continua a leggere, klik hier, lees meer, lees verder, tutaj, kliknij tutaj, czytaj więcej, czytaj dalej,
    здесь, тут, нажмите здесь, подробнее, читать далее, tıklayın, buraya tıklayın, devamını oku, klik di sini,
    baca selengkapnya, اضغط هنا, اقرأ المزيد, こちら, ここ, 詳しくはこちら, 続きを読む, 这里, 点击这里, 阅读更多,
    了解更多, 這裡, 閱讀更多, 여기, 여기를 클릭, 더 보기"""
#: As they are written, so that a page's texts can be looked up without a step for each.
VAGUE_TEXTS = frozenset(
    spelling + ending
    for phrase in map(str.strip, _VAGUE.split(","))
    for spelling in (phrase, phrase[0].upper() + phrase[1:], phrase.title(), phrase.upper())
    for ending in ("", ".", "!", "...", "…", " …", " »", " →", " >", " >>", " ›")
)
TRACKING = re.compile(r"[?&](utm_\w+|(?:g|fb|d|y|tt|tw)clid|msclkid|mc_[ce]id)=")


class Weakness(StrEnum):
    NO_TEXT = "no text"
    VAGUE = "vague"
    NOFOLLOW = "nofollow"
    TRACKED = "tracked"

    def marks(self, link: Link) -> bool:
        match self:
            case Weakness.NO_TEXT:
                return not link.text
            case Weakness.VAGUE:
                return link.text in VAGUE_TEXTS
            case Weakness.NOFOLLOW:
                return is_nofollow(link.rel)
        return bool(TRACKING.search(link.href))


def is_nofollow(rel: str) -> bool:
    """By the owner's choice. Software marks what visitors wrote, and what is paid for, on purpose."""
    words = rel.lower().split()
    return "nofollow" in words and "ugc" not in words and "sponsored" not in words


def weak_links_of(facts: PageFacts) -> list[tuple[Weakness, str]]:
    """Each weakness with the URL that such a link leads to."""
    pairs: list[tuple[Weakness, str]] = unpack(facts.weak_links or b"[]", list[tuple[Weakness, str]])
    return pairs
