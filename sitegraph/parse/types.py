"""What goes into a parser and what comes out, in forms that are cheap to send between processes."""

from typing import NamedTuple, Self

from msgspec import Struct

from sitegraph.errors import OptionError
from sitegraph.model.links import ROLE_OF_KIND
from sitegraph.model.page_facts import PageFacts
from sitegraph.options.table import Options
from sitegraph.parse.robots import product_token
from sitegraph.urls import QueryRule

XHTML = "application/xhtml+xml"


class Rules(NamedTuple):
    """The controls that decide what a parser finds."""

    parser: str = "turbohtml"
    query: QueryRule = QueryRule()
    link_changes: tuple[tuple[str, str, str | None], ...] = ()  # tag, attribute, kind or None to ignore
    obey_nofollow: bool = False
    guess_urls: bool = False
    robot: str = "sitegraph"  # the name that robots directives call us by
    markup: bool = False
    keep_text: bool = False
    selectors: tuple[str, ...] = ()  # of the user's fields
    dictionary: bytes = b""  # for compressing the pages that are kept

    @classmethod
    def of(cls, options: Options) -> Self:
        changes: list[tuple[str, str, str | None]] = []
        for rule in options.link:
            where, _, kind = rule.partition("=")
            tag, _, attribute = where.partition(":")
            if kind and kind not in ROLE_OF_KIND:
                raise OptionError(f"--link must be one of {', '.join(ROLE_OF_KIND)}, not {kind!r}.")
            changes.append((tag, attribute, kind or ("image" if tag in ("img", "source") else "hyperlink")))
        for rule in options.ignore_link:
            tag, _, attribute = rule.partition("=")[0].partition(":")
            changes.append((tag, attribute, None))
        query = QueryRule.of(options.query, options.drop_param, options.map)
        finding = (options.parser, query, tuple(changes), options.obey_nofollow, options.guess_urls)
        details = (options.markup, options.keep_text, tuple(sorted(options.selectors)))
        return cls(*finding, product_token(options.user_agent), *details)

    def without(self, selector: str) -> Self:
        return self._replace(selectors=tuple(each for each in self.selectors if each != selector))


class Document(Struct, gc=False):
    url: str
    body: bytes
    content_type: str
    charset: str = ""
    refresh: str = ""  # the Refresh header
    robots: str = ""  # the X-Robots-Tag headers, one a line
    take_links: bool = True
    take_gist: bool = False
    rendered: str = ""  # its HTML once its scripts have run
    link: str = ""  # the Link headers
    is_start: bool = False
    signed_in: bool = False
    keep: bool = False  # give back its HTML, compressed
    credentials: tuple[str, ...] = ()  # which that copy must not hold


class Reading(PageFacts, gc=False):
    """What a parser makes of a body. Its URLs are not yet numbered."""

    targets: tuple[str, ...] = ()
    redirect: str | None = None
    redirect_fragment: str | None = None  # which replaces the link's; empty if it cannot be told
    problem: str = ""
    is_shell: bool = False  # its scripts are all that it has, and they did not run or built nothing
    compressed: bytes = b""  # its HTML, if that is to be kept
    failed_selector: str = ""
