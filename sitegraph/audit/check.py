"""What a check declares."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass

from sitegraph.audit.context import Context
from sitegraph.audit.crawl_pair import Sighting
from sitegraph.audit.finding import Finding, Severity
from sitegraph.audit.witness import Witness

Find = Callable[[Context], Iterable[Finding]]


@dataclass(frozen=True)
class Check:
    """It decorates the function that yields its findings, which are then given its name and severity."""

    name: str  # stable: configs and baselines hold it
    severity: Severity
    _: KW_ONLY
    order: int  # findings are listed by this
    noun: str  # what one finding is called
    edit: str  # the remedy for some URLs, which stand in for {}
    why: str
    remedy: str
    needs: str = ""  # the option without which it is not run
    is_costly: bool = False  # it reads every page again, so a quick audit leaves it out
    can_run: Callable[[Context], bool] = lambda _: True  # whether the crawl holds what it needs
    is_advice: bool = False  # a matter of taste, which fails no gate while it is a note
    is_note: Callable[[Context, Finding], bool] | None = None  # whether one finding is less than its severity says
    yields_to: tuple[str, ...] = ()  # a URL that one of these checks reports is left out
    #: Whether finding nothing in a whole crawl shows that the site is free of the fault.
    can_pass: Callable[[Context], bool] = lambda site: site.has_indexable_pages
    #: Whether a crawl that lacks another's finding saw that the fault is gone.
    is_fixed: Callable[[Witness, Sighting], bool] = Witness.read_page_is

    def __call__[Finder: Find](self, find: Finder) -> Finder:
        DECLARED[self] = find
        return find


DECLARED: dict[Check, Find] = {}
