"""What goes into a parser and what comes out, in forms that are cheap to send between processes."""

from typing import NamedTuple

from msgspec import Struct

from sitegraph.urls import QueryRule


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


class Facts(Struct, gc=False):
    """The part of a Record that a body decides. Its URLs are not yet numbered."""

    digest: int = 0
    title: str | None = None
    noindex: bool = False
    redirect: str | None = None
    redirect_fragment: str | None = None  # which replaces the link's; empty if it cannot be told
    problem: str = ""
    targets: tuple[str, ...] = ()
    roles: bytes = b""
    links: bytes = b""
    anchors: bytes = b""
    fragments: bytes = b""
    gist: bytes = b""
    markup: bytes = b""
    text: bytes = b""
    scripted: bytes = b""
    heading: str = ""
    is_shell: bool = False  # its scripts are all that it has, and they did not run or built nothing
