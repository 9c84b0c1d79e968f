"""Which of a table's numbers count visits. No column is better than a wrong one."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sitegraph.importers.files.cells import decimal_mark_in, number_in
from sitegraph.importers.url_lists.types import UrlList

# The best measure comes first. `*` stands for the rest of a word.
_WORDS = {
    "clicks": "clicks klick* clics clic cliques klik* kattintás* tıklama* napsautu* klõps* clicuri клик* клік* κλικ "
    "nhấp クリック* 点击* 點擊* 클릭* คลิก* النقرات קליקים क्लिक*",
    "views": "views pageviews aufrufe seitenaufrufe seitenansichten vues vistas visualiza* visualizzazioni weergaven "
    "paginaweergaven odsłony wyświetlenia zobrazení visningar sidvisningar visninger sidevisninger katselukerrat "
    "görüntüleme* просмотр* перегляд* 表示回数 ページビュー* 浏览* 瀏覽* 조회*",
    "hits": "hits requests zugriffe anfragen",
    "sessions": "sessions sitzungen sesiones sessões sessioni sessies sesje sessioner oturum* сеанс* セッション* 세션*",
    "visits": "visits entrances besuche visites visitas visite bezoeken wizyty besök визит* посещени* 访问*",
    "users": "users visitors nutzer besucher utilisateurs visiteurs usuarios usuários utenti gebruikers użytkownicy "
    "пользовател* посетител* ユーザー* 用户* 사용자*",
    "estimated visits": "traffic trafic tráfico tráfego traffico трафик",
    "impressions": "impressions impressionen impresiones impressões impressioni vertoningen показы",
    "events": "events event_count ereignisanzahl",
}
# Search engines know only public URLs. The other units are counted in visitors' browsers, or on the server.
_SEARCH_UNITS = {"clicks", "estimated visits", "impressions"}


def _any_of(words: str) -> re.Pattern[str]:
    choices = words.replace(" ", "|").replace("_", " ").replace("*", r"\w*")
    # Not \b: Chinese and Japanese leave no space between words.
    return re.compile(rf"(?<![a-zà-ÿа-я])(?:{choices})(?![a-zà-ÿа-я])")


_UNITS = {unit: _any_of(words) for unit, words in _WORDS.items()}
_DERIVED = _any_of(
    "% / per pro par por rate ratio ctr share avg average cost value change diff* time duration depth "
    "klicktiefe klikdiepte from away distance bounce* potential rank position domain delta δ growth yoy mom "
    "gain* lost loss veränderung änderung variation variación variação variazione évolution verschil"
)
# The period that a report is compared with.
_EARLIER = _any_of(
    "previous prev prior preceding before earlier old compar* baseline year_ago vorherig* vorjahr* vormonat* "
    "vorperiode vergleich* précédent* anterior* precedent* vorig* poprzedni* föregående forrige "
    "предыдущ* 前の 以前 이전"
)
# What a crawler copied from a response or a page, such as X-Cache-Hits or RateLimit-Requests.
_COPIED = re.compile(r"header|cache|limit|quota|^(?:x|cf)[- ]|\bx-|^(?:og|twitter|meta|json.?ld)\b")
_OTHER_MEASURES = _any_of(
    "status* code size bytes kb length words word* links inlinks outlinks backlinks id no year level priority score "
    "price größe taille tamaño dimensione grootte размер"
)
_SOME_VISITS = _any_of(
    "entry entries landing* exit* download* outlink* outbound event* goal* conversion* props referrer* einstieg* "
    "ausstieg* entrée* sortie* entrada* salida*"
)
_PERIODS = re.compile(r"date (?:range|comparison)|zeitraum|plage de dates|intervalo de fechas")
_OF_BACKLINKS = re.compile("referring page", re.I)


class Visits(NamedTuple):
    column: int
    unit: str
    decimal_mark: str = ""
    period: str = ""  # if periods are compared row by row, the cell that marks the rows to count

    def of(self, row: Sequence[str]) -> int:
        if self.period and self.period not in row:
            return 0
        number = number_in(row[self.column], self.decimal_mark) if self.column < len(row) else None
        return round(min(number or 0, 1e12))


def find(header: Sequence[str], columns: Sequence[Sequence[str]], url_column: int, has_hosts: bool) -> Visits | None:
    """`columns` hold the cells of a sample of the rows with URLs."""
    numbers = _numeric(header, columns)
    names = {at: _plain(header[at]) if at < len(header) else "" for at in numbers}
    if any(map(_OF_BACKLINKS.match, header)):  # their traffic is the linking page's
        return None
    names = {at: name for at, name in names.items() if not _DERIVED.search(name) and not is_earlier(name)}
    named = (Visits(at, unit) for unit, words in _UNITS.items() for at, name in names.items() if words.search(name))
    if _is_search_console(columns, numbers, url_column) and not any(map(_UNITS["clicks"].search, names.values())):
        visits: Visits | None = Visits(url_column + 1, "clicks")
    else:
        visits = next(named, None)
    # Analytics tools leave hosts out, and sort by their first measure. Crawlers and link indexes give whole URLs.
    if not visits and not (header and has_hosts):
        first = next((at for at in numbers if not _is_label(numbers[at])), None)
        if first in names and not _OTHER_MEASURES.search(names[first]) and _is_ranking(numbers[first]):
            visits = Visits(first, "visits")
    if not visits:
        return None
    marks = Counter(decimal_mark_in(cell) for cell in columns[visits.column] if re.fullmatch(r"[\d.,\s]+", cell))
    decimal_mark = max(".,", key=marks.__getitem__) if marks["."] or marks[","] else ""
    return visits._replace(decimal_mark=decimal_mark, period=_first_of_two_periods(header, columns))


def _first_of_two_periods(header: Sequence[str], columns: Sequence[Sequence[str]]) -> str:
    """A third row for each page may give the change, and has no date."""
    for name, cells in zip(header, columns, strict=False):
        if _PERIODS.fullmatch(_plain(name)):
            periods = [cell for cell in dict.fromkeys(cells) if any(map(str.isdecimal, cell))]
            return periods[0] if len(periods) == 2 else ""
    return ""


def is_analytics(header: Sequence[str], columns: Sequence[Sequence[str]], url_column: int, has_hosts: bool) -> bool:
    """Whether a table may count what visitors asked for, even if it is not clear in which column."""
    numbers = _numeric(header, columns)
    if _is_search_console(columns, numbers, url_column):  # in Japanese, impressions and views are one word
        return False
    names = [_plain(name) for at, name in enumerate(header) if at in numbers]
    units = {unit for unit, words in _UNITS.items() if any(map(words.search, names))}
    if units:
        return not units <= _SEARCH_UNITS
    return not (header and has_hosts) and not all(map(_is_label, numbers.values()))


def is_earlier(name: str) -> bool:
    """Whether a column, a sheet or a file is named for the period that a report is compared with."""
    return bool(_EARLIER.search(_plain(name)))


def merit(found: UrlList) -> tuple[bool, int]:
    """How well a list counts all visits to its pages, beside the other reports of the same export."""
    names = _plain(f"{found.part} {found.column}")
    is_partial = _SOME_VISITS.search(names) or is_earlier(found.part)
    return not is_partial, -list(_WORDS).index(found.unit)


def _numeric(header: Sequence[str], columns: Sequence[Sequence[str]]) -> dict[int, list[float]]:
    copied = {at for at, name in enumerate(header) if _COPIED.search(_plain(name))}
    return {at: found for at, cells in enumerate(columns) if at not in copied and (found := _numbers(cells))}


def _plain(name: str) -> str:
    """In lower-case words, and with no date, whose slashes would read as "per"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_|\d+(?:/\d+)+", " ", name).lower()


def _numbers(cells: Sequence[str]) -> list[float]:
    """A column's numbers, or none if it is mostly something else."""
    filled = [cell for cell in cells if cell.strip().lower() not in ("", "-", "–", "—", "n/a", "#n/a", "na", "null")]
    numbers = [number for cell in filled if (number := number_in(cell)) is not None]
    return numbers if 2 * len(numbers) >= len(filled) else []


def _is_search_console(columns: Sequence[Sequence[str]], numbers: dict[int, list[float]], url_column: int) -> bool:
    """In any language: the page, its clicks, no fewer impressions, the one as a share of the other, a position."""
    clicks, impressions = numbers.get(url_column + 1), numbers.get(url_column + 2)
    if not clicks or not impressions or len(columns) != url_column + 5 or url_column + 4 not in numbers:
        return False
    shares = ((number_in(cell.replace("%", "")) or 0) / (100 if "%" in cell else 1) for cell in columns[url_column + 3])
    triples = zip(clicks, impressions, shares, strict=False)
    return all(part <= whole and abs(part / (whole or 1) - share) < 0.01 for part, whole, share in triples)


def _is_label(numbers: list[float]) -> bool:
    """Row numbers, years or HTTP statuses."""
    statuses = {0, *range(200, 207), *range(300, 309), *range(400, 432), *range(500, 505)}
    is_counting = numbers == [numbers[0] + n for n in range(len(numbers))]
    return is_counting or statuses.issuperset(numbers) or all(1990 <= number <= 2100 for number in numbers)


def _is_ranking(numbers: list[float]) -> bool:
    return numbers == sorted(numbers, reverse=True) and numbers[0] > numbers[-1] and all(n % 1 == 0 for n in numbers)
