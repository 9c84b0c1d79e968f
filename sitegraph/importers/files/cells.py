"""What one cell holds: an address, a number or neither."""

import re

from sitegraph.urls import could_be_page
lazy from sitegraph.importers.url_lists.types import LONGEST_URL  # whose package imports this module

_PADDING = " \t\r\n\xa0\u3000\u200b\u200e\u200f\ufeff"
_WRAPPED = re.compile(
    r"""\[.*?\]\((\S+?)(?: ".*")?\)|=HYPERLINK\("(.+?)".*|="(.+)"|<(\S+)>|`(.+)`|["“](.+)["”]|['‘](.+?)['’]?""", re.I
)
_URL_OR_PATH = re.compile(r"(?:https?:)?//[^\s/]+(?:/[^\n\t]*)?|/(?:[^\s/*][^\n\t]*)?", re.I)
_SECOND_ADDRESS = re.compile(r"\s(?:https?:/)?/")
_HOST = re.compile(r"((?:[\w-]+\.)+[^\W\d_]{2,}|(?:\d+\.){3}\d+(?=[:/])|localhost)(?::\d+)?(?:/[^\n\t]*)?")
_PAGE_ENDING = r"\.(?:[sx]?html?|php|aspx?|jsp|cfm)"
_RELATIVE = re.compile(rf"\./\S*|[\w%~-][^\s:@\\]*{_PAGE_ENDING}(?:[?#]\S*)?", re.I)
_PAGE_FILE = re.compile(rf"{_PAGE_ENDING}$", re.I)
_NUMBER = re.compile(r"(\d[\d.,]{0,24})(e\+?\d\d?)?([km]?)", re.I)
_SPACERS = re.compile(r"[\s'’٬]")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])(?:\d{2,3}\1)*\d{3})")  # India groups by two
_SCALE = {"": 1, "k": 1000, "m": 1_000_000}


def trimmed(cell: str) -> str:
    return cell.strip(_PADDING)


def address_in(cell: str) -> str | None:
    """The address that is all of a cell. A host with no scheme gets `//`.

    >>> address_in("[Shop](/a)"), address_in("shop.example/a"), address_in("text/html")
    ('/a', '//shop.example/a', None)
    """
    cell = trimmed(cell)
    if wrapped := _WRAPPED.fullmatch(cell):
        cell = trimmed(wrapped[wrapped.lastindex or 0])
    if len(cell) > LONGEST_URL or _SECOND_ADDRESS.search(cell):
        return None
    if _URL_OR_PATH.fullmatch(cell):
        return cell
    if (host := _HOST.fullmatch(cell)) and not is_file_name(host[1]):
        return f"//{cell}"
    return cell if _RELATIVE.fullmatch(cell) else None


def is_bare_host(address: str) -> bool:
    """Such as //shop.example. But john.doe is one too, so they prove nothing."""
    return address.startswith("//") and address.count("/") == 2


def host_in(address: str) -> str:
    """As written, with any port; empty for a path."""
    return address.split("/", 3)[2].lower() if address[:8].lower().startswith(("//", "http://", "https://")) else ""


def is_file_name(text: str) -> bool:
    return bool(_PAGE_FILE.search(text)) or not could_be_page(text)


def ends_a_url(piece: str) -> bool:
    """Whether what follows a comma or a semicolon is the rest of a URL, as in /s,m,l.html, and not another cell."""
    is_separate = " " in piece or piece.startswith(("/", "http:", "https:"))
    return not is_separate and (is_file_name(piece) or piece.endswith("/") or "=" in piece)


def number_in(cell: str, decimal_mark: str = "") -> float | None:
    """Visits are whole, so a mark before three digits parts thousands, unless it is known to be the decimal mark.

    >>> [number_in(cell) for cell in ("1,234", "1.234", "1 234", "1.234,5", "1.2K", "4%")]
    [1234.0, 1234.0, 1234.0, 1234.5, 1200.0, None]
    """
    if not (match := _NUMBER.fullmatch(_SPACERS.sub("", cell))):
        return None
    digits, exponent, scale = match.groups("")
    mark = decimal_mark if decimal_mark and not exponent else decimal_mark_in(digits + exponent)
    whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
    if (not whole.isdecimal() and not _GROUPED.fullmatch(whole)) or (fraction and not fraction.isdecimal()):
        return None  # a date, or a version
    return float(f"{re.sub('[.,]', '', whole)}.{fraction}{exponent}") * _SCALE[scale.lower()]


def decimal_mark_in(cell: str) -> str:
    """The decimal mark of a number, if it shows one beyond doubt."""
    marks = re.findall("[.,]", cell)
    return marks[-1] if marks and not _GROUPED.fullmatch(trimmed(cell)) else ""
